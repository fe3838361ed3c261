// A device states each optional feature in several places, and they must agree.

#include "harness/claims.hpp"
#include "harness/image_format.hpp"
#include "opencl/extensions/device_queries.hpp"
#include "tables.hpp"

#include <algorithm>

namespace clconform {
namespace {

constexpr auto kSpec = "api:opencl-3.0-backwards-compatibility api:required-opencl-extensions c:features";

/// One place in which a device says yes or no.
struct Statement {
    std::string text;
    std::function<bool(Test &)> holds;
};

Statement claim(const char *query, claims::Claim holds)
{
    return {query, [holds](Test &t) { return holds(t.device()); }};
}

Statement extension(const char *name)
{
    return {name, [name](Test &t) { return t.device().has_extension(name); }};
}

Statement feature(const char *suffix)
{
    const std::string name = fmt::format("__opencl_c_{}", suffix);
    return {name, [name](Test &t) { return t.device().has_feature(name); }};
}

template <class Value>
Statement bits(const char *text, cl_device_info query, Value mask = ~Value{0})
{
    return {text, [=](Test &t) { return (t.device().info<Value>(query) & mask) != 0; }};
}

Statement atomics(const char *text, cl_bitfield bit) { return bits(text, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, bit); }

Statement formats(const char *text, cl_mem_object_type type, cl_mem_flags flags, cl_channel_order order = 0)
{
    return {text, [=](Test &t) {
                return std::ranges::any_of(listed_formats(t.context(), type, flags), [&](const ImageFormat &format) {
                    return order == 0 || format.order == order;
                });
            }};
}

struct Feature {
    const char *name;
    /// All hold, or none does.
    std::vector<Statement> statements;
    /// These hold if the feature is there.
    std::vector<Statement> implied{};
    Needs needs{};
};

std::vector<Feature> memory_features()
{
    const Statement images = claim("CL_DEVICE_IMAGE_SUPPORT", claims::images);
    return {
        {"images", {images, feature("images"), formats("2D formats", CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY)}},
        {"read_write_images",
         {bits<cl_uint>("CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS),
          feature("read_write_images")},
         {images}},
        {"3d_image_writes", {extension("cl_khr_3d_image_writes"), feature("3d_image_writes")}, {images}},
        {"2d_image_from_buffer",
         {extension("cl_khr_image2d_from_buffer"),
          bits<cl_uint>("CL_DEVICE_IMAGE_PITCH_ALIGNMENT", CL_DEVICE_IMAGE_PITCH_ALIGNMENT),
          bits<cl_uint>("CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT)},
         {images}},
        {"depth_images",
         {extension("cl_khr_depth_images"),
          formats("CL_DEPTH formats", CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, CL_DEPTH)},
         {images}},
        {"atomic_order_acq_rel",
         {atomics("CL_DEVICE_ATOMIC_ORDER_ACQ_REL", CL_DEVICE_ATOMIC_ORDER_ACQ_REL), feature("atomic_order_acq_rel")}},
        {"atomic_order_seq_cst",
         {atomics("CL_DEVICE_ATOMIC_ORDER_SEQ_CST", CL_DEVICE_ATOMIC_ORDER_SEQ_CST), feature("atomic_order_seq_cst")}},
        {"atomic_scope_device",
         {atomics("CL_DEVICE_ATOMIC_SCOPE_DEVICE", CL_DEVICE_ATOMIC_SCOPE_DEVICE), feature("atomic_scope_device")}},
        {"atomic_scope_all_devices",
         {atomics("CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES),
          feature("atomic_scope_all_devices")}},
    };
}

std::vector<Feature> language_features()
{
    using namespace device_queries;
    const Statement generic = claim("CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", claims::generic_address_space);
    const Statement variables = claim("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", claims::global_variables);
    const Statement int64 =
        claim("the profile or cles_khr_int64", [](const Device &device) { return device.supports(Scalar::i64); });
    const Needs dot_product{needs::extension("cl_khr_integer_dot_product")};
    return {
        {"fp64",
         {extension("cl_khr_fp64"), feature("fp64"),
          bits<cl_bitfield>("CL_DEVICE_DOUBLE_FP_CONFIG", CL_DEVICE_DOUBLE_FP_CONFIG)},
         {int64}},
        {"int64", {int64, feature("int64")}},
        {"generic_address_space", {generic, feature("generic_address_space")}},
        {"global_variables", {variables, feature("program_scope_global_variables")}},
        {"pipes", {claim("CL_DEVICE_PIPE_SUPPORT", claims::pipes), feature("pipes")}, {generic}},
        {"device_enqueue",
         {claim("CL_DEVICE_QUEUE_SUPPORTED", claims::device_queues), feature("device_enqueue")},
         {generic, variables}},
        {"sub_groups", {claim("CL_DEVICE_MAX_NUM_SUB_GROUPS", claims::sub_groups), feature("subgroups")}},
        {"collective_functions",
         {claim("CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", claims::collective_functions),
          feature("work_group_collective_functions")}},
        {"dot_product_packed",
         {bits("CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED", kDotProductCapabilities, kDotProductPacked),
          feature("integer_dot_product_input_4x8bit_packed")},
         {},
         dot_product},
        {"dot_product_vector",
         {bits("CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT", kDotProductCapabilities, kDotProductVector),
          feature("integer_dot_product_input_4x8bit")},
         {},
         dot_product},
    };
}

REGISTER_TEST_OVER(feature_claims, row, concatenated({memory_features(), language_features()}), .spec = kSpec,
                   .rule =
                       "The queries, the extension and the OpenCL C feature that stand for one optional feature all "
                       "report it or all deny it. With it come the features that it builds on.",
                   .needs = {needs::version(3, 0), needs::compiler()})
{
    const Statement &first = row.statements.front();
    const bool is_present = first.holds(t);
    for (const Statement &other : std::span(row.statements).subspan(1))
        t.expect(other.holds(t) == is_present, "the device claims it through {}, and not through {}",
                 is_present ? first.text : other.text, is_present ? other.text : first.text);
    for (const Statement &needed : row.implied)
        t.expect(!is_present || needed.holds(t), "the device claims {} without {}", first.text, needed.text);
}

} // namespace
} // namespace clconform
