// Every valid combination of memory flags: at creation, with each command, and in a kernel.

#include "creation.hpp"
#include "harness/limits.hpp"
#include "harness/memory_operations.hpp"
#include "routes.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

/// Creates the object and has the model compare it: with its host pointer's bytes, or else with what it is then given.
void check_created(Creation &creation, const Pitches &pitches = {})
{
    Test &t = creation.t;
    MemoryModel model(t);
    ModelImage object{{{{}, t.keep(t.random().bytes(creation.size))}, nullptr, creation.flags}, creation.shape};
    const bool is_buffer = creation.shape.type == CL_MEM_OBJECT_BUFFER;
    copy_box(object.expected, {}, creation.host_memory, pitches.placement(creation.shape),
             object.in_bytes(creation.shape.extent));
    if (!is_buffer) {
        creation.descriptor->image_row_pitch = pitches.row;
        creation.descriptor->image_slice_pitch = pitches.slice;
    }
    object.memory = t.keep(creation.create());
    model.log(fmt::format("{} with flags {:#x}", creation.creator.name, creation.flags));
    expect_flags(t, object, creation.flags);
    t.expect_equal("CL_MEM_TYPE", CL_QUERY(cl_mem_object_type, clGetMemObjectInfo, object, CL_MEM_TYPE),
                   creation.shape.type);
    if ((creation.flags & CL_MEM_USE_HOST_PTR) == 0)
        t.random().fill(creation.host_memory);

    const auto settle = [&](const auto &adopted) {
        if (creation.host == nullptr)
            model.upload(adopted);
    };
    if (is_buffer) {
        t.expect_equal("CL_MEM_SIZE", CL_QUERY(size_t, clGetMemObjectInfo, object, CL_MEM_SIZE), creation.size);
        settle(model.adopt(ModelBuffer{object}));
    } else {
        settle(model.adopt(object));
    }
    model.check();
}

REGISTER_TEST_OVER(create_with_flags, creator, creators(), .spec = "api:memory-flags-table",
                   .rule = "Each valid combination of flags gives an object that reports them, and that starts with "
                           "the contents of its host pointer if it has one.")
{
    const cl_mem_object_type type = creator.available_types(t).front();
    for (const cl_mem_flags flags : valid_flags(t, type)) {
        Creation creation(t, creator, type, flags);
        // A list of no properties is NULL, or only its terminator.
        creation.properties.resize(t.random().below(2));
        check_created(creation);
        if (t.has_failed())
            return;
    }
}

REGISTER_TEST_OVER(create_with_pitches, creator, image_creators(), .spec = kCreationSpec,
                   .rule = "An image starts with the texels of its host pointer, at the pitches that were given.")
{
    // The layers of a 1D array have a test of their own in basic.
    for (const cl_mem_object_type type : creator.available_types(t))
        if ((creator.traits_with(type) & kRows) != 0) {
            Creation creation(t, creator, type, CL_MEM_COPY_HOST_PTR);
            const size_t row = 4 * (creation.shape.extent[0] + 3);
            check_created(creation, {row, creation.shape.has_slices() ? row * (creation.shape.extent[1] + 2) : 0});
        }
}

/// What the host may do with an object, or that nothing may change it.
struct Access {
    const char *name;
    cl_mem_flags flags;
    Needs needs{};

    /// With each valid value of the other flags.
    std::vector<cl_mem_flags> combinations(Test &t, cl_mem_object_type type = CL_MEM_OBJECT_BUFFER) const
    {
        const bool is_immutable = flags == immutable_memory::kImmutable;
        std::vector<cl_mem_flags> all = only(valid_flags(t, type), [&](cl_mem_flags others) {
            const bool may_be_immutable =
                (others & kTakesHostPointer) != 0 && (others & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY)) == 0;
            return (others & kHostAccess) == 0 && (may_be_immutable || !is_immutable);
        });
        for (cl_mem_flags &others : all)
            others |= flags;
        return all;
    }
};

const Access kAccesses[] = {
    {"unrestricted", 0},
    {"host_read_only", CL_MEM_HOST_READ_ONLY},
    {"host_write_only", CL_MEM_HOST_WRITE_ONLY},
    {"host_no_access", CL_MEM_HOST_NO_ACCESS},
    {"immutable", immutable_memory::kImmutable, {needs::extension(immutable_memory::kExtension)}},
};

