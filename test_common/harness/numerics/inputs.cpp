#include "harness/numerics/inputs.hpp"

#include "harness/numerics/specials.hpp"
#include "numeric/values.hpp"
#include "numeric/vectorized.hpp"

#include <algorithm>
#include <numeric>

namespace clconform::numerics {
namespace {

constexpr size_t kMaxLanes = kWidths.back();

uint64_t whole_groups(uint64_t count) { return (count + kGroupSize - 1) / kGroupSize * kGroupSize; }
size_t bit_count(const Operand &operand) { return 8 * operand.type.lane_size() * operand.type.width; }

/// More than one only for a function across lanes.
size_t lane_count(const Function &function)
{
    size_t lanes = 1;
    for (const Operand &operand : function.operands)
        lanes = std::max(lanes, operand.type.width);
    return lanes;
}

bool has_scalar_operand(const Function &function)
{
    return std::ranges::any_of(function.operands, &Operand::stays_scalar);
}

void store(std::byte *array, size_t lane_size, size_t index, uint64_t bits)
{
    switch (lane_size) {
    case 1:
        reinterpret_cast<uint8_t *>(array)[index] = static_cast<uint8_t>(bits);
        break;
    case 2:
        reinterpret_cast<uint16_t *>(array)[index] = static_cast<uint16_t>(bits);
        break;
    case 4:
        reinterpret_cast<uint32_t *>(array)[index] = static_cast<uint32_t>(bits);
        break;
    default:
        reinterpret_cast<uint64_t *>(array)[index] = bits;
    }
}

uint64_t load(const std::byte *array, size_t lane_size, size_t index)
{
    switch (lane_size) {
    case 1:
        return reinterpret_cast<const uint8_t *>(array)[index];
    case 2:
        return reinterpret_cast<const uint16_t *>(array)[index];
    case 4:
        return reinterpret_cast<const uint32_t *>(array)[index];
    default:
        return reinterpret_cast<const uint64_t *>(array)[index];
    }
}

/// Brings elements of one lane into the function's domain, where they lie.
void confine_in_place(const Function &function, size_t count, const OperandArrays arrays)
{
    std::array<size_t, kMaxOperands> sizes{};
    std::ranges::transform(function.operands, sizes.begin(), [](const Operand &one) { return one.type.lane_size(); });
    for (size_t i = 0; i < count; ++i) {
        Input input{};
        for (size_t k = 0; k < kMaxOperands && sizes[k] != 0; ++k)
            input[k] = load(arrays[k], sizes[k], i);
        function.confine(input);
        for (size_t k = 0; k < kMaxOperands && sizes[k] != 0; ++k)
            store(arrays[k], sizes[k], i, input[k]);
    }
}

/// Writes the elements whose lanes `make(index, lanes)` gives.
void write_elements(const Function &function, size_t count, const OperandArrays &arrays, const auto &make)
{
    const std::vector<Operand> &operands = function.operands;
    std::array<size_t, kMaxOperands> lane_sizes{};
    std::ranges::transform(operands, lane_sizes.begin(), [](const Operand &one) { return one.type.lane_size(); });
    std::array<Input, kMaxLanes> storage{};
    const std::span<Input> lanes(storage.data(), lane_count(function));
    Input first_of_group{};
    for (size_t i = 0; i < count; ++i) {
        make(i, lanes);
        if (i % kGroupSize == 0)
            first_of_group = lanes[0];
        for (size_t k = 0; k < operands.size(); ++k)
            if (operands[k].stays_scalar)
                lanes[0][k] = first_of_group[k];
        if (function.confine)
            for (Input &lane : lanes)
                function.confine(lane);
        for (size_t k = 0; k < operands.size(); ++k)
            for (size_t lane = 0, width = operands[k].type.width; lane < width; ++lane)
                store(arrays[k], lane_sizes[k], i * width + lane, lanes[lane][k]);
    }
}

std::vector<uint64_t> specials_of(const Function &function, const Operand &operand)
{
    std::vector<uint64_t> specials = special_bits(operand.type.scalar, function.operands.size());
    for (const uint64_t wide : operand.specials)
        if (const uint64_t bits = wide & (UINT64_MAX >> (64 - 8 * operand.type.lane_size()));
            std::ranges::count(specials, bits) == 0)
            specials.push_back(bits);
    return specials;
}

/// Each input with each special value of the operands that do, or do not, stay scalar.
std::vector<Input> combined(const Function &function, std::vector<Input> inputs, bool stays_scalar)
{
    for (size_t k = 0; k < function.operands.size(); ++k) {
        if (function.operands[k].stays_scalar != stays_scalar)
            continue;
        const std::vector<Input> fewer = std::exchange(inputs, {});
        for (const uint64_t bits : specials_of(function, function.operands[k]))
            for (Input input : fewer) {
                input[k] = bits;
                inputs.push_back(input);
            }
    }
    return inputs;
}

std::vector<Input> special_inputs(const Function &function, Random random)
{
    // Shuffled, so that the lanes of a vector differ in every operand.
    std::vector<Input> inputs = combined(function, {Input{}}, false);
    random.shuffle(inputs);
    const bool is_grouped = has_scalar_operand(function);
    for (size_t i = 0; is_grouped && inputs.size() % kGroupSize != 0; ++i)
        inputs.push_back(Input(inputs[i]));
    inputs = combined(function, std::move(inputs), true);
    for (const Input &hard : function.hard_inputs)
        inputs.insert(inputs.end(), is_grouped ? kGroupSize : 1, hard);
    return inputs;
}

/// A function across lanes gets each special input in each lane: among others, among zeros, and among -1.
InputSet special_set(const Function &function, const Random &random)
{
    std::vector<Input> inputs = special_inputs(function, random);
    const size_t lanes = lane_count(function), rounds = lanes == 1 ? 1 : 1 + 2 * lanes;
    Input minus_one{};
    for (size_t k = 0; k < function.operands.size(); ++k)
        minus_one[k] = unit_bits(function.operands[k].type.scalar, true);
    const uint64_t total = whole_groups(inputs.size() * rounds);
    return {total, true,
            [&function, inputs = std::move(inputs), rounds, minus_one](uint64_t first, size_t count,
                                                                       const OperandArrays &arrays) {
                write_elements(function, count, arrays, [&](size_t i, std::span<Input> element) {
                    const size_t index = first + i, round = index / inputs.size() % rounds;
                    for (size_t lane = 0; lane < element.size(); ++lane)
                        if (round == 0 || (round - 1) / 2 == lane)
                            element[lane] = inputs[(index + lane) % inputs.size()];
                        else
                            element[lane] = round % 2 == 0 ? minus_one : Input{};
                });
            }};
}

/// Samples come in pairs, of which `draw` gets the second. The first operand of every other pair walks the binades.
Input sample(const Function &function, const std::vector<std::vector<uint64_t>> &specials, uint64_t index,
             Random &random)
{
    Input input{};
    const bool walks = index / 2 % 2 == 0;
    for (size_t k = 0; k < function.operands.size(); ++k) {
        const Scalar scalar = function.operands[k].type.scalar;
        const uint64_t dice = random.next(), kind = dice % 16, rest = dice / 16;
        if (k == 0 && walks)
            input[k] = sample_of_binade(scalar, index / 4, random);
        else if (kind < 2 && specials.size() > 1)
            input[k] = specials[k][rest % specials[k].size()];
        else if (kind < 4 && k > 0 && scalar == function.operands[k - 1].type.scalar)
            input[k] = input[k - 1] + rest % 5 - 2;
        else if (kind < (walks ? 12 : 6))
            input[k] = sample_of_binade(scalar, rest % UINT32_MAX, random);
        else
            input[k] = ordinary_sample(scalar, random);
    }
    return input;
}

InputSet sampled_set(const Function &function, uint64_t total, const Random &seed)
{
    std::vector<std::vector<uint64_t>> specials(function.operands.size());
    std::ranges::transform(function.operands, specials.begin(),
                           [&](const Operand &operand) { return specials_of(function, operand); });
    return {whole_groups(total), false,
            [&function, specials, seed](uint64_t first, size_t count, const OperandArrays &arrays) {
                Random random = seed.fork(first);
                write_elements(function, count, arrays, [&](size_t i, std::span<Input> element) {
                    for (Input &lane : element)
                        lane = sample(function, specials, first + i, random);
                    if (function.draw && i % 2 != 0)
                        function.draw(element, random);
                });
            }};
}

/// Counts through all inputs with two counters: a fast one, and a slow one for the operands that stay scalar. Each
/// operand is a bit field of one of them. The fast one starts at the seed, so that successive seeds take an input
/// through every lane.
class Enumeration {
public:
    Enumeration(const Function &function, uint64_t seed) : function_(&function), start_(seed % kGroupSize)
    {
        size_t fast_bits = 0, slow_bits = 0;
        for (size_t k = 0; k < function.operands.size(); ++k) {
            size_t &bits = function.operands[k].stays_scalar ? slow_bits : fast_bits;
            shifts_[k] = std::exchange(bits, bits + bit_count(function.operands[k]));
        }
        period_ = whole_groups(uint64_t{1} << fast_bits);
        total_ = period_ << slow_bits;
    }

