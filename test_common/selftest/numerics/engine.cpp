// The engine's host side, with no device: which inputs it makes, and what it does with the results.

#include "harness/numerics/specials.hpp"
#include "harness/numerics/tally.hpp"

#include <bit>
#include <cmath>
#include <gmock/gmock.h>
#include <set>

namespace clconform::numerics {
namespace {

using testing::HasSubstr;

constexpr Type kUchar{Scalar::u8}, kUint{Scalar::u32}, kFloat{Scalar::f32};

Function function_of(std::vector<Operand> operands) { return {"r = a", std::move(operands), {kUint}, nullptr}; }

InputSet set_at(const Function &function, Level level, size_t index, uint64_t seed = 0)
{
    return input_sets(function, {seed, level}, Random(0, "engine")).at(index);
}

/// The first lane of each operand, of `count` elements.
std::vector<Input> inputs_of(const Function &function, const InputSet &set, uint64_t first, size_t count)
{
    std::array<Bytes, kMaxOperands> storage;
    OperandArrays arrays{};
    for (size_t k = 0; k < function.operands.size(); ++k) {
        storage[k].resize(count * function.operands[k].type.size());
        arrays[k] = storage[k].data();
    }
    set.write(first, count, arrays);
    std::vector<Input> inputs(count);
    for (size_t i = 0; i < count; ++i)
        for (size_t k = 0; k < function.operands.size(); ++k)
            inputs[i][k] = Column{function.operands[k].type, arrays[k]}.bits(i);
    return inputs;
}

std::vector<Input> inputs_of(const Function &function, Level level, size_t index)
{
    const InputSet set = set_at(function, level, index);
    return inputs_of(function, set, 0, set.count);
}

size_t distinct(const std::vector<Input> &inputs) { return std::set(inputs.begin(), inputs.end()).size(); }

bool keeps_scalar_in_groups(const std::vector<Input> &inputs, size_t operand)
{
    for (size_t i = 0; i < inputs.size(); ++i)
        if (inputs[i][operand] != inputs[i / kGroupSize * kGroupSize][operand])
            return false;
    return true;
}

TEST(Inputs, SpecialValuesMeetInEveryCombination)
{
    const size_t floats = special_bits(Scalar::f32, 2).size(), integers = special_bits(Scalar::u32, 2).size();
    for (const bool stays_scalar : {false, true}) {
        const std::vector<Input> inputs =
            inputs_of(function_of({{kFloat}, {kUint, stays_scalar, {12345}}}), Level::quick, 0);
        EXPECT_EQ(distinct(inputs), floats * (integers + 1));
        EXPECT_EQ(keeps_scalar_in_groups(inputs, 1), stays_scalar);
    }
}

TEST(Inputs, StandardSamplesReachEveryBinade)
{
    const Function function = function_of({{{Scalar::f64}}});
    std::set<std::pair<bool, int>> binades;
    for (const Input &input : inputs_of(function, Level::standard, 1)) {
        const auto value = std::bit_cast<double>(input[0]);
        binades.emplace(std::signbit(value), std::ilogb(value));
    }
    EXPECT_EQ(binades.size(), 2 * (1074 + 1024));
}

TEST(Inputs, SmallOperandsAreEnumerated)
{
    for (const bool stays_scalar : {false, true})
        for (const bool is_confined : {false, true}) {
            Function function = function_of({{kUchar, stays_scalar}, {kUchar}});
            if (is_confined)
                function.confine = [](Input &input) { input[1] |= 1U; };
            const std::vector<Input> inputs = inputs_of(function, Level::standard, 1);
            EXPECT_EQ(distinct(inputs), is_confined ? 32768 : 65536);
            EXPECT_EQ(keeps_scalar_in_groups(inputs, 0), stays_scalar);
        }
}

TEST(Inputs, TheExhaustiveLevelCountsThroughEveryFloatFromTheSeed)
{
    const Function function = function_of({{kFloat}});
    const uint64_t seed = 5;
    const InputSet set = set_at(function, Level::exhaustive, 1, seed);
    ASSERT_GE(set.count, uint64_t{1} << 32U);
    for (const uint64_t first : {uint64_t{0}, uint64_t{0x7FFFFFFF} / kGroupSize * kGroupSize, set.count - kBlockSize}) {
        uint64_t expected = first + seed;
        for (const Input &input : inputs_of(function, set, first, kBlockSize))
            ASSERT_EQ(input[0], static_cast<uint32_t>(expected++));
    }
}

TEST(Column, WidensEveryHalfAsHalfDoes)
{
    for (uint32_t bits = 0; bits <= UINT16_MAX; ++bits) {
        const Half half{static_cast<uint16_t>(bits)};
        double wide = 0;
        Column{{Scalar::f16}, reinterpret_cast<const std::byte *>(&half)}.widen(std::span(&wide, 1));
        ASSERT_THAT(wide, testing::NanSensitiveDoubleEq(static_cast<double>(half)));
        ASSERT_EQ(std::signbit(wide), bits >= 0x8000);
    }
}

/// One group that a device has copied from operand to result, at every width.
class CopiedGroup {
public:
    explicit CopiedGroup(bool in_every_lane)
        : inputs_{kGroupSize, in_every_lane, set_at(function_, Level::exhaustive, 1).write},
          layout_(function_, kGroupSize, in_every_lane), output_(layout_.output_size())
    {
        function_.judge = [this](const Block &block, Findings &findings) {
            judged += block.count;
            for (size_t i = 0; i < block.count; ++i)
                if (block.results[0].bits(i) != block.operands[0].bits(i))
                    findings.fail(i, "not a copy");
        };
        Bytes operands(kGroupSize * sizeof(uint32_t));
        inputs_.write(0, kGroupSize, {operands.data()});
        for (size_t copy = 0; copy < copies().size(); ++copy)
            rotate_groups(&output_[layout_.output_offset(0, copy, 0)], operands.data(), kGroupSize, sizeof(uint32_t),
                          copies()[copy].rotation);
    }

