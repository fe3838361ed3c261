#include "oracle/arbiter.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <optional>

namespace clconform::oracle {
namespace {

/// A result, set against one reference at one reading of the operands.
class Trial {
public:
    Trial(const Rule &rule, const Reference &reference, const Operands &operands, double got)
        : rule_(rule), format_(rule.format), operands_(operands), got_(got), exact_(evaluate(reference)),
          value_(static_cast<double>(exact_)), leeway_(rule.leeway_at(operands, value_))
    {
    }

    Decision decide() const
    {
        if (std::isinf(leeway_.absolute))
            return {true};
        if (rule_.output.is_integer)
            return got_ == value_ ? Decision{true} : Decision{false, HUGE_VAL};
        const double ulps = error();
        if (meets_bound())
            return {true, leeway_.absolute == 0 && ulps <= std::max(rule_.bound, 1.0) ? ulps : -1};
        if (is_flushed() || (leeway_.absolute > 0 && distance() <= leeway_.absolute))
            return {true};
        return {false, leeway_.absolute > 0 ? -1 : ulps > rule_.bound ? ulps : HUGE_VAL};
    }

    std::string explain() const
    {
        if (rule_.output.is_integer)
            return fmt::format("expected {:.0f}", value_);
        if (std::isnan(value_))
            return "expected a NaN";
        if (is_fixed())
            return fmt::format("expected exactly {:a}", value_);
        if (rule_.bound == kRounded)
            return fmt::format("expected the correctly rounded {:a}", exact_.rounded(format_, required_rounding()));
        if (leeway_.absolute > 0 && Real(rule_.bound).scaled(exact_.last_place(format_)) < leeway_.absolute)
            return fmt::format("MPFR gives {:a}: the error is {:.6g}, and {:.6g} is allowed", value_,
                               static_cast<double>(distance()), leeway_.absolute);
        return fmt::format("MPFR gives {:a}: the error is {:.7g} ULP, and {} are allowed", value_, error(),
                           rule_.bound);
    }

private:
    Real evaluate(const Reference &reference) const
    {
        if (!reference.exact)
            return rule_.screened(reference, operands_);
        const std::vector<Real> reals(operands_.begin(), operands_.begin() + std::ptrdiff_t(rule_.values));
        return reference.exact(reals, format_);
    }

    /// No error is allowed.
    bool is_fixed() const
    {
        if (leeway_.absolute > 0)
            return false;
        const auto &is_prescribed = rule_.output.is_prescribed;
        return rule_.bound == kExact || (exact_.is_exact() && !format_.is_relaxed &&
                                         (exact_.is_zero() || exact_.is_infinite() ||
                                          (is_prescribed && is_prescribed({operands_, value_, format_}))));
    }

    Rounding required_rounding() const
    {
        return rule_.must_round_to_zero ? Rounding::toward_zero : Rounding::nearest_even;
    }

    bool is(double expected) const
    {
        return got_ == expected && (std::signbit(got_) == std::signbit(expected) || (got_ == 0 && leeway_.any_zero));
    }

    bool meets_bound() const
    {
        if (std::isnan(value_))
            return std::isnan(got_);
        if (is_fixed())
            return is(value_);
        if (rule_.bound == kUnbounded)
            return true;
        // That includes the greatest finite value for an overflow.
        if (format_.rounds_to_zero && is(exact_.rounded(format_, Rounding::toward_zero)))
            return true;
        if (rule_.bound == kRounded)
            return is(exact_.rounded(format_, required_rounding()));
        return distance() <= tolerance();
    }

    /// Whether some result that is allowed is subnormal before rounding, and this is a zero.
    bool is_flushed() const
    {
        // A device that selects an operand may take it for zero, and yet return it as it was.
        const bool is_zero = got_ == 0 || (leeway_.any_zero && format_.may_flush(got_));
        if (!format_.flushes || !is_zero || (exact_.is_zero() && !leeway_.any_zero))
            return false;
        const bool is_strict = is_fixed() || rule_.bound == kRounded;
        return abs(exact_) - (is_strict ? 0 : tolerance()) - leeway_.absolute < format_.least_normal();
    }

