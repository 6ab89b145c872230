// An accelerator before a fake upstream that holds some hours of counters and
// gauges, and scrapes more as the test moves its clock.

#ifndef ASAP_TEST_TOOLS_ACCELERATOR_FIXTURE_H
#define ASAP_TEST_TOOLS_ACCELERATOR_FIXTURE_H

#include "dialects/pre/Duration.h"
#include "test/tools/accelerator/FakeUpstream.h"
#include "test/tools/accelerator/Workload.h"
#include "tools/server/state/Frames.h"

#include <filesystem>
#include <gtest/gtest.h>
#include <random>

namespace asap::server {

inline constexpr int64_t second = msPerSecond, minute = msPerMinute,
                         hour = msPerHour;
inline constexpr const char *longRate = "sum by (job) (rate(hits_total[4h]))";
inline constexpr const char *shortRate = "sum by (job) (rate(hits_total[5m]))";
inline constexpr const char *asGraph = "every 1m range 3h step 1m";

class Served : public testing::Test {
protected:
  static constexpr int64_t interval = 15 * second;

  Served() {
    options.steadyClock = [this] { return steady; };
    options.auditShare = 0;
    for (int pod = 0; pod < 24; ++pod)
      for (const char *metric : {"hits_total", "heat"})
        live.push_back(labelsOf(metric, pod));
    scraped = upstream.now - 5 * hour;
    scrape();
  }

  static LabelSet labelsOf(const std::string &metric, int pod) {
    return {{"__name__", metric},
            {"job", std::string(1, char('a' + pod % 3))},
            {"pod", "p" + std::to_string(pod)}};
  }

  /// A counter resets now and then. A gauge does so all the time.
  void addSample(const LabelSet &labels, int64_t time) {
    std::map<int64_t, double> &samples = upstream.series[labels];
    double last = samples.empty() ? 0 : samples.rbegin()->second;
    bool resets =
        labels[0].second == "heat" || random() % 300 == 0 || std::isnan(last);
    samples[time] = (resets ? 0 : last) + double(random() % 100);
  }
  void addHistory(const LabelSet &labels, int64_t from, int64_t to) {
    for (int64_t time = from; time <= to; time += interval)
      addSample(labels, time);
  }
  void scrape() {
    for (; scraped <= upstream.now; scraped += interval)
      for (const LabelSet &labels : live)
        addSample(labels, scraped);
  }

  /// Moves both clocks, with no background work.
  void pass(int64_t ms) {
    upstream.now += ms;
    steady += ms;
    scrape();
  }
  void settle() {
    for (int turn = 0; turn < 2000; ++turn)
      if (accelerator->maintain().count() == 0)
        continue;
      else if (steady += second; accelerator->maintain().count() > 0)
        return;
    FAIL() << "the background work does not end";
  }
  void start(const std::vector<TestQuery> &queries) {
    accelerator = accelerate(queries, upstream, options);
    settle();
  }

  /// Where the answer came from, or why it was forwarded, or else how it
  /// differs from the upstream's.
  std::string ask(const QueryRequest &request) {
    auto answer = accelerator->answer(request);
    if (!answer)
      return std::string(answer.error().reason);
    auto truth =
        upstream.evaluate(request.text, request.start.value_or(upstream.now),
                          request.end, request.step);
    if (!truth || truth->type != answer->reply.type)
      return "wrong: the upstream fails, or gives another type";
    if (auto difference = findDifference(answer->reply, *truth))
      return "wrong: " + *difference;
    return truth->series.empty() ? "empty" : answer->isMixed ? "mixed" : "plan";
  }
  std::string ask(const std::string &text, int64_t ago = 0) {
    return ask(QueryRequest{text, upstream.now - ago});
  }
  std::string graph(const std::string &text, int64_t span = 3 * hour,
                    int64_t step = minute) {
    int64_t end = floorToMultiple(upstream.now, step);
    return ask(QueryRequest{text, end - span, end, step});
  }

  /// The steps of the queries holding `part` that `action` asks upstream.
  size_t stepsAsked(const std::string &part,
                    const std::function<void()> &action) {
    upstream.asked.clear();
    action();
    size_t total = 0;
    for (const auto &[text, steps] : upstream.asked)
      total += text.find(part) == std::string::npos ? 0 : steps;
    return total;
  }
  uint64_t mismatches() { return accelerator->status().audit.mismatches; }

  FakeUpstream upstream;
  AcceleratorOptions options;
  std::unique_ptr<Accelerator> accelerator;
  std::vector<LabelSet> live;
  int64_t steady = 1'000'000, scraped;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 random{1};
};

class Saved : public Served {
protected:
  Saved() {
    std::string name = testing::TempDir() + "asap-state-XXXXXX";
    options.stateFolder = mkdtemp(name.data());
  }
  ~Saved() override { std::filesystem::remove_all(options.stateFolder); }

  /// Starts anew, and gives the number of samples that this read.
  uint64_t restart() {
    pass(10 * minute);
    start({{longRate}});
    EXPECT_EQ(ask(longRate), "plan");
    return accelerator->status().samplesRead;
  }
  std::filesystem::path file() const {
    return *std::filesystem::directory_iterator(options.stateFolder);
  }

  static constexpr uint64_t wholeHistory = 24 * (4 * hour / interval);
};

} // namespace asap::server

#endif // ASAP_TEST_TOOLS_ACCELERATOR_FIXTURE_H
