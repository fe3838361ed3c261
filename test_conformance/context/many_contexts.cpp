#include "process_usage.hpp"
#include "workload.hpp"

namespace clconform {
namespace {

constexpr auto kSpec = "api:clCreateContext api:clReleaseContext";
constexpr auto kRule =
    "Contexts on one device work side by side, and releasing them makes room for as many again. This "
    "checks robustness: the specification sets no least number of contexts.";
/// One context in this many compiles its program. The others load a binary, so that the compiler does not set the pace.
constexpr size_t kCompilingStride = 50;

/// The contexts that are alive at once.
class Crowd {
public:
    explicit Crowd(Test &t) : t_(t), binary_(t.device()) {}

    /// Adds contexts until there are `count`. Returns the error if resources run out first.
    std::optional<CallFailure> grow_to(size_t count)
    {
        while (tenants_.size() < count && !t_.has_failed()) {
            t_.progress();
            try {
                add();
            } catch (const CallFailure &failure) {
                if (!is_resource_error(failure.status()))
                    throw;
                return failure;
            }
        }
        return std::nullopt;
    }

    /// Has work in flight in every context at once, and collects it in another order.
    void interleave()
    {
        for (const auto &tenant : tenants_)
            tenant->work.start(t_.random().below(Workload::kKernels));
        t_.random().shuffle(tenants_);
        verify();
    }

    /// Releases contexts until `count` are left, which must not notice.
    void shrink_to(size_t count)
    {
        for (; tenants_.size() > count; tenants_.pop_back())
            t_.progress();
        verify();
    }

    size_t size() const { return tenants_.size(); }

private:
    void add()
    {
        const size_t serial = created_++;
        auto tenant = std::make_unique<Tenant>(t_.device(), fmt::format("context {}", serial), t_.random().fork(serial),
                                               serial % kCompilingStride == 0 ? nullptr : &binary_);
        tenant->work.exercise(t_);
        tenants_.push_back(std::move(tenant));
    }

    void verify()
    {
        for (const auto &tenant : tenants_) {
            t_.progress();
            tenant->work.verify(t_);
        }
    }

    Test &t_;
    WorkloadBinary binary_;
    std::vector<std::unique_ptr<Tenant>> tenants_;
    size_t created_ = 0;
};

/// Reaches as many contexts as fit, from `least` to `most`, and then that number again in each later round.
void check_rounds(Test &t, size_t least, size_t most)
{
    Crowd crowd(t);
    std::vector<ProcessUsage> usage;
    const size_t rounds = t.by_level(3, 6, 6);
    for (size_t round = 1; round <= rounds && !t.has_failed(); ++round) {
        if (const auto shortage = crowd.grow_to(most)) {
            const std::string outcome =
                fmt::format("round {} reached {} of {} contexts: {}", round, crowd.size(), most, shortage->what());
            if (crowd.size() < least)
                throw Failure(outcome, shortage->where());
            t.note(outcome);
        }
        least = most = crowd.size();
        crowd.interleave();
        crowd.shrink_to(crowd.size() / 2);
        crowd.interleave();
        crowd.shrink_to(0);
        if (const auto now = ProcessUsage::now())
            usage.push_back(*now);
    }
    for (const std::string &finding : steady_growth(usage))
        t.note(fmt::format("{} of {} each", finding, counted(most, "context")));
}

REGISTER_TEST(context_two_contexts_same_device, .spec = kSpec, .rule = kRule, .needs = {needs::compiler()})
{
    check_rounds(t, 2, 2);
}

REGISTER_TEST(context_three_contexts_same_device, .spec = kSpec, .rule = kRule, .needs = {needs::compiler()})
{
    check_rounds(t, 3, 3);
}

REGISTER_TEST(context_four_contexts_same_device, .spec = kSpec, .rule = kRule, .needs = {needs::compiler()})
{
    check_rounds(t, 4, 4);
}

// Alone, because it may use up the device: a neighbour would then fail, or change the count from round to round.
REGISTER_TEST(context_multiple_contexts_same_device, .spec = kSpec, .rule = kRule, .needs = {needs::compiler()},
              .isolation = Isolation::process, .alone = true)
{
    check_rounds(t, 1, t.by_level(12, 200, 200));
}

} // namespace
} // namespace clconform
