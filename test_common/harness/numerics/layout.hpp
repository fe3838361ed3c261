#pragma once

#include "harness/numerics/function.hpp"

namespace clconform::numerics {

/// Where a chunk of inputs and its results lie in their two buffers. The device computes each result several times,
/// as *copies*: one for each width or, to put each input in each lane, for each rotation of the groups at each width.
class Layout {
public:
    struct Copy {
        size_t width, rotation;
    };

    Layout(const Function &function, size_t capacity, bool in_every_lane);

    /// Elements in a chunk.
    size_t capacity() const { return capacity_; }
    /// Of the inputs.
    size_t rotations() const { return rotations_; }
    /// Those of one width are neighbours, in the order of their rotations.
    const std::vector<Copy> &copies() const { return copies_; }

    /// In elements.
    size_t input_stride() const { return input_stride_; }
    size_t output_stride() const { return output_stride_; }

    // In bytes.
    size_t input_size() const { return input_stride_ * operand_starts_.back(); }
    size_t output_size() const { return output_stride_ * result_starts_.back(); }
    size_t input_offset(size_t operand, size_t rotation, size_t element) const;
    size_t output_offset(size_t result, size_t copy, size_t element) const;

private:
    size_t capacity_, rotations_ = 1;
    std::vector<Copy> copies_;
    size_t input_stride_, output_stride_;
    /// Running sums of the elements' sizes.
    std::vector<size_t> operand_starts_{0}, result_starts_{0};
};

/// Copies `count` elements, moving each `by` places onward within its group.
void rotate_groups(std::byte *to, const std::byte *from, size_t count, size_t element_size, size_t by);

} // namespace clconform::numerics
