#include "tools/traffic/Traffic.h"

#include <gmock/gmock.h>
#include <random>

namespace asap::traffic {
namespace {

constexpr int64_t second = 1000, minute = 60 * second, hour = 60 * minute;

Request instant(std::string_view query, int64_t time) {
  return {query, time, time, time};
}

std::vector<std::string> textsOf(const Traffic &traffic) {
  std::vector<std::string> texts;
  for (const LearnedQuery &query : traffic.queries())
    texts.push_back(query.text);
  return texts;
}

TEST(Traffic, FoldsOnlyTheValuesThatVary) {
  Traffic traffic({});
  for (const char *query :
       {R"(rate(m{job="a", pod=~'x\\.y'}[5m]) / n{pod="1"})",
        R"(rate( m{job="a",pod=~"z"}[5m] )/n{pod="2"} # again)",
        R"(rate(m{job="a", pod="z"}[5m]) / n{pod="1"})", R"({__name__="a"})",
        R"({__name__="b"})", R"(label_join(m, "a", "-"))",
        R"(label_join(m, "b", "-"))"})
    EXPECT_TRUE(traffic.observe(instant(query, 0)));
  std::vector<LearnedQuery> queries = traffic.queries();
  ASSERT_EQ(queries.size(), 6U);
  EXPECT_EQ(queries[0].text,
            R"(rate(m{job="a", pod=~'${pod}'}[5m]) / n{pod="${pod_2}"})");
  EXPECT_EQ(queries[0].parameters,
            (promql::Bindings{{"${pod}", R"(x\\.y)"}, {"${pod_2}", "1"}}));
  EXPECT_EQ(queries[0].metric, "m");
}

TEST(Traffic, AParameterNeverTakesTheNameOfAGroup) {
  Traffic traffic({});
  for (std::string pod : {"a", "b"})
    traffic.observe(instant("label_replace(m{pod='" + pod +
                                "'}, 'x', '${pod}', 'y', '(?P<pod>.*)')",
                            0));
  EXPECT_THAT(textsOf(traffic)[0],
              testing::StartsWith("label_replace(m{pod='${pod_2}'}"));
}

TEST(Traffic, RulesKeepTheirValuesAndTheirGrid) {
  Traffic traffic({});
  for (int64_t run = 0; run < 30; ++run)
    for (const char *query : {"m{a='1'}", "m{a='2'}"}) {
      Request request = instant(query, run * minute + 12'345);
      request.askedAt += run % 3 * 700;
      request.ruleGroup = "g";
      // A restart loses one run.
      if (run != 7)
        traffic.observe(request);
    }
  EXPECT_THAT(textsOf(traffic), testing::ElementsAre("m{a='1'}", "m{a='2'}"));
  Cadence::Schedule schedule = *traffic.queries()[0].schedule;
  EXPECT_EQ(schedule.every, minute);
  EXPECT_EQ(schedule.phase, 12'345);
}

TEST(Traffic, InfersAGraphInAnyOrder) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  std::vector<Request> requests;
  for (int64_t run = 0; run < 100; ++run) {
    int64_t now = hour + run * 30 * second + int64_t(random() % 900);
    int64_t end = now / minute * minute;
    requests.push_back(
        {"m", now, end - hour, end, minute, run % 2 ? 0.1 : 0.3});
  }
  std::ranges::shuffle(requests, random);
  Traffic traffic({});
  for (const Request &request : requests)
    traffic.observe(request);
  traffic.observe(instant("m", hour));
  std::vector<LearnedQuery> queries = traffic.queries();
  ASSERT_EQ(queries.size(), 2U);
  EXPECT_EQ(queries[0].schedule->every, 30 * second);
  EXPECT_EQ(queries[0].span, hour);
  EXPECT_EQ(queries[0].step, minute);
  EXPECT_NEAR(*queries[0].seconds, 0.2, 1e-9);
  EXPECT_FALSE(queries[1].schedule);
}

TEST(Traffic, ABurstCountsOverAllTheTrafficUnlessMemoryIsShort) {
  auto everyOf = [](const Traffic::Limits &limits) {
    Traffic traffic(limits);
    traffic.observe(instant("early", 0));
    for (int64_t time = 9 * hour; time < 10 * hour; time += 30 * second)
      traffic.observe(instant("late", time));
    return std::pair(traffic.queries().size(),
                     traffic.queries().back().schedule->every);
  };
  EXPECT_EQ(everyOf({}), std::pair(size_t(2), 5 * minute));
  EXPECT_EQ(everyOf({.memory = 10 * minute}),
            std::pair(size_t(1), 30 * second));
}

TEST(Traffic, AFloodStaysWithinTheLimitsAndKeepsWhatRepeats) {
  for (const Traffic::Limits &limits :
       {Traffic::Limits{.queries = 100}, Traffic::Limits{.bytes = 20'000}}) {
    Traffic traffic(limits);
    for (int64_t i = 0; i < 5000; ++i) {
      traffic.observe(instant("m > " + std::to_string(i), i * second));
      if (i % 10 == 0)
        traffic.observe(instant("steady", i * second));
    }
    std::vector<LearnedQuery> queries = traffic.queries();
    EXPECT_LE(queries.size(), 100U);
    EXPECT_EQ(queries[0].requests, 500U);
    EXPECT_EQ(traffic.droppedRequests(), 5001 - queries.size());
  }
}

TEST(Traffic, RefusesWhatNoServerRuns) {
  Traffic traffic({});
  std::string huge(2 << 20, 'm');
  for (const Request &request :
       {instant("m{a='", 0), instant(huge, 0), instant("m", INT64_MIN),
        Request{"m", 0, hour, 0, minute}, Request{"m", 0, 0, hour, 0},
        Request{"m", 0, 0, hour, 1}})
    EXPECT_FALSE(traffic.observe(request)) << request.query.substr(0, 9);
  EXPECT_TRUE(traffic.queries().empty());
}

} // namespace
} // namespace asap::traffic
