// The geometric functions. Each width is a row, since the bounds depend on it.

#include "oracle/references.hpp"

#include <algorithm>

namespace clconform::oracle {
namespace {

/// A generic formula of a span of all the operands' lanes.
Reference across(size_t values, auto generic)
{
    const auto screen = [=](const Batch &batch, double *results) {
        for (size_t i = 0; i < batch.count; ++i) {
            Operands v{};
            for (size_t value = 0; value < values; ++value)
                v[value] = batch.columns[value][i];
            results[i] = generic(std::span<const double>(v.data(), values));
        }
    };
    return {screen, [=](std::span<const Real> v, const Format &) { return generic(v); }};
}

template <class Number>
Number root_of_squares(size_t count, const auto &term)
{
    using std::sqrt;
    Number sum = 0;
    for (size_t i = 0; i < count; ++i)
        sum = sum + term(i) * term(i);
    return sqrt(sum);
}

/// The greatest magnitude of the first `values` operands, or NaN if one is.
double greatest_of(const Point &p, size_t values)
{
    double most = 0;
    for (const double value : std::span(p.operands).first(values))
        most = std::isnan(value) || std::abs(value) > most ? std::abs(value) : most;
    return most;
}

/// The tolerance of dot and cross, which may overflow and underflow on the way. The table for double has FLT_EPSILON.
Leeway of_products(const Point &p, size_t values, double operations)
{
    const double most = greatest_of(p, values), square = most * most;
    const double epsilon = std::max(p.format.epsilon(), 0x1p-23);
    return only_if(square * operations < p.format.greatest(), {operations * (square * epsilon + p.format.underflow())});
}

Function row(const std::string &name, size_t n, std::string operands, Bounds bounds, std::vector<Output> outputs)
{
    const std::string code = "r = " + name + (operands.size() == 1 ? "(a)" : "(a, b)");
    bounds.for_embedded_float = bounds.for_embedded_half = kOpen;
    return {name + std::to_string(n), std::move(operands), bounds, std::move(outputs), code, {}, n};
}

Function dot(size_t n)
{
    const auto sum = [n]<class Number>(std::span<const Number> v) {
        Number total = 0;
        for (size_t i = 0; i < n; ++i)
            total = total + v[i] * v[n + i];
        return total;
    };
    const auto leeway = [n](const Point &p) { return of_products(p, 2 * n, 2.0 * n - 1); };
    return row("dot", n, "vv", {kExact}, gives(across(2 * n, sum), leeway));
}

Function cross(size_t n)
{
    std::vector<Output> outputs;
    for (size_t lane = 0; lane < 3; ++lane) {
        const size_t i = (lane + 1) % 3, j = (lane + 2) % 3;
        outputs.push_back({{across(2 * n, [=](auto v) { return v[i] * v[n + j] - v[j] * v[n + i]; })},
                           [n](const Point &p) { return of_products(p, 2 * n, 3); }});
    }
    if (n == 4)
        outputs.push_back(
            {{exactly([](double) { return 0; })}, [](const Point &) { return Leeway{.any_zero = true}; }});
    return row("cross", n, "vv", {kExact}, outputs);
}

/// Of the geometric functions, only normalize has a prescribed result for a NaN.
bool has_length(std::span<const double> v)
{
    return std::ranges::none_of(v, [](double x) { return std::isnan(x); });
}

Reference length_of(size_t n)
{
    return across(n, [n]<class Number>(std::span<const Number> v) {
        return root_of_squares<Number>(n, [&](size_t i) { return v[i]; });
    });
}

Reference distance_of(size_t n)
{
    return across(2 * n, [n]<class Number>(std::span<const Number> v) {
        return root_of_squares<Number>(n, [&](size_t i) { return v[i] - v[n + i]; });
    });
}

Function length(size_t n)
{
    const auto leeway = [n](const Point &p) { return only_if(has_length(std::span(p.operands).first(n))); };
    return row("length", n, "v", {2.75 + 0.5 * n, kOpen, 5.5 + n, 0.25 + 0.5 * n}, gives(length_of(n), leeway));
}

Function distance(size_t n)
{
    const auto leeway = [n](const Point &p) {
        Operands differences{};
        for (size_t i = 0; i < n; ++i)
            differences[i] = p.format.nearest(p.operands[i] - p.operands[n + i]);
        const bool may_flush = std::ranges::any_of(differences, [&](double d) { return p.format.may_flush(d); });
        return only_if(has_length(differences), {may_flush ? n * p.format.least_normal() : 0});
    };
    return row("distance", n, "vv", {2.5 + 2.0 * n, kOpen, 5.5 + 2.0 * n, 2.0 * n}, gives(distance_of(n), leeway));
}

/// The lanes of the unit vector, where each has the given leeway.
std::vector<Output> unit_vector(size_t n, Leeway (*leeway)(const Point &, size_t n, size_t lane))
{
    std::vector<Output> outputs;
    for (size_t lane = 0; lane < n; ++lane) {
        const auto unit = [=]<class Number>(std::span<const Number> v) -> Number {
            const auto at = [&](size_t i) { return static_cast<double>(v[i]); };
            const auto is_infinite = [](const Number &x) { return std::isinf(static_cast<double>(x)); };
            const bool has_infinity = std::ranges::any_of(v, is_infinite);
            const auto term = [&](size_t i) -> Number {
                return !has_infinity ? at(i) : std::isinf(at(i)) ? std::copysign(1.0, at(i)) : 0 * at(i);
            };
            const auto size = root_of_squares<Number>(n, term);
            return size <= 0 ? v[lane] : term(lane) / size;
        };
        outputs.push_back({{across(n, unit)}, [=](const Point &p) { return leeway(p, n, lane); }});
    }
    return outputs;
}

Function normalize(size_t n)
{
    const auto leeway = [](const Point &p, size_t count, size_t) {
        return Leeway{.any_zero = greatest_of(p, count) != 0};
    };
    return row("normalize", n, "v", {2.0 + n, kOpen, 4.5 + n, 1.0 + n}, unit_vector(n, leeway));
}

/// The fast_ functions sum the squares as they are. Within these limits, that neither overflows nor loses to underflow.
bool squares_are_safe(double magnitude) { return magnitude > 0x1p-50 && magnitude < 0x1p62; }

} // namespace

Functions geometric_functions()
{
    Functions functions{cross(3), cross(4)};
    for (const auto make : {distance, dot, length, normalize})
        for (size_t n = 1; n <= 4; ++n)
            functions.push_back(make(n));
    return functions;
}

Functions fast_geometric_functions()
{
    const auto of_length = [](const Point &p) { return only_if(p.exact == 0 || squares_are_safe(p.exact)); };
    const auto of_unit = [](const Point &p, size_t n, size_t lane) {
        const double most = greatest_of(p, n);
        const bool may_vanish = p.format.flushes && std::abs(p.operands[lane]) < 0x1p-63;
        return only_if(most == 0 || squares_are_safe(most), {may_vanish ? 2 * std::abs(p.exact) : 0, true});
    };
    Functions functions;
    for (size_t n = 1; n <= 4; ++n) {
        functions.push_back(row("fast_distance", n, "vv", {8191.5 + 2.0 * n}, gives(distance_of(n), of_length)));
        functions.push_back(row("fast_length", n, "v", {8191.5 + n}, gives(length_of(n), of_length)));
        functions.push_back(row("fast_normalize", n, "v", {8192.0 + n}, unit_vector(n, of_unit)));
    }
    return functions;
}

} // namespace clconform::oracle
