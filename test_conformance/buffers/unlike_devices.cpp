// The errors of an object that suits one device of its context, in a command for another.

#include "harness/device_sets.hpp"
#include "harness/limits.hpp"
#include "request.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

/// Something that the selected device lacks and another may have.
struct Shortfall {
    const char *name;
    /// The kinds of end that it concerns.
    unsigned kinds;
    Errors errors;
    /// An object that only `other` can use, to stand in for that of a request. Null if the devices do not differ so.
    cl_mem (*create)(Request &, const Device &other);
};

cl_mem finely_aligned(Request &r, const Device &other)
{
    const size_t origin = base_alignment(other);
    if (origin >= base_alignment(r.t.device()))
        return nullptr;
    return r.model.sub_buffer(r.model.buffer(origin + Request::kBufferBytes), origin, Request::kBufferBytes);
}

cl_mem any_image(Request &r, const Device &)
{
    return r.t.device().has_images() ? nullptr : r.model.image(r.shape, {}).memory;
}

cl_mem wide_image(Request &r, const Device &other)
{
    const auto width = other.info<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH);
    if (!r.t.device().has_images() || width <= r.t.device().info<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH))
        return nullptr;
    return r.model.image({r.shape.type, {width, r.shape.extent[1], 1}}, {});
}

cl_mem rare_image(Request &r, const Device &other)
{
    if (!r.t.device().has_images())
        return nullptr;
    const std::vector<ImageFormat> own = supported_formats(r.t.context(), r.shape.type);
    for (const ImageFormat &format : supported_formats(other.create_context(), r.shape.type))
        if (format.element_size() <= 4 && std::ranges::count(own, format) == 0) {
            // The two images of a copy must have one format.
            if (r.command.from == r.command.to)
                r.from.memory = r.to.memory = r.model.image(r.shape, format);
            return r.model.image(r.shape, format);
        }
    return nullptr;
}

const Shortfall kShortfalls[] = {
    {"alignment", kAnyBuffer, {CL_MISALIGNED_SUB_BUFFER_OFFSET}, finely_aligned},
    {"images", kTexels, {CL_INVALID_OPERATION, CL_INVALID_IMAGE_SIZE, CL_IMAGE_FORMAT_NOT_SUPPORTED}, any_image},
    {"image_size", kTexels, {CL_INVALID_IMAGE_SIZE}, wide_image},
    {"image_format", kTexels, {CL_IMAGE_FORMAT_NOT_SUPPORTED}, rare_image},
};

/// Returns whether the two devices differ in this way.
bool check_pair(Test &t, const Command &command, const Shortfall &shortfall, const Device &other)
{
    if (command.has(kTexels) && (!other.has_images() || (shortfall.kinds != kTexels && !t.device().has_images())))
        return false;
    cl_context context = context_of(t, {t.device(), other});
    for (const auto &[kind, end] : {std::pair{command.from, &Request::from}, {command.to, &Request::to}})
        for (const bool is_control : {true, false}) {
            if ((kind & shortfall.kinds) == 0)
                continue;
            MemoryModel model(t, context, t.new_queue(0, context, &other));
            Request request(t, model, command, image_type(CL_MEM_OBJECT_IMAGE2D));
            cl_mem object = shortfall.create(request, other);
            if (object == nullptr)
                return false;
            (request.*end).memory = object;
            if (is_control) {
                request.carry_out();
            } else {
                request.queue = t.new_queue(0, context);
                request.expect_refused(shortfall.errors);
            }
        }
    return true;
}

auto shortfalls()
{
    return only(combine(commands(), kShortfalls),
                [](const auto &row) { return std::get<Command>(row).has(std::get<Shortfall>(row).kinds); });
}

REGISTER_TEST_OVER(unfit_device_rejects, row, shortfalls(), .spec = "api:clEnqueueCopyBuffer api:clEnqueueCopyImage",
                   .rule = "A command gives the listed error if its queue's device cannot use an object that another "
                           "device of the context can.")
{
    const auto &[command, shortfall] = row;
    const std::vector<Device> devices = usable_devices(t.device());
    for (const Device &other : std::span(devices).subspan(1))
        if (check_pair(t, command, shortfall, other))
            return;
    t.skip(fmt::format("needs a second device on the platform that exceeds this one in {}",
                       replace_all(shortfall.name, "_", " ")));
}

} // namespace
} // namespace clconform::memory
