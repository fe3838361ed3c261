// The creation of sub-buffers, and of images over another object: the flags that they inherit, and their errors.

#include "common.hpp"
#include "harness/claims.hpp"
#include "harness/limits.hpp"
#include "harness/memory_operations.hpp"

namespace clconform::memory {
namespace {

constexpr auto kSpec = "api:clCreateSubBuffer api:clCreateImage api:image-descriptor";

/// The arguments of a creation from a buffer. It is valid as `valid_for` makes it.
struct Derivation {
    cl_context context;
    cl_mem parent;
    cl_mem_flags flags = 0;
    cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
    cl_buffer_region region{};
    bool has_region = true;
    cl_image_desc descriptor{};
    void *host = nullptr;
};

cl_mem sub_buffer(const Derivation &d, cl_int *status)
{
    return clCreateSubBuffer(d.parent, d.flags, d.type, d.has_region ? &d.region : nullptr, status);
}

template <bool WithProperties>
cl_mem image(const Derivation &d, cl_int *status)
{
    const cl_image_format format = ImageFormat{}.raw();
    cl_image_desc descriptor = d.descriptor;
    descriptor.buffer = d.parent;
    return WithProperties
               ? clCreateImageWithProperties(d.context, nullptr, d.flags, &format, &descriptor, d.host, status)
               : clCreateImage(d.context, d.flags, &format, &descriptor, d.host, status);
}

struct Child {
    const char *name;
    cl_mem_object_type type;
    cl_mem (*create)(const Derivation &, cl_int *status);
    Needs needs{};

    /// It ends where its parent does.
    Derivation valid_for(Test &t, cl_mem_flags parent_flags = 0) const
    {
        const bool is_2d = type == CL_MEM_OBJECT_IMAGE2D;
        const size_t alignment = base_alignment(t.device());
        const size_t width = is_2d ? 2 * t.device().info<cl_uint>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT) : alignment;
        const ImageShape shape{type, {width, is_2d ? size_t{3} : 1, 1}};
        Derivation d{t.context(), MemoryModel(t).buffer(4 * volume(shape.extent), parent_flags)};
        d.region = {alignment, 3 * alignment};
        if (type != CL_MEM_OBJECT_BUFFER)
            d.descriptor = shape.descriptor();
        return d;
    }

    Memory created(const Derivation &d, std::string_view text = "a valid creation") const
    {
        return Memory(checked_result([&](cl_int *status) { return create(d, status); }, text));
    }

