// The errors of reads, writes, copies, fills and maps. A rule applies to every command that has an end of its kind.

#include "harness/claims.hpp"
#include "harness/limits.hpp"
#include "harness/memory_operations.hpp"
#include "request.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

using ImageTypeFilter = bool (*)(const ImageType &);

constexpr bool every_type(const ImageType &) { return true; }
bool has_slices(const ImageType &type) { return type.shape({}).has_slices(); }
bool is_1d_or_2d(const ImageType &type) { return !has_slices(type) && type.type != CL_MEM_OBJECT_IMAGE1D_BUFFER; }

struct Rule {
    const char *name;
    /// The kinds of end that it spoils.
    unsigned kinds;
    /// Called with each variant, such as an axis, on a fresh request.
    void (*spoil)(Request &, End &, size_t variant);
    size_t variants = 1;
    cl_int error = CL_INVALID_VALUE;
    /// The kinds that the other end may have.
    unsigned opposite = kAnyKind;
    /// It spoils something that the two ends share.
    bool is_shared = false;
    /// The types of image that get a case each. Without it there is one case, on 2D images.
    ImageTypeFilter types = nullptr;
    Needs needs{};
};

using R = Request &;

void give_image(R r, End &end, size_t)
{
    end.memory = r.model.image({CL_MEM_OBJECT_IMAGE2D, {Request::kBufferBytes, 4, 1}}, {});
}

void give_own_buffer(R r, End &end, size_t)
{
    const ModelBuffer &buffer = r.model.buffer(Request::kBufferBytes);
    end.memory = buffer;
    r.opposite(end) = {r.model.image_over(buffer, {CL_MEM_OBJECT_IMAGE1D_BUFFER, {4, 1, 1}}, {})};
    r.region = {4, 1, 1};
}

void give_other_format(R r, End &end, size_t variant)
{
    constexpr ImageFormat kOthers[] = {{CL_RGBA, CL_UNSIGNED_INT8}, {CL_RGBA, CL_FLOAT}, {CL_BGRA, CL_UNORM_INT8}};
    const bool is_listed = std::ranges::count(supported_formats(r.t.context(), r.shape.type), kOthers[variant]) > 0;
    end.memory = r.model.image(r.shape, kOthers[is_listed ? variant : 0]);
}

std::vector<Rule> object_rules()
{
    constexpr cl_int kError = CL_INVALID_MEM_OBJECT;
    return {
        {"null_object", kAnyObject, [](R, End &end, size_t) { end.memory = nullptr; }, 1, kError},
        {.name = "image_for_buffer",
         .kinds = kAnyBuffer,
         .spoil = give_image,
         .error = kError,
         .needs = {needs::images()}},
        {"buffer_for_image", kTexels, [](R r, End &end, size_t) { end.memory = r.model.buffer(1024); }, 1, kError},
        {.name = "pipe",
         .kinds = kAnyObject,
         .spoil = [](R r, End &end, size_t) { end.memory = create_pipe(r.t); },
         .error = kError,
         .needs = {needs::pipes()}},
        {"buffer_of_the_image", kRange, give_own_buffer, 1, kError, kTexels},
        {"other_format", kTexels, give_other_format, 3, CL_IMAGE_FORMAT_MISMATCH, kTexels},
    };
}

/// The sub-buffer ends where the buffer did, and its parent goes on.
void leave_sub_buffer(R r, End &end, size_t)
{
    const size_t origin = base_alignment(r.t.device());
    end.memory = r.model.sub_buffer(r.model.buffer(origin + 2 * Request::kBufferBytes), origin, Request::kBufferBytes);
    end.place.origin[0] += r.unit;
}

/// Only a sum or a product that overflows brings these back within the object.
void wrap_offset(R r, End &end, size_t) { end.place.origin[0] = 0 - r.unit; }
void wrap_texel(R, End &end, size_t) { end.place.origin[0] = SIZE_MAX; }
void wrap_slices(R, End &end, size_t) { end.place.origin[2] += SIZE_MAX / 32 + 1; }
static_assert(Request::kSlicePitch % 32 == 0);

void add_four_giga(R, End &end, size_t) { end.place.origin[0] += size_t{UINT32_MAX} + 1; }

