#include "harness/device_sets.hpp"
#include "harness/hold.hpp"
#include "imports.hpp"

namespace clconform {
namespace {

constexpr auto kSpec = "api:clEnqueueAcquireExternalMemObjectsKHR api:clEnqueueReleaseExternalMemObjectsKHR";

cl_mem new_import(Test &t) { return t.keep(t.keep(Exported(t, first_memory_kind(t), 4096)).import()); }

REGISTER_TEST(acquire_several, .spec = kSpec, .rule = "One command acquires or releases every object in its list.",
              .needs = needs_memory_import())
{
    std::vector<Exported *> exports;
    std::vector<cl_mem> imports;
    for (const size_t size : {4096, 100, 65536, 4096}) {
        exports.push_back(&t.keep(Exported(t, first_memory_kind(t), size)));
        imports.push_back(t.keep(exports.back()->import()));
        exports.back()->write_in_vulkan();
    }
    acquire(t, t.queue(), imports);
    for (size_t i = 0; i < imports.size(); ++i) {
        exports[i]->expect_in_opencl(t.queue(), imports[i]);
        exports[i]->write_in_opencl(t.queue(), imports[i]);
    }
    release(t, t.queue(), imports);
    drain(t.queue());
    for (const Exported *exported : exports)
        exported->expect_in_vulkan();
}

struct List {
    const char *name;
    bool is_empty;
};

constexpr List kLists[] = {{"one_object", false}, {"no_objects", true}};

REGISTER_TEST_OVER(acquire_events, list, kLists, .spec = kSpec,
                   .rule = "An acquire or a release, even of nothing, follows its wait list and returns its event.",
                   .needs = needs_memory_import())
{
    const std::vector<cl_mem> objects = list.is_empty ? std::vector<cl_mem>{} : std::vector{new_import(t)};
    for (const bool is_acquire : {true, false}) {
        Gate &open = t.gate(), &closed = t.gate();
        open.open();
        Hold hold(closed);
        const WaitList gates{open.event(), closed.event()};
        const Event event = is_acquire ? acquire(t, t.queue(), objects, gates) : release(t, t.queue(), objects, gates);
        CL_CHECK(clFlush(t.queue()));
        hold.expect_blocked(t, is_acquire ? "the acquire" : "the release", event);
        drain(t.queue());
        t.expect(is_complete(event), "the queue is finished, but the command is not complete");
        expect_command(t, event, is_acquire ? external_memory::kCommandAcquire : external_memory::kCommandRelease,
                       t.queue());
    }
}

struct AcquireCall : ListCall<cl_mem> {
    bool has_list = true;
};

void use_unlisted_device(AcquireCall &c, Test &t)
{
    const cl_context context = two_device_context(t);
    const Exported &exported = t.keep(Exported(t, first_memory_kind(t), 4096));
    OsHandle handle = exported.in_vulkan().export_handle();
    c.objects = {t.keep(exported.import(handle, context, CL_MEM_READ_WRITE, memory_device_list(t.device())))};
    c.count = 1;
    c.queue = t.new_queue(0, context, &t.keep(second_device(t.device())));
}

void use_foreign_device(AcquireCall &c, Test &t)
{
    const Device &other = t.keep(second_device(t.device()));
    c.queue = t.new_queue(0, t.keep(other.create_context()), &other);
}

std::vector<Misuse<AcquireCall>> misuses()
{
    return with_list_misuses<AcquireCall>(
        CL_INVALID_MEM_OBJECT,
        {
            {"count_without_list", {CL_INVALID_VALUE}, [](AcquireCall &c, Test &) { c.has_list = false; }},
            {"not_imported",
             {CL_INVALID_MEM_OBJECT},
             [](AcquireCall &c, Test &t) { c.objects.back() = t.keep(t.poisoned(type_of<cl_uint>(), 16)); }},
            {"queue_of_unlisted_device", {CL_INVALID_COMMAND_QUEUE}, use_unlisted_device, {needs::second_device()}},
            {"queue_of_foreign_device", {CL_INVALID_COMMAND_QUEUE}, use_foreign_device, {needs::second_device()}},
        });
}

void expect_rejected(Test &t, const Misuse<AcquireCall> &misuse, bool is_release)
{
    AcquireCall c{{t.queue(), {new_import(t), new_import(t)}}};
    acquire(t, c.queue, c.objects);
    release(t, c.queue, c.objects);
    if (is_release)
        acquire(t, c.queue, c.objects);
    drain(c.queue);
    const AcquireCall valid = c;
    misuse.spoil(c, t);
    const char *const name = is_release ? external_memory::kReleaseName : external_memory::kAcquireName;
    external_memory::Enqueue *const enqueue = t.device().entry_point<external_memory::Enqueue>(name);
    t.expect_status(
        name, enqueue(c.queue, c.count, c.has_list ? c.objects.data() : nullptr, c.wait_count, c.wait_list, nullptr),
        misuse.errors);
    if (is_release && !t.has_failed())
        release(t, valid.queue, valid.objects);
}

REGISTER_TEST_OVER(acquire_rejects, misuse, misuses(), .spec = "api:clEnqueueAcquireExternalMemObjectsKHR",
                   .rule = "An invalid argument gives the listed error.", .needs = needs_memory_import())
{
    expect_rejected(t, misuse, false);
}

REGISTER_TEST_OVER(release_rejects, misuse, misuses(), .spec = "api:clEnqueueReleaseExternalMemObjectsKHR",
                   .rule = "An invalid argument gives the listed error.", .needs = needs_memory_import())
{
    expect_rejected(t, misuse, true);
}

} // namespace
} // namespace clconform
