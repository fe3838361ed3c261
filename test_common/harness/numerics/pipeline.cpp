#include "harness/numerics/pipeline.hpp"

#include "core/crew.hpp"
#include "harness/test.hpp"

#include <algorithm>
#include <chrono>

namespace clconform::numerics {
namespace {

constexpr uint64_t kMebibyte = 1U << 20U;
constexpr cl_uchar kPoison = 0xA5;
constexpr std::chrono::milliseconds kProgressInterval{250};

uint64_t divide_up(uint64_t count, uint64_t unit) { return (count + unit - 1) / unit; }

bool is_long_run(const Test &t, const InputSet &inputs)
{
    return t.settings().level == Level::exhaustive && !inputs.in_every_lane;
}

bool is_cpu(const Device &device) { return (device.info<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0; }

struct Chunks {
    uint64_t in_flight, bytes, most_elements = UINT64_MAX;
};

/// A chunk should stay in the host's cache, yet outweigh the cost of its commands. With a copy on each side of the
/// bus, a case takes at most 256 MiB.
Chunks choose_chunks(const Test &t, const InputSet &inputs)
{
    const Device &device = t.device();
    const uint64_t bytes = std::clamp<uint64_t>(2 * t.settings().threads, 8, 32) * kMebibyte;
    // One is judged, one is sent, and the others keep the device and the bus busy.
    if (inputs.in_every_lane || !is_cpu(device))
        return {4, bytes};
    // Compiling costs most, and a driver may compile a kernel again for a range whose ids need more than 16 bits.
    if (!is_long_run(t, inputs))
        return {1, bytes, UINT16_MAX};
    // There is no bus to keep busy, and the kernels share the cache with the judge.
    return {3, std::clamp<uint64_t>(device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 2, 16) * 2 * kMebibyte};
}

size_t chunk_capacity(const Test &t, const Function &function, const InputSet &inputs, const Chunks &chunks)
{
    const Layout block(function, kBlockSize, inputs.in_every_lane);
    const uint64_t bytes =
        std::min<uint64_t>(chunks.bytes, t.device().info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 4);
    const uint64_t elements =
        std::min(bytes * kBlockSize / (block.input_size() + block.output_size()), chunks.most_elements);
    // Whole blocks where possible, so that the samples do not depend on the number of threads.
    const size_t unit = elements >= kBlockSize ? kBlockSize : kGroupSize;
    return std::min(std::max<uint64_t>(elements / unit, 1) * unit, inputs.count);
}

/// A buffer that the host reaches by mapping: in place on a device that shares its memory, else through pinned memory.
class MappedBuffer {
public:
    MappedBuffer(cl_context context, cl_command_queue queue, cl_mem_flags flags, size_t size)
        : queue_(queue), memory_(CL_CREATE(clCreateBuffer, context, flags | CL_MEM_ALLOC_HOST_PTR, size, nullptr)),
          size_(size)
    {
    }

    cl_mem memory() const { return memory_; }
    /// Valid once the queue has finished.
    std::byte *data() const { return data_; }

    void poison() const
    {
        CL_CHECK(clEnqueueFillBuffer(queue_, memory_, &kPoison, sizeof kPoison, 0, size_, 0, nullptr, nullptr));
    }
    void map(cl_map_flags flags, cl_bool blocks)
    {
        data_ = static_cast<std::byte *>(
            CL_RESULT(clEnqueueMapBuffer, queue_, memory_, blocks, flags, 0, size_, 0, nullptr, nullptr));
    }
    void unmap()
    {
        if (data_ != nullptr)
            CL_CHECK(clEnqueueUnmapMemObject(queue_, memory_, std::exchange(data_, nullptr), 0, nullptr, nullptr));
    }

private:
    cl_command_queue queue_;
    Memory memory_;
    size_t size_;
    std::byte *data_ = nullptr;
};

/// The room for one chunk. Each has a queue, so that one's transfers can overlap another's kernels.
struct Slot {
    cl_command_queue queue;
    MappedBuffer in, out;
    Memory pointees;
    /// The part of the input set that it holds.
    uint64_t first = 0;
    size_t count = 0;
};

class Pipeline {
public:
    Pipeline(Test &t, const Function &function, WidthKernels kernels, const InputSet &inputs, Tally &tally)
        : t_(t), function_(function), kernels_(kernels), inputs_(inputs), tally_(tally),
          chunks_(choose_chunks(t, inputs)),
          layout_(function, chunk_capacity(t, function, inputs, chunks_), inputs.in_every_lane),
          crew_(std::min<uint64_t>(t.settings().threads, divide_up(layout_.capacity(), kBlockSize))),
          group_size_(choose_group_size())
    {
    }

    void run()
    {
        std::vector<Slot> slots;
        while (slots.size() < std::min(chunks_.in_flight, divide_up(inputs_.count, layout_.capacity())))
            slots.push_back(make_slot(slots.empty() ? t_.queue() : t_.new_queue()));
        for (size_t turn = 0; judged_ == 0 || (judged_ < inputs_.count && !tally_.has_failed()); ++turn)
            advance(slots[turn % slots.size()]);
        for (Slot &slot : slots) {
            slot.in.unmap();
            slot.out.unmap();
            CL_CHECK(clFinish(slot.queue));
        }
    }

private:
    using Clock = std::chrono::steady_clock;

    /// A padded vector of the last result, at the greatest width.
    size_t pointee_size() const
    {
        const Type type = function_.results.back();
        return type.with_width(type.width * std::ranges::max(function_.widths)).size();
    }

    /// The same for every launch, since some drivers compile a kernel again for each size.
    size_t choose_group_size() const
    {
        const Device &device = t_.device();
        size_t size = std::min(t_.by_level<size_t>(48, 192, 768),
                               device.info<std::vector<size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES).at(0));
        for (cl_kernel kernel : kernels_)
            size = std::min(size,
                            CL_QUERY(size_t, clGetKernelWorkGroupInfo, kernel, device.id(), CL_KERNEL_WORK_GROUP_SIZE));
        if (function_.pointer == Pointer::to_local)
            size = std::min<uint64_t>(size, device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) / 2 / pointee_size());
        return std::max<size_t>(size, 1);
    }