std::vector<Rule> bounds_rules()
{
    const auto shift = [](R, End &end, size_t axis) { ++end.place.origin[axis]; };
    const auto grow = [](R r, End &, size_t axis) { ++r.region[axis]; };
    const auto empty = [](R r, End &, size_t axis) { r.region[axis] = 0; };
    const Need wide_sizes = needs::that("a 64-bit host", [](const Device &) { return SIZE_MAX > UINT32_MAX; });
    return {
        {"offset_past_end", kRange, [](R r, End &end, size_t) { end.place.origin[0] += r.unit; }},
        {"origin_past_end", kBox, shift, 3},
        {.name = "origin_past_end", .kinds = kTexels, .spoil = shift, .variants = 3, .types = every_type},
        {"past_sub_buffer", kAnyBuffer, leave_sub_buffer},
        {"offset_wraps", kRange, wrap_offset},
        {"origin_wraps", kBox, wrap_slices},
        {"origin_wraps", kTexels, wrap_texel},
        {.name = "start_over_32_bits", .kinds = kAnyObject, .spoil = add_four_giga, .needs = {wide_sizes}},
        {.name = "size_past_end",
         .kinds = kRange,
         .spoil = [](R r, End &, size_t) { r.region[0] += r.unit; },
         .opposite = ~kTexels,
         .is_shared = true},
        {.name = "region_past_end", .kinds = kBox, .spoil = grow, .variants = 3, .is_shared = true},
        {.name = "region_past_end",
         .kinds = kTexels,
         .spoil = grow,
         .variants = 3,
         .is_shared = true,
         .types = every_type},
        {.name = "empty_region", .kinds = kBox | kTexels, .spoil = empty, .variants = 3, .is_shared = true},
        {"empty_region", kMappedRange, empty},
    };
}

/// Boxes that lie apart in one buffer, with another row pitch, slice pitch or both at the source.
void change_pitches(R r, bool changes_rows, bool changes_slices)
{
    r.from = {r.to.memory,
              nullptr,
              {{}, Request::kRowPitch / (changes_rows ? 2 : 1), Request::kSlicePitch / (changes_slices ? 2 : 1)}};
}

std::vector<Rule> pitch_rules()
{
    constexpr size_t kRow = Request::kRowPitch;
    constexpr unsigned kBoxes = kBox | kHostBox;
    const auto short_slice = [](R r, End &end, size_t) { end.place = {{}, kRow, kRow * (r.region[1] - 1)}; };
    const auto uneven_slice = [](R r, End &end, size_t) { end.place = {{}, kRow, kRow * r.region[1] + 8}; };
    // Older texts join two conditions with "and" where this one lists each.
    const Need newer = needs::version(3, 1);
    return {
        {"short_row_pitch", kBoxes, [](R r, End &end, size_t) { end.place = {{}, r.region[0] - 1}; }},
        {"short_uneven_slice_pitch", kBoxes,
         [](R r, End &end, size_t) { end.place = {{}, kRow, kRow * r.region[1] - 1}; }},
        {.name = "short_slice_pitch", .kinds = kBox, .spoil = short_slice, .opposite = kBox},
        {.name = "uneven_slice_pitch", .kinds = kBox, .spoil = uneven_slice, .opposite = kBox},
        {.name = "short_slice_pitch", .kinds = kBox, .spoil = short_slice, .opposite = kHostBox, .needs = {newer}},
        {.name = "uneven_slice_pitch", .kinds = kBox, .spoil = uneven_slice, .opposite = kHostBox, .needs = {newer}},
        {.name = "short_host_slice_pitch", .kinds = kHostBox, .spoil = short_slice, .needs = {newer}},
        {.name = "uneven_host_slice_pitch", .kinds = kHostBox, .spoil = uneven_slice, .needs = {newer}},
        {.name = "both_pitches_differ",
         .kinds = kBox,
         .spoil = [](R r, End &, size_t) { change_pitches(r, true, true); },
         .opposite = kBox,
         .is_shared = true},
        {.name = "one_pitch_differs",
         .kinds = kBox,
         .spoil = [](R r, End &, size_t which) { change_pitches(r, which == 0, which == 1); },
         .variants = 2,
         .opposite = kBox,
         .is_shared = true,
         .needs = {newer}},
        {.name = "needless_slice_pitch",
         .kinds = kHostTexels,
         .spoil = [](R, End &end, size_t) { end.place = {{}, kRow, kRow * 4}; },
         .types = is_1d_or_2d,
         .needs = {needs::version(3, 0)}},
    };
}

void give_bad_pattern_size(R r, End &, size_t variant)
{
    constexpr size_t kSizes[] = {3, 12, 96, 256};
    r.pattern_size = r.region[0] = kSizes[variant];
    r.to.place = {};
}

void give_clashing_map_flags(R r, End &, size_t variant)
{
    r.map_flags = CL_MAP_WRITE_INVALIDATE_REGION | (variant == 0 ? CL_MAP_READ : CL_MAP_WRITE);
}

