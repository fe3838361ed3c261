#pragma once

#include "layers/core/layer.hpp"

#include <functional>
#include <map>
#include <mutex>

namespace clconform::layers::fixture {

/// Ends the call in hand with an error.
struct Refusal {
    cl_int status;
};

inline void require(bool holds, cl_int status)
{
    if (!holds)
        throw Refusal{status};
}

inline void require_success(cl_int status) { require(status == CL_SUCCESS, status); }

/// Runs the body of a function, and gives its status.
cl_int status_of(const std::function<void()> &body);

/// The last three arguments of a clGet*Info function.
struct Reply {
    size_t room;
    void *value;
    size_t *size_ret;

    void send_bytes(std::span<const std::byte> bytes) const;
    void send(const auto &one) const { send_bytes(std::as_bytes(std::span(&one, 1))); }
    void send_all(const auto &list) const { send_bytes(std::as_bytes(std::span(list))); }
};

/// A property list by name. Those in `list_names` have any number of values, and then a 0.
struct ParsedProperties {
    ParsedProperties(const cl_properties *list, std::initializer_list<cl_properties> list_names);
    bool has(cl_properties name) const { return values.contains(name); }

    std::vector<cl_properties> original;
    std::map<cl_properties, std::vector<cl_properties>> values;
};

using Devices = std::vector<cl_device_id>;
using OwnedEvent = std::shared_ptr<_cl_event>;

Devices devices_in(cl_context context);
/// The devices of a property, all of which must be the context's. Without the property, all of those.
Devices listed_devices(const ParsedProperties &properties, cl_properties name, cl_context context);

/// The checked queue and wait list of a command.
struct Command {
    Command(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list);
    /// Enqueues a marker that follows `waits`, and that reports `type` as its command.
    OwnedEvent enqueue(cl_command_type type, cl_event *event_ret) const;

    cl_command_queue queue;
    cl_context context;
    cl_device_id device;
    std::vector<cl_event> waits;
};

/// A map that any thread may use. Each is a static that is never destroyed, as the driver's callbacks may come late.
template <class Key, class Value>
class Table {
public:
    void set(Key key, Value value)
    {
        const std::scoped_lock lock(mutex_);
        std::swap(rows_[key], value);
    }
    /// An empty value if there is none.
    Value find(Key key) const
    {
        const std::scoped_lock lock(mutex_);
        const auto row = rows_.find(key);
        return row == rows_.end() ? Value{} : row->second;
    }

    static Table &instance()
    {
        static Table &table = *new Table;
        return table;
    }

private:
    mutable std::mutex mutex_;
    std::map<Key, Value> rows_;
};

/// For clCreateBufferWithProperties and clCreateImageWithProperties.
void create_memory(Call &call);
/// Empty for an object that was not imported.
std::vector<cl_properties> import_properties(cl_mem memory);

/// Null for any other name.
void *memory_function(std::string_view name);
void *semaphore_function(std::string_view name);

} // namespace clconform::layers::fixture
