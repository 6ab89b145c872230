// Which requests are answered from a plan, and that each answer is the
// upstream's.

#include "test/tools/accelerator/Fixture.h"

#include <thread>

namespace asap::server {
namespace {

TEST_F(Served, ForwardsUntilStateIsFilled) {
  accelerator = accelerate({{longRate}}, upstream, options);
  EXPECT_EQ(ask(longRate), "starting");
  upstream.maxSamples = 2000;
  accelerator->maintain();
  EXPECT_EQ(ask(longRate), "filling");
  EXPECT_LT(accelerator->status().feeds.at(0).filled, 1);
  settle();
  EXPECT_EQ(ask(longRate), "plan");
  EXPECT_EQ(accelerator->status().feeds.at(0).series, 24U);
}

TEST_F(Served, LeavesAShortWindowUpstream) {
  start({{shortRate}, {"sum(heat)"}});
  EXPECT_EQ(ask(shortRate), "cheaper");
  EXPECT_EQ(ask("sum(heat)"), "cheaper");
  EXPECT_EQ(ask("max(heat)"), "unplanned");
  EXPECT_EQ(ask("sum(("), "unplanned");
  EXPECT_TRUE(accelerator->status().feeds.empty());
}

TEST_F(Served, AnswersAtAnyTimeInEitherVersion) {
  std::vector<TestQuery> queries = {
      {longRate},
      {"avg_over_time(heat[3h] offset 10m)"},
      {"count_over_time(heat[3h])"},
      {"scalar(sum(increase(hits_total[3h])))"},
      {"sum(rate(hits_total[4h])) / sum(max_over_time(heat[3h]))"}};
  for (const char *version : {"2.42.0", "3.5.0"}) {
    upstream.version = version;
    start(queries);
    for (int64_t wait : {interval, 7 * second + 1, 3 * minute, 9 * minute}) {
      pass(wait);
      for (const TestQuery &query : queries) {
        for (int64_t ago :
             {upstream.now - scraped + interval, 11 * minute + 3, -second})
          EXPECT_EQ(ask(query.text, ago), "plan") << version << query.text;
        EXPECT_EQ(graph(query.text, 7 * minute, 7 * second), "plan")
            << query.text;
      }
    }
    EXPECT_EQ(ask(QueryRequest{longRate}), "plan");
    EXPECT_EQ(ask(longRate, 2 * hour), "uncovered");
    EXPECT_EQ(ask(longRate, -hour), "uncovered");
    EXPECT_EQ(mismatches(), 0U);
  }
}

TEST_F(Served, MatchesByMeaningAndForOtherLabelValues) {
  start({{R"(sum(rate(hits_total{job=~"a|b"}[4h])))"}});
  EXPECT_EQ(ask(R"(sum( rate(hits_total{job=~"b|a"}[240m]) ) # why)"), "plan");
  EXPECT_EQ(ask(R"(sum(rate(hits_total{job="b"}[4h])))"), "plan");
  EXPECT_EQ(ask(R"(sum(rate(hits_total{job=~"a|b",pod!="p1"}[4h])))"), "plan");
  EXPECT_EQ(ask(R"(sum(rate(hits_total{job="c"}[4h])))"), "uncovered");
  EXPECT_EQ(ask("sum(rate(hits_total[4h]))"), "uncovered");
  EXPECT_EQ(ask(R"(sum(rate(hits_total{job="b"}[3h])))"), "unplanned");
}

TEST_F(Served, ForwardsASpellingThatTheUpstreamRefuses) {
  upstream.version = "2.42.0";
  start({{longRate}});
  EXPECT_EQ(ask(R"(sum by (job) (rate({"hits_total"}[4h])))"), "unplanned");
}

TEST_F(Served, ForwardsWhatTheUpstreamsReleaseMayComputeOtherwise) {
  std::string experimental = "mad_over_time(heat[4h])";
  start({{experimental}, {longRate}});
  EXPECT_EQ(ask(experimental), "unplanned");
  EXPECT_EQ(ask("sum by (job) (rate(hits_total[4h + step()]))"), "unplanned");
  EXPECT_EQ(accelerator->status().feeds.size(), 1U);
}

TEST_F(Served, AnswersForAnyValueOfAVariable) {
  start({{R"(sum(rate(hits_total{job=~"$job"}[4h])))", "every 15s"},
         {R"(sum(heat{job="$job"}))", asGraph}});
  for (std::string job : {"a", "b|c", ".*"})
    EXPECT_EQ(ask("sum(rate(hits_total{job=~\"" + job + "\"}[4h]))"), "plan");
  for (std::string job : {"a", "b", "a", "b"}) {
    pass(minute);
    EXPECT_EQ(graph("sum(heat{job=\"" + job + "\"})"), "mixed");
  }
}

TEST_F(Served, AsksInstantSelectorsUpstream) {
  std::string text = "rate(hits_total[4h]) * on (pod) heat";
  start({{text}});
  EXPECT_EQ(ask(text), "mixed");
  upstream.series[live.back()][upstream.now + 1] = staleMarker();
  live.pop_back();
  pass(minute);
  EXPECT_EQ(ask(text), "mixed");
  EXPECT_EQ(graph(text, 10 * minute), "mixed");
}

TEST_F(Served, ForwardsATieAmongTheTop) {
  std::string clear = "topk(2, rate(hits_total[4h]))",
              tied = "topk(2, count_over_time(hits_total[4h]))";
  start({{clear}, {tied}});
  EXPECT_EQ(ask(clear), "plan");
  EXPECT_EQ(ask(tied), "failed");
}

TEST_F(Served, SharesOneReadForASecond) {
  start({{longRate}});
  ask(longRate);
  pass(minute);
  auto reads = [&](int64_t ago) {
    return stepsAsked("hits_total",
                      [&] { EXPECT_EQ(ask(longRate, ago), "plan"); });
  };
  EXPECT_EQ(reads(0), 1U);
  EXPECT_EQ(reads(second), 0U);
  pass(10);
  EXPECT_EQ(reads(0), 1U) << "the last read was made before this time";
  pass(second);
  EXPECT_EQ(reads(minute), 1U) << "the last read is too old";
}

TEST_F(Served, AsksOnlyTheNewStepsOfAGraph) {
  start({{shortRate, asGraph}});
  EXPECT_EQ(graph(shortRate), "mixed");
  for (int refresh = 0; refresh < 5; ++refresh) {
    pass(minute);
    EXPECT_LE(stepsAsked("rate", [&] { EXPECT_EQ(graph(shortRate), "mixed"); }),
              4U);
  }
  EXPECT_LE(stepsAsked("rate",
                       [&] { EXPECT_EQ(graph(shortRate, 4 * hour), "mixed"); }),
            64U);
  EXPECT_EQ(graph(shortRate, hour, 20 * second), "mixed");
  int64_t end = floorToMultiple(upstream.now, minute);
  EXPECT_EQ(ask({shortRate, end - 2 * hour, end - hour, minute}), "mixed");
  EXPECT_EQ(ask({shortRate, end - hour + 1, end, minute}), "mixed");
  EXPECT_EQ(ask(shortRate), "cheaper");
}

TEST_F(Served, KeepsTheStepsOfASubquery) {
  std::string text =
      "max_over_time(sum(rate(hits_total[5m]))[3h:1m] offset 2m)";
  for (const char *version : {"2.42.0", "3.5.0"}) {
    upstream.version = version;
    start({{text}});
    EXPECT_EQ(ask(text), "mixed");
    pass(minute - upstream.now % minute);
    EXPECT_LE(stepsAsked("rate", [&] { EXPECT_EQ(ask(text), "mixed"); }), 4U);
    EXPECT_EQ(graph(text, 10 * minute, 45 * second), "mixed");
  }
}

TEST_F(Served, AnswersManyThreadsAlike) {
  start({{longRate}, {"sum(heat)", asGraph}});
  std::vector<std::jthread> clients;
  clients.reserve(4);
  for (int client = 0; client < 4; ++client)
    clients.emplace_back([this, client] {
      for (int request = 0; request < 10; ++request) {
        EXPECT_EQ(ask(longRate, (client - request) * second), "plan");
        EXPECT_EQ(graph("sum(heat)", (request + client + 1) * minute), "mixed");
        accelerator->status();
      }
    });
  for (int turn = 0; turn < 100; ++turn)
    accelerator->maintain();
}

TEST_F(Served, OutlastsAFloodOfDistinctRequests) {
  options.memoryBytes = 10'000'000;
  start({{longRate}});
  for (int request = 0; request < 200; ++request) {
    EXPECT_EQ(ask("vector(" + std::to_string(request) + ")"), "unplanned");
    steady += second;
    accelerator->maintain();
  }
  EXPECT_LE(
      stepsAsked("hits_total[", [&] { EXPECT_EQ(ask(longRate), "plan"); }), 2U);
}

} // namespace
} // namespace asap::server
