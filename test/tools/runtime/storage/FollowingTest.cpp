// A storage that follows a live source answers as a plain model does, whatever
// arrives late or is replaced, and after it has been saved and loaded.

#include "test/tools/runtime/storage/Rig.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/storage/StateFile.h"

#include <fstream>
#include <random>
#include <unistd.h>

using namespace asap;
using namespace asap::runtime;

namespace {

constexpr int64_t length = 400;

// NOLINTNEXTLINE(bugprone-random-generator-seed)
class Following : public testing::Test {
protected:
  ~Following() override { std::filesystem::remove(path); }

  int64_t below(int64_t limit) { return int64_t(random() % limit); }

  void start(int64_t history) {
    storage.emplace(Storage::Mode::Following);
    require(history);
  }
  void require(int64_t history) {
    Needs needs;
    program->addNeeds(history, needs);
    needs.of(scan).listsResets = true;
    storage->require(needs);
  }

  /// New samples in `span` for about half of the series from `first` on.
  void scribble(Span span, int64_t first) {
    Model page;
    for (int64_t number = first; number < first + 5; ++number) {
      if (below(2))
        continue;
      std::map<int64_t, double> &samples = page[number];
      for (int64_t time = span.start + 1 + below(9); time <= span.end;
           time += 1 + below(2))
        samples[time] = below(30) ? double(below(1000)) : staleMarker();
    }
    replaceIn(*storage, model, span, page);
  }

  void expectRightAt(int64_t time) {
    evaluator.begin(storage->snapshot());
    expectWindows(evaluator, model, {time - length, time});
  }

