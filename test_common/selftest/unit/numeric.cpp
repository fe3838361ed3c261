#include "numeric/compare.hpp"
#include "numeric/samples.hpp"

#include <cfloat>
#include <cmath>
#include <gmock/gmock.h>
#include <set>

namespace clconform {
namespace {

TEST(Samples, TwoOperandsMeetInEveryPairOfEdgeValuesInEveryLane)
{
    Random random(0, "samples");
    for (const Type type : vectors_of(kAllScalars)) {
        const Values first = sample_values(type, 400, random, 0), second = sample_values(type, 400, random, 1);
        const Values edges = special_values(type.scalar);
        for (size_t lane = 0; lane < type.width; ++lane) {
            std::set<std::pair<uint64_t, uint64_t>> pairs;
            for (size_t i = 0; i < first.size(); ++i)
                pairs.emplace(first.bits(i, lane), second.bits(i, lane));
            for (size_t i = 0; i < edges.size() * edges.size(); ++i)
                ASSERT_TRUE(pairs.contains({edges.bits(i / edges.size()), edges.bits(i % edges.size())}))
                    << type.name();
        }
    }
}

TEST(Samples, FloatEdgesHaveTheirValues)
{
    const auto edges_of = [](Scalar scalar) {
        const Values edges = special_values(scalar);
        std::vector<double> numbers(edges.size());
        for (size_t i = 0; i < edges.size(); ++i)
            numbers[i] = edges.number(i);
        return numbers;
    };
    EXPECT_THAT(edges_of(Scalar::f16), testing::IsSupersetOf({1.0, -0.5, 65504.0, 0x1p-14, 0x1p-24, HUGE_VAL}));
    EXPECT_THAT(edges_of(Scalar::f32), testing::IsSupersetOf<double>({1, -FLT_MAX, FLT_MIN, FLT_TRUE_MIN, -HUGE_VAL}));
    EXPECT_THAT(edges_of(Scalar::f64), testing::IsSupersetOf({-1.0, DBL_MAX, DBL_MIN, DBL_TRUE_MIN}));
    EXPECT_THAT(edges_of(Scalar::f64), testing::Contains(testing::IsNan()));
}

TEST(Compare, CatchesOneBitInAnyLaneAndIgnoresPadding)
{
    Random random(0, "compare");
    for (const Type type : vectors_of(kIntegers)) {
        const Values expected = sample_values(type, 5, random);
        for (size_t lane = 0; lane < type.stored_lanes(); ++lane) {
            Values actual = expected;
            actual.set_bits(4, lane, actual.bits(4, lane) ^ (uint64_t{1} << random.below(8 * type.lane_size())));
            EXPECT_EQ(difference(actual, expected).has_value(), lane < type.width) << type.name() << " " << lane;
        }
    }
}

TEST(Compare, TellsZerosApartButNotNans)
{
    EXPECT_TRUE(difference(std::vector{0.0F}, Values(std::vector{-0.0F})));
    EXPECT_TRUE(difference(std::vector{NAN}, Values(std::vector{INFINITY})));
    EXPECT_FALSE(difference(std::vector{NAN}, Values(std::vector{-NAN})));
    EXPECT_TRUE(difference(std::vector{NAN}, Values(std::vector{-NAN}), {.exact_nans = true}));
}

TEST(Compare, ShowsTheFirstDifferenceWithItsInputs)
{
    const Values in = std::vector<uint16_t>{1, 2, 3};
    const Values doubled = map_lanes<kUnsigned>([]<class T>(T x) { return T(2 * x); }, in);
    EXPECT_EQ(difference(std::vector<uint16_t>{2, 5, 7}, doubled, {{{"in", in}}}),
              "2 of 3 lanes differ; first at element 1, lane 0\n  in 0x0002  expected 0x0004  got 0x0005");
}

TEST(Compare, RefusesToCompareNothing)
{
    const Values none(Type{}, 0);
    EXPECT_THROW(difference(none, none), std::invalid_argument);
}

} // namespace
} // namespace clconform
