#pragma once

#include "oracle/function.hpp"

namespace clconform::oracle {

/// One output of a function, on one device.
struct Rule {
    Rule(const Function &function, size_t output_index, const Format &format);

    Leeway leeway_at(const Operands &operands, double exact) const;
    /// The reference's screen, at one input.
    double screened(const Reference &reference, const Operands &operands) const;
    /// Whether `holds` for some reference, and some way in which the device may read the operands.
    bool for_any_reading(const Operands &operands,
                         const std::function<bool(const Reference &, const Operands &)> &holds) const;

    Output output;
    Format format;
    double bound;
    size_t values;
    bool must_round_to_zero;
};

struct Decision {
    bool is_allowed = false;
    /// In ULP. Negative where a liberty other than the bound applies, so that it says nothing of the accuracy.
    double error = -1;
};

/// The last word on a result, from MPFR.
Decision decide(const Rule &rule, const Operands &operands, double got);
/// What a result that `decide` refused should have been.
std::string explain(const Rule &rule, const Operands &operands, double got);

} // namespace clconform::oracle
