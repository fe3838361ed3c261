// Arrays of every type on their way from the host, through a kernel, and back.

#include "harness/memory_objects.hpp"
#include "routes.hpp"

#include <algorithm>

namespace clconform::memory {
namespace {

constexpr size_t kBytes = 1024;

constexpr auto kReverse = R"cl(
typedef struct {
    int count;
    float weight;
} OWN(Pair);

void entry(global const uchar *from, global uchar *to, uint count)
{
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
        ((global T *)to)[i] = ((global const T *)from)[count - 1 - i];
})cl";

/// For devices without fp16 too.
constexpr auto kReverseStoredHalves = R"cl(
void entry(global const uchar *from, global uchar *to, uint count)
{
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
        vstore_half(vload_half(count - 1 - i, (global const half *)from), i, (global half *)to);
})cl";

struct Element {
    std::string name;
    size_t size;
    const char *source;
    std::vector<Define> defines{};
    Needs needs{};
};

std::vector<Element> elements()
{
    std::vector<Element> all{{"struct", 8, kReverse, {{"T", "OWN(Pair)"}}}, {"stored_half", 2, kReverseStoredHalves}};
    // The fourth lane of a 3-vector is undefined.
    for (const Type type : only(vectors_of(kAllScalars), [](Type one) { return one.width != 3; }))
        all.push_back({type.name(), type.size(), kReverse, {{"T", type}}, {needs::type(type)}});
    return all;
}

/// As floats of any size these are normal numbers, which no device may change on the way.
void fill_with_normals(Random &random, std::span<std::byte> bytes)
{
    random.fill(bytes);
    for (std::byte &byte : bytes)
        byte = (byte & std::byte{0xBF}) | std::byte{0x10};
}

REGISTER_TEST_OVER(
    buffer_elements, element, elements(),
    .spec = "api:alignment-app-data-types api:clEnqueueReadBuffer api:clEnqueueMapBuffer api:clEnqueueFillBuffer",
    .rule = "Wherever a buffer lives, a kernel sees the elements that the host wrote, mapped or filled, and the host's "
            "reads and maps see those that a kernel stored.")
{
    const Kernel kernel = t.kernel(element.source, element.defines);
    Carrier carrier(t, t.queue(), nullptr);
    carrier.element_size = element.size;
    // A host pointer must be aligned for the elements.
    auto backings = only(kBufferBackings, [](const Backing &backing) { return !backing.is_awkward; });
    for (const Route &route : only(routes(), [](const Route &one) { return one.is_host_access || one.repeats; })) {
        t.random().shuffle(backings);
        for (const Backing &backing :
             std::span(backings).first(t.by_level<size_t>(1, backings.size(), backings.size()))) {
            MemoryModel model(t);
            const ModelBuffer &from = backing.buffer(t, model, kBytes, CL_MEM_READ_ONLY);
            const ModelBuffer &to = backing.buffer(t, model, kBytes, CL_MEM_WRITE_ONLY);
            fill_with_normals(t.random(), from.expected);
            carrier.put(route, whole(from));
            t.run(kernel, 64, {from, to, static_cast<cl_uint>(kBytes / element.size)});
            for (size_t at = 0; at < kBytes; at += element.size)
                std::copy_n(&from.expected[kBytes - element.size - at], element.size, &to.expected[at]);
            model.log(fmt::format("a {} into a {} buffer, and a kernel that reverses it", route.name, backing.name));
            carrier.expect_contents(route, whole(to));
            if (!model.check() || t.has_failed())
                return;
        }
    }
}

} // namespace
} // namespace clconform::memory
