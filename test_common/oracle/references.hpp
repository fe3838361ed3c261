#pragma once

// The parts from which the tables build their references.

#include "numeric/vectorized.hpp"
#include "oracle/function.hpp"

#include <type_traits>

namespace clconform::oracle {

/// Calls `formula` with as many of the values as it takes, and perhaps the format.
template <class Formula, class Number>
auto call(const Formula &formula, const Number &x, const Number &y, const Number &z, const Format &format)
{
    if constexpr (std::is_invocable_v<Formula, Number>)
        return formula(x);
    else if constexpr (std::is_invocable_v<Formula, Number, Number>)
        return formula(x, y);
    else if constexpr (std::is_invocable_v<Formula, Number, Format>)
        return formula(x, format);
    else if constexpr (std::is_invocable_v<Formula, Number, Number, Number>)
        return formula(x, y, z);
    else
        return formula(x, y, format);
}

/// A screen that applies a formula of doubles to each input, with vector code.
Screen each(auto formula)
{
    return [formula](const Batch &batch, double *results) {
        vectorized([&] {
            const double *const x = batch.columns[0], *const y = batch.columns[1], *const z = batch.columns[2];
            double *const out = results;
            const Format format = batch.format;
            const auto local = formula;
            for (size_t i = 0, count = batch.count; i < count; ++i)
                out[i] = call(local, x[i], y[i], z[i], format);
        });
    };
}

/// `outer` of the results of up to three other screens.
Screen compose(Screen outer, std::vector<Screen> inners);
/// Copies one of the operands.
Screen operand(size_t index);

/// A formula of Reals.
Exact reals(auto formula)
{
    return [formula](std::span<const Real> v, const Format &format) -> Real {
        return call(formula, v[0], v[std::min<size_t>(1, v.size() - 1)], v.back(), format);
    };
}

Exact mpfr(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t));
Exact mpfr(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t));

/// A generic formula, which serves as both.
Reference formula(auto generic) { return {each(generic), reals(generic)}; }
/// A formula of doubles that never rounds, and MPFR's version if it has one.
Reference exactly(auto formula, Exact exact = {}) { return {each(formula), std::move(exact), true}; }

/// The outputs of a function with one result and one reference.
std::vector<Output> gives(Reference reference, std::function<Leeway(const Point &)> leeway = {},
                          bool (*is_prescribed)(const Point &) = nullptr);
Output integer(std::vector<Reference> references, std::function<Leeway(const Point &)> leeway = {});

inline bool is_odd(double whole) { return std::trunc(whole / 2) != whole / 2; }

} // namespace clconform::oracle
