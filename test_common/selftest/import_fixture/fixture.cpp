// A layer that gives a CPU driver external memory and semaphores, so that their tests can run without a GPU. It
// presents each device as lavapipe's. It is a test fixture, and shows nothing about the driver beneath it.

#include "import_fixture/fixture.hpp"

#include "import_fixture/mapping.hpp"
#include "opencl/extensions/external_memory.hpp"
#include "opencl/extensions/semaphore.hpp"
#include "opencl/query.hpp"

#include <algorithm>

namespace clconform::layers {
namespace fixture {
namespace {

using CommandTypes = Table<cl_event, cl_command_type>;

constexpr std::string_view kExtensions[] = {
    device_uuid::kExtension,
    external_memory::kExtension,
    "cl_khr_external_memory_opaque_fd",
    semaphore::kExtension,
    semaphore::kExternalExtension,
    "cl_khr_external_semaphore_opaque_fd",
    "cl_khr_external_semaphore_sync_fd",
};

/// The driver's own answer to a query.
template <class Value>
Value from_driver(const Call &call)
{
    const auto getter = [&](size_t room, void *value, size_t *size_ret) {
        Call own = call;
        own.set("room", room);
        own.set("value", value);
        own.set("size_ret", size_ret);
        own.forward();
        require_success(own.status);
        return CL_SUCCESS;
    };
    return query<Value>(getter, call.name());
}

void send_extension_names(const Call &call, const Reply &reply)
{
    auto names = from_driver<std::string>(call);
    for (const std::string_view name : kExtensions)
        names.append(" ").append(name);
    reply.send_all(std::span(names.c_str(), names.size() + 1));
}

void send_extension_versions(const Call &call, const Reply &reply)
{
    auto versions = from_driver<std::vector<cl_name_version>>(call);
    for (const std::string_view name : kExtensions)
        std::ranges::copy(name, versions.emplace_back(cl_name_version{CL_MAKE_VERSION(1, 0, 0), {}}).name);
    reply.send_all(versions);
}

/// Returns whether the query of a platform or a device was one of the fixture's.
bool describe(const Call &call, const Reply &reply)
{
    switch (call.get<cl_uint>("param")) {
        // clang-format off
    case CL_PLATFORM_EXTENSIONS:
    case CL_DEVICE_EXTENSIONS: send_extension_names(call, reply); break;
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: send_extension_versions(call, reply); break;
    case CL_DEVICE_VENDOR_ID: reply.send(lavapipe_identity().vendor); break;
    case device_uuid::kDeviceUuid: reply.send(lavapipe_identity().device); break;
    case device_uuid::kDriverUuid: reply.send(lavapipe_identity().driver); break;
    case device_uuid::kLuid: reply.send(device_uuid::Luid{}); break;
    case device_uuid::kLuidValid:
    case device_uuid::kNodeMask: reply.send(cl_uint{0}); break;
    case external_memory::kPlatformImportTypes:
    case external_memory::kDeviceImportTypes:
    case external_memory::kDeviceLinearImageTypes: reply.send(external_memory::kOpaqueFd); break;
    case semaphore::kPlatformTypes:
    case semaphore::kDeviceTypes: reply.send(semaphore::kBinary); break;
    case semaphore::kPlatformImportTypes:
    case semaphore::kPlatformExportTypes:
    case semaphore::kDeviceImportTypes:
    case semaphore::kDeviceExportTypes: reply.send(std::array{semaphore::kOpaqueFd, semaphore::kSyncFd}); break;
    default: return false;
        // clang-format on
    }
    return true;
}

/// The same, for any query.
bool answer_query(const Call &call)
{
    const Reply reply{call.get<size_t>("room"), call.get<void *>("value"), call.get<size_t *>("size_ret")};
    if (call.is("clGetPlatformInfo") || call.is("clGetDeviceInfo"))
        return describe(call, reply);
    if (call.is("clGetEventInfo") && call.get("param") == CL_EVENT_COMMAND_TYPE)
        if (const cl_command_type type = CommandTypes::instance().find(call.get<cl_event>("object"))) {
            reply.send(type);
            return true;
        }
    if (call.is("clGetMemObjectInfo") && call.get("param") == CL_MEM_PROPERTIES)
        if (const auto properties = import_properties(call.get<cl_mem>("object")); !properties.empty()) {
            reply.send_all(properties);
            return true;
        }
    return false;
}

class ImportFixture : public Layer {
public:
    void handle(Call &call) override
    try {
        if (call.has("param") && answer_query(call))
            return call.answer(CL_SUCCESS);
        if (call.is("clCreateBufferWithProperties") || call.is("clCreateImageWithProperties"))
            return create_memory(call);
        call.forward();
        // A new event may have the address of one of the fixture's.
        if (const auto *event = call.get<cl_event *>("event"); event != nullptr && call.succeeded())
            CommandTypes::instance().set(*event, 0);
        if (call.is("clCreateUserEvent"))
            CommandTypes::instance().set(from_word<cl_event>(call.result), 0);
    } catch (const Refusal &refusal) {
        call.answer(refusal.status);
    }