    uint64_t total() const { return total_; }

    void operator()(uint64_t first, size_t count, const OperandArrays &arrays) const
    {
        if (lane_count(*function_) > 1)
            return write_elements(*function_, count, arrays,
                                  [&](size_t i, std::span<Input> element) { make(first + i, element); });
        for (size_t done = 0, run = 0; done < count; done += run) {
            run = std::min<uint64_t>(count - done, period_ - (first + done) % period_);
            for (size_t k = 0; k < function_->operands.size(); ++k)
                visit_scalar<kUnsigned>(function_->operands[k].type.as_unsigned().scalar, [&]<class Bits>(Bits) {
                    write_run(k, first + done, std::span(reinterpret_cast<Bits *>(arrays[k]) + done, run));
                });
        }
        if (function_->confine)
            confine_in_place(*function_, count, arrays);
    }

private:
    uint32_t counter(size_t operand, uint64_t index) const
    {
        return static_cast<uint32_t>(function_->operands[operand].stays_scalar ? index / period_
                                                                               : index % period_ + start_);
    }

    void make(uint64_t index, std::span<Input> element) const
    {
        for (size_t k = 0; k < function_->operands.size(); ++k) {
            const Type type = function_->operands[k].type;
            for (size_t lane = 0; lane < type.width; ++lane)
                element[lane][k] = counter(k, index) >> (shifts_[k] + 8 * type.lane_size() * lane);
        }
    }