constexpr auto kSpec = "api:memory-flags-table api:clCreateSubBuffer api:cl_ext_immutable_memory_objects";
constexpr auto kRule = "Whatever its other flags, an object refuses with CL_INVALID_OPERATION exactly the commands "
                       "that its own or its inherited access flags forbid.";

/// `create` makes the subject with the given flags.
template <class Subject>
void check_access(Test &t, const std::vector<cl_mem_flags> &combinations, const Operation<Subject> &operation,
                  const std::type_identity_t<std::function<const Subject &(MemoryModel &, cl_mem_flags)>> &create)
{
    for (const cl_mem_flags flags : combinations) {
        if (t.has_failed())
            return;
        Bench bench(t);
        bench.model.log(fmt::format("a creation with flags {:#x}", flags));
        operation.attempt(bench, create(bench.model, flags));
        bench.check();
    }
}

REGISTER_TEST_OVER(buffer_flags, row, combine(kAccesses, buffer_operations()), .spec = kSpec, .rule = kRule)
{
    const auto &[access, operation] = row;
    check_access(t, access.combinations(t), operation,
                 [&](MemoryModel &model, cl_mem_flags flags) -> const ModelBuffer & {
                     return model.buffer(t.random().between(100, 3000), flags);
                 });
}

REGISTER_TEST_OVER(sub_buffer_flags, row, combine(std::span(kAccesses).subspan(1), buffer_operations()), .spec = kSpec,
                   .rule = kRule)
{
    const auto &[access, operation] = row;
    // The restriction is the parent's, the sub-buffer's own, or both.
    for (const auto &[of_parent, own] :
         {std::pair<cl_mem_flags, cl_mem_flags>{kHostAccess, 0}, {0, kHostAccess}, {kHostAccess, kHostAccess}})
        check_access(
            t, access.combinations(t), operation,
            [&, of_parent = of_parent, own = own](MemoryModel &model, cl_mem_flags flags) -> const ModelBuffer & {
                const size_t origin = t.random().below(3) * base_alignment(t.device()),
                             size = t.random().between(100, 1000);
                return model.sub_buffer(model.buffer(origin + size + 9, flags & (~kHostAccess | of_parent)), origin,
                                        size, flags & own);
            });
}

REGISTER_TEST_OVER(image_flags, row, combine(kAccesses, plain_image_operations()), .spec = kSpec, .rule = kRule,
                   .needs = {needs::images()})
{
    const auto &[access, operation] = row;
    for (const cl_mem_object_type type : {CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D})
        check_access(t, access.combinations(t, type), operation,
                     [&](MemoryModel &model, cl_mem_flags flags) -> const ModelImage & {
                         return model.image(image_type(type).shape({9, 5, 3}), {}, flags);
                     });
}

REGISTER_TEST_OVER(flags_in_kernel, access, kAccesses, .spec = "api:memory-flags-table",
                   .rule = "A kernel reads any buffer that is not write-only and writes any that is not read-only, "
                           "whatever the host may do with it and wherever it lives.")
{
    const Carrier carrier(t);
    for (const cl_mem_flags flags : access.combinations(t)) {
        MemoryModel model(t);
        const ModelBuffer &buffer = model.buffer(768, flags);
        model.log(fmt::format("kernels on a buffer with flags {:#x}", flags));
        if ((flags & (CL_MEM_READ_ONLY | immutable_memory::kImmutable)) == 0)
            carrier.scramble(route("kernel"), {buffer, 128, buffer.expected.subspan(128, 512)});
        if ((flags & CL_MEM_WRITE_ONLY) == 0)
            carrier.expect_contents(route("kernel"), whole(buffer));
        if (!model.check())
            return;
    }
}

REGISTER_TEST(buffer_over_svm, .spec = "api:clCreateBuffer",
              .rule = "A buffer that uses an SVM allocation as its host pointer has that memory as its storage.",
              .needs = {needs::svm()})
{
    const Carrier carrier(t);
    for (const size_t size : {1024, 512}) {
        MemoryModel model(t);
        const ModelPointer &svm = model.svm(1024);
        const Memory buffer = CL_CREATE(clCreateBuffer, t.context(), CL_MEM_USE_HOST_PTR, size, svm.address);
        const Stretch stretch{buffer, 0, svm.expected.first(size)};
        carrier.expect_contents(route("transfer"), stretch);
        model.run(FillSvm{&svm, t.random().bytes(4), 64, 128});
        carrier.expect_contents(route("kernel"), stretch);
        carrier.scramble(route("kernel"), stretch);
        model.check();
    }
}

} // namespace
} // namespace clconform::memory