    void expect_refused(Test &t, const Derivation &d, const Errors &errors,
                        std::string_view text = "the creation") const
    {
        cl_int status = kStatusUnset;
        cl_mem object = create(d, &status);
        t.expect_rejected(text, object, status, errors);
    }
};

const Child kSubBuffer{"sub_buffer", CL_MEM_OBJECT_BUFFER, sub_buffer};
const Child k1dImage{"1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, image<false>, {needs::images()}};
const Child k2dImage{"2d", CL_MEM_OBJECT_IMAGE2D, image<false>, {needs::images(), needs::images_from_buffers()}};
const Child kChildren[] = {kSubBuffer, k1dImage, k2dImage};

/// Whether a child's flags ask, within one group, for more than its parent's give.
bool widens(cl_mem_flags parent, cl_mem_flags own, cl_mem_flags group)
{
    parent &= group;
    own &= group;
    return own != 0 && own != parent && own != CL_MEM_HOST_NO_ACCESS && parent != 0 && parent != CL_MEM_READ_WRITE;
}

std::string flags_text(cl_mem_flags parent, cl_mem_flags own)
{
    return fmt::format("a creation with flags {:#x} from a buffer with {:#x}", own, parent);
}

/// Only a sub-buffer must report what it inherits. An image shows it by what the host may do.
void expect_access(Test &t, cl_mem image, cl_mem_flags flags)
{
    const Size3 origin{}, one{1, 1, 1};
    cl_uint texel = 0;
    const auto attempt = [&](auto *function, std::string_view verb, unsigned effect) {
        const std::string text = fmt::format("a {} of an image that has or inherits the flags {:#x}", verb, flags);
        const cl_int status =
            function(t.queue(), image, CL_TRUE, origin.data(), one.data(), 0, 0, &texel, 0, nullptr, nullptr);
        t.expect_status(text, status, {(forbidden_effects(flags) & effect) != 0 ? CL_INVALID_OPERATION : CL_SUCCESS});
    };
    attempt(clEnqueueReadImage, "read", kHostReads);
    attempt(clEnqueueWriteImage, "write", kHostWrites);
}

REGISTER_TEST_OVER(child_inherits_flags, child, kChildren, .spec = kSpec,
                   .rule = "A sub-buffer, or an image over a buffer, may narrow its parent's access. It inherits each "
                           "group of flags that it does not give.")
{
    for (const cl_mem_flags parent : valid_flags(t)) {
        Derivation d = child.valid_for(t, parent);
        for (const auto &[kernel, host] : combine(kKernelAccesses, kHostAccesses)) {
            d.flags = kernel | host;
            if (widens(parent, d.flags, kKernelAccess) || widens(parent, d.flags, kHostAccess) || t.has_failed())
                continue;
            const Memory object = child.created(d, flags_text(parent, d.flags));
            if (child.type == CL_MEM_OBJECT_BUFFER)
                expect_flags(t, object, inherited_flags(parent, d.flags));
            else
                expect_access(t, object, inherited_flags(parent, d.flags));
        }
    }
}

struct FlagRule {
    const char *name;
    /// Whether these flags are invalid for a child of that parent.
    bool (*forbids)(cl_mem_flags parent, cl_mem_flags own);
    std::vector<cl_mem_flags> candidates;
};

std::vector<FlagRule> flag_rules()
{
    const auto always = [](cl_mem_flags, cl_mem_flags) { return true; };
    return {
        {"wider_kernel_access",
         [](cl_mem_flags parent, cl_mem_flags own) { return widens(parent, own, kKernelAccess); },
         to_rows(kKernelAccesses)},
        {"wider_host_access", [](cl_mem_flags parent, cl_mem_flags own) { return widens(parent, own, kHostAccess); },
         to_rows(kHostAccesses)},
        {"storage", always, {CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR, CL_MEM_ALLOC_HOST_PTR}},
    };
}

REGISTER_TEST_OVER(child_rejects_flags, row, combine(kChildren, flag_rules()), .spec = kSpec,
                   .rule = "A sub-buffer, or an image over a buffer, may neither widen its parent's access nor choose "
                           "its own storage: that gives CL_INVALID_VALUE.")
{
    const auto &[child, rule] = row;
    child.created(child.valid_for(t));
    for (const cl_mem_flags parent : valid_flags(t)) {
        Derivation d = child.valid_for(t, parent);
        for (const cl_mem_flags own : rule.candidates) {
            d.flags = own;
            d.host = (own & kTakesHostPointer) != 0
                         ? t.host_memory(CL_QUERY(size_t, clGetMemObjectInfo, d.parent, CL_MEM_SIZE)).data()
                         : nullptr;
            if (rule.forbids(parent, own))
                child.expect_refused(t, d, {CL_INVALID_VALUE}, flags_text(parent, own));
        }
    }
}

REGISTER_TEST_OVER(immutable_child_rejects_writing, child, kChildren,
                   .spec = "api:clCreateSubBuffer api:cl_ext_immutable_memory_objects",
                   .rule = "The child of an immutable buffer cannot be made writable: that gives CL_INVALID_VALUE.",
                   .needs = {needs::extension(immutable_memory::kExtension)})
{
    constexpr cl_mem_flags kImmutable = immutable_memory::kImmutable;
    Derivation d = child.valid_for(t, kImmutable | CL_MEM_COPY_HOST_PTR);
    // A sub-buffer inherits the flag, and an image must repeat it.
    const cl_mem_flags valid = d.flags = child.type == CL_MEM_OBJECT_BUFFER ? 0 : kImmutable;
    child.created(d);
    for (const cl_mem_flags own :
         {valid | CL_MEM_READ_WRITE, valid | CL_MEM_WRITE_ONLY, valid | CL_MEM_HOST_WRITE_ONLY, cl_mem_flags{0}})
        if (d.flags = own; own != valid)
            child.expect_refused(t, d, {CL_INVALID_VALUE}, flags_text(kImmutable, own));
}

using D = Derivation &;

void check_misuse(Test &t, const Child &child, const Misuse<Derivation> &misuse)
{
    Derivation d = child.valid_for(t);
    child.created(d);
    misuse.spoil(d, t);
    child.expect_refused(t, d, misuse.errors);
}

const Misuse<Derivation> kSubBufferMisuses[] = {
    {"null_parent", {CL_INVALID_MEM_OBJECT}, [](D d, Test &) { d.parent = nullptr; }},
    {"sub_buffer_parent",
     {CL_INVALID_MEM_OBJECT},
     [](D d, Test &t) { d.parent = t.keep(create_sub_buffer(d.parent, 0, d.region.origin + d.region.size)); }},
    {"image_parent",
     {CL_INVALID_MEM_OBJECT},
     [](D d, Test &t) { d.parent = MemoryModel(t).image({CL_MEM_OBJECT_IMAGE2D, {64, d.region.origin / 32, 1}}, {}); },
     {needs::images()}},
    {"pipe_parent", {CL_INVALID_MEM_OBJECT}, [](D d, Test &t) { d.parent = create_pipe(t); }, {needs::pipes()}},
    {"unknown_type", {CL_INVALID_VALUE}, [](D d, Test &) { d.type = 0x7777; }},
    {"null_region", {CL_INVALID_VALUE}, [](D d, Test &) { d.has_region = false; }},
    {"empty", {CL_INVALID_BUFFER_SIZE}, [](D d, Test &) { d.region.size = 0; }},
    {"size_past_end", {CL_INVALID_VALUE}, [](D d, Test &) { ++d.region.size; }},
    {"origin_at_end", {CL_INVALID_VALUE}, [](D d, Test &) { d.region = {d.region.origin + d.region.size, 1}; }},
    {"origin_wraps", {CL_INVALID_VALUE}, [](D d, Test &) { d.region.origin = 0 - d.region.origin; }},
    {"size_wraps", {CL_INVALID_VALUE}, [](D d, Test &) { d.region.size = SIZE_MAX; }},
    {"odd_origin", {CL_MISALIGNED_SUB_BUFFER_OFFSET}, [](D d, Test &) { d.region.origin = 1; }},
    {"half_aligned_origin", {CL_MISALIGNED_SUB_BUFFER_OFFSET}, [](D d, Test &) { d.region.origin /= 2; }},
};

REGISTER_TEST_OVER(sub_buffer_rejects, misuse, kSubBufferMisuses, .spec = "api:clCreateSubBuffer",
                   .rule = "An invalid argument gives NULL and the listed error.")
{
    check_misuse(t, kSubBuffer, misuse);
}

// The appendix of error codes gives the first for any invalid descriptor.
const Errors kBadDescriptor{CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE};
const Errors kBadPitch{CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR};

void misalign_rows(D d, Test &t)
{
    if (t.device().info<cl_uint>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT) == 1 ||
        t.device().has_extension("cl_ext_image_requirements_info"))
        t.skip("a row pitch may need no alignment on this device");
    d.descriptor.image_row_pitch = 4 * --d.descriptor.image_width;
}

std::vector<std::tuple<Child, Misuse<Derivation>>> image_misuses()
{
    const auto wider = [](D d, Test &) { ++d.descriptor.image_width; };
    const auto image_parent = [](D d, Test &t) {
        d.parent = MemoryModel(t).image({CL_MEM_OBJECT_IMAGE2D, {64, 64, 1}}, {});
    };
    return {
        {k1dImage, {"null_buffer", kBadDescriptor, [](D d, Test &) { d.parent = nullptr; }}},
        {k1dImage, {"image_for_buffer", kBadDescriptor, image_parent}},
        {k1dImage, {"zero_width", kBadDescriptor, [](D d, Test &) { d.descriptor.image_width = 0; }}},
        {k1dImage, {"larger_than_buffer", kBadDescriptor, wider}},
        {k2dImage, {"larger_than_buffer", kBadDescriptor, [](D d, Test &) { ++d.descriptor.image_height; }}},
        {k2dImage, {"misaligned_rows", kBadPitch, misalign_rows}},
    };
}

REGISTER_TEST_OVER(image_over_buffer_rejects, row, image_misuses(),
                   .spec = "api:clCreateImage api:image-descriptor api:error_codes",
                   .rule = "An image that its buffer cannot hold gives NULL and the listed error.")
{
    check_misuse(t, std::get<0>(row), std::get<1>(row));
}

const Child kUnsupportedChildren[] = {
    {"clCreateImage", CL_MEM_OBJECT_IMAGE2D, image<false>},
    {"clCreateImageWithProperties", CL_MEM_OBJECT_IMAGE2D, image<true>},
};

REGISTER_TEST_OVER(
    image_over_buffer_unsupported, child, kUnsupportedChildren,
    .spec = "api:clCreateImage api:opencl-3.0-backwards-compatibility",
    .rule = "Where no device can create a 2D image from a buffer, the attempt gives CL_INVALID_OPERATION.",
    .needs = {needs::version(3, 0), needs::images(),
              needs::without("2D images from buffers", needs::images_from_buffers())})
{
    Derivation d{t.context(), nullptr};
    d.descriptor = ImageShape{child.type, {256, 2, 1}}.descriptor();
    child.created(d);
    d.parent = MemoryModel(t).buffer(2048);
    child.expect_refused(t, d, {CL_INVALID_OPERATION});
}

} // namespace
} // namespace clconform::memory
