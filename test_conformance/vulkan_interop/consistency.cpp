#include "harness/device_sets.hpp"
#include "harness/property_lists.hpp"
#include "imports.hpp"

namespace clconform {
namespace {

struct ImportCall {
    Exported *exported;
    MemoryKind kind;
    /// Empty for NULL.
    MemoryProperties properties;
    cl_mem_flags flags = CL_MEM_READ_WRITE;
    void *host = nullptr;
    size_t size = exported->contents.size();
    bool has_format = true, has_descriptor = true;

    void append(const MemoryProperties &more) { properties.insert(properties.end() - 1, more.begin(), more.end()); }
    void use_host(Test &t, cl_mem_flags flag)
    {
        flags |= flag;
        host = t.host_memory(16 * size).data();
    }
};

using Form = Misuse<ImportCall>;

void use_unlisted_type(ImportCall &c, Test &t)
{
    for (const MemoryKind &kind : memory_kinds())
        if (first_unmet(kind.needs, t.device())) {
            c.properties[0] = kind.type;
            return;
        }
    t.skip("needs a handle type that the device cannot import");
}

/// The valid forms, which list CL_SUCCESS, and an invalid handle. Then `own`.
std::vector<Form> forms_with(const std::vector<Form> &own)
{
    std::vector<Form> forms{
        {"null_properties", {CL_SUCCESS}, [](ImportCall &c, Test &) { c.properties.clear(); }},
        {"no_device_list", {CL_SUCCESS}, [](ImportCall &, Test &) {}},
        {"device_list", {CL_SUCCESS}, [](ImportCall &c, Test &t) { c.append(memory_device_list(t.device())); }},
        // No clause names an invalid handle: it is an invalid value of a property, or just an invalid value.
        {"invalid_handle",
         {CL_INVALID_PROPERTY, CL_INVALID_VALUE},
         [](ImportCall &c, Test &) { c.properties[1] = c.kind.os == OsHandle::Kind::descriptor ? ~0ULL : 0; }},
    };
    forms.insert(forms.end(), own.begin(), own.end());
    return forms;
}

const Form kMisuses[] = {
    {"two_handles",
     {CL_INVALID_PROPERTY},
     [](ImportCall &c, Test &t) {
         c.append({c.kind.type, t.keep(c.exported->in_vulkan().export_handle()).property()});
     }},
    {"unlisted_handle_type", {CL_INVALID_DEVICE, CL_INVALID_PROPERTY}, use_unlisted_type},
    {"device_list_without_handle",
     {CL_INVALID_PROPERTY},
     [](ImportCall &c, Test &t) {
         c.properties = {0};
         c.append(memory_device_list(t.device()));
     }},
    {"device_outside_context",
     {CL_INVALID_DEVICE},
     [](ImportCall &c, Test &t) { c.append(memory_device_list(second_device(t.device()))); },
     {needs::second_device()}},
    {"alloc_host_ptr", {CL_INVALID_VALUE}, [](ImportCall &c, Test &) { c.flags |= CL_MEM_ALLOC_HOST_PTR; }},
    {"use_host_ptr",
     {CL_INVALID_VALUE, CL_INVALID_HOST_PTR},
     [](ImportCall &c, Test &t) { c.use_host(t, CL_MEM_USE_HOST_PTR); }},
    {"copy_host_ptr",
     {CL_INVALID_VALUE, CL_INVALID_HOST_PTR},
     [](ImportCall &c, Test &t) { c.use_host(t, CL_MEM_COPY_HOST_PTR); }},
    {"host_ptr", {CL_INVALID_HOST_PTR}, [](ImportCall &c, Test &t) { c.use_host(t, 0); }},
};

cl_mem import_memory(Test &t, const ImportCall &c, cl_int *status)
{
    const cl_mem_properties *const properties = c.properties.empty() ? nullptr : c.properties.data();
    if (!c.exported->image())
        return clCreateBufferWithProperties(t.context(), properties, c.flags, c.size, c.host, status);
    const cl_image_format format = c.exported->image()->format.raw();
    // Pitches are allowed only with a handle.
    const bool has_handle = properties != nullptr && properties[0] == c.kind.type;
    const cl_image_desc descriptor =
        has_handle ? c.exported->image_descriptor() : c.exported->image()->shape.descriptor();
    return clCreateImageWithProperties(t.context(), properties, c.flags, c.has_format ? &format : nullptr,
                                       c.has_descriptor ? &descriptor : nullptr, c.host, status);
}

void check_form(Test &t, Exported &exported, const MemoryKind &kind, const Form &form)
{
    OsHandle &handle = t.keep(exported.in_vulkan().export_handle());
    ImportCall c{&exported, kind, {kind.type, handle.property(), 0}};
    form.spoil(c, t);
    if (form.errors != Errors{CL_SUCCESS}) {
        exported.import();
        CL_EXPECT_REJECTED(t, form.errors, import_memory, t, c);
        return;
    }

    const cl_mem memory = t.keep(CL_CREATE(import_memory, t, c));
    if (c.properties.empty()) {
        exported.write_in_opencl(t.queue(), memory);
        exported.expect_in_opencl(t.queue(), memory);
    } else {
        handle.imported();
        exported.expect_shared_with(t.queue(), memory);
    }
}

std::vector<Form> buffer_forms()
{
    return forms_with({{"zero_size", {CL_INVALID_BUFFER_SIZE}, [](ImportCall &c, Test &) { c.size = 0; }}});
}

REGISTER_TEST_OVER(consistency_external_buffer, row, combine(buffer_forms(), memory_kinds()),
                   .spec = "api:clCreateBufferWithProperties api:external-memory-handle-types",
                   .rule = "A valid import shares Vulkan's buffer; an invalid one gives NULL and the listed error.",
                   .needs = needs_memory_import())
{
    const auto &[form, kind] = row;
    check_form(t, t.keep(Exported(t, kind, 32)), kind, form);
}

std::vector<Form> image_forms()
{
    return forms_with({
        {"null_format", {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR}, [](ImportCall &c, Test &) { c.has_format = false; }},
        // As listed up to version 3.0.18 of the specification. Later ones have lost the clause.
        {"null_descriptor", {CL_INVALID_IMAGE_DESCRIPTOR}, [](ImportCall &c, Test &) { c.has_descriptor = false; }},
        {"null_format_and_descriptor",
         {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, CL_INVALID_IMAGE_DESCRIPTOR},
         [](ImportCall &c, Test &) { c.has_format = c.has_descriptor = false; }},
    });
}

REGISTER_TEST_OVER(consistency_external_image, row, combine(image_dimensions(), image_forms(), memory_kinds()),
                   .spec = "api:clCreateImageWithProperties api:external-memory-handle-types",
                   .rule = "A valid import shares Vulkan's image; an invalid one gives NULL and the listed error.",
                   .needs = needs_image_import(), .batch = 256)
{
    const auto &[dimensions, form, kind] = row;
    const vulkan::ImageRequest request{
        dimensions.shape({256, 16, 4}), {CL_RGBA, CL_UNORM_INT8}, VK_FORMAT_R8G8B8A8_UNORM, assumes_linear(t, kind)};
    check_form(t, t.keep(Exported(t, kind, request)), kind, form);
}

REGISTER_TEST_OVER(import_rejects, row, combine(kSharedObjects, kMisuses),
                   .spec = "api:clCreateBufferWithProperties api:clCreateImageWithProperties",
                   .rule = "Invalid properties, flags or host memory give NULL and the listed error.",
                   .needs = needs_memory_import())
{
    const auto &[object, misuse] = row;
    const MemoryKind kind = first_memory_kind(t);
    check_form(t, t.keep(object.create(t, kind)), kind, misuse);
}

REGISTER_TEST(imported_object_info, .spec = "api:clGetMemObjectInfo",
              .rule = "An imported buffer reports its size, its flags, and its properties as they were given.",
              .needs = needs_memory_import())
{
    const MemoryKind kind = first_memory_kind(t);
    const Exported exported(t, kind, 1000);
    OsHandle handle = exported.in_vulkan().export_handle();
    MemoryProperties properties = memory_device_list(t.device());
    const Memory memory = exported.import(handle, t.context(), CL_MEM_READ_ONLY, properties);
    properties.insert(properties.begin(), {kind.type, handle.property()});
    properties.push_back(0);

    t.expect_equal("CL_MEM_SIZE", CL_QUERY(size_t, clGetMemObjectInfo, memory, CL_MEM_SIZE), exported.contents.size());
    t.expect_equal("CL_MEM_FLAGS", CL_QUERY(cl_mem_flags, clGetMemObjectInfo, memory, CL_MEM_FLAGS), CL_MEM_READ_ONLY);
    expect_properties(t, "CL_MEM_PROPERTIES", CL_QUERY(MemoryProperties, clGetMemObjectInfo, memory, CL_MEM_PROPERTIES),
                      properties);
}

} // namespace
} // namespace clconform
