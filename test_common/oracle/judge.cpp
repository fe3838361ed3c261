#include "oracle/judge.hpp"

#include "oracle/screen.hpp"

#include <algorithm>
#include <atomic>
#include <fmt/core.h>
#include <limits>
#include <memory>
#include <optional>

namespace clconform::oracle {
namespace {

using numerics::Block;
using numerics::Column;
using numerics::Findings;

/// One lane of a batch of a column's elements, as doubles.
void load(const Column &column, size_t lane, size_t first, size_t count, double *values)
{
    if (column.type.width == 1)
        return Column{column.type, column.data + first * column.element_size()}.widen(std::span(values, count));
    for (size_t i = 0; i < count; ++i)
        values[i] = column.number(first + i, lane);
}

bool has_signaling_nan(const Column &column, size_t element)
{
    if (column.data == nullptr || !column.type.is_float())
        return false;
    const int quiet_bit = precision_of(column.type.scalar) - 2;
    for (size_t lane = 0; lane < column.type.width; ++lane)
        if (std::isnan(column.number(element, lane)) && ((column.bits(element, lane) >> quiet_bit) & 1U) == 0)
            return true;
    return false;
}

/// The judging of one output in one block.
class Hearing {
public:
    /// `worst` is the greatest error that MPFR has confirmed so far, in any block.
    Hearing(const Rule &rule, const Block &block, Findings &findings, std::atomic<double> &worst, std::string label)
        : rule_(rule), block_(block), findings_(findings), worst_(worst), label_(std::move(label))
    {
    }

    void judge(const Batch &batch, size_t first, const double *got)
    {
        const auto result_at = [&](size_t i) {
            Result result{first + i, {}, got[i]};
            for (size_t value = 0; value < rule_.values; ++value)
                result.operands[value] = batch.columns[value][i];
            return result;
        };
        if (!has_screen(rule_)) {
            for (size_t i = 0; i < batch.count && !findings_.has_enough(); ++i)
                refer(result_at(i));
            return;
        }

        alignas(64) double screened[kBatchSize], errors[kBatchSize];
        rule_.output.references.front().screen(batch, screened);
        if (error_ceiling(rule_, batch, screened, got) <= estimate_ ||
            screen(rule_, batch, screened, got, errors) <= estimate_)
            return;
        for (size_t i = 0; i < batch.count && !findings_.has_enough(); ++i) {
            if (errors[i] <= estimate_)
                continue;
            const Result result = result_at(i);
            if (errors[i] != HUGE_VAL) {
                estimate_ = errors[i];
                candidate_ = result;
            } else if (!is_surely_allowed(rule_, result.operands, screened[i], got[i])) {
                refer(result);
            }
        }
    }

    /// Has MPFR measure the result that the screen found worst.
    void finish()
    {
        if (candidate_)
            refer(*candidate_);
    }

private:
    struct Result {
        size_t element;
        Operands operands;
        double got;
    };

    void refer(const Result &result)
    {
        const auto [is_allowed, error] = decide(rule_, result.operands, result.got);
        // Support for signaling NaNs is not required. If clamp's fmax makes one quiet, its fmin gives the upper limit.
        const auto signals = [&](const Column &column) { return has_signaling_nan(column, result.element); };
        const double last = result.operands[rule_.values - 1];
        const bool is_nan_or_last =
            std::isnan(result.got) || result.got == last || (result.got == 0 && rule_.format.may_flush(last));
        if (!is_allowed && is_nan_or_last && std::ranges::any_of(block_.operands, signals))
            return;
        if (!is_allowed)
            findings_.fail(result.element, label_ + explain(rule_, result.operands, result.got));
        findings_.measure(result.element, error);
        for (double seen = worst_; error > seen && !worst_.compare_exchange_weak(seen, error);) {
        }
    }

    /// An estimate of up to this cannot be the worst error.
    double floor() const
    {
        const double worst = worst_;
        return worst < 0 ? -1 : std::clamp(worst - screen_margin(rule_.format), 0.0, std::min(rule_.bound, 1e9));
    }

    const Rule &rule_;
    const Block &block_;
    Findings &findings_;
    std::atomic<double> &worst_;
    std::string label_;
    /// Nothing is measured where there is no bound.
    double estimate_ = rule_.bound == kUnbounded ? std::numeric_limits<double>::max() : floor();
    std::optional<Result> candidate_;
};

} // namespace

Judge judge_of(const Function &function, const Format &format)
{
    std::vector<Rule> rules;
    rules.reserve(function.outputs.size());
    for (size_t i = 0; i < function.outputs.size(); ++i)
        rules.emplace_back(function, i, format);
    const size_t lanes = std::max<size_t>(function.lanes, 1);
    const bool has_pointer = function.has_pointer();
    const auto worst = std::make_shared<std::atomic<double>>(-1);

    return [=](const Block &block, Findings &findings) {
        alignas(64) double values[kMaxValues][kBatchSize], got[kBatchSize];
        for (size_t output = 0; output < rules.size(); ++output) {
            const Rule &rule = rules[output];
            Hearing hearing(rule, block, findings, *worst,
                            rules.size() == 1 ? ""
                            : !has_pointer    ? fmt::format("in lane {}, ", output)
                            : output == 0     ? "as the result, "
                                              : "through the pointer, ");
            for (size_t first = 0; first < block.count && !findings.has_enough(); first += kBatchSize) {
                Batch batch{{}, std::min(kBatchSize, block.count - first), format};
                batch.columns.fill(values[0]);
                for (size_t value = 0; value < rule.values; ++value) {
                    load(block.operands[value / lanes], value % lanes, first, batch.count, values[value]);
                    batch.columns[value] = values[value];
                }
                load(block.results[has_pointer ? output : 0], has_pointer ? 0 : output, first, batch.count, got);
                hearing.judge(batch, first, got);
            }
            hearing.finish();
        }
    };
}

} // namespace clconform::oracle
