#include "harness/claims.hpp"
#include "objects/supplies.hpp"

namespace clconform::objects {
namespace {

constexpr auto kSpec = "api:clCreatePipe";
constexpr cl_mem_flags kDefaultFlags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;

struct Request {
    const char *name;
    cl_mem_flags flags;
    /// Zero stands for the device's largest.
    cl_uint packet_size, packets;
};

constexpr Request kRequests[] = {
    {"default_flags", 0, 4, 16},
    {"both_flags", kDefaultFlags, 12, 5},
    {"read_write", CL_MEM_READ_WRITE, 1, 1},
    {"no_host_access", CL_MEM_HOST_NO_ACCESS, 7, 70001},
    {"largest_packet", 0, 0, 3},
};

cl_uint largest_packet(const Test &t) { return t.device().info<cl_uint>(CL_DEVICE_PIPE_MAX_PACKET_SIZE); }

REGISTER_TEST_OVER(create_pipe, request, kRequests, .spec = "api:clCreatePipe api:clGetPipeInfo",
                   .rule = "A pipe reports the sizes that it was created with, and no properties.",
                   .needs = {needs::pipes()})
{
    const cl_uint size = request.packet_size > 0 ? request.packet_size : largest_packet(t);
    const Memory pipe = CL_CREATE(clCreatePipe, t.context(), request.flags, size, request.packets, nullptr);
    t.expect_equal("CL_PIPE_PACKET_SIZE", CL_QUERY(cl_uint, clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE), size);
    t.expect_equal("CL_PIPE_MAX_PACKETS", CL_QUERY(cl_uint, clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), request.packets);
    t.expect_equal("CL_MEM_TYPE", CL_QUERY(cl_mem_object_type, clGetMemObjectInfo, pipe, CL_MEM_TYPE),
                   CL_MEM_OBJECT_PIPE);
    t.expect_equal("its context", CL_QUERY(cl_context, clGetMemObjectInfo, pipe, CL_MEM_CONTEXT), t.context());
    if (t.device().version() >= Version{3, 0})
        t.expect(CL_QUERY(std::vector<cl_pipe_properties>, clGetPipeInfo, pipe, CL_PIPE_PROPERTIES).empty(),
                 "CL_PIPE_PROPERTIES is not empty");
}

// One work-item at each end, so that the packets keep their order.
constexpr auto kProducer = R"cl(
kernel void entry(write_only pipe T sink, global const T *values, uint tries, global uint *moved)
{
    *moved = 0;
    for (uint i = 0; i < tries; ++i) {
        const T packet = values[i];
        *moved += write_pipe(sink, &packet) == 0;
    }
})cl";

constexpr auto kConsumer = R"cl(
kernel void entry(read_only pipe T source, global T *values, uint tries, global uint *moved)
{
    *moved = 0;
    for (uint i = 0; i < tries; ++i) {
        T packet;
        if (read_pipe(source, &packet) == 0)
            values[(*moved)++] = packet;
    }
})cl";

struct Traffic {
    const char *name;
    Type type;
    bool starts_with_read;
};

constexpr Traffic kTraffic[] = {
    {"bytes", {Scalar::u8}, false}, {"vectors", {Scalar::u32, 16}, false}, {"after_empty_read", {Scalar::u8}, true}};

// In a process of its own, since a pipe that is allocated too small damages the host's heap.
REGISTER_TEST_OVER(
    pipe_carries_packets, traffic, kTraffic, .spec = "api:clCreatePipe api:clSetKernelArg",
    .rule = "A pipe starts empty, holds as many packets as it was created for, and keeps them between kernels.",
    .needs = {needs::pipes()}, .isolation = Isolation::process)
{
    constexpr cl_uint kPackets = 37;
    const Type type = traffic.type;
    const Kernel producer = t.kernel(kProducer, {{"T", type}}), consumer = t.kernel(kConsumer, {{"T", type}});
    const Memory pipe = CL_CREATE(clCreatePipe, t.context(), 0, type.size(), kPackets, nullptr);
    const auto move = [&](cl_kernel kernel, const Buffer &values) {
        const Buffer moved = t.poisoned({Scalar::u32}, 1);
        t.run(kernel, 1, {pipe, values, kPackets, moved});
        return t.download(moved).bits(0);
    };
    if (traffic.starts_with_read)
        t.expect_equal("packets read from a new pipe", move(consumer, t.poisoned(type, kPackets)), 0);
    for (int round = 0; round < 2 && !t.has_failed(); ++round) {
        const Values packets = t.samples(type, kPackets);
        const Buffer out = t.poisoned_like(packets);
        t.expect_equal("packets written", move(producer, t.upload(packets)), kPackets);
        t.expect_equal("packets read", move(consumer, out), kPackets);
        t.expect_contents(out, packets);
    }
}

struct Call {
    cl_context context;
    cl_mem_flags flags = 0;
    cl_uint packet_size = 4, packets = 16;
    const cl_pipe_properties *properties = nullptr;
};

std::vector<Misuse<Call>> misuses()
{
    static constexpr cl_pipe_properties kEmpty[] = {0}, kUnknown[] = {CL_PIPE_PACKET_SIZE, 4, 0};
    const Errors value{CL_INVALID_VALUE}, size{CL_INVALID_PIPE_SIZE};
    return {
        {"null_context", {CL_INVALID_CONTEXT}, [](Call &c, Test &) { c.context = nullptr; }},
        {"read_only", value, [](Call &c, Test &) { c.flags = CL_MEM_READ_ONLY; }},
        {"write_only", value, [](Call &c, Test &) { c.flags = CL_MEM_WRITE_ONLY; }},
        {"host_read_only", value, [](Call &c, Test &) { c.flags = CL_MEM_HOST_READ_ONLY; }},
        {"host_memory", value, [](Call &c, Test &) { c.flags = kDefaultFlags | CL_MEM_ALLOC_HOST_PTR; }},
        {"empty_properties", value, [](Call &c, Test &) { c.properties = kEmpty; }},
        {"unknown_property", value, [](Call &c, Test &) { c.properties = kUnknown; }},
        {"empty_packet", size, [](Call &c, Test &) { c.packet_size = 0; }},
        {"packet_too_large", size, [](Call &c, Test &t) { c.packet_size = largest_packet(t) + 1; }},
        {"no_packets", size, [](Call &c, Test &) { c.packets = 0; }},
    };
}

REGISTER_TEST_OVER(create_pipe_rejects, misuse, misuses(), .spec = kSpec,
                   .rule = "An invalid argument gives NULL and the listed error.", .needs = {needs::pipes()})
{
    Call c{t.context()};
    CL_CREATE(clCreatePipe, c.context, c.flags, c.packet_size, c.packets, c.properties);
    misuse.spoil(c, t);
    CL_EXPECT_REJECTED(t, misuse.errors, clCreatePipe, c.context, c.flags, c.packet_size, c.packets, c.properties);
}

REGISTER_TEST(create_pipe_unsupported, .spec = kSpec,
              .rule = "A context without pipes gives NULL and CL_INVALID_OPERATION.",
              .needs = {needs::version(3, 0), needs::without("pipes", needs::pipes())})
{
    CL_EXPECT_REJECTED(t, {CL_INVALID_OPERATION}, clCreatePipe, t.context(), 0, 4, 16, nullptr);
}

} // namespace
} // namespace clconform::objects
