#include "tools/check/Comparison.h"

#include <gmock/gmock.h>

using namespace asap;
using namespace asap::runtime;
using Kind = Evaluation::Kind;

namespace {
Evaluation vectorOf(const std::vector<std::pair<const char *, double>> &rows) {
  Evaluation result{0, 5000, 5000, Kind::Vector};
  for (auto [job, value] : rows)
    result.elements.push_back(
        {std::make_shared<LabelSet>(LabelSet{{"job", job}}), value});
  return result;
}

Evaluation one(double value) { return vectorOf({{"a", value}}); }

TEST(Comparison, ExactAllowsOnlyRounding) {
  for (double value : {0.0, -3.0, 1e300, double(NAN), double(INFINITY)})
    EXPECT_EQ(compare(one(value * (1 + 1e-12)), one(value)).misses, 0U);
  for (auto [found, expected] : {std::pair<double, double>(1.00000001, 1),
                                 {1e-9, 0},
                                 {NAN, 1},
                                 {1, NAN},
                                 {1e308, INFINITY},
                                 {-INFINITY, INFINITY}})
    EXPECT_EQ(compare(one(found), one(expected)).misses, 1U) << found;
}

TEST(Comparison, AlertsMustHaveTheSameLabelsAndStates) {
  auto alerting = [](const char *value, bool isFiring) {
    Evaluation result = one(1);
    result.alerts.emplace().push_back(
        {std::make_shared<LabelSet>(LabelSet{{"value", value}}), isFiring});
    return result;
  };
  Evaluation firing = alerting("0.3", true);
  EXPECT_EQ(compare(alerting("0.30000000000000004", true), firing).misses, 0U);
  EXPECT_EQ(compare(alerting("0.4", true), firing).unmatched, 2U);
  EXPECT_EQ(compare(alerting("0.3", false), firing).firstMiss,
            "the alert {value=\"0.3\"} at 5: expected firing, found pending");
}

TEST(Comparison, MissingAndExtraSeriesAreMisses) {
  Comparison result = compare(
      vectorOf({{"d", 4}, {"b", 2}, {"c", 3}, {"c", 3}}),
      vectorOf({{"a", 1}, {"b", 2}, {"c", 3}}), {ErrorMetric::Relative, 100});
  EXPECT_EQ(result.values, 5U);
  EXPECT_EQ(result.misses, 3U);
  EXPECT_EQ(result.unmatched, 3U);
  EXPECT_EQ(result.firstMiss, "{job=\"a\"} at 5: expected 1, found nothing");
}

TEST(Comparison, MeasuresRelativeAndAbsoluteError) {
  Guarantee relative{ErrorMetric::Relative, 0.01};
  Comparison total = compare(one(-202), one(-200), relative);
  EXPECT_EQ(total.misses, 0U);
  total += compare(one(196), one(200), relative);
  EXPECT_EQ(total.values, 2U);
  EXPECT_EQ(total.misses, 1U);
  EXPECT_EQ(total.unmatched, 0U);
  EXPECT_DOUBLE_EQ(total.worstError, 0.02);
  EXPECT_EQ(compare(one(0.001), one(0), relative).misses, 1U);
  EXPECT_EQ(compare(one(3), one(0), {ErrorMetric::Absolute, 3}).misses, 0U);
  EXPECT_EQ(compare(one(204), one(200), {ErrorMetric::Absolute, 3}).misses, 1U);
}

TEST(Comparison, RankErrorIsThatOfTheNarrowestBounds) {
  std::vector<Evaluation> at = {one(10), one(40), one(60), one(900)};
  std::vector<RankBounds> bounds = {{0.05, &at[1], &at[2]},
                                    {0.1, &at[0], &at[3]}};
  auto check = [&](double value) {
    Comparison result =
        compare(one(value), one(50), {ErrorMetric::Rank, 0.1}, bounds);
    return std::pair(result.worstError, int(result.misses));
  };
  EXPECT_EQ(check(50), std::pair(0.0, 0));
  EXPECT_EQ(check(60), std::pair(0.05, 0));
  EXPECT_EQ(check(899), std::pair(0.1, 0));
  for (double value : {9.0, 901.0, double(NAN)})
    EXPECT_EQ(check(value), std::pair(1.0, 1));
  at[0] = one(NAN);
  EXPECT_EQ(check(9), std::pair(0.1, 0));
  EXPECT_EQ(check(NAN), std::pair(0.1, 0));
  EXPECT_EQ(check(901), std::pair(1.0, 1));
}

TEST(Comparison, ComparesErrorsStringsAndWindows) {
  auto text = [](Kind kind, const char *words) {
    return Evaluation{.kind = kind, .text = words};
  };
  EXPECT_EQ(
      compare(text(Kind::Error, "a: 1"), text(Kind::Error, "a: 2")).misses, 0U);
  EXPECT_EQ(compare(text(Kind::Error, "a"), text(Kind::Error, "b")).misses, 1U);
  EXPECT_EQ(compare(vectorOf({}), text(Kind::Error, "b")).misses, 1U);
  EXPECT_EQ(compare(text(Kind::String, "a"), text(Kind::String, "b")).misses,
            1U);
  auto window = [](std::vector<int64_t> times) {
    return Evaluation{
        .kind = Kind::Matrix,
        .windows = {{std::make_shared<LabelSet>(), std::move(times), {1, 2}}}};
  };
  EXPECT_EQ(compare(window({1, 2}), window({1, 2})).misses, 0U);
  EXPECT_EQ(compare(window({1, 3}), window({1, 2})).misses, 2U);
}
} // namespace
