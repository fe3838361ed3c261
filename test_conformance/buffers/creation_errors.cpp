// The errors of the functions that create buffers and images. A rule applies to every function that has its traits.

#include "creation.hpp"
#include "harness/claims.hpp"
#include "opencl/extensions/external_memory.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

constexpr auto kRule = "A creation with one invalid argument gives NULL and the listed error.";

struct Rule {
    const char *name;
    /// It applies where the function and the type of object have all of these.
    unsigned traits;
    Errors errors;
    void (*spoil)(Creation &);
    /// Those of the valid call.
    cl_mem_flags flags = 0;
    Needs needs{};
};

using C = Creation &;

void exceed_svm(C c) { c.host = c.t.svm_memory(c.size - 1).data(); }

std::vector<Rule> buffer_rules()
{
    const Errors size{CL_INVALID_BUFFER_SIZE};
    const Need room = needs::that("a limit that size_t can exceed",
                                  [](const Device &device) { return largest_allocation(device) < SIZE_MAX; });
    // Older texts only allow the error for a size past the limit, and name none for one past an SVM allocation.
    const Need newer = needs::version(3, 0);
    const Needs limit{newer, room}, svm{newer, needs::svm()};
    return {
        {"null_context", 0, {CL_INVALID_CONTEXT}, [](C c) { c.context = nullptr; }},
        {"empty", kSize, size, [](C c) { c.size = 0; }},
        {"past_limit", kSize, size, [](C c) { c.size = largest_allocation(c.t.device()) + 1; }, 0, limit},
        {"largest_size_t", kSize, size, [](C c) { c.size = SIZE_MAX; }, 0, limit},
        {"uses_smaller_svm", kSize, size, exceed_svm, CL_MEM_USE_HOST_PTR, svm},
        {"copies_smaller_svm", kSize, size, exceed_svm, CL_MEM_COPY_HOST_PTR, svm},
    };
}

void list_the_device(C c)
{
    c.properties = {external_memory::kDeviceList, reinterpret_cast<uintptr_t>(c.t.device().id()), 0, 0};
}

std::vector<Rule> property_rules()
{
    constexpr cl_mem_properties kUnknown = 0x7FFF0, kDeviceAddress = 0x5000;
    const Errors property{CL_INVALID_PROPERTY};
    const Need no_addresses = needs::without_extension("cl_ext_buffer_device_address");
    return {
        {"unknown_property", kProperties, property, [](C c) { c.properties = {kUnknown, 1, 0}; }},
        {"device_list_without_handle", kProperties, property, list_the_device},
        {"repeated_property",
         kProperties,
         {CL_INVALID_PROPERTY, CL_INVALID_OPERATION},
         [](C c) { c.properties = {kDeviceAddress, CL_TRUE, kDeviceAddress, CL_TRUE, 0}; }},
        {"unsupported_property",
         kProperties | kSize,
         {CL_INVALID_PROPERTY, CL_INVALID_OPERATION},
         [](C c) { c.properties = {kDeviceAddress, CL_TRUE, 0}; },
         0,
         {no_addresses}},
    };
}

std::vector<Rule> format_rules()
{
    constexpr cl_uint kUnknown = 0x7777;
    // No device supports a format that is not valid.
    const Errors either{CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_IMAGE_FORMAT_NOT_SUPPORTED};
    return {
        {"null_format", kFormat, {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR}, [](C c) { c.format.reset(); }},
        {"unknown_channel_order", kFormat, either, [](C c) { c.format->image_channel_order = kUnknown; }},
        {"unknown_channel_type", kFormat, either, [](C c) { c.format->image_channel_data_type = kUnknown; }},
        {"order_unfit_for_type", kFormat, either, [](C c) { c.format = {CL_RGBA, CL_UNORM_SHORT_565}; }},
    };
}

/// One more than the device allows, for a 3D image or for the others.
size_t past(const Creation &c, cl_device_info of_3d, cl_device_info of_others)
{
    return c.t.device().info<size_t>(c.shape.type == CL_MEM_OBJECT_IMAGE3D ? of_3d : of_others) + 1;
}

void set_pitches(C c, size_t row, size_t slice)
{
    c.descriptor->image_row_pitch = row;
    c.descriptor->image_slice_pitch = slice;
}

size_t packed_row(const Creation &c) { return 4 * c.shape.extent[0]; }
size_t rows(const Creation &c) { return c.shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : c.shape.extent[1]; }

