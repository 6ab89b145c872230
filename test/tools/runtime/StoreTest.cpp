#include "tools/runtime/exec/Windows.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/storage/Storage.h"

#include <gmock/gmock.h>
#include <random>

using namespace asap;
using namespace asap::runtime;

namespace {

ScanPtr everyM() {
  return std::make_shared<ScanSpec>("m", std::vector<std::string>(),
                                    [](const LabelSet &) { return true; });
}

TEST(SampleSearch, FindsTimesAmongUnevenSamples) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::vector<int64_t> times{-50};
    for (size_t count = random() % 60; count > 0; --count)
      times.push_back(times.back() + 1 + (random() % 9 ? 0 : random() % 200));
    std::vector<double> values(times.size());
    for (int64_t time = -52; time < times.back() + 2; ++time)
      ASSERT_EQ(countUpTo(Samples{times, values}, time),
                size_t(std::ranges::upper_bound(times, time) - times.begin()));
  }
}

TEST(Replaying, RefusesToReadWhatItDoesNotHold) {
  Needs needs;
  readRaw(everyM(), 100)({TimeSet::present(1, 0)}, needs);
  Storage storage(Storage::Mode::Replaying);
  storage.require(needs);
  storage.setPresent(1000);
  storage.setLoaded(1000);
  Context context;
  context.snapshot = storage.snapshot();
  Compute<Matrix> window =
      selectRange(context, everyM(), 100, /*isClosed=*/false);
  EXPECT_NO_THROW(window({1000}));
  EXPECT_THROW(window({999}), NotCovered);
  EXPECT_THROW(window({1001}), NotCovered);
}

TEST(Replaying, FreesASeriesOnlyOnceItHasStopped) {
  Needs needs{.lookback = 5};
  // Each run reads samples that are all later than the run before.
  readRaw(everyM(), 10)({TimeSet::present(100, 0)}, needs);
  Storage storage(Storage::Mode::Replaying);
  storage.require(needs);
  LabelSet series = {{"__name__", "m"}};
  int64_t time = 98;
  double value = 1;
  Arrival arrival{&series, {{&time, 1}, {&value, 1}}};
  storage.setPresent(100);
  storage.append({&arrival, 1});

  storage.setPresent(200);
  EXPECT_EQ(storage.usage().series, 1u);
  storage.setPresent(300);
  EXPECT_EQ(storage.usage().series, 0u);
}

TEST(LabelMemo, StartsAfreshWhenNumbersAreReused) {
  LabelTable table;
  LabelMemo<size_t> sizes(table,
                          [](const LabelSet &labels) { return labels.size(); });
  LabelId kept = table.intern({{"a", "1"}}), freed = table.intern({{"b", "1"}});
  EXPECT_THAT(sizes({kept, freed}), testing::ElementsAre(1, 1));
  table.keepOnly({kept});
  ASSERT_EQ(table.intern({{"b", "1"}, {"c", "2"}}), freed);
  EXPECT_THAT(sizes({kept, freed}), testing::ElementsAre(1, 2));
}

} // namespace
