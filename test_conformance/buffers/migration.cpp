#include "harness/device_sets.hpp"
#include "harness/memory_objects.hpp"
#include "harness/memory_samples.hpp"
#include "routes.hpp"

namespace clconform::memory {
namespace {

constexpr auto kSpec = "api:clEnqueueMigrateMemObjects";
constexpr auto kRule = "Objects keep their contents through a migration, unless it declares them undefined. Either way "
                       "they go on working, and no other byte changes.";

struct Destination {
    const char *name;
    cl_mem_migration_flags flags;

    bool discards() const { return (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0; }

    void send(cl_command_queue queue, const std::vector<cl_mem> &objects) const
    {
        Event done;
        CL_CHECK(clEnqueueMigrateMemObjects(queue, objects.size(), objects.data(), flags, 0, nullptr, done.out()));
        CL_CHECK(clWaitForEvents(1, done.address()));
    }
};

constexpr Destination kDestinations[] = {
    {"device", 0},
    {"host", CL_MIGRATE_MEM_OBJECT_HOST},
    {"device_undefined", CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED},
    {"host_undefined", CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED},
};

REGISTER_TEST_OVER(migrate_buffers, row, combine(kDestinations, kBufferBackings), .spec = kSpec, .rule = kRule)
{
    const auto &[destination, backing] = row;
    const Carrier carrier(t);
    MemoryModel model(t);
    const ModelBuffer &a = backing.buffer(t, model, 1024), &b = backing.buffer(t, model, 256);
    model.buffer(256);
    for (const auto &[writer, reader] :
         combine(std::array{"kernel", "map", "transfer_async"}, std::array{"kernel", "map"})) {
        carrier.scramble(route(writer), whole(a));
        destination.send(t.queue(), {b, a});
        if (destination.discards())
            for (const ModelBuffer *buffer : {&a, &b})
                carrier.scramble(route(writer), whole(*buffer));
        carrier.expect_contents(route(reader), whole(a));
        model.log(fmt::format("a {} and a migration", writer));
        if (!model.check())
            return;
    }
}

/// Changes part of one object on a random queue, migrates some of them to another, and so on.
template <class Object>
void check_wandering(Test &t, MemoryModel &model, const std::vector<cl_command_queue> &queues,
                     std::vector<const Object *> objects)
{
    for (size_t round = 0; round < t.by_level<size_t>(12, 48, 1000); ++round) {
        t.random().shuffle(objects);
        cl_command_queue queue = t.random().pick(queues);
        const MemoryCommand command = sample_copy(t.random(), *objects[0], *objects[1]);
        CL_CHECK(enqueue(queue, command));
        CL_CHECK(clFinish(queue));
        model.apply(command);

        const Destination &destination = t.random().pick(kDestinations);
        const auto moved = std::span(objects).subspan(t.random().below(objects.size()));
        std::vector<cl_mem> list;
        for (const Object *object : moved)
            list.push_back(*object);
        destination.send(t.random().pick(queues), list);
        model.log(fmt::format("a migration of {} to {}", counted(list.size(), "object"), destination.name));
        for (const Object *object : destination.discards() ? moved : moved.first(0)) {
            t.random().fill(object->expected);
            model.upload(*object);
        }
        if (round % 4 == 3 && !model.check())
            return;
    }
}

void check_images(Test &t, MemoryModel &model, const std::vector<cl_command_queue> &queues, const ImageType &type)
{
    std::vector<const ModelImage *> images;
    for (const Backing &backing : {kOnDevice, kAllocHost, kUseHost})
        images.push_back(&backing.image(t, model, sample_shape(t.random(), type), {}));
    check_wandering(t, model, queues, images);
}

constexpr cl_mem_object_type kMigratedTypes[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                                 CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D};

REGISTER_TEST(migrate_images, .spec = kSpec, .rule = kRule, .needs = {needs::images()})
{
    for (const cl_mem_object_type type : kMigratedTypes)
        if (MemoryModel model(t); has_images_of(t, type) && !t.has_failed())
            check_images(t, model, {t.queue(), t.new_queue()}, image_type(type));
}

struct Cargo {
    const char *name;
    bool is_images;
};

constexpr Cargo kCargoes[] = {{"buffers", false}, {"images", true}};

REGISTER_TEST_OVER(migrate_between_devices, row, combine(device_sources(), kCargoes), .spec = kSpec, .rule = kRule)
{
    const auto &[source, cargo] = row;
    const std::vector<Device> devices = only(source.devices(t), [&](const Device &device) {
        return device.has_images() || !std::get<Cargo>(row).is_images;
    });
    if (devices.size() < 2)
        t.skip("needs two devices with image support");
    cl_context context = context_of(t, devices);
    std::vector<cl_command_queue> queues;
    queues.reserve(devices.size());
    for (const Device &device : devices)
        queues.push_back(t.new_queue(0, context, &device));
    MemoryModel model(t, context, queues.front());
    if (cargo.is_images)
        return check_images(t, model, queues, image_type(CL_MEM_OBJECT_IMAGE2D));
    check_wandering<ModelBuffer>(t, model, queues,
                                 {&model.buffer(3000, 0), &model.buffer(500, CL_MEM_ALLOC_HOST_PTR),
                                  &model.buffer(5000, CL_MEM_USE_HOST_PTR),
                                  &model.sub_buffer(model.buffer(4000), 0, 1000)});
}

struct Migration {
    std::vector<cl_mem> objects;
    cl_uint count = 2;
    cl_mem_migration_flags flags = 0;

    cl_int enqueue(cl_command_queue queue) const
    {
        return clEnqueueMigrateMemObjects(queue, count, objects.empty() ? nullptr : objects.data(), flags, 0, nullptr,
                                          nullptr);
    }
};

const Misuse<Migration> kMisuses[] = {
    {"null_first_object", {CL_INVALID_MEM_OBJECT}, [](Migration &m, Test &) { m.objects.front() = nullptr; }},
    {"null_last_object", {CL_INVALID_MEM_OBJECT}, [](Migration &m, Test &) { m.objects.back() = nullptr; }},
    {"no_objects", {CL_INVALID_VALUE}, [](Migration &m, Test &) { m.count = 0; }},
    {"null_list", {CL_INVALID_VALUE}, [](Migration &m, Test &) { m.objects.clear(); }},
    {"unknown_flag", {CL_INVALID_VALUE}, [](Migration &m, Test &) { m.flags = kUnknownFlag; }},
    {"unknown_beside_known_flag",
     {CL_INVALID_VALUE},
     [](Migration &m, Test &) { m.flags = kUnknownFlag | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED; }},
};

REGISTER_TEST_OVER(migrate_rejects, misuse, kMisuses, .spec = kSpec,
                   .rule = "An invalid argument gives the listed error, and changes nothing.")
{
    MemoryModel model(t);
    Migration migration{{model.buffer(64), model.buffer(64)}};
    CL_CHECK(migration.enqueue(model.queue()));
    misuse.spoil(migration, t);
    if (t.expect_status("clEnqueueMigrateMemObjects", migration.enqueue(model.queue()), misuse.errors))
        model.check();
}

} // namespace
} // namespace clconform::memory
