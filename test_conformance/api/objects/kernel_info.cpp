// What a kernel says of its attributes, its work-groups and its sub-groups, against what it does.

#include "harness/limits.hpp"
#include "objects/tally.hpp"

#include <algorithm>
#include <array>

namespace clconform::objects {
namespace {

constexpr auto kGroupSpec = "api:clGetKernelWorkGroupInfo", kSubGroupSpec = "api:clGetKernelSubGroupInfo";

struct Attributes {
    const char *name, *declared, *reported;
    std::vector<size_t> required{0, 0, 0};
    Needs needs{};
};

std::vector<Attributes> attribute_rows()
{
    return {
        {"none", "", ""},
        {"vector_hint", "__attribute__((vec_type_hint(float4)))", "vec_type_hint(float4)"},
        {"unsigned_hint", "__attribute__((vec_type_hint(uchar16)))", "vec_type_hint(uchar16)"},
        {"scalar_hint", "__attribute__((vec_type_hint(int)))", "vec_type_hint(int)"},
        {"size_hint", "__attribute__((work_group_size_hint(8,4,2)))", "work_group_size_hint(8,4,2)"},
        {"required_size",
         "__attribute__((reqd_work_group_size(4,3,2)))",
         "reqd_work_group_size(4,3,2)",
         {4, 3, 2},
         {needs::groups_of({4, 3, 2})}},
        {"whitespace", "__attribute__((  \n vec_type_hint(short2)\t\n ))", "vec_type_hint(short2)"},
        {"several",
         "__attribute__((vec_type_hint(uint2))) __attribute__((reqd_work_group_size(1,1,1))) "
         "__attribute__((work_group_size_hint(1,1,1)))",
         "reqd_work_group_size(1,1,1) vec_type_hint(uint2) work_group_size_hint(1,1,1)",
         {1, 1, 1}},
    };
}

Kernel declare(Test &t, const Attributes &attributes)
{
    return t.kernel(fmt::format("kernel {} void entry(global uint *out) {{ *out = 1; }}", attributes.declared));
}

REGISTER_TEST_OVER(kernel_attribute_text, attributes, attribute_rows(), .spec = "api:clGetKernelInfo",
                   .rule = "CL_KERNEL_ATTRIBUTES lists the declared attributes, with spaces between.",
                   .needs = {needs_source_builds()})
{
    const Kernel kernel = declare(t, attributes);
    const auto text = CL_QUERY(std::string, clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES);
    std::vector<std::string> words = split(text, " ");
    std::ranges::sort(words);
    t.expect(join(words, " ") == attributes.reported, "CL_KERNEL_ATTRIBUTES: expected '{}' in any order, got '{}'",
             attributes.reported, text);
}

REGISTER_TEST_OVER(kernel_compile_size, attributes, attribute_rows(), .spec = kGroupSpec,
                   .rule = "CL_KERNEL_COMPILE_WORK_GROUP_SIZE is the required size, or zeros. A hint does not count.")
{
    const Kernel kernel = declare(t, attributes);
    using Sizes = std::array<size_t, 3>;
    const auto sizes =
        CL_QUERY(Sizes, clGetKernelWorkGroupInfo, kernel, t.device().id(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    t.expect_equal("the size", shape_text({sizes.begin(), sizes.end()}), shape_text(attributes.required));
}

REGISTER_TEST(kernel_group_limits, .spec = kGroupSpec,
              .rule = "A kernel runs at the largest size that it reports, and at sizes that it does not prefer.")
{
    const Tally tally(t);
    const size_t limit = group_limit(t.device(), tally),
                 of_device = t.device().info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    const auto multiple = CL_QUERY(size_t, clGetKernelWorkGroupInfo, tally, t.device().id(),
                                   CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    if (!t.expect(limit >= 1 && limit <= of_device, "CL_KERNEL_WORK_GROUP_SIZE is {}, of the device's {}", limit,
                  of_device))
        return;
    t.expect(multiple >= 1, "the preferred multiple is zero");
    const size_t widest = std::min(limit, item_limits(t.device())[0]);
    for (const size_t size : {size_t{1}, std::min(multiple + 1, widest), widest}) {
        tally.launch({{2 * size}, {size}});
        tally.expect(2 * size, {size});
    }
}

// The indices come from the host, so that no compiler can do without the arrays.
constexpr auto kMemoryUser = R"cl(
kernel void entry(global uint *words, local volatile uint *first, local volatile uint *second)
{
    const uint at = words[get_global_id(0)];
    volatile uint mine[16];
#if DECLARED_WORDS
    local volatile uint declared[DECLARED_WORDS];
    declared[at % DECLARED_WORDS] = at;
#endif
    first[at] = second[at] = mine[at % 16] = at;
    barrier(CLK_LOCAL_MEM_FENCE);
    words[at] = first[at / 2] + second[at / 2] + mine[at / 2 % 16];
#if DECLARED_WORDS
    words[at] += declared[at / 2 % DECLARED_WORDS];
#endif
})cl";

struct LocalUse {
    const char *name;
    size_t declared, first, second;
};
constexpr LocalUse kLocalUses[] = {{"variables", 400, 0, 0}, {"arguments", 0, 300, 500}, {"both", 400, 260, 128}};

REGISTER_TEST_OVER(kernel_local_memory, use, kLocalUses, .spec = kGroupSpec,
                   .rule = "CL_KERNEL_LOCAL_MEM_SIZE includes the local variables and each local argument.")
{
    const Kernel kernel = t.kernel(kMemoryUser, {{"DECLARED_WORDS", use.declared / sizeof(cl_uint)}});
    if (use.first > 0)
        set_arguments(kernel, {cl_mem{}, LocalBytes{use.first}, LocalBytes{use.second}});
    const auto used = CL_QUERY(cl_ulong, clGetKernelWorkGroupInfo, kernel, t.device().id(), CL_KERNEL_LOCAL_MEM_SIZE);
    t.expect(used >= use.declared + use.first + use.second,
             "CL_KERNEL_LOCAL_MEM_SIZE is {}, with variables of {} bytes and arguments of {} and {}", used,
             use.declared, use.first, use.second);
}

REGISTER_TEST(kernel_private_memory, .spec = kGroupSpec,
              .rule = "CL_KERNEL_PRIVATE_MEM_SIZE is answered in full. What it counts is the driver's choice.")
{
    const Kernel kernel = t.kernel(kMemoryUser, {{"DECLARED_WORDS", 0}});
    cl_ulong answers[] = {0, CL_ULONG_MAX};
    for (cl_ulong &answer : answers)
        CL_EXPECT(t,
                  clGetKernelWorkGroupInfo(kernel, t.device().id(), CL_KERNEL_PRIVATE_MEM_SIZE, sizeof answer, &answer,
                                           nullptr),
                  {CL_SUCCESS});
    t.expect_equal("the answer over other contents", answers[1], answers[0]);
}

constexpr auto kSubGroups = R"cl(
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
kernel void entry(global uint *out)
{
    atomic_max(out + 0, get_max_sub_group_size());
    atomic_max(out + 1, get_num_sub_groups());
    if (get_sub_group_local_id() == 0)
        atomic_inc(out + 2);
    if (get_sub_group_size() != get_max_sub_group_size())
        atomic_inc(out + 3);
})cl";

class SubGroups {
public:
    explicit SubGroups(Test &t) : t_(t), kernel_(t.kernel(kSubGroups)) {}

    size_t ask(cl_kernel_sub_group_info name, const std::vector<size_t> &input = {}) const
    {
        return CL_QUERY(size_t, clGetKernelSubGroupInfo, kernel_, t_.device().id(), name, input.size() * sizeof(size_t),
                        input.empty() ? nullptr : input.data());
    }

    std::vector<size_t> size_for(size_t count, size_t dimensions) const
    {
        std::vector<size_t> size(dimensions, SIZE_MAX);
        CL_CHECK(clGetKernelSubGroupInfo(kernel_, t_.device().id(), CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT,
                                         sizeof count, &count, dimensions * sizeof(size_t), size.data(), nullptr));
        return size;
    }

    /// Runs one work-group, compares it with the queries, and returns how many work-items were in a partial sub-group.
    size_t expect_launch(const std::vector<size_t> &group) const
    {
        if (Range{group}.items() > limit())
            Test::skip("needs work-groups of " + shape_text(group));
        const Buffer out = t_.upload({{Scalar::u32}, 4});
        t_.run(kernel_, {group, group}, {out});
        const Values seen = t_.download(out);
        const std::string in = " in a work-group of " + shape_text(group);
        const size_t count = ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, group);
        t_.expect_equal<size_t>("get_max_sub_group_size" + in, seen.bits(0),
                                ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, group));
        t_.expect_equal<size_t>("get_num_sub_groups" + in, seen.bits(1), count);
        t_.expect_equal<size_t>("the sub-groups that ran" + in, seen.bits(2), count);
        return seen.bits(3);
    }

