#include "harness/language/lanes.hpp"
#include "language/shapes.hpp"

#include <algorithm>
#include <array>

namespace clconform::language {
namespace {

constexpr auto kSpec = "c:work-item-functions api:clEnqueueNDRangeKernel";

/// A work-item along one dimension. The defaults are those of a dimension that is not in use.
struct Axis {
    size_t global_size = 1, group_size = 1, offset = 0, position = 0;

    size_t group() const { return position / group_size; }
    size_t local_id() const { return position % group_size; }
    size_t local_size() const { return std::min(group_size, global_size - group() * group_size); }
};
using Item = std::array<Axis, 3>;

/// An expression, and its value for a work-item.
struct Question {
    std::string expression;
    std::function<size_t(const Item &)> answer;
};

struct Function {
    const char *name;
    size_t (*answer)(const Axis &);
};

constexpr Function kFunctions[] = {
    {"get_global_size", [](const Axis &a) { return a.global_size; }},
    {"get_global_id", [](const Axis &a) { return a.offset + a.position; }},
    {"get_global_offset", [](const Axis &a) { return a.offset; }},
    {"get_local_size", [](const Axis &a) { return a.local_size(); }},
    {"get_local_id", [](const Axis &a) { return a.local_id(); }},
    {"get_group_id", [](const Axis &a) { return a.group(); }},
    {"get_num_groups", [](const Axis &a) { return (a.global_size + a.group_size - 1) / a.group_size; }},
};
constexpr Function kEnqueuedSize[] = {{"get_enqueued_local_size", [](const Axis &a) { return a.group_size; }}};

/// `zero` is an argument, so an index that adds it is not known to the compiler.
void ask(std::vector<Question> &questions, std::span<const Function> functions, cl_uint index, bool is_literal)
{
    for (const Function &function : functions)
        questions.push_back({fmt::format("{}({}{}u)", function.name, is_literal ? "" : "zero + ", index),
                             [=](const Item &item) { return function.answer(index < 3 ? item[index] : Axis{}); }});
}

std::vector<Question> about_each_dimension(std::span<const Function> functions)
{
    std::vector<Question> questions;
    for (const bool is_literal : {true, false})
        for (cl_uint index = 0; index < 3; ++index)
            ask(questions, functions, index, is_literal);
    return questions;
}

// A record's place comes from a counter, so that it owes nothing to the functions under test. It starts with the
// work-item's global id and local size, and then has the answers.
constexpr size_t kHeader = 7;
constexpr auto kRecord = R"cl(
void entry(global uint *counter, global T *records, uint capacity, uint zero)
{
    const uint slot = atomic_inc(counter);
    if (slot >= capacity)
        return;
    global T *out = records + slot * RECORD_SIZE;
    *out++ = get_global_id(0); *out++ = get_global_id(1); *out++ = get_global_id(2);
    *out++ = get_local_size(0); *out++ = get_local_size(1); *out++ = get_local_size(2);
    *out++ = get_work_dim();
    ANSWERS
})cl";

class Records {
public:
    Records(Values values, size_t record_size, Range range)
        : values_(std::move(values)), record_size_(record_size), range_(std::move(range))
    {
        range_.offset.resize(range_.global.size());
        if (!range_.local.empty())
            return;
        // The driver chose the size, and only the last group of a dimension may be smaller.
        range_.local.assign(range_.global.size(), 1);
        for (size_t slot = 0; slot < range_.items(); ++slot)
            for (size_t d = 0; d < range_.local.size(); ++d)
                range_.local[d] = std::max<size_t>(range_.local[d], field(slot, 3 + d));
    }

    uint64_t field(size_t slot, size_t index) const { return values_.bits(slot * record_size_ + index); }

