// Objects as large as the device says that it allows. Few of their pages are touched.

#include "common.hpp"

#include <algorithm>
#include <set>

namespace clconform::memory {
namespace {

/// An object is cells of four words: a buffer's `uint4` elements, or an image's texels.
using Cell = std::array<cl_uint, 4>;
constexpr size_t kWidestRow = 1U << 16U;

/// Each work-item moves the cell at its place between the object and `cells`.
constexpr auto kVisit = R"cl(
#if IS_IMAGE && KERNEL_WRITES
kernel void entry(write_only image2d_t object,
#elif IS_IMAGE
kernel void entry(read_only image2d_t object,
#else
kernel void entry(global uint4 *object,
#endif
                  global const int2 *places, global uint4 *cells, uint width)
{
    const size_t i = get_global_id(0);
#if IS_IMAGE && KERNEL_WRITES
    write_imageui(object, places[i], cells[i]);
#elif IS_IMAGE
    cells[i] = read_imageui(object, places[i]);
#elif KERNEL_WRITES
    object[(size_t)places[i].y * width + places[i].x] = cells[i];
#else
    cells[i] = object[(size_t)places[i].y * width + places[i].x];
#endif
})cl";

struct Use {
    const char *name;
    bool is_image, kernel_writes;
    Needs needs{};
};

const Use kUses[] = {
    {"buffer_read", false, false},
    {"buffer_write", false, true},
    {"image_read", true, false, {needs::images()}},
    {"image_write", true, true, {needs::images()}},
};

/// One large object, and the cells of it that are tried.
class Allocation {
public:
    Allocation(Test &t, const Use &use, size_t bytes) : t_(t), use_(use)
    {
        const size_t cells = bytes / sizeof(Cell);
        const cl_mem_flags flags = use.kernel_writes ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
        width_ = std::min(cells, use.is_image ? t.device().info<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH) : kWidestRow);
        size_t used = cells;
        if (use.is_image) {
            const size_t height = std::min(cells / width_, t.device().info<size_t>(CL_DEVICE_IMAGE2D_MAX_HEIGHT));
            const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT32};
            const cl_image_desc descriptor = ImageShape{CL_MEM_OBJECT_IMAGE2D, {width_, height, 1}}.descriptor();
            memory_ = CL_CREATE(clCreateImage, t.context(), flags, &format, &descriptor, nullptr);
            used = width_ * height;
        } else {
            memory_ = CL_CREATE(clCreateBuffer, t.context(), flags, bytes, nullptr);
        }
        std::set<size_t> chosen{0, used - 1};
        while (chosen.size() < t.by_level<size_t>(16, 16, 1024))
            chosen.insert(t.random().below(used));
        for (const size_t cell : chosen)
            places_.push_back({static_cast<cl_int>(cell % width_), static_cast<cl_int>(cell / width_)});
        expected_ = t.random().bytes(places_.size() * sizeof(Cell));
    }

    void write(cl_kernel kernel, cl_bool blocks) const
    {
        const std::span<std::byte> cells = t_.keep(Bytes(expected_));
        if (use_.kernel_writes)
            visit(kernel, cells);
        else
            transfer(cells, blocks);
    }

    void expect_contents(cl_kernel kernel, cl_bool blocks) const
    {
        const std::span<std::byte> cells = t_.host_memory(expected_.size());
        if (use_.kernel_writes)
            transfer(cells, blocks);
        else
            CL_CHECK(clEnqueueReadBuffer(t_.queue(), visit(kernel, cells), blocks, 0, cells.size(), cells.data(), 0,
                                         nullptr, nullptr));
        CL_CHECK(clFinish(t_.queue()));
        t_.expect_bytes(fmt::format("{} cells of 16 bytes, from the first to that at {},{} in rows of {}",
                                    places_.size(), places_.back()[0], places_.back()[1], width_),
                        cells, expected_);
    }

private:
    /// Returns the buffer of cells.
    Memory visit(cl_kernel kernel, std::span<std::byte> cells) const
    {
        auto places = places_;
        const Memory list = CL_CREATE(clCreateBuffer, t_.context(), CL_MEM_COPY_HOST_PTR,
                                      places.size() * sizeof places[0], places.data());
        Memory stage = CL_CREATE(clCreateBuffer, t_.context(), CL_MEM_COPY_HOST_PTR, cells.size(), cells.data());
        t_.run(kernel, places.size(), {memory_, list, stage, static_cast<cl_uint>(width_)});
        return stage;
    }

