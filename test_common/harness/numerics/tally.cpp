#include "harness/numerics/tally.hpp"

#include "core/text.hpp"
#include "numeric/vectorized.hpp"

#include <algorithm>
#include <cstring>
#include <fmt/core.h>
#include <memory>

namespace clconform::numerics {
namespace {

constexpr size_t kShownFailures = 6;

using Results = std::array<Column, kMaxResults>;

/// Room for a block of one column. It starts as junk, since clearing it would cost as much as judging it.
class Scratch {
public:
    std::byte *for_column(const Column &column)
    {
        if (bytes_ == nullptr)
            bytes_ = std::make_unique_for_overwrite<std::byte[]>(kBlockSize * column.element_size());
        return bytes_.get();
    }

private:
    std::unique_ptr<std::byte[]> bytes_;
};

/// Calls `function` with a constant for the common sizes, so that it is compiled for each.
void with_size(size_t size, const auto &function)
{
    switch (size) {
    case 1:
        return function(std::integral_constant<size_t, 1>());
    case 2:
        return function(std::integral_constant<size_t, 2>());
    case 4:
        return function(std::integral_constant<size_t, 4>());
    case 8:
        return function(std::integral_constant<size_t, 8>());
    default:
        return function(size);
    }
}

Column gathered(const Column &column, std::span<const uint16_t> elements, Scratch &scratch)
{
    std::byte *const start = scratch.for_column(column);
    with_size(column.element_size(), [&, from = column.data](auto size) {
        std::byte *to = start;
        for (const size_t element : elements)
            std::memcpy(std::exchange(to, to + size), from + element * size, size);
    });
    return {column.type, start};
}

/// Sets `bit` in the marks of the elements that differ.
void mark_differences(const Column &one, const Column &other, std::span<uint8_t> marks, uint8_t bit)
{
    with_size(one.element_size(), [&](auto size) {
        vectorized([&] {
            const std::byte *a = one.data, *b = other.data;
            const uint8_t value = bit;
            for (uint8_t &mark : marks) {
                mark |= std::memcmp(a, b, size) != 0 ? value : 0;
                a += size;
                b += size;
            }
        });
    });
}

/// The common case. It reads all copies side by side, which memory serves faster than one after another.
bool are_all_copies_alike(const Returned &returned, std::span<const Column> results)
{
    const size_t copies = returned.layout.copies().size();
    if (returned.layout.rotations() > 1 || copies != kWidths.size())
        return false;
    std::byte differences{};
    for (size_t k = 0; k < results.size(); ++k)
        vectorized([&] {
            const std::byte *const first = results[k].data;
            const size_t size = results[k].element_size(), stride = returned.layout.capacity() * size,
                         end = returned.count * size;
            std::byte sum{};
            for (size_t at = 0; at < end; ++at)
                for (size_t copy = 1; copy < kWidths.size(); ++copy)
                    sum |= first[at] ^ first[copy * stride + at];
            differences |= sum;
        });
    return differences == std::byte{};
}

/// The elements whose results are neither those of `first` nor those of `last`.
std::vector<uint16_t> new_elements(std::span<const Column> results, const Results &first, const Results &last,
                                   size_t count)
{
    std::array<uint8_t, kBlockSize> marks{};
    for (size_t k = 0; k < results.size(); ++k) {
        mark_differences(results[k], first[k], {marks.data(), count}, 1);
        mark_differences(results[k], last[k], {marks.data(), count}, 2);
    }
    std::vector<uint16_t> elements(count);
    size_t found = 0;
    for (size_t i = 0; i < count; ++i) {
        elements[found] = static_cast<uint16_t>(i);
        found += marks[i] == 3 ? 1 : 0;
    }
    elements.resize(found);
    return elements;
}

/// Which widths and lanes gave these results for the element.
std::string places_of(const Returned &returned, size_t element, const Block &block, size_t index, size_t results)
{
    const std::vector<Layout::Copy> &copies = returned.layout.copies();
    std::map<size_t, std::vector<std::string>> lanes;
    size_t matches = 0;
    for (size_t copy = 0; copy < copies.size(); ++copy) {
        const auto [width, rotation] = copies[copy];
        const size_t place = returned.place + element / kGroupSize * kGroupSize + (element + rotation) % kGroupSize;
        bool is_same = true;
        for (size_t k = 0; k < results; ++k) {
            const size_t size = block.results[k].element_size();
            is_same = is_same && std::memcmp(returned.output + returned.layout.output_offset(k, copy, place),
                                             block.results[k].data + index * size, size) == 0;
        }
        if (is_same) {
            ++matches;
            lanes[width].push_back(std::to_string(place % width));
        }
    }
    if (matches == copies.size() && lanes.size() == kWidths.size())
        return " at every width";
    std::vector<std::string> places;
    places.reserve(lanes.size());
    for (const auto &[width, some] : lanes)
        places.push_back(some.size() == width ? fmt::format("width {}", width)
                                              : fmt::format("width {} lane {}", width, join(some, "/")));
    return copies.size() == 1 && copies.front().width == 1 ? "" : " at " + join(places, ", ");
}

std::string named(std::string_view names, std::span<const Column> columns, size_t element)
{
    std::vector<std::string> texts(columns.size());
    for (size_t k = 0; k < columns.size(); ++k)
        texts[k] = fmt::format("{} = {}", names[k], columns[k].text(element));
    return join(texts, ", ");
}

std::string brief_operands(std::span<const Column> operands, size_t element)
{
    std::vector<std::string> lanes;
    for (const Column &operand : operands)
        for (size_t lane = 0; lane < operand.type.width; ++lane)
            lanes.push_back(operand.type.is_float() ? fmt::format("{:a}", operand.number(element, lane))
                                                    : fmt::format("{:#x}", operand.bits(element, lane)));
    return join(lanes, ", ");
}

} // namespace

void Tally::judge(const Returned &returned)
{
    const size_t count = returned.count, operands = function_.operands.size(), results = function_.results.size();
    // Made again rather than read back, so that the device cannot change the question.
    std::array<Scratch, kMaxOperands> inputs;
    OperandArrays arrays{};
    Block block{count};
    for (size_t k = 0; k < operands; ++k) {
        block.operands[k].type = function_.operands[k].type;
        block.operands[k].data = arrays[k] = inputs[k].for_column(block.operands[k]);
    }
    returned.inputs.write(returned.number, count, arrays);
    for (size_t k = 0; k < results; ++k)
        block.results[k] = {function_.results[k],
                            returned.output + returned.layout.output_offset(k, 0, returned.place)};
    const bool are_alike = are_all_copies_alike(returned, {block.results.data(), results});
    consult(returned, block, {});
    if (!are_alike)
        judge_other_copies(returned, block);
    judged_ += count;
}

void Tally::judge_other_copies(const Returned &returned, const Block &block)
{
    const size_t count = returned.count, operands = function_.operands.size(), results = function_.results.size();
    std::array<Scratch, kMaxOperands> some_inputs;
    std::array<Scratch, kMaxResults> unrotated, unrotated_last, some_results;
    Results last = block.results, next = block.results;
    for (size_t copy = 1; copy < returned.layout.copies().size(); ++copy) {
        bool is_same = true;
        for (size_t k = 0; k < results; ++k) {
            const size_t size = next[k].element_size(), rotation = returned.layout.copies()[copy].rotation;
            next[k].data = returned.output + returned.layout.output_offset(k, copy, returned.place);
            if (rotation != 0) {
                std::byte *const room = unrotated[k].for_column(next[k]);
                rotate_groups(room, std::exchange(next[k].data, room), count, size, kGroupSize - rotation);
            }
            is_same = is_same && std::memcmp(next[k].data, last[k].data, count * size) == 0;
        }
        if (is_same)
            continue;
        const std::vector<uint16_t> elements = new_elements({next.data(), results}, block.results, last, count);
        Block some{elements.size()};
        for (size_t k = 0; k < operands; ++k)
            some.operands[k] = gathered(block.operands[k], elements, some_inputs[k]);
        for (size_t k = 0; k < results; ++k)
            some.results[k] = gathered(next[k], elements, some_results[k]);
        if (some.count > 0)
            consult(returned, some, elements);
        last = next;
        std::swap(unrotated, unrotated_last);
    }
}

/// `elements` says which of the returned ones the block holds, unless it holds them all.
void Tally::consult(const Returned &returned, const Block &block, std::span<const uint16_t> elements)
{
    Findings findings;
    function_.judge(block, findings);
    if (findings.wrong.empty() && (findings.worst_error < 0 || findings.worst_error < worst_error_))
        return;

    const std::span operands(block.operands.data(), function_.operands.size());
    const std::span results(block.results.data(), function_.results.size());
    const auto element = [&](size_t index) { return elements.empty() ? index : elements[index]; };
    const auto order = [&](size_t index) {
        return Order(!returned.inputs.in_every_lane, returned.number + element(index));
    };
    const std::lock_guard lock(mutex_);
    if (const size_t worst = findings.worst_element;
        findings.worst_error > worst_error_ || (findings.worst_error == worst_error_ && order(worst) < worst_order_)) {
        worst_error_ = findings.worst_error;
        worst_order_ = order(worst);
        worst_input_ = brief_operands(operands, worst);
    }
    for (const auto &[index, explanation] : findings.wrong) {
        if (failures_.size() == kShownFailures && failures_.rbegin()->first <= order(index))
            continue;
        const std::string line =
            fmt::format("{} gives {}{}: {}", named("abc", operands, index), named("rs", results, index),
                        places_of(returned, element(index), block, index, results.size()), explanation);
        if (std::ranges::none_of(failures_, [&](const auto &failure) { return failure.second == line; }))
            failures_.emplace(order(index), line);
        if (failures_.size() > kShownFailures)
            failures_.erase(std::prev(failures_.end()));
    }
}

std::optional<std::string> Tally::complaint() const
{
    if (failures_.empty())
        return std::nullopt;
    std::string text =
        fmt::format("`{}` is wrong; the first failures among {}:", function_.code, counted(judged_, "input"));
    for (const auto &[order, line] : failures_)
        text += "\n  " + line;
    return text;
}

Outcome Tally::outcome() const { return {failures_.empty(), judged_, worst_error_, worst_input_}; }

} // namespace clconform::numerics
