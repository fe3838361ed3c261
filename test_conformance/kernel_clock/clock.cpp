#include "clock.hpp"

#include "harness/limits.hpp"
#include "opencl/extensions/kernel_clock.hpp"

#include <algorithm>

namespace clconform::kernel_clock {
namespace {

/// A wrap-around of a narrow counter looks like a step back, but does not come in every short launch.
constexpr unsigned kAttempts = 16;
/// No rate is promised, so a clock is only taken to stand still after this many stores in one launch.
constexpr size_t kMostWork = size_t{1} << 28U;
constexpr size_t kGroups = 8, kLargestGroup = 32;

Scope scope(const char *name, cl_bitfield capability, uint32_t spirv_scope)
{
    Scope result{name, capability, spirv_scope, {}};
    result.needs = {needs::extension(kExtension),
                    needs::that(fmt::format("a clock of {} scope", name),
                                [result](const Device &device) { return result.is_claimed(device); })};
    return result;
}

/// What one launch showed of the steps from earlier samples to later ones.
struct Steps {
    size_t forward = 0, still = 0;
    std::optional<std::string> backward;
};

Steps judge(const Values &samples)
{
    const auto ticks = [&](size_t index) { return samples.bits(index, 1) << 32U | samples.bits(index, 0); };
    Steps steps;
    for (size_t later = 0; later < samples.size(); ++later) {
        const size_t earlier = samples.bits(later, 2);
        if (samples.bits(later, 3) != kWritten || earlier >= samples.size())
            throw Failure(fmt::format("the kernel did not write sample {}", later));
        if (earlier == later)
            continue;
        const auto elapsed = static_cast<int64_t>(ticks(later) - ticks(earlier));
        if (elapsed >= 0)
            ++(elapsed > 0 ? steps.forward : steps.still);
        else if (!steps.backward)
            steps.backward = fmt::format("sample {} is {:#x}, and the later sample {} is {:#x}", earlier,
                                         ticks(earlier), later, ticks(later));
    }
    return steps;
}

Range range_for(const Device &device, cl_kernel kernel, Sampled sampled)
{
    if (sampled == Sampled::by_one_item)
        return {{1}, {1}};
    const size_t group = std::min(kLargestGroup, longest_group(device, kernel));
    return {{kGroups * group}, {group}};
}

} // namespace

bool Scope::is_claimed(const Device &device) const
{
    return (device.info<cl_bitfield>(kDeviceCapabilities) & capability) != 0;
}

Scope device_clock() { return scope("device", kScopeDevice, 1); }
Scope work_group_clock() { return scope("work_group", kScopeWorkGroup, 2); }
Scope sub_group_clock() { return scope("sub_group", kScopeSubGroup, 3); }
std::vector<Scope> all_clocks() { return {device_clock(), work_group_clock(), sub_group_clock()}; }

std::vector<Form> all_forms()
{
    const Need int64 = needs::type(type_of<cl_ulong>());
    return {{"ulong", false, false, {int64}}, {"hilo", true, true}, {"mixed", false, true, {int64}}};
}

void expect_monotonic(Test &t, cl_kernel sampling_kernel, Sampled sampled)
{
    const Range range = range_for(t.device(), sampling_kernel, sampled);
    const size_t count = range.items() * kSamplesPerItem;
    unsigned steps_back = 0;
    for (cl_uint work = 16;;) {
        const Buffer samples = t.poisoned(type_of<cl_uint>(4), count);
        const Buffer zeros = t.upload(Values(type_of<cl_uint>(), range.items() + 1));
        t.run(sampling_kernel, range, {samples, zeros, work});
        const Steps steps = judge(t.download(samples));
        t.progress();

        if (steps.backward) {
            if (!t.expect(++steps_back < kAttempts, "the clock ran backwards in {} launches; in the last, {}",
                          kAttempts, *steps.backward))
                return;
            continue;
        }
        // Many work-items may sample at one moment, but one alone works between any two of its samples.
        const bool advanced = steps.forward > 0 && (steps.still == 0 || sampled == Sampled::by_many_items);
        if (advanced || 4 * size_t{work} * count > kMostWork) {
            if (!advanced && sampled == Sampled::by_many_items)
                t.skip("the clock did not advance during a launch, which therefore shows no order");
            t.expect(advanced,
                     "{} of {} pairs of samples are equal with {} volatile stores between them: the clock stands "
                     "still, or reads were merged or moved",
                     steps.still, steps.still + steps.forward, work);
            return;
        }
        work *= 4;
    }
}

} // namespace clconform::kernel_clock
