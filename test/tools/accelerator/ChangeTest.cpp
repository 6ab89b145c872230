// The upstream's data, settings and health change under the accelerator.

#include "test/tools/accelerator/Fixture.h"

#include <fstream>

namespace asap::server {
namespace {

using upstream::Failure;

constexpr const char *longAverage = "avg_over_time(heat[4h])";

TEST_F(Served, ReadsUnsettledSamplesAgain) {
  start({{longRate}});
  LabelSet slow = live.front();
  live.erase(live.begin());
  int64_t next = scraped;
  pass(50 * second);
  EXPECT_EQ(ask(longRate), "plan");
  addHistory(slow, next, upstream.now);
  pass(2 * second);
  EXPECT_EQ(ask(longRate, 10 * second), "plan");
}

TEST_F(Served, ReadsBackLateSeriesAndDropsTheirSteps) {
  upstream.flags["web.enable-remote-write-receiver"] = "true";
  start({{shortRate, asGraph}, {longAverage}});
  EXPECT_EQ(graph(shortRate), "plan");
  EXPECT_EQ(ask(longAverage), "plan");
  std::vector<LabelSet> paused(live.begin(), live.begin() + 2);
  live.erase(live.begin(), live.begin() + 2);
  int64_t next = scraped;
  for (int round = 0; round < 3; ++round) {
    pass(4 * minute);
    EXPECT_EQ(graph(shortRate), "plan");
    EXPECT_EQ(ask(longAverage), "plan");
  }
  for (const LabelSet &labels : paused) {
    addHistory(labels, next, upstream.now);
    addHistory(labelsOf(labels[0].second, 99), upstream.now - 5 * hour,
               upstream.now);
  }
  pass(2 * second);
  EXPECT_EQ(graph(shortRate), "plan");
  EXPECT_EQ(ask(longAverage), "plan");
  EXPECT_EQ(mismatches(), 0U);
}

TEST_F(Served, SeesABacklogBeforeItHasCaughtUp) {
  upstream.flags["web.enable-remote-write-receiver"] = "true";
  start({{longAverage}});
  int64_t next = scraped;
  std::vector<LabelSet> cutOff(live.begin() + 2, live.end());
  live.resize(2);
  pass(9 * minute);
  EXPECT_EQ(ask(longAverage), "plan");
  for (const LabelSet &labels : cutOff)
    addHistory(labels, next, next + 2 * minute);
  pass(2 * second);
  EXPECT_EQ(ask(longAverage), "plan");
}

TEST_F(Served, SettlesNothingWhileEverySeriesIsBehind) {
  start({{longAverage}});
  int64_t next = scraped;
  live.clear();
  pass(2 * hour);
  settle();
  EXPECT_EQ(ask(longAverage), "plan");
  for (int pod : {0, 99})
    addHistory(labelsOf("heat", pod), next, next + 2 * minute);
  pass(2 * second);
  EXPECT_EQ(ask(longAverage), "plan");
}

TEST_F(Served, KeepsNoAskedStepsWhereSamplesArePushed) {
  upstream.flags["web.enable-remote-write-receiver"] = "true";
  start({{"sum(heat)", asGraph}});
  EXPECT_EQ(graph("sum(heat)"), "cheaper");
}

TEST_F(Served, WaitsOutTheOutOfOrderWindow) {
  upstream.config = "storage: {tsdb: {out_of_order_time_window: 10m}}";
  start({{longAverage}});
  EXPECT_EQ(ask(longAverage), "plan");
  upstream.series[labelsOf("heat", 0)][upstream.now - 9 * minute + 1] = 1e6;
  pass(2 * second);
  EXPECT_EQ(ask(longAverage), "plan");
}

TEST_F(Served, GivesNoOldAnswerWhileTheUpstreamFails) {
  start({{longRate}, {"sum(heat)", asGraph}});
  for (auto kind : {Failure::Kind::Unreachable, Failure::Kind::Cut,
                    Failure::Kind::Partial}) {
    EXPECT_EQ(ask(longRate), "plan");
    EXPECT_EQ(graph("sum(heat)"), "mixed");
    upstream.tamper = [kind](const std::string &,
                             FakeUpstream::Result &result) {
      result = tl::unexpected(Failure{kind, "broken"});
    };
    for (int64_t wait : {2 * second, 6 * minute}) {
      pass(wait);
      settle();
      EXPECT_EQ(ask(longRate, 5 * minute), "upstream");
      EXPECT_EQ(graph("sum(heat)"), "upstream");
    }
    upstream.tamper = nullptr;
  }
}

TEST_F(Served, IsNeverWrongWhenReadsFailAtRandom) {
  upstream.flags["web.enable-remote-write-receiver"] = "true";
  upstream.maxSamples = 3000;
  start({{longRate}, {shortRate, asGraph}});
  upstream.tamper = [this](const std::string &, FakeUpstream::Result &result) {
    if (random() % 6 == 0)
      result = tl::unexpected(Failure{Failure::Kind::Cut, "cut"});
  };
  int planned = 0;
  for (int round = 0; round < 40; ++round) {
    if (round % 4 == 0) {
      live.push_back(labelsOf("hits_total", 100 + round));
      addHistory(live.back(), scraped - 200 * interval, scraped - interval);
    }
    pass(2 * second + int64_t(random() % (2 * minute)));
    for (const std::string &source : {ask(longRate), graph(shortRate)}) {
      EXPECT_FALSE(source.starts_with("wrong")) << source;
      planned += source == "plan";
    }
    accelerator->maintain();
  }
  EXPECT_GT(planned, 30);
}

TEST_F(Served, PagesBySeriesUnderTheSampleLimit) {
  for (int pod = 24; pod < 120; ++pod) {
    live.push_back(labelsOf("hits_total", pod));
    addHistory(live.back(), scraped - 60 * interval, scraped - interval);
  }
  std::string text = "sum(rate(hits_total[1h]))";
  upstream.maxSamples = 600;
  start({{text}});
  EXPECT_EQ(ask(text), "plan");
  pass(minute);
  EXPECT_GT(stepsAsked("pod", [&] { EXPECT_EQ(ask(text), "plan"); }), 1U);
}

TEST_F(Served, SeesAtOnceThatALiveSeriesWasDeleted) {
  start({{longRate}, {"sum(heat)", asGraph}});
  EXPECT_EQ(ask(longRate), "plan");
  EXPECT_EQ(graph("sum(heat)"), "mixed");
  upstream.series[labelsOf("hits_total", 0)].clear();
  upstream.series[labelsOf("heat", 0)].clear();
  pass(minute);
  EXPECT_EQ(ask(longRate), "filling");
  EXPECT_EQ(graph("sum(heat)"), "mixed");
  EXPECT_EQ(mismatches(), 2U);
  settle();
  EXPECT_EQ(ask(longRate), "plan");
}

TEST_F(Served, AuditFindsWhatChangedLongAgo) {
  options.auditShare = 1e6;
  start({{longRate}, {"sum(heat)", asGraph}});
  auto audit = [&] {
    for (int turn = 0; turn < 24; ++turn) {
      pass(second);
      accelerator->maintain();
    }
    settle();
    EXPECT_EQ(ask(longRate), "plan");
    EXPECT_EQ(graph("sum(heat)"), "mixed");
    return mismatches();
  };
  EXPECT_EQ(audit(), 0U);
  int64_t then = scraped - 2 * hour;
  addHistory(labelsOf("hits_total", 50), then, then + 10 * minute);
  EXPECT_EQ(audit(), 1U) << "an imported block";
  upstream.series[labelsOf("hits_total", 1)].erase(then);
  EXPECT_EQ(audit(), 2U) << "a deleted sample";
  upstream.series[labelsOf("hits_total", 2)][then] += 1;
  EXPECT_EQ(audit(), 3U) << "a changed value";
  addHistory(labelsOf("heat", 50), then, then + 10 * minute);
  EXPECT_EQ(audit(), 4U) << "a changed step";
}

TEST_F(Served, AuditRestsUntilItHasEarnedATurn) {
  options.auditShare = 1.0 / 500;
  start({{longRate}});
  for (int turn = 0; turn < 100; ++turn) {
    steady += 100;
    accelerator->maintain();
  }
  EXPECT_EQ(accelerator->status().audit.slicesChecked, 1U);
}

TEST_F(Served, FollowsTheUpstreamsRetention) {
  upstream.flags["storage.tsdb.retention.time"] = "2h";
  start({{longRate}, {"sum(heat)", asGraph}});
  EXPECT_EQ(ask(longRate), "plan");
  EXPECT_EQ(graph("sum(heat)"), "mixed");
  for (auto &[labels, samples] : upstream.series)
    samples.erase(samples.begin(),
                  samples.lower_bound(upstream.now - 2 * hour));
  pass(2 * second);
  EXPECT_EQ(ask(longRate), "filling");
  EXPECT_EQ(graph("sum(heat)"), "mixed");
  settle();
  EXPECT_EQ(ask(longRate), "plan");
  EXPECT_EQ(mismatches(), 0U);
}

TEST_F(Served, ChecksTheFirstAnswer) {
  start({{longRate}});
  upstream.tamper = [](const std::string &text, FakeUpstream::Result &result) {
    if (text == longRate)
      result->series[0].values[0] *= 1.001;
  };
  EXPECT_EQ(ask(longRate), "audit");
  settle();
  EXPECT_EQ(ask(longRate), "audit");
  EXPECT_EQ(accelerator->status().queries[0].source, "upstream");
  EXPECT_EQ(mismatches(), 1U);
  upstream.tamper = nullptr;
  pass(minute);
  EXPECT_EQ(stepsAsked(longRate, [&] { EXPECT_EQ(ask(longRate), "plan"); }),
            1U);
  EXPECT_EQ(stepsAsked(longRate, [&] { EXPECT_EQ(ask(longRate), "plan"); }),
            0U);
}

TEST_F(Served, RepeatsRemarksOnNamesAndForwardsOthers) {
  std::string text = "sum(rate(heat[4h]))";
  start({{text}, {longAverage}});
  upstream.tamper = [](const std::string &asked, FakeUpstream::Result &result) {
    if (size_t place = asked.find("rate("); place != std::string::npos)
      result->infos = {"metric might not be a counter " +
                       std::to_string(place)};
    if (asked == longAverage)
      result->warnings = {"PromQL warning: odd samples"};
  };
  for (const std::string &spelled : {text, " " + text, text})
    EXPECT_EQ(accelerator->answer({spelled})->reply.infos,
              upstream.query(spelled, upstream.now)->infos);
  EXPECT_EQ(ask(longAverage), "warnings");
}

TEST_F(Served, PlansAgainAfterAnUpgradeOrAJumpOfTheClock) {
  upstream.version = "2.42.0";
  std::string text = "count_over_time(heat[4h])";
  start({{text}});
  EXPECT_EQ(ask(text), "plan");
  upstream.version = "3.5.0";
  pass(minute);
  EXPECT_EQ(ask(text), "starting");
  settle();
  EXPECT_EQ(ask(text), "plan");

  upstream.now -= 20 * minute;
  steady += minute;
  addHistory(labelsOf("heat", 50), upstream.now - minute, upstream.now);
  EXPECT_EQ(ask(text), "starting");
  settle();
  EXPECT_EQ(ask(text), "plan");

  upstream.now += 7 * hour;
  pass(minute);
  EXPECT_EQ(ask(text), "filling");
  settle();
  EXPECT_EQ(ask(text), "plan");
}

TEST_F(Served, ForwardsAllToAnUpstreamOfOtherSemantics) {
  // VictoriaMetrics calls itself this.
  upstream.version = "2.24.0";
  start({{longRate}});
  EXPECT_EQ(ask(longRate), "starting");
  EXPECT_NE(accelerator->status().waitingFor.find("2.24.0"), std::string::npos);
}

TEST_F(Served, StopsFollowingNativeHistograms) {
  start({{longRate}});
  upstream.tamper = [](const std::string &text, FakeUpstream::Result &result) {
    if (text.starts_with("hits_total["))
      result->series[0].histograms.resize(result->series[0].times.size());
  };
  pass(minute);
  EXPECT_EQ(ask(longRate), "histograms");
  settle();
  EXPECT_EQ(ask(longRate), "histograms");
  EXPECT_TRUE(accelerator->status().feeds.empty());
}

TEST_F(Served, StopsFollowingWhatOutgrowsTheMemory) {
  options.memoryBytes = 2'000'000;
  start({{longRate}});
  EXPECT_EQ(ask(longRate), "plan");
  for (int pod = 24; pod < 4000; ++pod)
    addSample(labelsOf("hits_total", pod), upstream.now + 5 * minute);
  pass(6 * minute);
  settle();
  EXPECT_EQ(ask(longRate), "memory");
  EXPECT_EQ(accelerator->status().sampleBytes, 0U);
}

TEST_F(Saved, CatchesUpAfterAKill) {
  EXPECT_GT(restart(), wholeHistory);
  addHistory(labelsOf("hits_total", 50), upstream.now - hour,
             upstream.now + 5 * minute);
  EXPECT_LT(restart(), wholeHistory / 4);
  EXPECT_EQ(mismatches(), 0U);
}

TEST_F(Saved, RebuildsADamagedFile) {
  restart();
  std::fstream(file()).seekp(std::filesystem::file_size(file()) / 2)
      << "damage";
  EXPECT_GT(restart(), wholeHistory);
  std::filesystem::resize_file(file(), 100);
  EXPECT_GT(restart(), wholeHistory);
}

TEST_F(Saved, LoadsNothingOfAnotherTenant) {
  restart();
  options.identity = "another";
  EXPECT_GT(restart(), wholeHistory);
}

TEST_F(Saved, GoesOnWithoutADisk) {
  std::filesystem::remove(options.stateFolder);
  restart();
  EXPECT_NE(accelerator->status().diskProblem, "");
}

} // namespace
} // namespace asap::server
