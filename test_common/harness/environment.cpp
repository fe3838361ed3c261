#include "harness/environment.hpp"

#include "opencl/offline_compiler.hpp"

#include <chrono>

namespace clconform {
namespace {

struct Collected {};

} // namespace

void Environment::attach(Test &test, Attachment attachment)
{
    listener_.attached(attachment);
    test.attach(std::move(attachment.name), std::move(attachment.contents));
}

void Environment::attach_program(Test &test, const std::string &source, const std::string &options)
{
    attach(test, {"program.cl", fmt::format("// Build options: {}\n{}", options, source)});
}

void Environment::stop_if_collecting() const
{
    if (is_collecting_)
        throw Collected{};
}

cl_context Environment::context()
{
    stop_if_collecting();
    if (context_ == nullptr)
        context_ = device_.create_context();
    return context_;
}

void Environment::run(const Traits &traits, std::span<const Case> cases)
{
    const bool shares_context = traits.isolation == Isolation::queue;
    Context set_aside = shares_context ? Context() : std::move(context_);
    if (listener_.distrusts_stock())
        stock_ = {};
    Stock stock_set_aside = shares_context ? Stock() : std::exchange(stock_, {});
    // What a cache holds must not depend on which cases were selected together.
    const OfflineCompilation *const offline = device_.offline_compilation();
    const bool is_cached = offline != nullptr && !offline->cache_path.empty();
    uncollected_ = shares_context && !is_cached ? cases : std::span<const Case>();

    for (const Case &one : cases) {
        const auto start = std::chrono::steady_clock::now();
        listener_.started(one.name);
        is_shared_ = false;
        uncollected_ = uncollected_.subspan(uncollected_.empty() ? 0 : 1);
        const auto let_go = [&] {
            if (!shares_context || &one == &cases.back())
                kernels_.reset();
            if (!shares_context) {
                stock_ = {};
                context_ = {};
            }
            lingering_.case_ended();
        };

        Test test(*this, one.name);
        Result result = judge(test, traits, one);
        const bool failed = is_failure(result.verdict);
        // Before the verdict, so that a crash in letting go is this case's.
        if (!failed)
            let_go();
        result.name = one.name;
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        listener_.finished(std::move(result));
        if (failed)
            let_go();
    }
    if (!shares_context) {
        context_ = std::move(set_aside);
        stock_ = std::move(stock_set_aside);
    }
}

Result Environment::judge(Test &test, const Traits &traits, const Case &one)
{
    std::optional<std::string> skip_reason;
    try {
        try {
            for (const Needs *needs : {&traits.needs, &one.needs})
                if (const auto reason = first_unmet(*needs, device_))
                    Checks::skip(*reason);
            one.body(test);
        } catch (const Skipped &skipped) {
            skip_reason = skipped.reason;
        }
        if (!test.has_failed())
            test.wind_up();
    } catch (const BuildFailure &failure) {
        test.record(failure.what(), failure.where());
        test.attach("build.log", failure.log);
        attach_program(test, failure.source, failure.options);
    } catch (const Failure &failure) {
        test.record(failure.what(), failure.where());
    } catch (const std::exception &error) {
        // After a wrong answer from the driver, an exception is most likely its consequence.
        if (!test.has_failed())
            return {.verdict = Verdict::error, .message = fmt::format("the test threw: {}", error.what())};
    }

    Result result = test.result();
    if (skip_reason && !test.has_failed()) {
        result.verdict = skip_reason->empty() ? Verdict::error : Verdict::skip;
        result.message = skip_reason->empty() ? "the case skipped without a reason" : *skip_reason;
    }
    return result;
}

void Environment::collect_siblings(std::vector<KernelSource> &sources)
{
    is_collecting_ = true;
    for (const Case &sibling : std::exchange(uncollected_, {})) {
        Test test(*this, sibling.name);
        try {
            if (!first_unmet(sibling.needs, device_))
                sibling.body(test);
        } catch (const Collected &) {
            sources.insert(sources.end(), test.declared_kernels().begin(), test.declared_kernels().end());
        } catch (...) { // NOLINT(bugprone-empty-catch): the sibling will meet this again when its turn comes.
        }
    }
    is_collecting_ = false;
}

Handle<cl_kernel> Environment::create_kernel(Test &test, const KernelSource &source, Where where)
{
    if (!kernels_)
        kernels_.emplace(device_, stock_, [this] { progress(); });
    KernelBatch &kernels = *kernels_;
    attach_program(test, combine_sources(std::span(&source, 1)).text, kernels.options_for(source));
    if (!kernels.has(source)) {
        std::vector<KernelSource> sources = test.declared_kernels();
        is_shared_ = is_shared_ || !uncollected_.empty();
        progress();
        collect_siblings(sources);
        kernels.build(context(), std::move(sources));
        for (std::string &note : kernels.take_notes())
            test.note(std::move(note));
    }
    is_shared_ = is_shared_ || kernels.company(source) > test.declared_kernels().size();
    progress();

    try {
        return kernels.create(source);
    } catch (const BuildFailure &failure) {
        throw BuildFailure(failure.cause, failure.source, failure.options, failure.log, where);
    }
}

} // namespace clconform
