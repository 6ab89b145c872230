#include "tools/runtime/storage/Store.h"
#include "tools/runtime/exec/Windows.h"
#include "tools/runtime/math/EvaluationError.h"

#include <gmock/gmock.h>
#include <random>

using namespace asap;
using namespace asap::runtime;

namespace {

TEST(SampleBuffer, FindsTimesAmongUnevenSamples) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::vector<int64_t> times{-50};
    for (size_t count = random() % 60; count > 0; --count)
      times.push_back(times.back() + 1 + (random() % 9 ? 0 : random() % 200));
    std::vector<double> values(times.size());
    for (int64_t time = -52; time < times.back() + 2; ++time)
      ASSERT_EQ(countUpTo({times, values}, time),
                size_t(std::ranges::upper_bound(times, time) - times.begin()));
  }
}

TEST(Store, RefusesToReadWhatItDoesNotHold) {
  Store store;
  Context context{store.labels};
  Scan &scan = store.scans.emplace_back(store.labels, "m",
                                        [](const LabelSet &) { return true; });
  Timed<Matrix> window = selectRange(context, scan, 100);
  window.pass({TimeSet::present(1, 0)});
  store.index();
  store.setPresent(1000);
  store.setLoaded(1000);
  EXPECT_NO_THROW(window.compute({1000}));
  EXPECT_THROW(window.compute({999}), ReplayError);
  EXPECT_THROW(window.compute({1001}), ReplayError);
}

TEST(Store, FreesASeriesOnlyOnceItHasStopped) {
  Store store;
  store.lookback = 5;
  Scan &scan = store.scans.emplace_back(store.labels, "m",
                                        [](const LabelSet &) { return true; });
  // Each run reads samples that are all later than the run before.
  scan.rawReads = scan.allReads = TimeSet::present(100, 0).extendedBack(10);
  store.index();
  LabelSet series = {{"__name__", "m"}};
  int64_t time = 98;
  double value = 1;
  Arrival arrival{store.labels.intern(series),
                  store.routeOf(series),
                  {{&time, 1}, {&value, 1}}};
  store.setPresent(100);
  store.ingest({&arrival, 1});

  store.setPresent(200);
  EXPECT_THAT(scan.labels(), testing::ElementsAre(arrival.labels));
  store.setPresent(300);
  EXPECT_THAT(scan.labels(), testing::IsEmpty());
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