    /// The work-item that a record claims to be.
    Item item(size_t slot) const
    {
        Item item;
        for (size_t d = 0; d < range_.global.size(); ++d)
            item[d] = {range_.global[d], range_.local[d], range_.offset[d], field(slot, d) - range_.offset[d]};
        return item;
    }

private:
    Values values_;
    size_t record_size_;
    Range range_;
};

size_t global_linear_id(const Item &i)
{
    return (i[2].position * i[1].global_size + i[1].position) * i[0].global_size + i[0].position;
}
size_t local_linear_id(const Item &i)
{
    return (i[2].local_id() * i[1].local_size() + i[1].local_id()) * i[0].local_size() + i[0].local_id();
}

void expect_answers(Test &t, const Shape &shape, const std::vector<Question> &questions)
{
    const Type type{t.device().supports(Scalar::u64) ? Scalar::u64 : Scalar::u32};
    const size_t record_size = kHeader + questions.size();
    std::string answers;
    for (const Question &question : questions)
        answers += fmt::format("*out++ = {};\n", question.expression);
    const Kernel kernel = t.kernel(kRecord, {{"T", type}, {"RECORD_SIZE", record_size}, {"ANSWERS", answers}});
    const Range range = range_of(t, kernel, shape);
    const size_t items = range.items();
    const Buffer counter = t.upload(single<cl_uint>(0)), out = t.poisoned(type, items * record_size);
    t.run(kernel, range, {counter, out, cl_uint(items), cl_uint{0}});
    if (!t.expect_equal<size_t>("work-items that ran", t.download(counter).bits(0), items))
        return;

    const Records records(t.download(out), record_size, range);
    std::vector<bool> is_seen(items);
    for (size_t slot = 0; slot < items && !t.has_failed(); ++slot) {
        const Item item = records.item(slot);
        const std::string id =
            fmt::format("({}, {}, {})", records.field(slot, 0), records.field(slot, 1), records.field(slot, 2));
        const bool is_inside = std::ranges::all_of(item, [](const Axis &a) { return a.position < a.global_size; });
        if (!t.expect(is_inside && !is_seen[global_linear_id(item)], "global id {} is outside the range, or came twice",
                      id))
            return;
        is_seen[global_linear_id(item)] = true;
        t.expect_equal<size_t>("get_work_dim()", records.field(slot, kHeader - 1), range.dimensions());
        for (size_t q = 0; q < questions.size(); ++q)
            t.expect(records.field(slot, kHeader + q) == questions[q].answer(item),
                     "at global id {}, {} is {}; expected {}", id, questions[q].expression,
                     records.field(slot, kHeader + q), questions[q].answer(item));
    }
}

const Need kWideIds = needs::that("64-bit addresses and integers", [](const Device &device) {
    return sizeof(size_t) == 8 && device.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64 && device.supports(Scalar::u64);
});
constexpr auto kJustBelow32Bits = size_t{UINT32_MAX - 10};

// Shapes share group sizes where they can, since some drivers compile again for each.
const Shape kShapes[] = {
    {"1d/one_item", {1}, {1}},
    {"1d/one_item_groups", {67}, {1}},
    {"1d/odd", {5}, {7}},
    {"1d/largest", {2}, {kLargest}},
    {"1d/prime", {251}},
    {"1d/chosen", {1536}},
    {"2d/odd", {3, 4}, {5, 3}},
    {"2d/column", {2, 1}, {1, kLargest}},
    {"2d/chosen", {18, 35}},
    {"3d/one_item", {1, 1, 1}, {1, 1, 1}},
    {"3d/odd", {2, 3, 4}, {4, 3, 5}},
    {"3d/pillar", {1, 2, 1}, {1, 1, kLargest}},
    {"3d/chosen", {6, 1, 22}},
    {"offset/zero", {3, 4}, {5, 3}, {0, 0}},
    {"offset/1d", {5}, {7}, {54881}},
    {"offset/2d", {3, 4}, {5, 3}, {1, 70001}},
    {"offset/3d", {2, 3, 4}, {4, 3, 5}, {217, 0, 13}},
    {"offset/chosen", {6, 1, 22}, {}, {5, 9, 1000}},
    {"offset/across_31_bits", {5}, {7}, {INT32_MAX - 10}},
    {"offset/across_32_bits", {3, 4}, {5, 3}, {kJustBelow32Bits, 3 * kJustBelow32Bits}, {kWideIds}},
    ragged("non_uniform/1d", {3}, {7}),
    ragged("non_uniform/partial_group", {1}, {7}),
    ragged("non_uniform/2d", {3, 2}, {5, 3}, {9, 2}),
    ragged("non_uniform/3d", {2, 3, 2}, {4, 3, 5}, {1, 2, 3}),
};

REGISTER_TEST_OVER(work_item_ids, shape, kShapes, .spec = kSpec,
                   .rule = "Each work-item runs once, and its ids and sizes are those of the launch.")
{
    expect_answers(t, shape, about_each_dimension(kFunctions));
}

REGISTER_TEST_OVER(work_item_linear_ids, shape, kShapes, .spec = kSpec,
                   .rule = "Linear ids leave out the offset, and the enqueued local size is that of the full groups.",
                   .needs = {needs::c_version(2, 0)})
{
    std::vector<Question> questions = about_each_dimension(kEnqueuedSize);
    questions.push_back({"get_global_linear_id()", global_linear_id});
    questions.push_back({"get_local_linear_id()", local_linear_id});
    expect_answers(t, shape, questions);
}

constexpr std::string_view kIndexKinds[] = {"literal", "variable"};
const Shape kOffsetShapes[] = {{"1d", {2}, {3}, {5}}, {"3d", {2, 3, 2}, {3, 2, 2}, {5, 6, 7}}};

REGISTER_TEST_OVER(work_item_index_out_of_range, row, combine(kIndexKinds, kOffsetShapes), .spec = kSpec,
                   .rule = "For a dimension that is not in use, every size is 1 and every id and offset is 0.")
{
    const auto &[kind, shape] = row;
    std::vector<Question> questions;
    for (const cl_uint index : {3U, 4U, 256U, 0x80000000U, UINT32_MAX}) {
        ask(questions, kFunctions, index, kind == "literal");
        if (t.device().c_versions().back() >= Version{2, 0})
            ask(questions, kEnqueuedSize, index, kind == "literal");
    }
    expect_answers(t, shape, questions);
}

const Shape kEmptyShapes[] = {{"1d", {0}}, {"2d", {4, 0}}, {"3d", {4, 0, 2}}, {"null", {}}};

REGISTER_TEST_OVER(empty_range, shape, kEmptyShapes, .spec = "api:clEnqueueNDRangeKernel",
                   .rule = "A launch with no work-items succeeds and completes, and runs nothing.",
                   .needs = {needs::version(2, 1)})
{
    const Kernel kernel = t.kernel("void entry(global uint *counter) { atomic_inc(counter); }");
    const Buffer counter = t.upload(single<cl_uint>(0));
    t.run(kernel, 3, {counter});
    const size_t *const sizes = shape.groups.empty() ? nullptr : shape.groups.data();
    Event done;
    CL_CHECK(clEnqueueNDRangeKernel(t.queue(), kernel, std::max<cl_uint>(shape.groups.size(), 1), nullptr, sizes,
                                    nullptr, 0, nullptr, done.out()));
    CL_CHECK(clWaitForEvents(1, done.address()));
    t.expect_contents(counter, single<cl_uint>(3));
}

} // namespace
} // namespace clconform::language