    void *own_function(std::string_view name) override
    {
        void *const function = memory_function(name);
        return function != nullptr ? function : semaphore_function(name);
    }
};

} // namespace

cl_int status_of(const std::function<void()> &body)
try {
    body();
    return CL_SUCCESS;
} catch (const Refusal &refusal) {
    return refusal.status;
}

void Reply::send_bytes(std::span<const std::byte> bytes) const
{
    require(value == nullptr || room >= bytes.size(), CL_INVALID_VALUE);
    if (value != nullptr)
        std::ranges::copy(bytes, static_cast<std::byte *>(value));
    if (size_ret != nullptr)
        *size_ret = bytes.size();
}

ParsedProperties::ParsedProperties(const cl_properties *list, std::initializer_list<cl_properties> list_names)
{
    const cl_properties *next = list;
    while (*next != 0) {
        const cl_properties name = *next++;
        require(!has(name), CL_INVALID_PROPERTY);
        std::vector<cl_properties> &own = values[name];
        if (std::ranges::count(list_names, name) == 0)
            own.push_back(*next);
        else
            while (*next != 0)
                own.push_back(*next++);
        ++next;
    }
    original.assign(list, next + 1);
}

Devices devices_in(cl_context context)
{
    require(context != nullptr, CL_INVALID_CONTEXT);
    return CL_QUERY(Devices, below().clGetContextInfo, context, CL_CONTEXT_DEVICES);
}

Devices listed_devices(const ParsedProperties &properties, cl_properties name, cl_context context)
{
    Devices all = devices_in(context);
    if (!properties.has(name))
        return all;
    Devices listed;
    for (const cl_properties value : properties.values.at(name))
        require(std::ranges::count(all, listed.emplace_back(from_word<cl_device_id>(value))) > 0, CL_INVALID_DEVICE);
    return listed;
}

Command::Command(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list)
    : queue(queue), context(ask<cl_context>(below().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
      device(ask<cl_device_id>(below().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE))
{
    require(context != nullptr, CL_INVALID_COMMAND_QUEUE);
    require((wait_count == 0) == (wait_list == nullptr), CL_INVALID_EVENT_WAIT_LIST);
    waits.assign(wait_list, wait_list + wait_count);
    for (cl_event event : waits) {
        require(event != nullptr, CL_INVALID_EVENT_WAIT_LIST);
        require(ask<cl_context>(below().clGetEventInfo, event, CL_EVENT_CONTEXT) == context, CL_INVALID_CONTEXT);
        require(ask<cl_int>(below().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) >= 0,
                CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    }
}

OwnedEvent Command::enqueue(cl_command_type type, cl_event *event_ret) const
{
    cl_event event = nullptr;
    require_success(
        below().clEnqueueMarkerWithWaitList(queue, waits.size(), waits.empty() ? nullptr : waits.data(), &event));
    CommandTypes::instance().set(event, type);
    if (event_ret != nullptr)
        below().clRetainEvent(*event_ret = event);
    return {event, below().clReleaseEvent};
}

} // namespace fixture

std::unique_ptr<Layer> make_layer() { return std::make_unique<fixture::ImportFixture>(); }

} // namespace clconform::layers