    size_t limit() const { return group_limit(t_.device(), kernel_); }

private:
    Test &t_;
    Kernel kernel_;
};

Needs sub_group_needs() { return {needs::version(2, 1), needs::sub_groups(), needs::feature("__opencl_c_subgroups")}; }

struct GroupShape {
    std::string name;
    std::vector<size_t> size;
    Needs needs;
};

std::vector<GroupShape> group_shapes()
{
    std::vector<GroupShape> rows;
    for (const auto &size : std::vector<std::vector<size_t>>{{1}, {77}, {16, 4}, {4, 3, 5}})
        rows.push_back({shape_text(size), size, {needs::groups_of(size)}});
    return rows;
}

REGISTER_TEST_OVER(sub_groups_for_size, shape, group_shapes(), .spec = kSubGroupSpec,
                   .rule = "A launch has the size and the number of sub-groups that the queries give for it.",
                   .needs = sub_group_needs())
{
    SubGroups(t).expect_launch(shape.size);
}

REGISTER_TEST(sub_groups_for_count, .spec = kSubGroupSpec,
              .rule = "The local size for a number of sub-groups has one dimension, and gives just so many full ones.",
              .needs = sub_group_needs())
{
    const SubGroups groups(t);
    const size_t most = groups.ask(CL_KERNEL_MAX_NUM_SUB_GROUPS);
    for (const size_t count : {size_t{1}, std::min<size_t>(3, most)}) {
        const size_t width = groups.size_for(count, 1)[0];
        if (width == 0 && count > 1)
            continue;
        if (!t.expect(width > 0 && width <= groups.limit(), "the local size for {} sub-groups is {}", count, width))
            continue;
        t.expect_equal("the size in 2 dimensions", shape_text(groups.size_for(count, 2)), shape_text({width, 1}));
        t.expect_equal("the size in 3 dimensions", shape_text(groups.size_for(count, 3)), shape_text({width, 1, 1}));
        t.expect_equal("the count for that size", groups.ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, {width}), count);
        t.expect_equal("work-items in partial sub-groups", groups.expect_launch({width}), 0);
    }
}

REGISTER_TEST(sub_group_limits, .spec = kSubGroupSpec,
              .rule = "A kernel has at most the device's number of sub-groups, and no local size gives it more.",
              .needs = sub_group_needs())
{
    const SubGroups groups(t);
    const size_t most = groups.ask(CL_KERNEL_MAX_NUM_SUB_GROUPS);
    const size_t of_device = t.device().info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS);
    t.expect(most >= 1 && most <= of_device, "CL_KERNEL_MAX_NUM_SUB_GROUPS is {}, of the device's {}", most, of_device);
    t.expect_equal("CL_KERNEL_COMPILE_NUM_SUB_GROUPS", groups.ask(CL_KERNEL_COMPILE_NUM_SUB_GROUPS), 0);
    t.expect_equal("the size for one too many", shape_text(groups.size_for(most + 1, 3)), "0x0x0");
}

} // namespace
} // namespace clconform::objects
