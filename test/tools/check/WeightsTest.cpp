#include "tools/check/Weights.h"

#include <cmath>
#include <gmock/gmock.h>

using namespace asap;
using namespace asap::runtime;
using testing::HasSubstr;

namespace {
/// The total of group x is 100, and its L2 norm about 55.
Comparison check(std::vector<Weighed> found,
                 ErrorMetric metric = ErrorMetric::L1) {
  return compareTopK(std::move(found),
                     {{"a", 40, "x"},
                      {"b", 30, "x"},
                      {"c", 21, "x"},
                      {"d", 9, "x"},
                      {"e", 1, "y"}},
                     2, {metric, 0.05, 0.01});
}

TEST(TopK, ScoresErrByAShareOfTheirOwnGroup) {
  EXPECT_EQ(check({{"a", 45}, {"b", 25}, {"e", 1}}).misses, 0U);
  EXPECT_EQ(check({{"a", 45.1}, {"b", 30}, {"e", 1}}).misses, 1U);
  EXPECT_EQ(check({{"a", 40}, {"b", 30}, {"e", 1.1}}).misses, 1U);
  EXPECT_EQ(check({{"a", NAN}, {"b", 30}, {"e", 1}}).misses, 1U);
  EXPECT_EQ(check({{"a", 42.7}, {"b", 30}, {"e", 1}}, ErrorMetric::L2).misses,
            0U);
  EXPECT_EQ(check({{"a", 42.8}, {"b", 30}, {"e", 1}}, ErrorMetric::L2).misses,
            1U);
}

TEST(TopK, AnOmittedItemMayLeadByTwiceTheError) {
  EXPECT_EQ(check({{"a", 40}, {"c", 21}, {"e", 1}}).misses, 0U);
  Comparison wrong = check({{"a", 40}, {"d", 9}, {"e", 1}});
  EXPECT_EQ(wrong.misses, 1U);
  EXPECT_THAT(wrong.firstMiss, HasSubstr("b weighs 30 and was left out for d"));
}

TEST(TopK, NoChanceExcusesTheWrongNumberOfItems) {
  EXPECT_EQ(check({{"a", 40}, {"b", 30}}).unmatched, 1U);
  EXPECT_EQ(check({{"a", 40}, {"b", 30}, {"c", 21}, {"e", 1}}).unmatched, 1U);
  EXPECT_EQ(check({{"a", 40}, {"a", 40}, {"e", 1}}).unmatched, 2U);
  EXPECT_EQ(check({{"a", 40}, {"b", 30}, {"e", 1}, {"z", 0}}).unmatched, 1U);
}

TEST(TopK, AWeightThatIsNotFiniteIsExactAndExcusesNoError) {
  for (double odd : {double(NAN), HUGE_VAL, -HUGE_VAL}) {
    auto misses = [&](std::vector<Weighed> found) {
      return compareTopK(std::move(found),
                         {{"a", odd, "x"}, {"b", 30, "x"}, {"e", 1, "y"}}, 2,
                         {ErrorMetric::L1, 0.05, 0.01})
          .misses;
    };
    EXPECT_EQ(misses({{"a", odd}, {"b", 31.5}, {"e", 1}}), 0U);
    EXPECT_EQ(misses({{"a", odd}, {"b", 31.6}, {"e", 1}}), 1U);
    EXPECT_EQ(misses({{"a", 5}, {"b", 30}, {"e", 1}}), 1U);
    EXPECT_EQ(misses({{"a", odd}, {"b", NAN}, {"e", 1}}), 1U);
    EXPECT_EQ(misses({{"a", odd}, {"b", 30}, {"e", 2}}), 1U);
    EXPECT_GE(misses({{"b", 30}, {"e", 1}}), 1U);
  }
}

TEST(TopK, NaNRanksAsItsLanguageSays) {
  auto misses = [](const Weighed &found, bool isNaNFirst) {
    return compareTopK({found},
                       {{"a", NAN, "x", 0, isNaNFirst}, {"b", 30, "x"}}, 1,
                       {ErrorMetric::L1, 0.05, 0.01})
        .misses;
  };
  EXPECT_EQ(misses({"b", 30}, false), 0U);
  EXPECT_EQ(misses({"a", NAN}, false), 1U);
  EXPECT_EQ(misses({"a", NAN}, true), 0U);
  EXPECT_EQ(misses({"b", 30}, true), 1U);
}

TEST(Frequencies, ErrByAShareOfTheNorm) {
  auto misses = [](std::vector<Weighed> found) {
    return compareFrequencies(std::move(found), {{"g", 3, "", 100}},
                              {ErrorMetric::L1, 0.05, 0.01})
        .misses;
  };
  EXPECT_EQ(misses({{"g", 8}}), 0U);
  EXPECT_EQ(misses({{"g", 9}}), 1U);
  EXPECT_EQ(misses({{"h", 3}}), 1U);
  EXPECT_EQ(misses({}), 1U);
}
} // namespace