    const std::vector<Layout::Copy> &copies() const { return layout_.copies(); }
    void flip(size_t copy, size_t place) { output_[layout_.output_offset(0, copy, place) + 1] ^= std::byte{1}; }

    std::string complaint()
    {
        Tally tally(function_);
        tally.judge({inputs_, layout_, output_.data(), 0, 0, kGroupSize});
        return tally.complaint().value_or("");
    }

    size_t judged = 0;

private:
    Function function_ = function_of({{kUint}});
    InputSet inputs_;
    Layout layout_;
    Bytes output_;
};

TEST(Tally, JudgesEachDistinctResultOnce)
{
    for (const bool in_every_lane : {false, true}) {
        CopiedGroup group(in_every_lane);
        EXPECT_EQ(group.complaint(), "");
        EXPECT_EQ(std::exchange(group.judged, 0), kGroupSize);
    }
    CopiedGroup group(false);
    group.flip(4, 13);
    group.flip(5, 13);
    EXPECT_THAT(group.complaint(),
                HasSubstr("a = 0x0000000d gives r = 0x0000010d at width 8 lane 5, width 16 lane 13: not a copy"));
    EXPECT_EQ(group.judged, kGroupSize + 1);
}

TEST(Tally, FindsOneWrongResultInAnyLaneOfAnyWidth)
{
    for (const bool in_every_lane : {false, true}) {
        CopiedGroup group(in_every_lane);
        for (size_t copy = 0; copy < group.copies().size(); ++copy)
            for (size_t place = 0; place < kGroupSize; ++place) {
                const size_t width = group.copies()[copy].width;
                const std::string lane = width == 1 ? "" : " lane " + std::to_string(place % width);
                group.flip(copy, place);
                ASSERT_THAT(group.complaint(), HasSubstr("at width " + std::to_string(width) + lane + ":"));
                group.flip(copy, place);
            }
    }
}

} // namespace
} // namespace clconform::numerics
