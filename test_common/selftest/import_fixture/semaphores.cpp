// A signal is a marker, and a wait is one that follows it. A handle is an empty file that stands for a payload of
// this process, so these semaphores cannot be shared with Vulkan. They are for use from one thread.

#include "import_fixture/fixture.hpp"
#include "opencl/extensions/semaphore.hpp"

#include <deque>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clconform::layers::fixture {
namespace {

using namespace semaphore;

/// The signals that no wait has been enqueued for. A null one is complete.
using Signals = std::deque<OwnedEvent>;
using Exports = Table<ino_t, std::shared_ptr<Signals>>;

struct State {
    cl_context context;
    ParsedProperties properties;
    Devices devices;
    std::vector<HandleType> export_types{};
    std::shared_ptr<Signals> signals = std::make_shared<Signals>();
    cl_uint references = 1;
};

State &state_of(Raw semaphore)
{
    require(semaphore != nullptr, kInvalidSemaphore);
    return *reinterpret_cast<State *>(semaphore);
}

ino_t inode_of(int fd)
{
    struct stat status{};
    return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

std::shared_ptr<Signals> import(HandleType type, int fd, cl_int error)
{
    if (type == kSyncFd && fd == -1)
        return std::make_shared<Signals>(1);
    const std::shared_ptr<Signals> signals = Exports::instance().find(inode_of(fd));
    require(signals != nullptr, error);
    Exports::instance().set(inode_of(fd), nullptr);
    close(fd);
    return signals;
}

OwnedEvent take_signal(Signals &signals)
{
    // The tests enqueue each signal before its wait.
    require(!signals.empty(), CL_INVALID_OPERATION);
    OwnedEvent signal = signals.front();
    signals.pop_front();
    return signal;
}

State checked_state(cl_context context, const Property *list)
{
    require(list != nullptr, CL_INVALID_VALUE);
    const ParsedProperties properties(list, {kDeviceList, kExportTypes});
    State state{context, properties, listed_devices(properties, kDeviceList, context)};
    require(state.devices.size() == 1, properties.has(kDeviceList) ? CL_INVALID_DEVICE : CL_INVALID_PROPERTY);
    require(properties.has(kType), CL_INVALID_VALUE);
    for (const auto &[name, values] : properties.values) {
        const bool is_handle = name == kOpaqueFd || name == kSyncFd;
        require(is_handle || name == kDeviceList || name == kExportTypes || (name == kType && values[0] == kBinary),
                CL_INVALID_PROPERTY);
        require(!is_handle || !properties.has(kExportTypes), CL_INVALID_OPERATION);
        if (name == kExportTypes)
            state.export_types.assign(values.begin(), values.end());
    }
    require(state.export_types.size() <= 1, CL_INVALID_VALUE);
    require(!properties.has(kOpaqueFd) || !properties.has(kSyncFd), CL_INVALID_PROPERTY);
    for (const HandleType type : {kOpaqueFd, kSyncFd})
        if (properties.has(type))
            state.signals = import(type, static_cast<int>(properties.values.at(type)[0]), CL_INVALID_PROPERTY);
    return state;
}

Raw CL_API_CALL create(cl_context context, const Property *list, cl_int *errcode_ret)
{
    State *state = nullptr;
    const cl_int status = status_of([&] { state = new State(checked_state(context, list)); });
    if (errcode_ret != nullptr)
        *errcode_ret = status;
    return reinterpret_cast<Raw>(state);
}

void check_list(const Command &command, std::span<const Raw> semaphores)
{
    require(!semaphores.empty(), CL_INVALID_VALUE);
    for (const Raw semaphore : semaphores) {
        require(state_of(semaphore).devices[0] == command.device, CL_INVALID_COMMAND_QUEUE);
        require(state_of(semaphore).context == command.context, CL_INVALID_CONTEXT);
    }
}

cl_int CL_API_CALL signal(cl_command_queue queue, cl_uint count, const Raw *semaphores, const Payload *,
                          cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return status_of([&] {
        const Command command(queue, wait_count, wait_list);
        check_list(command, {semaphores, count});
        const OwnedEvent marker = command.enqueue(kCommandSignal, event);
        for (const Raw semaphore : std::span(semaphores, count))
            state_of(semaphore).signals->push_back(marker);
    });
}

cl_int CL_API_CALL wait(cl_command_queue queue, cl_uint count, const Raw *semaphores, const Payload *,
                        cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return status_of([&] {
        Command command(queue, wait_count, wait_list);
        check_list(command, {semaphores, count});
        Signals taken;
        for (const Raw semaphore : std::span(semaphores, count)) {
            cl_event marker = taken.emplace_back(take_signal(*state_of(semaphore).signals)).get();
            if (marker == nullptr)
                continue;
            // A command cannot follow another context's event, but this call is allowed to block.
            if (ask<cl_context>(below().clGetEventInfo, marker, CL_EVENT_CONTEXT) == command.context)
                command.waits.push_back(marker);
            else
                require_success(below().clWaitForEvents(1, &marker));
        }
        command.enqueue(kCommandWait, event);
    });
}

cl_int CL_API_CALL retain(Raw semaphore)
{
    return status_of([&] { ++state_of(semaphore).references; });
}

cl_int CL_API_CALL release(Raw semaphore)
{
    return status_of([&] {
        if (--state_of(semaphore).references == 0)
            delete &state_of(semaphore);
    });
}

bool is_signalled(const Signals &signals)
{
    return !signals.empty() &&
           (signals.front() == nullptr || ask<cl_int>(below().clGetEventInfo, signals.front().get(),
                                                      CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE);
}

cl_int CL_API_CALL get_info(Raw semaphore, Info name, size_t room, void *value, size_t *size_ret)
{
    return status_of([&] {
        const State &state = state_of(semaphore);
        const Reply reply{room, value, size_ret};
        switch (name) {
            // clang-format off
        case kContext: return reply.send(state.context);
        case kReferenceCount: return reply.send(state.references);
        case kProperties: return reply.send_all(state.properties.original);
        case kType: return reply.send(kBinary);
        case kPayload: return reply.send(Payload{is_signalled(*state.signals)});
        case kDeviceList: return reply.send_all(state.devices);
        case kExportTypes: return reply.send_all(state.export_types);
        case kExportable: return reply.send(cl_bool{!state.export_types.empty()});
        default: throw Refusal{CL_INVALID_VALUE};
            // clang-format on
        }
    });
}

cl_int CL_API_CALL get_handle(Raw semaphore, cl_device_id device, HandleType type, size_t room, void *handle,
                              size_t *size_ret)
{
    return status_of([&] {
        const State &state = state_of(semaphore);
        require(device == state.devices[0], CL_INVALID_DEVICE);
        require(state.export_types == std::vector{type} && (handle == nullptr || room >= sizeof(int)),
                CL_INVALID_VALUE);
        int fd = -1;
        if (handle != nullptr) {
            const auto exported =
                type == kSyncFd ? std::make_shared<Signals>(1, take_signal(*state.signals)) : state.signals;
            fd = memfd_create("semaphore", MFD_CLOEXEC);
            require(fd != -1, CL_OUT_OF_HOST_MEMORY);
            Exports::instance().set(inode_of(fd), exported);
        }
        Reply{room, handle, size_ret}.send(fd);
    });
}

cl_int CL_API_CALL reimport(Raw semaphore, Property *, int fd)
{
    return status_of([&] {
        State &state = state_of(semaphore);
        require(state.properties.has(kSyncFd), kInvalidSemaphore);
        state.signals = import(kSyncFd, fd, CL_INVALID_VALUE);
    });
}

} // namespace

void *semaphore_function(std::string_view name)
{
    const auto address = [](auto *function) { return reinterpret_cast<void *>(function); };
    const std::map<std::string_view, void *> functions{
        {kCreateName, address(create)},        {kSignalName, address(signal)},     {kWaitName, address(wait)},
        {kRetainName, address(retain)},        {kReleaseName, address(release)},   {kGetInfoName, address(get_info)},
        {kGetHandleName, address(get_handle)}, {kReImportName, address(reimport)},
    };
    return functions.contains(name) ? functions.at(name) : nullptr;
}

} // namespace clconform::layers::fixture