    Slot make_slot(cl_command_queue queue)
    {
        cl_context context = t_.context();
        Slot slot{queue,
                  {context, queue, CL_MEM_READ_ONLY, layout_.input_size()},
                  {context, queue, CL_MEM_WRITE_ONLY, layout_.output_size()},
                  {}};
        if (function_.pointer == Pointer::to_global) {
            // Twice the room that the results take is ample for the padding of 3-vectors.
            const size_t size = 2 * layout_.capacity() * layout_.rotations() * function_.results.back().size();
            slot.pointees = CL_CREATE(clCreateBuffer, context, CL_MEM_READ_WRITE, size, nullptr);
        }
        // Later chunks find the results of other inputs, which do as well.
        slot.out.poison();
        slot.in.map(CL_MAP_WRITE_INVALIDATE_REGION, maps_block_);
        return slot;
    }

    /// Judges the chunk that the slot holds, and puts the next one in its place. That is sent during the next turn, so
    /// that no thread waits for the driver's calls.
    void advance(Slot &slot)
    {
        if (unsent_ == &slot)
            send();
        const Clock::time_point start = Clock::now();
        CL_CHECK(clFinish(slot.queue));
        const Clock::time_point returned = Clock::now();
        const size_t next_count = std::min<uint64_t>(layout_.capacity(), inputs_.count - written_);
        const auto turn_over = [&](size_t block) {
            const size_t place = block * kBlockSize;
            if (place < slot.count)
                tally_.judge({inputs_, layout_, slot.out.data(), slot.first + place, place,
                              std::min(kBlockSize, slot.count - place)});
            if (place < next_count)
                write_block(slot.in.data(), place, std::min(kBlockSize, next_count - place));
        };
        Crew &crew = works_alone_ ? nobody_else_ : crew_;
        crew.for_each(divide_up(std::max(slot.count, next_count), kBlockSize), turn_over, [&] { send(); });
        const Clock::time_point now = Clock::now();
        // While one thread can keep up with a CPU device, more would only displace the driver's own. Beside those, the
        // crew has about half of the cores.
        const size_t cores = works_alone_ ? 1 : divide_up(t_.settings().threads, 2);
        works_alone_ = may_work_alone_ && (now - returned) * cores < (now - start) * 9 / 10;
        judged_ += std::exchange(slot.count, next_count);
        slot.first = std::exchange(written_, written_ + next_count);
        unsent_ = next_count > 0 ? &slot : nullptr;
        if (now - last_report_ > kProgressInterval) {
            last_report_ = now;
            t_.progress(inputs_.in_every_lane ? 0 : static_cast<double>(judged_) / static_cast<double>(inputs_.count));
        }
    }

