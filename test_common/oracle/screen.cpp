#include "oracle/screen.hpp"

#include "numeric/vectorized.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace clconform::oracle {
namespace {

constexpr uint64_t kExponentBits = 0x7ff0'0000'0000'0000, kTwoToThe1023 = 0x7fe0'0000'0000'0000;
constexpr uint64_t kSignBit = 0x8000'0000'0000'0000;

uint64_t bits(double value) { return std::bit_cast<uint64_t>(value); }

// What follows has `&`, `|` and `?:` where it could have branches, so that it can be vectorized.

bool is_same(double a, double b)
{
    return (bits(a) == bits(b)) | ((a != a) & (b != b));
} // NOLINT(misc-redundant-expression)

/// The specification may prescribe the result for such an operand.
bool is_edge(double value) { return (value == 0) | (value == 1) | (std::abs(value) == HUGE_VAL); }

/// What a column's values have in common: each has the bits of the first, except for those that vary.
struct Spread {
    uint64_t first, varying = 0;

    void add(double value) { varying |= bits(value) ^ first; }

    // Bounds on the magnitudes, among which a NaN is beyond an infinity.
    double least() const { return std::abs(std::bit_cast<double>(first & ~varying)); }
    double greatest() const { return std::abs(std::bit_cast<double>(first | varying)); }

    bool may_have(double magnitude) const { return ((bits(magnitude) ^ first) & ~varying & ~kSignBit) == 0; }
    bool may_have_edge() const { return may_have(0) || may_have(1) || may_have(HUGE_VAL); }
};

/// A batch in a few numbers, which cost far less than an error for each result.
struct Summary {
    Spread x, y, screened, got;
    /// The greatest difference between a result and its screened value, or a NaN.
    double gap = 0;
};

Summary summarize(size_t count, const double *x, const double *y, const double *screened, const double *got)
{
    Summary summary{{bits(*x)}, {bits(*y)}, {bits(*screened)}, {bits(*got)}};
    vectorized([=, &summary] {
        Summary local = summary;
        int64_t gap = 0;
        for (size_t i = 0; i < count; ++i) {
            local.x.add(x[i]);
            local.y.add(y[i]);
            local.screened.add(screened[i]);
            local.got.add(got[i]);
            gap = std::max(gap, std::bit_cast<int64_t>(std::abs(got[i] - screened[i])));
        }
        local.gap = std::bit_cast<double>(gap);
        summary = local;
    });
    return summary;
}

/// The comparison with a bound in ULP, for half and float.
class Gauge {
public:
    explicit Gauge(const Rule &rule)
        : least_(rule.format.least_normal()), overflow_(4 / least_), places_(1 / rule.format.epsilon()),
          bound_(rule.bound - screen_margin(rule.format)),
          flushed_below_(rule.format.flushes ? least_ * (1 - kScreenError) : 0),
          sign_that_counts_(rule.bound == kRounded ? kSignBit : 0)
    {
    }

    double error(double x, double y, double screened, double got) const
    {
        const double magnitude = std::abs(screened);
        const double far = std::copysign(magnitude > overflow_ ? magnitude : overflow_, got);
        const double ulps = in_ulps(std::abs((std::abs(got) == HUGE_VAL ? far : got) - screened), magnitude);

        const bool x_is_edge = is_edge(x), y_is_edge = is_edge(y);
        const bool is_ordinary = !x_is_edge & !y_is_edge & (screened != 0) & (magnitude != HUGE_VAL);
        const bool is_near = is_ordinary & (ulps <= bound_) & (((bits(got) ^ bits(screened)) & sign_that_counts_) == 0);
        const bool is_flushed = is_ordinary & (got == 0) & (magnitude < flushed_below_);
        return is_near ? ulps : (is_flushed | is_same(screened, got)) ? 0 : HUGE_VAL;
    }

