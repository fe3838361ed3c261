// An import is ordinary memory, which an acquire fills from lavapipe's and a release copies back. So a test that
// forgets either fails here, as it would not on a driver that shares the memory itself.

#include "import_fixture/fixture.hpp"
#include "import_fixture/mapping.hpp"
#include "opencl/extensions/external_memory.hpp"

#include <algorithm>
#include <optional>

namespace clconform::layers::fixture {
namespace {

using namespace external_memory;

struct Import {
    std::vector<cl_properties> properties;
    Devices devices;
    std::optional<cl_image_desc> image;
    size_t size = 0;
    std::shared_ptr<void> mapping{};

    std::array<size_t, 3> region() const
    {
        return {image->image_width, image->image_type == CL_MEM_OBJECT_IMAGE1D ? 1 : image->image_height,
                image->image_type == CL_MEM_OBJECT_IMAGE3D ? image->image_depth : 1};
    }
};

using Imports = Table<cl_mem, std::shared_ptr<const Import>>;

OwnedEvent enqueue_copy(const Command &command, cl_mem memory, const Import &import, bool is_acquire)
{
    const cl_event *const waits = command.waits.empty() ? nullptr : command.waits.data();
    const std::array<size_t, 3> origin{};
    cl_event event = nullptr;
    const auto copy = [&](auto for_buffer, auto for_image) {
        if (!import.image)
            return for_buffer(command.queue, memory, CL_FALSE, 0, import.size, import.mapping.get(),
                              command.waits.size(), waits, &event);
        return for_image(command.queue, memory, CL_FALSE, origin.data(), import.region().data(),
                         import.image->image_row_pitch, import.image->image_slice_pitch, import.mapping.get(),
                         command.waits.size(), waits, &event);
    };
    require_success(is_acquire ? copy(below().clEnqueueWriteBuffer, below().clEnqueueWriteImage)
                               : copy(below().clEnqueueReadBuffer, below().clEnqueueReadImage));
    return {event, below().clReleaseEvent};
}

template <cl_command_type kType>
cl_int CL_API_CALL enqueue(cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    return status_of([&] {
        Command command(queue, wait_count, wait_list);
        require((count == 0) == (objects == nullptr), CL_INVALID_VALUE);
        for (cl_mem memory : std::span(objects, count)) {
            const auto import = Imports::instance().find(memory);
            require(import != nullptr, CL_INVALID_MEM_OBJECT);
            require(std::ranges::count(import->devices, command.device) > 0, CL_INVALID_COMMAND_QUEUE);
        }
        OwnedEvent last;
        for (cl_mem memory : std::span(objects, count)) {
            last = enqueue_copy(command, memory, *Imports::instance().find(memory), kType == kCommandAcquire);
            command.waits = {last.get()};
        }
        command.enqueue(kType, event);
    });
}

} // namespace

void create_memory(Call &call)
{
    const auto *const list = call.get<const cl_properties *>("properties");
    if (list == nullptr || *list == 0)
        return;
    const ParsedProperties properties(list, {kDeviceList});
    require(properties.has(kOpaqueFd) && properties.values.size() == (properties.has(kDeviceList) ? 2U : 1U),
            CL_INVALID_PROPERTY);
    require((call.get("flags") & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)) == 0,
            CL_INVALID_VALUE);
    require(call.get("host") == 0, CL_INVALID_HOST_PTR);
    Import import{properties.original, listed_devices(properties, kDeviceList, call.get<cl_context>("context")),
                  std::nullopt, call.get<size_t>("size")};

    Call plain = call;
    plain.set("properties", 0);
    cl_image_desc without_pitches{};
    if (call.has("description")) {
        require(call.get("description") != 0, CL_INVALID_IMAGE_DESCRIPTOR);
        import.image = without_pitches = *call.get<const cl_image_desc *>("description");
        without_pitches.image_row_pitch = without_pitches.image_slice_pitch = 0;
        plain.set("description", &without_pitches);
    }
    plain.forward();
    require_success(plain.status);

    const auto memory = from_word<cl_mem>(plain.result);
    if (import.image) {
        const auto [width, height, depth] = import.region();
        import.size = (depth - 1) * import.image->image_slice_pitch + (height - 1) * import.image->image_row_pitch +
                      width * ask<size_t>(below().clGetImageInfo, memory, CL_IMAGE_ELEMENT_SIZE);
    }
    import.mapping = map_descriptor(static_cast<int>(properties.values.at(kOpaqueFd).front()), import.size);
    if (import.mapping == nullptr) {
        below().clReleaseMemObject(memory);
        throw Refusal{CL_INVALID_PROPERTY};
    }
    Imports::instance().set(memory, std::make_shared<Import>(std::move(import)));
    below().clSetMemObjectDestructorCallback(
        memory, [](cl_mem deleted, void *) { Imports::instance().set(deleted, nullptr); }, nullptr);
    call.answer(CL_SUCCESS, plain.result);
}

std::vector<cl_properties> import_properties(cl_mem memory)
{
    const auto import = Imports::instance().find(memory);
    return import != nullptr ? import->properties : std::vector<cl_properties>{};
}

void *memory_function(std::string_view name)
{
    Enqueue *const function = name == kAcquireName   ? enqueue<kCommandAcquire>
                              : name == kReleaseName ? enqueue<kCommandRelease>
                                                     : nullptr;
    return reinterpret_cast<void *>(function);
}

} // namespace clconform::layers::fixture