std::vector<Rule> size_rules()
{
    const Errors size{CL_INVALID_IMAGE_SIZE};
    constexpr cl_mem_flags kCopy = CL_MEM_COPY_HOST_PTR;
    return {
        {"zero_width", kFormat, size, [](C c) { c.descriptor->image_width = 0; }},
        {"zero_height", kRows, size, [](C c) { c.descriptor->image_height = 0; }},
        {"zero_depth", kDepth, size, [](C c) { c.descriptor->image_depth = 0; }},
        {"zero_layers", kLayers, size, [](C c) { c.descriptor->image_array_size = 0; }},
        {"too_wide", kFormat, size,
         [](C c) { c.descriptor->image_width = past(c, CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_WIDTH); }},
        {"too_high", kRows, size,
         [](C c) { c.descriptor->image_height = past(c, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE2D_MAX_HEIGHT); }},
        {"too_deep", kDepth, size, [](C c) { c.descriptor->image_depth = past(c, CL_DEVICE_IMAGE3D_MAX_DEPTH, 0); }},
        {"too_many_layers", kLayers, size,
         [](C c) { c.descriptor->image_array_size = past(c, 0, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE); }},
        {"row_pitch_without_pointer", kFormat, size, [](C c) { set_pitches(c, packed_row(c), 0); }},
        {"short_row_pitch", kFormat, size, [](C c) { set_pitches(c, packed_row(c) - 4, 0); }, kCopy},
        {"uneven_row_pitch", kFormat, size, [](C c) { set_pitches(c, packed_row(c) + 2, 0); }, kCopy},
        {"slice_pitch_without_pointer", kSlices, size, [](C c) { set_pitches(c, 0, packed_row(c) * rows(c)); }},
        {"short_slice_pitch", kSlices | kRows, size,
         [](C c) { set_pitches(c, packed_row(c), packed_row(c) * (rows(c) - 1)); }, kCopy},
        {"uneven_slice_pitch", kSlices, size, [](C c) { set_pitches(c, packed_row(c), packed_row(c) * rows(c) + 4); },
         kCopy},
    };
}

std::vector<Rule> descriptor_rules()
{
    // After 3.0.18 only the appendix of error codes says that any invalid descriptor gives this.
    const Errors invalid{CL_INVALID_IMAGE_DESCRIPTOR};
    return {
        {"null_descriptor", kDescriptor, invalid, [](C c) { c.descriptor.reset(); }},
        {"type_of_no_image", kDescriptor, invalid, [](C c) { c.descriptor->image_type = CL_MEM_OBJECT_BUFFER; }},
        {"samples", kDescriptor, invalid, [](C c) { c.descriptor->num_samples = 2; }},
        {"mip_levels",
         kDescriptor,
         invalid,
         [](C c) { c.descriptor->num_mip_levels = 2; },
         0,
         {needs::without_extension("cl_khr_mipmap_image")}},
        {"needless_buffer",
         kDescriptor | kSlices,
         invalid,
         [](C c) { c.descriptor->buffer = MemoryModel(c.t).buffer(4096); },
         0,
         {needs::without_extension("cl_ext_image_from_buffer")}},
    };
}

auto breaches()
{
    std::vector<Rule> rules;
    for (const auto &more : {buffer_rules(), property_rules(), format_rules(), size_rules(), descriptor_rules()})
        rules.insert(rules.end(), more.begin(), more.end());
    return only(combine(creators(), rules), [](const auto &row) {
        const Creator &creator = std::get<Creator>(row);
        return std::ranges::any_of(creator.types, [&](cl_mem_object_type type) {
            return (std::get<Rule>(row).traits & ~creator.traits_with(type)) == 0;
        });
    });
}

REGISTER_TEST_OVER(create_rejects, row, breaches(), .spec = kCreationSpec, .rule = kRule)
{
    const auto &[creator, rule] = row;
    Errors errors = rule.errors;
    if ((creator.traits & kDescriptor) != 0 && errors == Errors{CL_INVALID_IMAGE_SIZE})
        errors.push_back(CL_INVALID_IMAGE_DESCRIPTOR);
    bool has_applied = false;
    for (const cl_mem_object_type type : creator.available_types(t)) {
        if ((rule.traits & ~creator.traits_with(type)) != 0)
            continue;
        Creation creation(t, creator, type, rule.flags);
        creation.create();
        rule.spoil(creation);
        creation.expect_refused(errors);
        has_applied = true;
    }
    if (!has_applied)
        t.skip("the device has no images of this type");
}

REGISTER_TEST(create_3d_rejects_one_slice, .spec = "api:clCreateImage3D",
              .rule = "clCreateImage3D needs a depth of at least 2.", .needs = {needs::images()})
{
    const Creator creator = creators().back();
    Creation creation(t, creator, creator.available_types(t).front());
    creation.descriptor->image_depth = 2;
    creation.create();
    creation.descriptor->image_depth = 1;
    creation.expect_refused({CL_INVALID_IMAGE_SIZE});
}

