#include "harness/numerics/layout.hpp"

#include "harness/numerics/inputs.hpp"

#include <algorithm>

namespace clconform::numerics {
namespace {

/// Even an array of bytes must leave the next one aligned for the largest vector.
size_t aligned(size_t elements) { return (elements + 127) / 128 * 128; }

} // namespace

Layout::Layout(const Function &function, size_t capacity, bool in_every_lane) : capacity_(capacity)
{
    for (const size_t width : function.widths)
        for (size_t rotation = 0; rotation < (in_every_lane ? width : 1); ++rotation) {
            copies_.push_back({width, rotation});
            rotations_ = std::max(rotations_, rotation + 1);
        }
    input_stride_ = aligned(capacity * rotations_);
    output_stride_ = aligned(capacity * copies_.size());
    for (const Operand &operand : function.operands)
        operand_starts_.push_back(operand_starts_.back() + Column{operand.type}.element_size());
    for (const Type result : function.results)
        result_starts_.push_back(result_starts_.back() + Column{result}.element_size());
}

size_t Layout::input_offset(size_t operand, size_t rotation, size_t element) const
{
    const size_t start = operand_starts_[operand], size = operand_starts_[operand + 1] - start;
    return start * input_stride_ + (rotation * capacity_ + element) * size;
}

size_t Layout::output_offset(size_t result, size_t copy, size_t element) const
{
    const size_t start = result_starts_[result], size = result_starts_[result + 1] - start;
    return start * output_stride_ + (copy * capacity_ + element) * size;
}

void rotate_groups(std::byte *to, const std::byte *from, size_t count, size_t element_size, size_t by)
{
    const size_t group = kGroupSize * element_size, kept = (kGroupSize - by) * element_size;
    for (size_t at = 0; at < count * element_size; at += group)
        std::rotate_copy(from + at, from + at + kept, from + at + group, to + at);
}

} // namespace clconform::numerics
