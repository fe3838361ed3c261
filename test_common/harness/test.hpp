#pragma once

// All that a test file includes.

#include "core/text.hpp"
#include "harness/checks.hpp"
#include "harness/kernel_source.hpp"
#include "harness/registry.hpp"
#include "opencl/launch.hpp"
#include "opencl/program.hpp"

namespace clconform {

class Environment;

/// A device array of `count` elements, followed by a guard zone that no kernel may touch.
class Buffer {
public:
    Buffer(Memory memory, Type type, size_t count, Bytes guard)
        : memory_(std::move(memory)), type_(type), count_(count), guard_(std::move(guard))
    {
    }
    operator cl_mem() const { return memory_; } // NOLINT(google-explicit-constructor)
    Type type() const { return type_; }
    size_t size() const { return count_; }
    const Bytes &guard() const { return guard_; }

private:
    Memory memory_;
    Type type_;
    size_t count_;
    Bytes guard_;
};

/// A kernel that is built when it is first used, together with those of the sibling cases.
class Kernel {
public:
    Kernel(Test &test, size_t index, Where where) : test_(&test), index_(index), where_(where) {}
    operator cl_kernel() const; // NOLINT(google-explicit-constructor)

private:
    Test *test_;
    size_t index_;
    Where where_;
};

/// Holds commands back: a user event that is completed by `open`, or at the latest when the case ends.
class Gate {
public:
    explicit Gate(cl_context context) : event_(CL_CREATE(clCreateUserEvent, context)) {}
    cl_event event() const { return event_; }
    /// As a wait list of one.
    const cl_event *address() const { return event_.address(); }
    void open(cl_int status = CL_COMPLETE, Where where = Where::current());

private:
    Event event_;
    bool is_open_ = false;
};

/// One running case. Whatever it hands out lives until the case has ended and its queues have drained.
/// Only the members of Checks, `device` and `progress` may be used from other threads.
class Test : public Checks {
public:
    Test(Environment &environment, std::string_view name);
    ~Test();

    const Device &device() const;
    /// Shared with other cases unless the test's `.isolation` says otherwise.
    cl_context context();
    /// An in-order queue of this case's own.
    cl_command_queue queue();
    cl_context new_context();
    /// In `context()` and on `device()`, unless others are given.
    cl_command_queue new_queue(cl_command_queue_properties properties = 0, cl_context in = nullptr,
                               const Device *on = nullptr);
    Gate &gate(cl_context in = nullptr);
    /// Junk-filled host memory for non-blocking commands and CL_MEM_USE_HOST_PTR.
    std::span<std::byte> host_memory(size_t size, size_t alignment = 4096);
    /// Junk-filled SVM in `context()`.
    std::span<std::byte> svm_memory(size_t size, cl_svm_mem_flags flags = CL_MEM_READ_WRITE,
                                    Where where = Where::current());

    /// Keeps any object, such as the state of a callback. Objects are destroyed last first.
    template <class Object>
    Object &keep(Object object)
    {
        auto kept = std::make_shared<Object>(std::move(object));
        keep_shared(kept);
        return *kept;
    }
    void keep_shared(std::shared_ptr<void> object);

    const Settings &settings() const;
    template <class Value>
    Value by_level(Value quick, Value standard, Value exhaustive) const
    {
        const Level level = settings().level;
        return level == Level::quick ? quick : level == Level::standard ? standard : exhaustive;
    }
    /// The stream of this case and this seed.
    Random &random();
    /// Edge values and random bits. Successive calls pair their edge values in every way.
    Values samples(Type type);
    Values samples(Type type, size_t count);

    /// Declares a kernel; see KernelSource. Do so before using the driver: the harness runs the sibling cases up to
    /// that point, to compile all their kernels at once.
    Kernel kernel(std::string_view source, const std::vector<Define> &defines = {}, std::string options = {},
                  Where where = Where::current());
    /// A program of its own in `context()`, built from exactly this text and these options.
    Program build(const std::string &source, const std::string &options = {}, Where where = Where::current());

    Buffer upload(const Values &values);
    /// An output, filled with junk.
    Buffer poisoned(Type type, size_t count);
    Buffer poisoned_like(const Values &values) { return poisoned(values.type(), values.size()); }
    /// Enqueues on `queue()`.
    void run(cl_kernel kernel, const Range &range, const Arguments &arguments, Where where = Where::current());
    void run(cl_kernel kernel, size_t items, const Arguments &arguments, Where where = Where::current());
    /// Reads through `queue()`, and fails the case if the guard zone has changed.
    Values download(const Buffer &buffer, Where where = Where::current());
    bool expect_contents(const Buffer &buffer, const Values &expected, const Comparison &comparison = {},
                         Where where = Where::current());

    /// Restarts the time-out. Call it between the rounds of a long case. The user is shown any share that is done.
    void progress(double share_done = 0);

private:
    friend class Kernel;
    friend class Environment;

    cl_kernel resolve(size_t index, Where where);
    const std::vector<KernelSource> &declared_kernels() const;
    /// Opens the gates, finishes the queues and frees what was kept.
    void wind_up();

    struct State;
    Environment &environment_;
    std::unique_ptr<State> state_;
};

} // namespace clconform