  std::mt19937 random;
  ScanPtr scan = scanOfM();
  std::shared_ptr<const Program> program = windowsOf(scan, length);
  Evaluator evaluator{program};
  std::optional<Storage> storage;
  Model model;
  std::string path = testing::TempDir() + "state" + std::to_string(getpid());
};

TEST_F(Following, AnswersAsTheModelDoes) {
  // This program is not required, and reads the other's stores.
  Evaluator narrower(windowsOf(scanOfM(/*onlyOdd=*/true), 300));
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    random.seed(seed);
    model.clear();
    start(500);
    std::optional<std::tuple<Snapshot, Model, int64_t>> old;
    for (int64_t now = -1000, before = now; now < 2500; before = now) {
      now += 1 + below(below(9) ? 60 : 400);
      scribble({before - below(30), now}, (now + 1000) / 500);
      if (int64_t late = now - below(900); below(4) == 0)
        scribble({late - below(300), late}, below(10));
      storage->setCovered(scan->key, {-never, now});
      storage->setPresent(now);
      if (below(3))
        storage->settle(now - below(50));
      if (below(30) == 0) {
        ASSERT_TRUE(saveState(storage->snapshot(), path, "a note"));
        start(500);
        ASSERT_EQ(loadState(*storage, path), "a note");
      }

      int64_t time = now - below(400);
      time -= below(2) ? 0 : (time + 10'000) % 100;
      ASSERT_NO_FATAL_FAILURE(expectRightAt(time));
      narrower.begin(storage->snapshot());
      ASSERT_NO_FATAL_FAILURE(
          expectWindows(narrower, model, {time - 300, time}, true));
      if (old && below(5))
        continue;
      if (old) {
        auto &[snapshot, then, at] = *old;
        evaluator.begin(snapshot);
        ASSERT_NO_FATAL_FAILURE(
            expectWindows(evaluator, then, {at - length, at}));
      }
      old.emplace(storage->snapshot(), model, now);
    }
  }
  EXPECT_GT(evaluator.context().statistics.panesMerged, 20'000u);
  EXPECT_GT(narrower.context().statistics.panesMerged, 5000u);
}

TEST_F(Following, KeepsItsStoresForTheNextPlan) {
  start(0);
  storage->setPresent(2000);
  replaceIn(*storage, model, {0, 2000}, {{1, {{1100, 1}, {1700, 2}}}});
  storage->setCovered(scan->key, {0, 2000});
  storage->settle(2000);

  program = windowsOf(scanOfM(), length);
  require(0);
  expectRightAt(2000);
  EXPECT_GT(evaluator.context().statistics.panesMerged, 0u);
  require(600);
  // What the first plan did not need was never stored.
  EXPECT_THROW(expectRightAt(1400), NotCovered);
  EXPECT_EQ(replaceIn(*storage, model, {0, 1600}, {{1, {{1100, 1}}}}), 1100);
  storage->setCovered(scan->key, {0, 2000});
  storage->settle(2000);
  expectRightAt(1400);
  EXPECT_THROW(expectRightAt(2001), NotCovered);

  storage->require({});
  EXPECT_EQ(storage->usage().series, 0u);
}

TEST_F(Following, KeepsPanesInMemoryIfNoFileCanBeWritten) {
  for (std::string directory : {"", "/no/such/directory"}) {
    storage.emplace(Storage::Mode::Following, directory);
    require(0);
    replaceIn(*storage, model, {0, length}, {{1, {{10, 1}, {170, 2}}}});
    storage->setCovered(scan->key, {0, length});
    storage->settle(length);
    EXPECT_EQ(storage->usage().diskBytes > 0, directory.empty());
    expectRightAt(length);
  }
}

TEST_F(Following, TellsWhatAPageChanged) {
  start(0);
  Model page = {{1, {{10, 1}, {20, 2}}}, {2, {{15, 1}}}};
  EXPECT_EQ(replaceIn(*storage, model, {0, 30}, page), 10);
  EXPECT_EQ(replaceIn(*storage, model, {0, 30}, page), never);
  EXPECT_EQ(replaceIn(*storage, model, {0, 30}, {{1, {{10, 1}}}}), 20);
  EXPECT_EQ(storage->replaceAll(scan->key, {12, 30}, {}), 15);
  EXPECT_EQ(storage->lastTimeOf(seriesNumber(1)), 10);
  EXPECT_EQ(storage->lastTimeOf(seriesNumber(2)), -never);
}

TEST_F(Following, HoldsAsMuchAfterChurnAsBefore) {
  start(0);
  auto bytesAfter = [&](int64_t from, int64_t to) {
    for (int64_t now = from; now < to; now += 100) {
      model.clear();
      scribble({now - 100, now}, now / 300);
      storage->setCovered(scan->key, {-never, now});
      storage->setPresent(now);
      storage->settle(now);
    }
    Storage::Usage usage = storage->usage();
    return usage.sampleBytes + usage.stateBytes + usage.indexBytes +
           usage.diskBytes;
  };
  size_t early = bytesAfter(0, 5000);
  EXPECT_LT(bytesAfter(5000, 200'000), 2 * early);
}

TEST_F(Following, SavesHistogramsAmongFloats) {
  start(1000);
  LabelSet labels = seriesNumber(1);
  SampleBuffer given, loaded;
  for (int64_t time = 1; time <= 600; ++time)
    if (time % 3 == 0 || time > 300)
      given.add(time, histogramMarker(),
                shareHistogram({.count = double(time), .sum = 0.5}));
    else
      given.add(time, time % 50 ? 7 : staleMarker());
  Arrival arrival{&labels, given.run()};
  storage->append({&arrival, 1});
  EXPECT_EQ(storage->replace({0, 600}, {&arrival, 1}), never);
  ASSERT_TRUE(saveState(storage->snapshot(), path, ""));
  start(1000);
  ASSERT_TRUE(loadState(*storage, path));
  EXPECT_EQ(storage->replace({0, 600}, {&arrival, 1}), never);
  given.histograms[499] = shareHistogram({.count = 1});
  EXPECT_EQ(storage->replace({0, 600}, {&arrival, 1}), 500);
  EXPECT_EQ(storage->snapshot()[0].histogramAt(500)->count, 1);
  EXPECT_EQ(storage->snapshot()[0].histogramAt(501)->count, 501);
}

TEST_F(Following, LoadsNothingFromADamagedFile) {
  start(0);
  while (storage->usage().series < 2)
    scribble({0, length}, 0);
  storage->setCovered(scan->key, {0, length});
  ASSERT_TRUE(saveState(storage->snapshot(), path, ""));
  EXPECT_FALSE(saveState(storage->snapshot(), path + "/below", ""));
  std::ifstream in(path);
  const std::string saved{std::istreambuf_iterator<char>(in), {}};
  for (size_t at = 0; at < saved.size(); at += 1 + at / 50) {
    std::string flipped = saved;
    flipped[at] ^= 16;
    for (const std::string &damaged : {flipped, saved.substr(0, at)}) {
      std::ofstream(path) << damaged;
      start(0);
      auto loaded = loadState(*storage, path);
      ASSERT_FALSE(loaded);
      ASSERT_THAT(loaded.error(), testing::HasSubstr("it is damaged"));
      ASSERT_EQ(storage->usage().series, 0u);
      ASSERT_THROW(expectRightAt(length), NotCovered);
    }
  }
}

} // namespace
