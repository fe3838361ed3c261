#include "space.hpp"

#include "harness/environment.hpp"

#include <algorithm>

namespace clconform::svm {
namespace {

/// Several devices with their context and kernels, which cost a compilation for each device.
struct Team {
    Team(const Test &t, std::vector<Device> members) : devices(std::move(members))
    {
        if (devices.size() < 2)
            Checks::skip("needs two devices with this kind of SVM");
        for (const Device &device : devices) {
            CL_CHECK(clRetainDevice(device.id()));
            references.emplace_back(device.id());
        }
        context = CL_CREATE(clCreateContext, platform_properties(t.device()).data(), devices.size(),
                            ids_of(devices).data(), nullptr, nullptr);
        program = build_kernels(context, devices);
    }

    std::vector<Device> devices;
    std::vector<Handle<cl_device_id>> references;
    Context context;
    Program program;
};

/// Those of the source's devices that have the grain. The worker's tests share them.
const Team &team_for(Test &t, const Grain &grain, const DeviceSource &source)
{
    const auto has_grain = [&](const Device &one) { return !first_unmet(grain.needs, one); };
    std::string key = source.name;
    for (const Device &one : usable_devices(t.device()))
        key += has_grain(one) ? '+' : '-';
    const auto team = Environment::stock(t).get(key, [&] { return Team(t, only(source.devices(t), has_grain)); });
    // For the reason of keep_sub_device, in case that this is the worker's last case.
    Environment::linger(t, team);
    return *team;
}

} // namespace

Grain coarse() { return {"coarse", CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, 0, Reach::svm_map}; }
Grain coarse_buffer() { return {"coarse_buffer", CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, 0, Reach::buffer_map}; }
Grain fine() { return {"fine", CL_DEVICE_SVM_FINE_GRAIN_BUFFER, CL_MEM_SVM_FINE_GRAIN_BUFFER, Reach::direct}; }
Grain system() { return {"system", CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, 0, Reach::direct}; }

Grain fine_atomic()
{
    return {"fine_atomic", CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS,
            CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, Reach::direct};
}

Grain system_atomic()
{
    return {"system_atomic", CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS, 0, Reach::direct};
}

std::vector<Grain> allocated_grains() { return {coarse(), fine(), fine_atomic()}; }
std::vector<Grain> all_grains() { return {coarse(), fine(), fine_atomic(), system()}; }

void Stir::apply(std::span<std::byte> bytes) const
{
    for (size_t round = 0; round < rounds; ++round)
        for (size_t k = 0; k < count; ++k) {
            std::byte &byte = bytes[offset + k * stride];
            byte = static_cast<std::byte>(std::to_integer<size_t>(byte) * 5 + k + 1);
        }
}

Arguments Stir::arguments(const Argument &start) const
{
    return {start, static_cast<cl_uint>(count), static_cast<cl_uint>(stride), static_cast<cl_uint>(rounds)};
}

Space::Space(Test &t, Grain grain) : Space(t, std::move(grain), t.context(), {t.queue()}) {}
Space::Space(Test &t, Grain grain, const DeviceSource &source) : Space(across(t, std::move(grain), source)) {}

Space::Space(Test &t, Grain grain, cl_context context, std::vector<cl_command_queue> queues)
    : t_(t), grain_(std::move(grain)), context_(context), queues_(std::move(queues)),
      model_(t, context, queues_.front())
{
}

Space Space::across(Test &t, Grain grain, const DeviceSource &source)
{
    const Team &team = team_for(t, grain, source);
    std::vector<cl_command_queue> queues(team.devices.size());
    std::ranges::transform(team.devices, queues.begin(),
                           [&](const Device &one) { return t.new_queue(0, team.context, &one); });
    Space space(t, std::move(grain), team.context, std::move(queues));
    space.program_ = team.program;
    return space;
}

const ModelPointer &Space::allocate(size_t size)
{
    const ModelPointer &memory =
        grain_.is_system() ? model_.host(size) : model_.svm(size, CL_MEM_READ_WRITE | grain_.flags);
    allocations_.push_back({&memory, grain_.reach == Reach::buffer_map ? buffer_over(memory, size).memory : nullptr});
    return memory;
}

const ModelBuffer &Space::buffer_over(const ModelPointer &memory, size_t size)
{
    cl_mem buffer = t_.keep(CL_CREATE(clCreateBuffer, context_, CL_MEM_USE_HOST_PTR, size, memory.address));
    return t_.keep(ModelBuffer{{{"the buffer over " + memory.name, memory.expected.first(size)}, buffer}});
}

void Space::stir(cl_kernel kernel, const ModelPointer &memory, const Stir &stir, cl_command_queue queue)
{
    launch(queue != nullptr ? queue : queues_.front(), kernel, {{kItems}},
           stir.arguments(SvmPointer{memory.address + stir.offset}));
    stir.apply(memory.expected);
    model_.log(fmt::format("a kernel changed {} bytes of {}, {} apart, from {}", stir.count, memory.name, stir.stride,
                           stir.offset));
}

void Space::finish() const
{
    for (cl_command_queue queue : queues_)
        CL_CHECK(clFinish(queue));
}

void Space::on_host(const Allocation &allocation, cl_map_flags flags, const std::function<void()> &access)
{
    const ModelPointer &memory = *allocation.memory;
    cl_command_queue queue = queues_.front();
    finish();
    switch (grain_.reach) {
    case Reach::direct:
        access();
        break;
    case Reach::svm_map:
        CL_CHECK(clEnqueueSVMMap(queue, CL_TRUE, flags, memory.address, memory.size(), 0, nullptr, nullptr));
        access();
        CL_CHECK(clEnqueueSVMUnmap(queue, memory.address, 0, nullptr, nullptr));
        break;
    case Reach::buffer_map:
        void *const mapped = CL_RESULT(clEnqueueMapBuffer, queue, allocation.buffer, CL_TRUE, flags, 0, memory.size(),
                                       0, nullptr, nullptr);
        if (t_.expect_equal<void *>("the address at which a buffer over SVM is mapped", mapped, memory.address))
            access();
        CL_CHECK(clEnqueueUnmapMemObject(queue, allocation.buffer, mapped, 0, nullptr, nullptr));
        break;
    }
    finish();
}

void Space::publish(const ModelPointer &memory)
{
    on_host(*std::ranges::find(allocations_, &memory, &Allocation::memory), CL_MAP_WRITE,
            [&] { std::ranges::copy(memory.expected, memory.address); });
    model_.log("the host wrote all of " + memory.name);
}

bool Space::check(Where where)
{
    for (const Allocation &allocation : allocations_)
        on_host(allocation, CL_MAP_READ, [&, &memory = *allocation.memory] {
            t_.expect_bytes(memory.name + ", read by the host", bytes_of(memory), memory.expected, where);
        });
    return model_.check(where) && !t_.has_failed();
}

size_t largest_type(const Device &device) { return device.supports(Scalar::i64) ? 128 : 64; }

} // namespace clconform::svm
