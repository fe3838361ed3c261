// The trace layer: for each case, the functions that it called, what they returned, which of those errors it
// checked, and the objects that it leaked.

#include "layers/core/layer.hpp"
#include "opencl/status.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

namespace clconform::layers {
namespace {

class Trace : public Layer {
public:
    void handle(Call &call) override
    {
        // Counted first, because once an object is gone another thread may be given its address.
        if (call.name().starts_with("clRelease") || call.is("clSVMFree"))
            count_reference(call.get("object"), -1);
        call.forward();
        const std::scoped_lock lock(mutex_);
        ++calls_[{"call", call.name(), call.status}];
        last_caller_[{std::this_thread::get_id(), call.status}] = call.name();
        if (call.status == CL_SUCCESS)
            note_objects(call);
    }

    void status_checked(cl_int status, std::span<const cl_int> allowed) override
    {
        const std::scoped_lock lock(mutex_);
        const auto caller = last_caller_.extract({std::this_thread::get_id(), status});
        if (!caller)
            return;
        if (std::ranges::count(allowed, status) > 0)
            ++calls_[{"checked", caller.mapped(), status}];
        else if (allowed.size() == 1)
            ++calls_[{"missed", caller.mapped(), allowed.front()}];
    }

    void case_started(const std::string &name) override
    {
        const std::scoped_lock lock(mutex_);
        report_calls();
        case_ = name;
    }

    bool case_ended(bool failed) override
    {
        const std::scoped_lock lock(mutex_);
        report_calls();
        // A failed case has not cleaned up yet.
        if (failed)
            objects_.clear();
        report_leaks([](std::string_view maker) { return std::ranges::count(kLastingMakers, maker) == 0; });
        return false;
    }

    void process_ending() override
    {
        const std::scoped_lock lock(mutex_);
        report_calls();
        report_leaks([](std::string_view) { return true; });
    }

private:
    /// The harness keeps objects from these functions beyond their case.
    static constexpr std::string_view kLastingMakers[] = {"clCreateContext", "clCreateProgramWithSource",
                                                          "clCreateSubDevices"};

    struct Object {
        std::string owner;
        std::string_view maker;
        int references = 1;
    };

    void count_reference(Word handle, int change)
    {
        const std::scoped_lock lock(mutex_);
        const auto found = objects_.find(handle);
        if (found == objects_.end())
            return;
        found->second.references += change;
        if (found->second.references == 0)
            objects_.erase(found);
    }

    void note_objects(const Call &call)
    {
        const auto add = [&](Word handle) {
            if (handle != 0)
                objects_[handle] = {case_, call.name()};
        };
        if (!call.name().starts_with("clEnqueueMap") && !call.has("function_name"))
            add(call.result);
        if (const auto *event = call.get<cl_event *>("event"))
            add(to_word(*event));
        for (void *created : created_by(call))
            add(to_word(created));
        for (void *freed : call.list<void *>("freed_count", "freed"))
            objects_.erase(to_word(freed));
        if (call.name().starts_with("clRetain"))
            count_reference(call.get("object"), 1);
    }

    /// What a function that fills an array with new objects has put there.
    static std::span<void *> created_by(const Call &call)
    {
        const auto slots = call.list<void *>("capacity", "created");
        if (slots.empty())
            return slots;
        cl_uint count = 0;
        Call counting = call;
        counting.set("capacity", 0);
        counting.set("created", 0);
        counting.set("count_ret", &count);
        counting.forward();
        return slots.first(std::min<size_t>(count, slots.size()));
    }

    void report_calls()
    {
        for (const auto &[call, count] : std::exchange(calls_, {})) {
            const auto &[kind, function, status] = call;
            log_line({case_, std::string(kind), std::string(function), status_name(status), std::to_string(count)});
        }
        last_caller_.clear();
    }

    void report_leaks(bool (*is_due)(std::string_view maker))
    {
        std::erase_if(objects_, [&](const auto &item) {
            const Object &object = item.second;
            if (is_due(object.maker))
                log_line({object.owner, "leak", std::string(object.maker)});
            return is_due(object.maker);
        });
    }

    std::recursive_mutex mutex_;
    std::string case_ = "start-up";
    std::map<std::tuple<std::string_view, std::string_view, cl_int>, size_t> calls_;
    /// For each thread and status, the function that returned it last.
    std::map<std::pair<std::thread::id, cl_int>, std::string_view> last_caller_;
    std::map<Word, Object> objects_;
};

} // namespace

std::unique_ptr<Layer> make_layer() { return std::make_unique<Trace>(); }

} // namespace clconform::layers