    Real tolerance() const { return Real(rule_.bound).scaled(exact_.last_place(format_)); }

    /// An infinity stands at the power of two after the greatest finite value, and for all beyond that.
    Real distance() const
    {
        if (!std::isinf(got_))
            return abs(got_ - exact_);
        const Real shortfall = Real(1).scaled(format_.top() + 1) - (got_ > 0 ? exact_ : -exact_);
        return shortfall < 0 ? 0 : shortfall;
    }

    double error() const
    {
        if (std::isnan(value_) || std::isnan(got_))
            return std::isnan(value_) && std::isnan(got_) ? 0 : HUGE_VAL;
        return static_cast<double>(distance().scaled(-exact_.last_place(format_)));
    }

    const Rule &rule_;
    const Format &format_;
    const Operands &operands_;
    double got_;
    Real exact_;
    double value_;
    Leeway leeway_;
};

/// Tries each subnormal operand from `first` on as itself and as either zero.
bool for_any_flushing(const Rule &rule, Operands operands, size_t first, const auto &holds)
{
    while (first < rule.values && !rule.format.may_flush(operands[first]))
        ++first;
    if (first == rule.values)
        return holds(operands);
    for (const double reading : {operands[first], 0.0, -0.0}) {
        operands[first] = reading;
        if (for_any_flushing(rule, operands, first + 1, holds))
            return true;
    }
    return false;
}

} // namespace

Rule::Rule(const Function &function, size_t output_index, const Format &format)
    : output(function.outputs.at(output_index)), format(format),
      bound(output.is_integer ? kExact : function.bounds.of(format)), values(function.values()),
      must_round_to_zero(format.rounds_to_zero && function.follows_rounding_mode)
{
}

Leeway Rule::leeway_at(const Operands &operands, double exact) const
{
    const auto is_finite = [&](double value) { return std::abs(value) <= format.greatest(); };
    const auto is_infinite_operand = [](double value) { return !std::isfinite(value); };
    if (format.is_finite_only && ((!output.is_integer && !is_finite(exact)) ||
                                  std::ranges::any_of(std::span(operands).first(values), is_infinite_operand)))
        return kUndefined;
    Leeway leeway = output.leeway ? output.leeway({operands, exact, format}) : Leeway{};
    leeway.any_zero |= format.is_relaxed;
    return leeway;
}

double Rule::screened(const Reference &reference, const Operands &operands) const
{
    Batch batch{{}, 1, format};
    for (size_t i = 0; i < kMaxValues; ++i)
        batch.columns[i] = &operands[i];
    double result = 0;
    reference.screen(batch, &result);
    return result;
}

bool Rule::for_any_reading(const Operands &operands,
                           const std::function<bool(const Reference &, const Operands &)> &holds) const
{
    return for_any_flushing(*this, operands, 0, [&](const Operands &reading) {
        return std::ranges::any_of(output.references, [&](const Reference &each) { return holds(each, reading); });
    });
}

Decision decide(const Rule &rule, const Operands &operands, double got)
{
    std::optional<Decision> first;
    const bool is_allowed = rule.for_any_reading(operands, [&](const Reference &reference, const Operands &reading) {
        const Decision decision = Trial(rule, reference, reading, got).decide();
        if (!first)
            first = decision;
        return decision.is_allowed;
    });
    return is_allowed == first->is_allowed ? *first : Decision{true};
}

std::string explain(const Rule &rule, const Operands &operands, double got)
{
    return Trial(rule, rule.output.references.front(), operands, got).explain() +
           (rule.output.references.size() > 1 ? ", or another form that the specification allows" : "");
}

} // namespace clconform::oracle
