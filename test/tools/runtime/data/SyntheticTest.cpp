#include "tools/runtime/data/Synthetic.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/data/RegexExamples.h"

#include <gmock/gmock.h>
#include <random>
#include <set>

using namespace asap;
using namespace testing;

namespace {
constexpr int64_t start = 1'700'000'000'000;
using Samples = std::map<int64_t, double>;

std::unique_ptr<SampleSource> generate(const MetricSpec &metric,
                                       int64_t length = 2 * msPerHour,
                                       uint64_t seed = 1) {
  return makeSyntheticSource({{metric}, {start, start + length}, seed}).value();
}

std::vector<Samples> pullAll(const SampleSource &source) {
  std::vector<Samples> all(source.series().size());
  auto cursor = source.replay();
  for (size_t i = 0; i < all.size(); ++i) {
    auto [times, values, histograms] = cursor->pull(i, INT64_MAX);
    EXPECT_EQ(std::ranges::adjacent_find(times, std::greater_equal()),
              times.end());
    for (size_t j = 0; j < times.size(); ++j)
      all[i][times[j]] = values[j];
  }
  return all;
}

std::set<std::string> valuesOf(const SampleSource &source, const char *name) {
  std::set<std::string> values;
  for (const LabelSet &labels : source.series())
    for (const Label &label : labels)
      if (label.first == name)
        values.insert(label.second);
  return values;
}

TEST(Synthetic, SamplesDoNotDependOnBatchingOrSkipping) {
  for (bool counter : {false, true}) {
    std::mt19937 random(counter);
    auto source = generate({"m_bucket", 100, 1000, counter});
    std::vector<Samples> all = pullAll(*source);
    auto cursor = source->replay();
    for (size_t i = 0; i < all.size(); ++i) {
      for (int64_t from = start - 1; from < source->span().last;) {
        int64_t until = from + int64_t(random() % 600'000);
        if (random() % 4 == 0) {
          cursor->skip(i, until);
        } else {
          auto [times, values, histograms] = cursor->pull(i, until);
          auto expected = all[i].upper_bound(from);
          ASSERT_EQ(std::distance(expected, all[i].upper_bound(until)),
                    std::ssize(times));
          for (size_t j = 0; j < times.size(); ++j, ++expected) {
            ASSERT_EQ(times[j], expected->first);
            ASSERT_EQ(std::bit_cast<uint64_t>(values[j]),
                      std::bit_cast<uint64_t>(expected->second));
          }
        }
        from = until;
      }
    }
  }
}

TEST(Synthetic, TheSeedDecidesTheData) {
  auto first = [](uint64_t seed) {
    return *pullAll(*generate({"m"}, msPerHour, seed))[0].begin();
  };
  EXPECT_EQ(first(1), first(1));
  EXPECT_NE(first(1), first(2));
}

TEST(Synthetic, HasResetsGapsChurnAndOffsets) {
  auto source = generate({"m", 200, 15'000, true});
  size_t resets = 0, gaps = 0, ended = 0, samples = 0;
  std::set<int64_t> offsets;
  for (const Samples &series : pullAll(*source)) {
    offsets.insert(series.begin()->first % 15'000);
    ended += series.rbegin()->first < source->span().last - msPerMinute &&
             isStaleMarker(series.rbegin()->second);
    samples += series.size();
    for (auto a = series.begin(), b = std::next(a); b != series.end();
         a = b++) {
      resets += b->second < a->second;
      gaps += b->first - a->first > 15'000;
    }
  }
  EXPECT_THAT(resets, AllOf(Gt(100U), Lt(300U)));
  EXPECT_GT(gaps, 10U);
  EXPECT_GT(ended, 10U);
  EXPECT_GT(offsets.size(), 150U);
  EXPECT_NEAR(samples, 200 * 480, 200 * 480 * 0.01);
  EXPECT_EQ(std::set(source->series().begin(), source->series().end()).size(),
            source->series().size());
}

TEST(Synthetic, KeepsThePromisedRange) {
  for (auto [min, max] : {std::pair(0.1, 60000.0),
                          {0, 1},
                          {-5, -4},
                          {3, 3},
                          {-1e308, 1e308},
                          {-INFINITY, -1e308},
                          {7, INFINITY}})
    for (bool counter : {false, true})
      for (const Samples &series :
           pullAll(*generate({"m", 10, 15'000, counter, min, max})))
        for (auto [time, value] : series)
          ASSERT_TRUE(isStaleMarker(value) ||
                      (std::isfinite(value) && value >= min && value <= max))
              << value << " is outside " << min << " to " << max;
}

TEST(Synthetic, GaugesAreSkewed) {
  std::vector<double> values;
  std::vector<Samples> all = pullAll(*generate({"m", 1, 1000}));
  for (auto [time, value] : all[0])
    if (!isStaleMarker(value))
      values.push_back(value);
  std::ranges::sort(values);
  EXPECT_GT(values[values.size() * 99 / 100], 5 * values[values.size() / 2]);
}

TEST(Synthetic, LabelsFollowTheFactsAndTheMatchers) {
  auto source = generate({.name = "m",
                          .series = 100,
                          .labels = {{"job", {1, {"api"}}},
                                     {"code", {4, {}, {"(5..|429)"}}},
                                     {"instance", {0, {"a"}}},
                                     {"path", {70}},
                                     {"user", {1'000'000'000}}}});
  EXPECT_THAT(valuesOf(*source, "job"), ElementsAre("api"));
  EXPECT_THAT(valuesOf(*source, "code"),
              ElementsAre("429", "500", "code-0", "code-1"));
  EXPECT_THAT(valuesOf(*source, "instance"), ElementsAre("a", "instance-0"));
  EXPECT_THAT(valuesOf(*source, "path"), SizeIs(70));
  EXPECT_THAT(valuesOf(*source, "user"), SizeIs(100));
}

TEST(Synthetic, BucketsAreCumulativeInEveryIncrease) {
  auto source = generate({.name = "m_bucket",
                          .series = 4,
                          .counter = true,
                          .labels = {{"le", {4, {"30"}, {R"(1(\.0)?)"}}}}});
  EXPECT_THAT(valuesOf(*source, "le"),
              UnorderedElementsAre("0.05", "1.0", "30", "+Inf"));
  std::vector<Samples> all = pullAll(*source);
  size_t grown = 0;
  for (size_t i = 1; i < all.size(); ++i) {
    double before = 0;
    for (auto [time, value] : all[i]) {
      double own = value - all[i - 1].at(time);
      ASSERT_FALSE(own < 0);
      if (auto at = all[i].find(time);
          at != all[i].begin() && value >= std::prev(at)->second)
        ASSERT_GE(own, before);
      grown += own > before;
      before = own;
    }
  }
  EXPECT_GT(grown, 0U);
}

TEST(Synthetic, SkipsHistoryWithoutGeneratingIt) {
  auto source = generate({"m", 1, 1, true}, 100 * msPerYear);
  auto cursor = source->replay();
  cursor->skip(0, source->span().last - 1000);
  EXPECT_GT(cursor->pull(0, INT64_MAX).times.size(), 900U);
}

TEST(Synthetic, RefusesImpossibleFacts) {
  auto errorOf = [](std::vector<MetricSpec> metrics) {
    auto source = makeSyntheticSource({std::move(metrics), {0, 1}});
    return source ? "no error" : source.error();
  };
  EXPECT_THAT(errorOf({{"m", 0}}), HasSubstr("at least one series"));
  EXPECT_THAT(errorOf({{"m", 1, 1, false, 2, 1}}), HasSubstr("no number"));
  EXPECT_THAT(errorOf({{"m"}, {"m"}}), HasSubstr("name of its own"));
  EXPECT_THAT(errorOf({{"a"}, {"b", INT64_MAX}}), HasSubstr("at most"));
}

TEST(RegexExamples, MatchCommonPatterns) {
  EXPECT_THAT(regexExamples("(5..|429)"), ElementsAre("500", "429"));
  EXPECT_THAT(regexExamples("GET|PUT|"), ElementsAre("GET", "PUT"));
  EXPECT_THAT(regexExamples(R"(^[45]\d{2}$)"), ElementsAre("400"));
  EXPECT_THAT(regexExamples("(?i)(?:a|b)-(?P<n>x|y|z).*"),
              ElementsAre("a-x0", "b-y0", "a-z0"));
  EXPECT_THAT(regexExamples(R"(/api/[^/0-9]+\.[[:upper:]]é?)"),
              ElementsAre("/api/a.Aé"));
  EXPECT_THAT(regexExamples("(a"), IsEmpty());
  EXPECT_THAT(regexExamples("a^b"), IsEmpty());
}
} // namespace