    void write_block(std::byte *input, size_t place, size_t count) const
    {
        OperandArrays arrays{};
        for (size_t k = 0; k < function_.operands.size(); ++k)
            arrays[k] = input + layout_.input_offset(k, 0, place);
        inputs_.write(written_ + place, count, arrays);
        for (size_t k = 0; k < function_.operands.size(); ++k)
            for (size_t rotation = 1; rotation < layout_.rotations(); ++rotation)
                rotate_groups(input + layout_.input_offset(k, rotation, place), arrays[k], count,
                              Column{function_.operands[k].type}.element_size(), rotation);
    }

    void send()
    {
        if (unsent_ == nullptr)
            return;
        Slot &slot = *std::exchange(unsent_, nullptr);
        slot.in.unmap();
        slot.out.unmap();
        for (size_t copy = 0, kernel = 0; copy < layout_.copies().size(); ++copy)
            if (layout_.copies()[copy].rotation == 0)
                launch_width(slot, kernels_[kernel++], copy);
        slot.out.map(CL_MAP_READ, maps_block_);
        if (written_ < inputs_.count)
            slot.in.map(CL_MAP_WRITE_INVALIDATE_REGION, maps_block_);
        CL_CHECK(clFlush(slot.queue));
    }

    /// One launch makes all the copies of a width. A chunk that is not full has gaps between them, which nobody reads.
    void launch_width(const Slot &slot, cl_kernel kernel, size_t first_copy) const
    {
        const size_t width = layout_.copies()[first_copy].width;
        const size_t items = ((inputs_.in_every_lane ? width - 1 : 0) * layout_.capacity() + slot.count) / width;
        Arguments arguments{slot.in.memory(), slot.out.memory()};
        for (const size_t number :
             {width, items, layout_.input_stride(), layout_.output_stride(), first_copy * layout_.capacity()})
            arguments.emplace_back(static_cast<cl_uint>(number));
        if (function_.pointer == Pointer::to_global)
            arguments.emplace_back(slot.pointees);
        if (function_.pointer == Pointer::to_local)
            arguments.emplace_back(LocalBytes{group_size_ * pointee_size()});
        launch(slot.queue, kernel, {{static_cast<size_t>(divide_up(items, group_size_) * group_size_)}, {group_size_}},
               arguments);
    }

    Test &t_;
    const Function &function_;
    WidthKernels kernels_;
    const InputSet &inputs_;
    Tally &tally_;
    Chunks chunks_;
    Layout layout_;
    Crew crew_, nobody_else_{1};
    size_t group_size_;
    /// Only a long run gains by overlap. The others should not fail for a defect in non-blocking maps.
    cl_bool maps_block_ = is_long_run(t_, inputs_) ? CL_FALSE : CL_TRUE;
    bool may_work_alone_ = is_long_run(t_, inputs_) && is_cpu(t_.device()), works_alone_ = false;
    uint64_t written_ = 0, judged_ = 0;
    Slot *unsent_ = nullptr;
    Clock::time_point last_report_ = Clock::now();
};

} // namespace

void run_pipeline(Test &t, const Function &function, WidthKernels kernels, const InputSet &inputs, Tally &tally)
{
    Pipeline(t, function, kernels, inputs, tally).run();
}

} // namespace clconform::numerics
