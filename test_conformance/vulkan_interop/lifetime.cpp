#include "harness/hold.hpp"
#include "imports.hpp"

namespace clconform {
namespace {

constexpr auto kSpec = "api:external-memory-handle-types";

auto rows_where(bool (*keep)(OsHandle::Kind))
{
    return combine(kSharedObjects, only(memory_kinds(), [&](const MemoryKind &kind) { return keep(kind.os); }));
}

bool holds_a_reference(OsHandle::Kind os) { return os != OsHandle::Kind::kmt; }
bool is_descriptor(OsHandle::Kind os) { return os == OsHandle::Kind::descriptor; }

REGISTER_TEST_OVER(vulkan_lets_go_first, row, rows_where(holds_a_reference), .spec = kSpec,
                   .rule = "An imported object holds a reference to its memory.", .needs = needs_memory_import())
{
    const auto &[object, kind] = row;
    Exported &exported = t.keep(object.create(t, kind));
    const cl_mem memory = t.keep(exported.import());
    exported.destroy_in_vulkan();
    // If the memory was freed, this is likely to take it.
    const Exported &successor = t.keep(object.create(t, kind));

    acquire(t, t.queue(), {memory});
    exported.expect_in_opencl(t.queue(), memory);
    exported.write_in_opencl(t.queue(), memory);
    exported.expect_in_opencl(t.queue(), memory);
    release(t, t.queue(), {memory});
    drain(t.queue());
    successor.expect_in_vulkan();
}

REGISTER_TEST_OVER(
    opencl_lets_go_first, row, combine(kSharedObjects, memory_kinds()), .spec = kSpec,
    .rule = "Releasing an imported object leaves Vulkan's memory, and other imports of it, as they were.",
    .needs = needs_memory_import())
{
    const auto &[object, kind] = row;
    Exported &exported = t.keep(object.create(t, kind));
    const cl_mem survivor = t.keep(exported.import());
    Memory memory = exported.import();
    acquire(t, t.queue(), {memory});
    exported.write_in_opencl(t.queue(), memory);
    Gate &gate = t.gate();
    Hold hold(gate);
    const Event released = release(t, t.queue(), {memory}, {gate.event()});
    memory.release();
    hold.expect_blocked(t, "the release", released);
    drain(t.queue());

    exported.expect_in_vulkan();
    exported.expect_shared_with(t.queue(), survivor);
}

REGISTER_TEST_OVER(memory_takes_descriptor, row, rows_where(is_descriptor), .spec = kSpec,
                   .rule = "An import takes over its file descriptor, so the driver closes it, and only once.",
                   .needs = needs_memory_import())
{
    const Exported exported = std::get<SharedObject>(row).create(t, std::get<MemoryKind>(row));
    expect_descriptor_taken_over(
        t, [&] { return exported.in_vulkan().export_handle(); },
        [&](OsHandle &handle) { return std::make_shared<Memory>(exported.import(handle, t.context(), 0)); });
}

REGISTER_TEST_OVER(refused_import_leaves_descriptor, row, rows_where(is_descriptor), .spec = kSpec,
                   .rule = "Only a successful import takes over its file descriptor.", .needs = needs_memory_import())
{
    const auto &[object, kind] = row;
    Exported &exported = t.keep(object.create(t, kind));
    OsHandle handle = exported.in_vulkan().export_handle();
    try {
        exported.import(handle, t.context(), CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
        throw Failure("an import with two access modes succeeded");
    } catch (const CallFailure &refusal) {
        t.expect_status("an import with two access modes", refusal.status(), {CL_INVALID_VALUE});
    }
    if (t.expect(handle.is_open_descriptor(), "the refused import closed the descriptor"))
        exported.expect_shared_with(t.queue(), t.keep(exported.import(handle, t.context(), CL_MEM_READ_WRITE)));
}

} // namespace
} // namespace clconform
