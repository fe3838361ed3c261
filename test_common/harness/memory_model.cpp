#include "harness/memory_model.hpp"

#include "opencl/extensions/immutable_memory.hpp"
#include "opencl/svm_allocation.hpp"

#include <algorithm>

namespace clconform {
namespace {

constexpr size_t kHistoryShown = 8, kGuardBytes = 64;
constexpr Size3 kOrigin{};

bool host_may_read(const ModelMemory &object)
{
    return (object.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0;
}

bool host_may_write(const ModelMemory &object)
{
    return (object.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0;
}

Bytes copy_of(std::span<const std::byte> bytes) { return {bytes.begin(), bytes.end()}; }

/// Room for a read-back in which every byte is wrong until the driver writes it.
Bytes poison_for(const ModelObject &object)
{
    Bytes bytes = copy_of(object.expected);
    // By words, since the build does not vectorise and objects can be large.
    size_t at = 0;
    for (uint64_t word = 0; at + sizeof word <= bytes.size(); at += sizeof word) {
        std::memcpy(&word, &bytes[at], sizeof word);
        word = ~word;
        std::memcpy(&bytes[at], &word, sizeof word);
    }
    for (; at < bytes.size(); ++at)
        bytes[at] = ~bytes[at];
    return bytes;
}

/// Reads an object that the host may not read, from a buffer into which `copy_to` puts it.
void read_staged(cl_context context, cl_command_queue queue, Bytes &bytes, const auto &copy_to)
{
    const Memory stage = CL_CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
    copy_to(stage.get());
    CL_CHECK(clEnqueueReadBuffer(queue, stage, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr));
}

/// A buffer from which to copy the contents of an object that the host may not write.
Memory stage_for(cl_context context, const ModelObject &object)
{
    return CL_CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, object.size(), copy_of(object.expected).data());
}

void excuse_padding(const ModelImage &image, Bytes &actual)
{
    if (!image.format.has_padding())
        return;
    const Bytes defined = image.format.channel_bits();
    for (size_t i = 0; i < actual.size(); ++i)
        actual[i] ^= (actual[i] ^ image.expected[i]) & ~defined[i % defined.size()];
}

std::string image_kind(const ImageShape &shape, const ImageFormat &format)
{
    return fmt::format("{} {} {} image", to_text(shape.extent), format.name(), image_type(shape.type).name);
}

} // namespace

cl_mem_flags inherited_flags(cl_mem_flags parent, cl_mem_flags own)
{
    for (const cl_mem_flags group : {kKernelAccess, kHostAccess})
        if ((own & group) != 0)
            parent = (parent & ~group) | (own & group);
    return parent;
}

template <class Object>
Object &MemoryModel::add(std::vector<const Object *> &list, Object object, std::string_view kind)
{
    object.name = fmt::format("{} #{}", kind, buffers_.size() + images_.size() + pointers_.size());
    Object &kept = t_.keep(std::move(object));
    list.push_back(&kept);
    return kept;
}

std::span<std::byte> MemoryModel::random_contents(size_t size) { return t_.keep(t_.random().bytes(size)); }

void MemoryModel::create(ModelMemory &object, Bytes contents, size_t skew, const std::function<Memory(void *)> &call)
{
    void *pointer = (object.flags & CL_MEM_COPY_HOST_PTR) != 0 ? contents.data() : nullptr;
    if ((object.flags & CL_MEM_USE_HOST_PTR) != 0) {
        const std::span<std::byte> room = t_.host_memory(skew + contents.size() + kGuardBytes);
        object.host = room.subspan(skew, contents.size());
        for (const std::span<std::byte> guard : {room.first(skew), room.last(kGuardBytes)})
            guards_.push_back(&t_.keep(
                ModelPointer{{"the host memory beside " + object.name, t_.keep(copy_of(guard))}, guard.data()}));
        std::ranges::copy(contents, object.host.begin());
        pointer = object.host.data();
    }
    object.memory = t_.keep(call(pointer));
    // CL_MEM_COPY_HOST_PTR must have taken its copy by now.
    std::ranges::fill(contents, std::byte{0xDD});
}

const ModelBuffer &MemoryModel::buffer(size_t size, cl_mem_flags flags, Where where)
{
    return unaligned_buffer(size, 0, flags, where);
}

const ModelBuffer &MemoryModel::unaligned_buffer(size_t size, size_t skew, cl_mem_flags flags, Where where)
{
    ModelBuffer &buffer = add(buffers_, {{{{}, random_contents(size)}, nullptr, flags}}, "buffer");
    create(buffer, copy_of(buffer.expected), skew, [&](void *pointer) {
        return Memory(
            checked_result([&](cl_int *status) { return clCreateBuffer(context_, flags, size, pointer, status); },
                           fmt::format("clCreateBuffer of {} bytes with flags {:#x}", size, flags), where));
    });
    if ((flags & kTakesHostPointer) == 0)
        upload(buffer);
    return buffer;
}

void MemoryModel::upload(const ModelBuffer &buffer) const
{
    const size_t size = buffer.size();
    if (host_may_write(buffer))
        CL_CHECK(clEnqueueWriteBuffer(queue_, buffer, CL_TRUE, 0, size, copy_of(buffer.expected).data(), 0, nullptr,
                                      nullptr));
    else
        CL_CHECK(clEnqueueCopyBuffer(queue_, stage_for(context_, buffer), buffer, 0, 0, size, 0, nullptr, nullptr));
    // Older texts let a blocking write return before other queues can see it.
    CL_CHECK(clFinish(queue_));
}

const ModelBuffer &MemoryModel::sub_buffer(const ModelBuffer &parent, size_t origin, size_t size, cl_mem_flags flags,
                                           Where where)
{
    const cl_buffer_region region{origin, size};
    const auto call = [&](cl_int *status) {
        return clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, status);
    };
    ModelBuffer part{{{{}, parent.expected.subspan(origin, size)}}};
    part.memory = t_.keep(Memory(checked_result(call, "clCreateSubBuffer", where)));
    part.flags = inherited_flags(parent.flags, flags);
    part.host = parent.host.empty() ? parent.host : parent.host.subspan(origin, size);
    return add(buffers_, std::move(part), "sub-buffer");
}

const ModelImage &MemoryModel::image(const ImageShape &shape, const ImageFormat &format, cl_mem_flags flags,
                                     const Pitches &pitches, Where where)
{
    const size_t size = volume(shape.extent) * format.element_size();
    if (shape.type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return image_over(buffer(size, flags, where), shape, format, where);

    ModelImage &image = add(images_, {{{{}, random_contents(size)}, nullptr, flags}, shape, format, pitches},
                            image_kind(shape, format));
    const Size3 region = image.in_bytes(shape.extent);
    const Placement place = pitches.placement(shape);
    // The host pointer must cover the padding after the last row and slice too.
    Bytes contents(std::max(place.offset(region, region[1], region[2] - 1), place.offset(region, 0, region[2])));
    copy_box(image.expected, {}, contents, place, region);

    const cl_image_format raw = format.raw();
    cl_image_desc descriptor = shape.descriptor();
    descriptor.image_row_pitch = pitches.row;
    descriptor.image_slice_pitch = pitches.slice;
    create(image, std::move(contents), 0, [&](void *pointer) {
        const auto call = [&](cl_int *status) {
            return clCreateImage(context_, flags, &raw, &descriptor, pointer, status);
        };
        return Memory(
            checked_result(call, fmt::format("clCreateImage of {} with flags {:#x}", image.name, flags), where));
    });
    if ((flags & kTakesHostPointer) == 0)
        upload(image);
    return image;
}

void MemoryModel::upload(const ModelImage &image) const
{
    const size_t *const region = image.shape.extent.data();
    if (host_may_write(image))
        CL_CHECK(clEnqueueWriteImage(queue_, image, CL_TRUE, kOrigin.data(), region, 0, 0,
                                     copy_of(image.expected).data(), 0, nullptr, nullptr));
    else
        CL_CHECK(clEnqueueCopyBufferToImage(queue_, stage_for(context_, image), image, 0, kOrigin.data(), region, 0,
                                            nullptr, nullptr));
    CL_CHECK(clFinish(queue_));
}

const ModelImage &MemoryModel::image_over(const ModelBuffer &buffer, const ImageShape &shape, const ImageFormat &format,
                                          Where where)
{
    const cl_image_format raw = format.raw();
    cl_image_desc descriptor = shape.descriptor();
    descriptor.buffer = buffer;
    // The image inherits every other flag.
    const cl_mem_flags flags = buffer.flags & immutable_memory::kImmutable;
    const auto call = [&](cl_int *status) {
        return clCreateImage(context_, flags, &raw, &descriptor, nullptr, status);
    };
    const std::string kind = image_kind(shape, format);
    ModelImage image{buffer, shape, format};
    image.host = {};
    image.expected = buffer.expected.first(volume(shape.extent) * format.element_size());
    image.memory = t_.keep(Memory(checked_result(call, "clCreateImage of a " + kind, where)));
    return add(images_, std::move(image), kind);
}

const ModelBuffer &MemoryModel::adopt(ModelBuffer buffer) { return add(buffers_, std::move(buffer), "buffer"); }

const ModelImage &MemoryModel::adopt(ModelImage image)
{
    const std::string kind = image_kind(image.shape, image.format);
    return add(images_, std::move(image), kind);
}

const ModelPointer &MemoryModel::svm(size_t size, cl_svm_mem_flags flags, Where where)
{
    auto *const address = static_cast<std::byte *>(t_.keep(allocate_svm(context_, flags, size, 0, where)).get());
    const ModelPointer &pointer = add(pointers_, {{{}, random_contents(size)}, address, true}, "SVM");
    upload(pointer);
    return pointer;
}

void MemoryModel::upload(const ModelPointer &svm) const
{
    CL_CHECK(clEnqueueSVMMemcpy(queue_, CL_TRUE, svm.address, copy_of(svm.expected).data(), svm.size(), 0, nullptr,
                                nullptr));
    CL_CHECK(clFinish(queue_));
}

const ModelPointer &MemoryModel::host(size_t size)
{
    const std::span<std::byte> memory = t_.host_memory(size);
    return add(pointers_, {{{}, t_.keep(copy_of(memory))}, memory.data(), false}, "host memory");
}

void MemoryModel::run(const MemoryCommand &command, const Events &events, Where where)
{
    apply(command);
    check_status(enqueue(queue_, command, events), history_.back(), where);
}

void MemoryModel::apply(const MemoryCommand &command)
{
    apply_to_model(command);
    log(describe(command));
}

Bytes MemoryModel::read(const ModelBuffer &buffer) const
{
    Bytes bytes = poison_for(buffer);
    if (host_may_read(buffer))
        CL_CHECK(clEnqueueReadBuffer(queue_, buffer, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr));
    else
        read_staged(context_, queue_, bytes, [&](cl_mem stage) {
            CL_CHECK(clEnqueueCopyBuffer(queue_, buffer, stage, 0, 0, bytes.size(), 0, nullptr, nullptr));
        });
    return bytes;
}

Bytes MemoryModel::read(const ModelImage &image) const
{
    Bytes bytes = poison_for(image);
    const size_t *const region = image.shape.extent.data();
    if (host_may_read(image))
        CL_CHECK(clEnqueueReadImage(queue_, image, CL_TRUE, kOrigin.data(), region, 0, 0, bytes.data(), 0, nullptr,
                                    nullptr));
    else
        read_staged(context_, queue_, bytes, [&](cl_mem stage) {
            CL_CHECK(clEnqueueCopyImageToBuffer(queue_, image, stage, kOrigin.data(), region, 0, 0, nullptr, nullptr));
        });
    excuse_padding(image, bytes);
    return bytes;
}

Bytes MemoryModel::read(const ModelPointer &pointer) const
{
    if (!pointer.is_svm)
        return copy_of({pointer.address, pointer.size()});
    Bytes bytes = poison_for(pointer);
    CL_CHECK(clEnqueueSVMMemcpy(queue_, CL_TRUE, bytes.data(), pointer.address, bytes.size(), 0, nullptr, nullptr));
    return bytes;
}

std::vector<std::string> MemoryModel::differences() const
{
    CL_CHECK(clFinish(queue_));
    std::vector<std::string> complaints;
    const auto compare = [&](const auto *object) {
        if (const auto complaint = difference(read(*object), object->expected))
            complaints.push_back(fmt::format("{}: {}", object->name, *complaint));
    };
    std::ranges::for_each(pointers_, compare);
    std::ranges::for_each(buffers_, compare);
    std::ranges::for_each(images_, compare);
    std::ranges::for_each(guards_, compare);
    return complaints;
}

bool MemoryModel::check(Where where)
{
    std::vector<std::string> complaints = differences();
    const std::vector<std::string> history = std::exchange(history_, {});
    if (complaints.empty())
        return t_.record(std::nullopt, where);
    const size_t hidden = history.size() - std::min(history.size(), kHistoryShown);
    if (hidden > 0) {
        complaints.push_back(fmt::format("after {} (see commands.txt)", counted(hidden, "earlier command")));
        t_.attach("commands.txt", join(history, "\n"));
    }
    for (const std::string &line : std::span(history).subspan(hidden))
        complaints.push_back("after " + line);
    return t_.record(join(complaints, "\n"), where);
}

} // namespace clconform
