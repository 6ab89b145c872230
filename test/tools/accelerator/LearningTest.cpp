// With no workload given, the accelerator plans what it is asked.

#include "test/tools/accelerator/Fixture.h"

#include <thread>

namespace asap::server {
namespace {

class Learned : public Saved {
protected:
  Learned() { options.replanEvery = minute; }

  static std::string rateOf(const std::string &job) {
    return "sum(rate(hits_total{job=\"" + job + "\"}[4h]))";
  }
  static std::string heatOf(const std::string &job) {
    return "sum(heat{job=\"" + job + "\"})";
  }
  /// A dashboard refreshes for a minute, while its variable changes.
  void browse() {
    for (const char *job : {"a", "b", "a", "b", "a", "b"}) {
      pass(10 * second);
      for (const std::string &source : {ask(rateOf(job)), graph(heatOf(job))})
        EXPECT_FALSE(source.starts_with("wrong")) << source;
    }
    settle();
  }
};

TEST_F(Learned, AnswersForNewValuesAfterOneReplan) {
  start({});
  EXPECT_EQ(ask(rateOf("a")), "unplanned");
  browse();
  EXPECT_EQ(ask(rateOf("c")), "plan");
  EXPECT_EQ(graph(heatOf("c")), "mixed");
  EXPECT_EQ(accelerator->status().queries.size(), 2U);
}

TEST_F(Learned, KeepsStateThroughSwapsAndDropsWhatNobodyAsks) {
  start({});
  browse();
  ask(rateOf("a"));
  graph(heatOf("a"));
  uint64_t read = accelerator->status().samplesRead;
  for (int round = 0; round < 3; ++round) {
    ask("sum(max_over_time(hits_total[" + std::to_string(200 + round) + "m]))");
    pass(minute);
    ask("sum(max_over_time(hits_total[" + std::to_string(200 + round) + "m]))");
    accelerator->requestPlan();
    accelerator->maintain();
    EXPECT_EQ(ask(rateOf("a")), "plan");
    EXPECT_LE(
        stepsAsked("heat", [&] { EXPECT_EQ(graph(heatOf("a")), "mixed"); }),
        4U);
  }
  EXPECT_EQ(ask("sum(max_over_time(hits_total[200m]))"), "plan");
  EXPECT_LT(accelerator->status().samplesRead - read, wholeHistory / 4);

  pass(7 * hour);
  settle();
  EXPECT_TRUE(accelerator->status().feeds.empty());
  EXPECT_TRUE(accelerator->status().queries.empty());
}

TEST_F(Learned, SurvivesARestart) {
  start({});
  browse();
  pass(minute);
  start({});
  EXPECT_EQ(ask(rateOf("c")), "plan");
  EXPECT_LT(accelerator->status().samplesRead, wholeHistory / 4);
  EXPECT_EQ(graph(heatOf("c")), "mixed");
}

TEST_F(Learned, AnswersRightDuringAHundredSwaps) {
  start({});
  browse();
  std::atomic<int> answered = 0;
  std::jthread client([&](const std::stop_token &stop) {
    for (; !stop.stop_requested(); ++answered) {
      std::string job(1, char('a' + answered % 3));
      EXPECT_EQ(ask(rateOf(job), answered % 7 * second), "plan");
      EXPECT_EQ(graph(heatOf(job), 10 * minute), "mixed");
    }
  });
  for (int swap = 0; swap < 100 || answered < 10; ++swap) {
    accelerator->requestPlan();
    accelerator->maintain();
  }
}

TEST_F(Learned, StaysWithinItsLimitsInAFlood) {
  options.memoryBytes = 64'000'000;
  start({});
  browse();
  for (int query = 0; query < 6000; ++query)
    for (int request = 0; request < (query < 600 ? 2 : 1); ++request, ++steady)
      std::ignore = accelerator->answer(
          {"vector(" + std::to_string(query) + ")", upstream.now});
  pass(minute);
  settle();
  EXPECT_EQ(accelerator->status().queries.size(), 500U);
  EXPECT_EQ(ask(rateOf("a")), "plan");
}

TEST_F(Learned, LearnsNothingOfTheDistantPast) {
  start({});
  for (int round = 0; round < 3; ++round) {
    pass(minute);
    ask(longRate, hour);
    settle();
  }
  EXPECT_TRUE(accelerator->status().queries.empty());
}

} // namespace
} // namespace asap::server
