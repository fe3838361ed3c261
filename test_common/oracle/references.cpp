#include "oracle/references.hpp"

#include <algorithm>
#include <stdexcept>

namespace clconform::oracle {

Function named(const Functions &functions, std::string_view name)
{
    const auto found = std::ranges::find(functions, name, &Function::name);
    if (found == functions.end())
        throw std::invalid_argument("the oracle has no function " + std::string(name));
    return *found;
}

Screen compose(Screen outer, std::vector<Screen> inners)
{
    return [outer = std::move(outer), inners = std::move(inners)](const Batch &batch, double *results) {
        alignas(64) double scratch[3][kBatchSize];
        Batch between = batch;
        for (size_t i = 0; i < inners.size(); ++i) {
            inners[i](batch, scratch[i]);
            between.columns[i] = scratch[i];
        }
        outer(between, results);
    };
}

Screen operand(size_t index)
{
    return [index](const Batch &batch, double *results) { std::copy_n(batch.columns[index], batch.count, results); };
}

Exact mpfr(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t))
{
    return [function](std::span<const Real> v, const Format &) { return Real::of(function, v[0]); };
}

Exact mpfr(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t))
{
    return [function](std::span<const Real> v, const Format &) { return Real::of(function, v[0], v[1]); };
}

std::vector<Output> gives(Reference reference, std::function<Leeway(const Point &)> leeway,
                          bool (*is_prescribed)(const Point &))
{
    return {{{std::move(reference)}, std::move(leeway), is_prescribed}};
}

Output integer(std::vector<Reference> references, std::function<Leeway(const Point &)> leeway)
{
    return {std::move(references), std::move(leeway), nullptr, true};
}

} // namespace clconform::oracle
