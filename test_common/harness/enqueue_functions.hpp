#pragma once

// Every core clEnqueue* function with a valid call, for the rules that they all share.

#include "harness/memory_model.hpp"

namespace clconform::enqueues {

/// The arguments that the functions have in common. One that a function lacks is not passed.
struct Submission {
    cl_command_queue queue;
    cl_uint count = 0;
    const cl_event *list = nullptr;
    cl_event *event = nullptr;
    cl_bool blocking = CL_FALSE;
};

/// A valid call with objects of its own, to be made once.
struct Command {
    /// Its last use of the driver is the call whose status it returns.
    std::function<cl_int(const Submission &)> enqueue;
    /// Does to the model what the command must do.
    std::function<void()> apply = [] {};
    /// Judges what the model cannot, and leaves nothing mapped.
    std::function<void(bool has_run)> settle = [](bool) {};
};

class Supply;

struct Function {
    enum Parameters : unsigned { kNone = 0, kWaitList = 1, kEvent = 2, kBlocking = 4, kUsual = kWaitList | kEvent };

    const char *name;
    cl_command_type type;
    /// The names of its objects that belong to a context, with spaces between.
    const char *objects;
    unsigned parameters;
    Needs needs;
    Command (*prepare)(Supply &);

    bool has(unsigned wanted) const { return (parameters & wanted) == wanted; }
    /// Whether its text lists an error for an event of another context.
    bool refuses_foreign_events() const { return has(kWaitList) && type != CL_COMMAND_SVM_FREE; }
};

/// Those that have these parameters.
std::vector<Function> functions(unsigned parameters = Function::kNone);
/// What the function may return for an object of another context.
Errors foreign_errors(const Function &function, const Device &device);

/// Makes a function's commands, and gives them modelled objects.
class Supply {
public:
    static constexpr size_t kBytes = 256;

    /// It may declare a kernel, so it comes before any use of the driver. The case keeps it.
    static Supply &of(Test &t, const Function &function);

    const Command &command() { return t.keep(function.prepare(*this)); }
    /// From now on the object of this name comes from another context.
    void make_foreign(std::string_view name);
    /// Fills that would change each object on the device so far, but for those that are mapped.
    const std::vector<MemoryCommand> &overwrites() const { return overwrites_; }

    /// Compares host memory with the model, without a call of the driver.
    void check_host() const;
    /// Compares everything, once the commands have all completed or have all been refused.
    void check(const std::vector<const Command *> &commands, bool have_run);

    // For Function::prepare.
    cl_context context(std::string_view name);
    MemoryModel &model(std::string_view name);
    const ModelBuffer &buffer(std::string_view name = "buffer");
    const ModelImage &image(std::string_view name = "image");
    const ModelPointer &svm();
    const ModelPointer &host();
    /// It adds 1 to the first byte of its argument.
    cl_kernel kernel();

    Test &t;
    const Function function;

private:
    Supply(Test &t, Function function);

    std::optional<Kernel> kernel_;
    MemoryModel home_;
    std::string foreign_name_;
    cl_context foreign_context_ = nullptr;
    std::optional<MemoryModel> foreign_;
    std::vector<const ModelPointer *> host_blocks_;
    std::vector<MemoryCommand> overwrites_;
};

} // namespace clconform::enqueues
