#pragma once

#include "harness/kernel_batch.hpp"
#include "harness/lingering.hpp"
#include "harness/test.hpp"

#include <atomic>
#include <optional>

namespace clconform {

/// Hears from the cases as they run.
class CaseListener {
public:
    virtual ~CaseListener() = default;
    virtual void started(const std::string &name) = 0;
    /// A sign of life, from any thread. With `is_shared`, the case now depends on the kernels of other cases.
    virtual void progressed(bool is_shared, double share_done) = 0;
    /// Something that would go with a failure of the case. A crash would lose it, unless it is passed on now.
    virtual void attached(const Attachment &) {}
    /// The case has compared a call's status with those that the specification allows. From any thread.
    virtual void checked(cl_int /*status*/, const Errors & /*allowed*/) {}
    /// Whether a layer may have spoiled what earlier batches have made, or wants to spoil it now.
    virtual bool distrusts_stock() const { return false; }
    /// After a failure this comes before the case's objects are cleaned up, which a broken driver may not survive.
    virtual void finished(Result result) = 0;
};

/// What the cases of one process share, and the loop that runs them.
class Environment {
public:
    Environment(const Device &device, const Settings &settings, CaseListener &listener)
        : device_(device), settings_(settings), listener_(listener)
    {
    }

    /// Runs sibling cases in order, as one batch.
    void run(const Traits &traits, std::span<const Case> cases);

    // For Test.
    const Device &device() const { return device_; }
    const Settings &settings() const { return settings_; }
    cl_context context();
    void progress(double share_done = 0) { listener_.progressed(is_shared_, share_done); }
    void checked(cl_int status, const Errors &allowed) { listener_.checked(status, allowed); }
    void attach(Test &test, Attachment attachment);
    void attach_program(Test &test, const std::string &source, const std::string &options);
    Handle<cl_kernel> create_kernel(Test &test, const KernelSource &source, Where where);
    /// Once a kernel has been created.
    const KernelBatch &kernels() const { return kernels_.value(); }
    /// Keeps an object until a moment after the case has ended.
    static void linger(Test &test, std::shared_ptr<void> object)
    {
        test.environment_.lingering_.add(std::move(object));
    }
    static Stock &stock(Test &test) { return test.environment_.stock_; }
    /// Ends a sibling that was run only to learn its kernels.
    void stop_if_collecting() const;

private:
    Result judge(Test &test, const Traits &traits, const Case &one);
    void collect_siblings(std::vector<KernelSource> &sources);

    Device device_;
    Settings settings_;
    CaseListener &listener_;
    Lingering lingering_;
    Context context_;
    Stock stock_;
    std::optional<KernelBatch> kernels_;
    /// The siblings that have not run, if their kernels are still to be collected.
    std::span<const Case> uncollected_;
    bool is_collecting_ = false;
    std::atomic<bool> is_shared_ = false;
};

} // namespace clconform