    /// In the direction that the kernel does not take.
    void transfer(std::span<std::byte> cells, cl_bool blocks) const
    {
        for (size_t i = 0; i < places_.size(); ++i) {
            const Size3 at{static_cast<size_t>(places_[i][0]), static_cast<size_t>(places_[i][1])}, one{1, 1, 1};
            void *const cell = &cells[i * sizeof(Cell)];
            const auto on_image = [&](auto *function) {
                return function(t_.queue(), memory_, blocks, at.data(), one.data(), 0, 0, cell, 0, nullptr, nullptr);
            };
            const auto on_buffer = [&](auto *function) {
                return function(t_.queue(), memory_, blocks, (at[1] * width_ + at[0]) * sizeof(Cell), sizeof(Cell),
                                cell, 0, nullptr, nullptr);
            };
            if (use_.is_image)
                CL_CHECK(use_.kernel_writes ? on_image(clEnqueueReadImage) : on_image(clEnqueueWriteImage));
            else
                CL_CHECK(use_.kernel_writes ? on_buffer(clEnqueueReadBuffer) : on_buffer(clEnqueueWriteBuffer));
        }
    }

    Test &t_;
    const Use &use_;
    Memory memory_;
    size_t width_;
    std::vector<std::array<cl_int, 2>> places_;
    Bytes expected_;
};

struct Count {
    const char *name;
    size_t objects;
};

constexpr Count kCounts[] = {{"single", 1}, {"several", 6}};

struct Pace {
    const char *name;
    cl_bool blocks;
};

constexpr Pace kPaces[] = {{"blocking", CL_TRUE}, {"non_blocking", CL_FALSE}};

REGISTER_TEST_OVER(allocation, row, combine(kUses, kCounts, kPaces),
                   .spec = "api:clCreateBuffer api:clCreateImage api:device-queries-table",
                   .rule = "Objects within the device's limits hold their own contents from end to end. They may fail "
                           "only for lack of resources, and smaller ones then work.",
                   .alone = true)
{
    constexpr size_t kMebibyte = size_t{1} << 20U;
    const auto &[use, count, pace] = row;
    const Kernel kernel =
        t.kernel(kVisit, {{"IS_IMAGE", use.is_image ? 1 : 0}, {"KERNEL_WRITES", use.kernel_writes ? 1 : 0}});
    // Together they take a half, or nearly all, of the device's memory.
    const cl_ulong memory = t.device().info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
    const cl_ulong total = t.by_level<cl_ulong>(32 * kMebibyte, count.objects == 1 ? memory : memory / 2, memory);
    const size_t most = std::min<cl_ulong>(largest_allocation(t.device()), total / count.objects);
    for (size_t bytes = most;; bytes /= 2) {
        try {
            std::vector<Allocation> objects;
            objects.reserve(count.objects);
            for (size_t i = 0; i < count.objects; ++i)
                objects.emplace_back(t, use, bytes).write(kernel, pace.blocks);
            for (const Allocation &object : objects)
                object.expect_contents(kernel, pace.blocks);
            if (bytes < most)
                t.note(fmt::format("the device had room for {} of {} bytes, but not of {}",
                                   counted(count.objects, "object"), bytes, 2 * bytes));
            return;
        } catch (const CallFailure &failure) {
            if (!is_resource_error(failure.status()) || bytes < kMebibyte)
                throw;
            t.progress();
        }
    }
}

} // namespace
} // namespace clconform::memory