/// Flags that are valid but for one group, of which every invalid value is tried.
struct FlagRule {
    const char *name;
    cl_mem_flags group;
    std::span<const cl_mem_flags> valid;
};

constexpr cl_mem_flags kNoFlag[] = {0};
constexpr FlagRule kFlagRules[] = {
    {"kernel_access", kKernelAccess, kKernelAccesses},
    {"host_access", kHostAccess, kHostAccesses},
    {"storage", kStorage, kStorages},
    {"unknown", kUnknownFlag, kNoFlag},
};

REGISTER_TEST_OVER(create_rejects_flags, row, combine(creators(), kFlagRules), .spec = "api:memory-flags-table",
                   .rule = "Flags that exclude each other, or that mean nothing, give NULL and CL_INVALID_VALUE, "
                           "whatever the other flags are.")
{
    const auto &[creator, rule] = row;
    const cl_mem_object_type type = creator.available_types(t).front();
    Creation(t, creator, type).create();
    for (const cl_mem_flags others :
         only(valid_flags(t, type), [&](cl_mem_flags flags) { return (flags & std::get<FlagRule>(row).group) == 0; }))
        for (cl_mem_flags subset = rule.group; subset != 0; subset = (subset - 1) & rule.group)
            if (std::ranges::count(rule.valid, subset) == 0)
                Creation(t, creator, type, others | subset).expect_refused({CL_INVALID_VALUE});
}

struct PointerRule {
    const char *name;
    bool is_taken;
};

constexpr PointerRule kPointerRules[] = {{"missing", true}, {"unused", false}};

REGISTER_TEST_OVER(create_rejects_host_pointer, row, combine(creators(), kPointerRules), .spec = kCreationSpec,
                   .rule = "A host pointer comes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only with them.")
{
    const auto &[creator, rule] = row;
    const cl_mem_object_type type = creator.available_types(t).front();
    for (const cl_mem_flags flags : valid_flags(t, type)) {
        if (((flags & kTakesHostPointer) != 0) != rule.is_taken)
            continue;
        Creation creation(t, creator, type, flags);
        creation.create();
        creation.host = rule.is_taken ? nullptr : creation.host_memory.data();
        creation.expect_refused({CL_INVALID_HOST_PTR});
    }
}

/// The valid core formats that the context lists for no use of this type of image.
std::vector<ImageFormat> unlisted_formats(Test &t, cl_mem_object_type type)
{
    constexpr cl_channel_order kOrders[] = {CL_R, CL_A, CL_RG, CL_RA, CL_RGBA, CL_INTENSITY, CL_LUMINANCE};
    constexpr cl_channel_type kTypes[] = {CL_SNORM_INT8,  CL_SNORM_INT16, CL_UNORM_INT8,
                                          CL_UNORM_INT16, CL_HALF_FLOAT,  CL_FLOAT};
    std::vector<ImageFormat> formats{{CL_RGB, CL_UNORM_SHORT_565},
                                     {CL_RGB, CL_UNORM_SHORT_555},
                                     {CL_RGB, CL_UNORM_INT_101010},
                                     {CL_ARGB, CL_SNORM_INT8},
                                     {CL_BGRA, CL_SIGNED_INT8}};
    for (const auto &[order, channel] : combine(kOrders, kTypes))
        formats.push_back({order, channel});
    for (const cl_mem_flags use : {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY})
        for (const ImageFormat &listed : supported_formats(t.context(), type, use))
            std::erase(formats, listed);
    return formats;
}

REGISTER_TEST_OVER(
    create_rejects_unlisted_format, creator, image_creators(),
    .spec = "api:clCreateImage api:clGetSupportedImageFormats",
    .rule = "A valid format that the context does not list gives NULL and CL_IMAGE_FORMAT_NOT_SUPPORTED.")
{
    Creation creation(t, creator, creator.available_types(t).front());
    creation.create();
    const std::vector<ImageFormat> formats = unlisted_formats(t, creation.shape.type);
    if (formats.empty())
        t.skip("the device supports every format that this test knows");
    for (const ImageFormat &format : formats) {
        creation.format = format.raw();
        creation.expect_refused({CL_IMAGE_FORMAT_NOT_SUPPORTED});
    }
}

std::vector<Creator> image_creators_without_images()
{
    std::vector<Creator> all = image_creators();
    for (Creator &creator : all)
        creator.needs.back() = needs::without("images", needs::images());
    return all;
}

REGISTER_TEST_OVER(create_without_images, creator, image_creators_without_images(), .spec = kCreationSpec,
                   .rule = "In a context without image support, no image can be created.")
{
    // Such a device also has no formats, and limits of zero.
    Creation(t, creator, creator.types.front())
        .expect_refused({CL_INVALID_OPERATION, CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_SIZE});
}

} // namespace
} // namespace clconform::memory
