#pragma once

#include "harness/numerics/block.hpp"
#include "oracle/function.hpp"

namespace clconform::oracle {

using Judge = std::function<void(const numerics::Block &, numerics::Findings &)>;

/// Judges a function's results for the numeric engine, and measures their worst error in ULP. It remembers that error,
/// so make one for each run of the engine.
Judge judge_of(const Function &function, const Format &format);

} // namespace clconform::oracle