    /// No less than the `error` of any result in the batch.
    double ceiling(const Summary &summary) const
    {
        const auto &[x, y, screened, got, gap] = summary;
        if (std::isnan(screened.least()) && std::isnan(got.least()))
            return 0;
        const bool is_of_one_sign = ((screened.varying | got.varying | (screened.first ^ got.first)) & kSignBit) == 0;
        if (!is_of_one_sign || x.may_have_edge() || y.may_have_edge() || screened.least() == 0)
            return HUGE_VAL;
        if (screened.least() >= overflow_ && !std::isnan(screened.greatest()) && got.least() == HUGE_VAL &&
            got.greatest() == HUGE_VAL)
            return 0;
        const double ulps = in_ulps(gap, screened.least());
        return ulps <= bound_ ? ulps : HUGE_VAL;
    }

private:
    double in_ulps(double distance, double magnitude) const
    {
        // Beside a power of two, this takes the smaller ULP.
        const double lower = magnitude * (1 - kScreenError);
        const double binade = lower < least_ ? least_ : lower < overflow_ / 2 ? lower : overflow_ / 2;
        const auto per_binade = std::bit_cast<double>(kTwoToThe1023 - (bits(binade) & kExponentBits));
        return distance * per_binade * places_;
    }

    double least_, overflow_, places_, bound_, flushed_below_;
    /// A result that underflows keeps its sign only if it is correctly rounded.
    uint64_t sign_that_counts_;
};

/// Stores `error_at(i)`, and returns the greatest.
double fill(size_t count, double *errors, const auto &error_at)
{
    int64_t greatest = 0;
    vectorized([&] {
        const auto local = error_at;
        double *const out = errors;
        int64_t most = 0;
        for (size_t i = 0, end = count; i < end; ++i) {
            const double error = local(i);
            out[i] = error;
            // Errors are not negative, so their bits are in the same order.
            most = std::max(most, std::bit_cast<int64_t>(error));
        }
        greatest = most;
    });
    return std::bit_cast<double>(greatest);
}

bool is_sure(const Rule &rule, const Operands &operands, double screened, double got)
{
    if (is_same(screened, got))
        return true;
    const Leeway leeway = rule.leeway_at(operands, screened);
    if (std::isinf(leeway.absolute) || (got == screened && (leeway.any_zero || rule.output.is_integer)))
        return true;
    if (std::abs(got - screened) + kScreenError * std::abs(screened) < leeway.absolute * (1 - 0x1p-16))
        return true;
    if (rule.bound == kExact)
        return got == 0 && rule.format.may_flush(screened);
    return Gauge(rule).error(operands[0], operands[rule.values > 1 ? 1 : 0], screened, got) != HUGE_VAL;
}

} // namespace

bool has_screen(const Rule &rule)
{
    if (rule.bound == kExact && rule.output.references.front().is_screen_exact)
        return true;
    // Toward zero, 1 - 2^-100 is not 1, as it would be after a screen's own rounding.
    return rule.format.scalar != Scalar::f64 && !rule.must_round_to_zero;
}

double screen_margin(const Format &format) { return 2 * kScreenError / format.epsilon(); }

double error_ceiling(const Rule &rule, const Batch &batch, const double *screened, const double *got)
{
    if (std::memcmp(screened, got, batch.count * sizeof(double)) == 0)
        return 0;
    if (rule.bound == kExact)
        return HUGE_VAL;
    const double *const x = batch.columns[0], *const y = batch.columns[rule.values > 1 ? 1 : 0];
    return Gauge(rule).ceiling(summarize(batch.count, x, y, screened, got));
}

double screen(const Rule &rule, const Batch &batch, const double *screened, const double *got, double *errors)
{
    if (rule.bound == kExact) {
        // An integer has no negative zero.
        const double zero = rule.output.is_integer ? 0.0 : -0.0;
        return fill(batch.count, errors, [=](size_t i) { return is_same(screened[i] + zero, got[i]) ? 0 : HUGE_VAL; });
    }
    const double *const x = batch.columns[0], *const y = batch.columns[rule.values > 1 ? 1 : 0];
    return fill(batch.count, errors,
                [=, gauge = Gauge(rule)](size_t i) { return gauge.error(x[i], y[i], screened[i], got[i]); });
}

bool is_surely_allowed(const Rule &rule, const Operands &operands, double screened, double got)
{
    if (is_sure(rule, operands, screened, got))
        return true;
    return (rule.format.flushes || rule.output.references.size() > 1) &&
           rule.for_any_reading(operands, [&](const Reference &reference, const Operands &reading) {
               return is_sure(rule, reading, rule.screened(reference, reading), got);
           });
}

} // namespace clconform::oracle