    template <class Bits>
    void write_run(size_t operand, uint64_t first, std::span<Bits> lanes) const
    {
        vectorized([&] {
            const uint32_t step = function_->operands[operand].stays_scalar ? 0 : 1, shift = shifts_[operand];
            uint32_t value = counter(operand, first);
            for (Bits &lane : lanes) {
                lane = static_cast<Bits>(value >> shift);
                value += step;
            }
        });
    }

    const Function *function_;
    std::array<size_t, kMaxOperands> shifts_{};
    uint64_t start_, period_, total_;
};

} // namespace

std::vector<InputSet> input_sets(const Function &function, const Settings &settings, const Random &random)
{
    const Level level = settings.level;
    const auto &[quick, standard, exhaustive] = function.samples;
    const uint64_t samples = level == Level::quick ? quick : level == Level::standard ? standard : exhaustive;
    const size_t bits =
        std::transform_reduce(function.operands.begin(), function.operands.end(), size_t{0}, std::plus(), bit_count);
    std::vector<InputSet> sets{special_set(function, random.fork(0))};
    if (bits <= 32 && samples > 0 && (level == Level::exhaustive || uint64_t{1} << bits <= samples)) {
        const Enumeration all(function, settings.seed);
        sets.push_back({all.total(), false, all});
    } else if (samples > 0) {
        sets.push_back(sampled_set(function, samples, random.fork(1)));
    }
    return sets;
}

} // namespace clconform::numerics
