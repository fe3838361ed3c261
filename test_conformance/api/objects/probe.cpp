#include "objects/probe.hpp"

#include "harness/limits.hpp"

#include <algorithm>
#include <numeric>

namespace clconform::objects {
namespace {

constexpr cl_uint kLocalWords = 48, kNullMark = 0xdead;

// Both local areas are filled before either is read, so one that has lost its size spoils the other.
constexpr auto kProbe = R"cl(
typedef struct { uint a, b, c; } OWN(Triple);
kernel void entry(global uint *out, global const OWN(Triple) *structs, constant uint *words,
                  local volatile uint *first, uint scalar, local volatile uint *second, uint3 vector, OWN(Triple) triple)
{
    for (uint i = 0; i < LOCAL_WORDS; ++i) {
        first[i] = 1;
        second[i] = 1000;
    }
    uint first_sum = 0, second_sum = 0;
    for (uint i = 0; i < LOCAL_WORDS; ++i) {
        first_sum += first[i];
        second_sum += second[i];
    }
    out[0] = 0;
    out[1] = structs ? structs[2].c : NULL_MARK;
    out[2] = words ? words[4] : NULL_MARK;
    out[3] = first_sum;
    out[4] = scalar;
    out[5] = second_sum;
    out[6] = vector.z;
    out[7] = triple.c;
})cl";

} // namespace

Probe::Probe(Test &t) : t_(&t), kernel_(t.kernel(kProbe, {{"LOCAL_WORDS", kLocalWords}, {"NULL_MARK", kNullMark}}))
{
    seen_[first_local] = kLocalWords;
    seen_[second_local] = kLocalWords * 1000;
}

Probe Probe::with_kernel(cl_kernel kernel) const
{
    Probe copy = *this;
    copy.kernel_ = kernel;
    return copy;
}

Values Probe::draw(Slot slot)
{
    const size_t count = slot == global_structs ? 9 : slot == constant_words ? 5 : slot == scalar ? 1 : 3;
    Values words({Scalar::u32}, t_->random().bytes(count * sizeof(cl_uint)));
    seen_[slot] = words.get<cl_uint>(count - 1);
    return words;
}

void Probe::set(Slot slot)
{
    if (slot == out) {
        out_ = &t_->keep(t_->poisoned({Scalar::u32}, end));
        Argument(*out_).set(kernel_, slot);
    } else if (slot == global_structs || slot == constant_words) {
        Argument(t_->keep(t_->upload(draw(slot)))).set(kernel_, slot);
    } else if (slot == first_local || slot == second_local) {
        Argument(LocalBytes{(kLocalWords + t_->random().below(16)) * sizeof(cl_uint)}).set(kernel_, slot);
    } else if (slot == vector3) {
        const Values lanes = draw(slot);
        Argument(cl_uint3{{lanes.get<cl_uint>(0), lanes.get<cl_uint>(1), lanes.get<cl_uint>(2)}}).set(kernel_, slot);
    } else {
        Argument(draw(slot)).set(kernel_, slot);
    }
}

void Probe::set_all()
{
    std::vector<cl_uint> order(end);
    std::iota(order.begin(), order.end(), 0);
    t_->random().shuffle(order);
    for (const cl_uint slot : order)
        set(static_cast<Slot>(slot));
}

void Probe::set_null(Slot slot, bool by_handle)
{
    const cl_mem none = nullptr;
    CL_CHECK(clSetKernelArg(kernel_, slot, sizeof none, by_handle ? &none : nullptr));
    seen_[slot] = kNullMark;
}

void Probe::set_sub_buffer(Slot slot)
{
    const Values words = draw(slot);
    const cl_buffer_region region{base_alignment(t_->device()), words.bytes().size()};
    Bytes whole = t_->random().bytes(region.origin);
    whole.insert(whole.end(), words.bytes().begin(), words.bytes().end());
    const Buffer &parent = t_->keep(t_->upload({{Scalar::u8}, std::move(whole)}));
    Argument(t_->keep(CL_CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region)))
        .set(kernel_, slot);
}

void Probe::expect_launch(Where where) const
{
    const Bytes junk = t_->random().bytes(end * sizeof(cl_uint));
    CL_CHECK(clEnqueueWriteBuffer(t_->queue(), *out_, CL_TRUE, 0, junk.size(), junk.data(), 0, nullptr, nullptr));
    t_->run(kernel_, Range{{1}, {1}}, {}, where);
    t_->expect_contents(*out_, seen_, {}, where);
}

} // namespace clconform::objects