std::vector<Rule> argument_rules()
{
    constexpr unsigned kMapped = kMappedRange | kMappedTexels;
    const auto no_pointer = [](R, End &end, size_t) { end.pointer = nullptr; };
    // Older texts do not list these.
    const Need newer = needs::version(3, 0);
    return {
        {"null_pointer", kHostRange | kHostBox | kHostTexels | kPattern, no_pointer},
        {.name = "null_color", .kinds = kColor, .spoil = no_pointer, .needs = {newer}},
        {.name = "null_origin",
         .kinds = kBox | kHostBox | kTexels,
         .spoil = [](R, End &end, size_t) { end.has_origin = false; },
         .needs = {newer}},
        {.name = "null_region",
         .kinds = kBox | kTexels,
         .spoil = [](R r, End &, size_t) { r.has_region = false; },
         .is_shared = true,
         .needs = {newer}},
        {"empty_pattern", kPattern, [](R r, End &, size_t) { r.pattern_size = 0; }},
        {"pattern_of_no_type", kPattern, give_bad_pattern_size, 4},
        {"offset_within_pattern", kPattern, [](R r, End &, size_t less) { r.to.place.origin[0] -= less + 1; }, 3},
        {"size_within_pattern", kPattern, [](R r, End &, size_t less) { r.region[0] -= less + 1; }, 3},
        {"unknown_flag", kMapped, [](R r, End &, size_t) { r.map_flags |= kUnknownFlag; }},
        {"clashing_flags", kMapped, give_clashing_map_flags, 2},
        {"null_row_pitch", kMappedTexels, [](R r, End &, size_t) { r.takes_row_pitch = false; }},
        {.name = "null_slice_pitch",
         .kinds = kMappedTexels,
         .spoil = [](R r, End &, size_t) { r.takes_slice_pitch = false; },
         .types = has_slices},
    };
}

struct Breach {
    std::string name;
    Needs needs;
    const Command *command;
    Rule rule;
    End Request::*end;
    const ImageType *type;
};

/// "clEnqueueCopyImage/origin_past_end/target/3d". The end is named only if the rule fits both.
void add_breaches(std::vector<Breach> &all, const Command &command, const Rule &rule)
{
    const auto fits = [&](Kind own, Kind other) { return (rule.kinds & own) != 0 && (rule.opposite & other) != 0; };
    const bool fits_source = fits(command.from, command.to);
    const bool fits_target = fits(command.to, command.from) && !(fits_source && rule.is_shared);
    Needs needs = rule.needs;
    if (command.has(kTexels))
        needs.push_back(needs::images());

    const auto add = [&](End Request::*end, std::string_view side) {
        const std::string name =
            fmt::format("{}/{}{}", command.name, rule.name, fits_source && fits_target ? side : "");
        if (rule.types == nullptr)
            return all.push_back({name, needs, &command, rule, end, &image_type(CL_MEM_OBJECT_IMAGE2D)});
        for (const ImageType &type : kImageTypes)
            if (rule.types(type))
                all.push_back({name + "/" + type.name, needs, &command, rule, end, &type});
    };
    if (fits_source)
        add(&Request::from, "/source");
    if (fits_target)
        add(&Request::to, "/target");
}

std::vector<Breach> breaches(bool of_images)
{
    std::vector<Breach> all;
    for (const auto &rules : {object_rules(), bounds_rules(), pitch_rules(), argument_rules()})
        for (const Rule &rule : rules)
            for (const Command &command : commands())
                if (command.has(kTexels) == of_images)
                    add_breaches(all, command, rule);
    return all;
}

void check_breach(Test &t, const Breach &breach)
{
    Errors errors{breach.rule.error};
    // There the coordinate after an image's last is its level.
    if (breach.rule.types == every_type && t.device().has_extension("cl_khr_mipmap_image"))
        errors.push_back(CL_INVALID_MIP_LEVEL);

    MemoryModel unchecked(t);
    Request(t, unchecked, *breach.command, *breach.type).carry_out();
    for (size_t variant = 0; variant < breach.rule.variants && !t.has_failed(); ++variant) {
        MemoryModel model(t);
        Request request(t, model, *breach.command, *breach.type);
        breach.rule.spoil(request, request.*breach.end, variant);
        request.expect_refused(errors);
    }
}

constexpr auto kRule =
    "A command with one invalid argument gives the listed error, no event and no mapping, and changes nothing.";

REGISTER_TEST_OVER(buffer_command_rejects, breach, breaches(false), .spec = kBufferCommandsSpec, .rule = kRule)
{
    check_breach(t, breach);
}

REGISTER_TEST_OVER(image_command_rejects, breach, breaches(true), .spec = kImageCommandsSpec, .rule = kRule)
{
    if (!has_images_of(t, breach.type->type) && t.device().is_embedded())
        t.skip("the device has no images of this type");
    check_breach(t, breach);
}

} // namespace
} // namespace clconform::memory
