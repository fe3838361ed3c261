#pragma once

#include "core/result.hpp"
#include "harness/numerics/function.hpp"

namespace clconform::numerics {

/// The least number of lanes that is whole vectors of every width. A `stays_scalar` operand is the same throughout.
inline constexpr size_t kGroupSize = 48;

using OperandArrays = std::array<std::byte *, kMaxOperands>;

/// A numbered sequence of inputs. Any block of it can be made alone, on any thread, and again.
struct InputSet {
    /// Whole groups.
    uint64_t count;
    /// Each input is to be tried in each lane of each width, and not in just one.
    bool in_every_lane;
    /// Writes `count` elements of each operand, from `first` on, which begins a group.
    std::function<void(uint64_t first, size_t count, const OperandArrays &arrays)> write;
};

/// The special inputs, and then samples or all inputs. The sets refer to `function`.
std::vector<InputSet> input_sets(const Function &function, const Settings &settings, const Random &random);

} // namespace clconform::numerics
