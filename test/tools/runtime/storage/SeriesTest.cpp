// Compressed samples read back bit for bit, by position and by time.

#include "tools/runtime/storage/Series.h"

#include <gmock/gmock.h>
#include <random>

using namespace asap;
using namespace asap::runtime;

namespace {

class OneSeries : public testing::Test {
protected:
  void append(Samples samples) { series.append(samples, blocks, lane); }
  SeriesView view() const { return {series, *table}; }

  Cow<BlockTable> table = Cow<BlockTable>::make();
  Blocks blocks{table, ""};
  Blocks::Lane &lane = blocks.lane(0);
  Series series;
};

uint64_t bitsOf(double value) { return std::bit_cast<uint64_t>(value); }

/// Each seed picks a kind of spacing and a kind of value.
SampleBuffer randomSamples(unsigned seed) {
  std::mt19937_64 random(seed);
  auto upToBits = [&](unsigned bits) {
    return int64_t(random() % (uint64_t(1) << bits));
  };
  const double odd[] = {0.0,       -0.0,   infinity, -infinity, notANumber,
                        0x1p-1074, 0x1p53, -0x1p63,  1e308,     0.1};
  unsigned bits = random() % 52;
  SampleBuffer samples;
  int64_t time = -upToBits(58), total = 0;
  for (size_t count = random() % 700; count > 0; --count) {
    const int64_t steps[] = {15000, 14990 + upToBits(4),
                             random() % 90 ? 15000 : 15000 * (2 + upToBits(6)),
                             1 + upToBits(bits % 49), int64_t(3) << 40};
    total = random() % 99 ? total + upToBits(bits) : 0;
    const double values[] = {double(total),
                             -4096 * double(total),
                             double(upToBits(bits)) / 1000,
                             std::bit_cast<double>(random()),
                             float(upToBits(20)) / 3,
                             odd[random() % std::size(odd)],
                             odd[seed % std::size(odd)]};
    samples.add(time += steps[seed % std::size(steps)],
                values[seed % std::size(values)]);
  }
  return samples;
}

TEST_F(OneSeries, GivesBackWhatItTook) {
  for (unsigned seed = 0; seed < 700; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    SampleBuffer given = randomSamples(seed), room;
    size_t size = given.times.size();
    series = {};
    for (size_t from = 0, to = 0; from < size; from = to) {
      to = std::min(size, from + 1 + random() % (seed % 2 ? 3 : 400));
      append(given.view().slice(from, to));
    }
    ASSERT_EQ(view().size(), size);
    for (size_t i = 0; i < size; ++i) {
      ASSERT_EQ(view().at(i).time, given.times[i]);
      ASSERT_EQ(bitsOf(view().at(i).value), bitsOf(given.values[i]));
      ASSERT_EQ(view().countUpTo(given.times[i]), i + 1);
      ASSERT_EQ(view().countUpTo(given.times[i] - 1), i);
    }
    for (int trial = 0; trial < 10; ++trial) {
      size_t to = random() % (size + 1), from = random() % (to + 1);
      Samples read = view().read({from, to}, room);
      Samples wanted = given.view().slice(from, to);
      ASSERT_TRUE(std::ranges::equal(read.times, wanted.times));
      ASSERT_TRUE(
          std::ranges::equal(read.values, wanted.values, {}, bitsOf, bitsOf));
    }
  }
}

TEST_F(OneSeries, KeepsIntegerCountersInThreeBytesASample) {
  constexpr size_t count = 200'000;
  for (double perScrape : {0.0, 0.1, 30.0, 1e4, 1e6}) {
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
    std::poisson_distribution<int64_t> events(perScrape + 1e-9);
    SampleBuffer samples;
    double total = 0;
    // One scrape in fifty is a few milliseconds late.
    for (int64_t i = 0; i < int64_t(count); ++i)
      samples.add(15000 * i + (random() % 50 ? 0 : int64_t(random() % 8)),
                  total = random() % 5000 ? total + double(events(random)) : 0);
    series = {.listsResets = true};
    size_t before = blocks.memoryBytes();
    append(samples.view());
    EXPECT_LT(blocks.memoryBytes() - before + series.bytes(), 3 * count)
        << perScrape;
    series.dropAfter(-1, blocks);
    EXPECT_EQ(blocks.memoryBytes(), 0u);
  }
}

TEST_F(OneSeries, ReadsOldBlocksFromFiles) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  SampleBuffer given, room;
  for (int64_t i = 0; i < 400'000; ++i)
    given.add(1000 * i, std::sqrt(double(random())));
  append(given.view());
  Cow<BlockTable> earlier = table;
  blocks.moveOldToFiles();
  EXPECT_GT(blocks.diskBytes(), blocks.memoryBytes());
  for (const Cow<BlockTable> &each : {table, earlier})
    EXPECT_TRUE(std::ranges::equal(
        SeriesView(series, *each).read({0, 400'000}, room).values,
        given.values));
  series.dropUpTo(never, blocks);
  EXPECT_EQ(blocks.diskBytes() + blocks.memoryBytes() + series.bytes(), 0u);
}

TEST(Blocks, StayInMemoryIfNoFileCanBeWritten) {
  auto table = Cow<BlockTable>::make();
  Blocks blocks(table, "/no/such/directory");
  SampleBuffer given, room;
  for (int64_t i = 0; i < 400'000; ++i)
    given.add(1000 * i, std::sin(double(i)));
  Series series;
  series.append(given.view(), blocks, blocks.lane(0));
  blocks.moveOldToFiles();
  EXPECT_EQ(blocks.diskBytes(), 0u);
  EXPECT_TRUE(std::ranges::equal(
      SeriesView(series, *table).read({0, 400'000}, room).values,
      given.values));
}

TEST_F(OneSeries, PacksOldHistograms) {
  SampleBuffer given, room;
  Histogram histogram;
  for (int32_t index = 0; index < 30; ++index)
    histogram.positive.push_back({index, 1});
  for (int64_t i = 0; i < 3000; ++i) {
    histogram.positive[i % 30].count += 7;
    histogram.count += 7;
    given.add(10 * i, histogramMarker(), shareHistogram(histogram));
  }
  append(given.view());
  EXPECT_LT(series.bytes(), 3000 * histogram.bytes() / 5);
  series.dropAfter(20'000, blocks);
  series.dropUpTo(5000, blocks);
  Samples read = view().read(view().find({5000, never}), room);
  ASSERT_EQ(read.histograms.size(), 1500u);
  for (size_t i = 0; i < read.size(); ++i)
    ASSERT_EQ(*read.histograms[i], *given.histograms[501 + i]);
  for (int64_t time = 5000; time <= 20'010; time += 5)
    ASSERT_EQ(view().hasHistogramIn({time - 5, time}),
              time % 10 == 0 && time <= 20'000);
  series.dropUpTo(never, blocks);
  EXPECT_EQ(series.bytes(), 0u);
}

// An enormous reset must not spoil the windows after it.
TEST_F(OneSeries, ListsWhatAScanOfResetsFinds) {
  for (double early : {5.0, 1e18, 1e300, infinity, notANumber}) {
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
    SampleBuffer samples;
    double value = 0;
    for (int64_t i = 0; i < 1000; ++i) {
      value = random() % 20 ? value + double(random() % 99)
                            : std::floor(value * (random() % 2 ? 0.95 : 0.1));
      samples.add(i, i == 3 || i == 9 ? early * double(i) / 7 : value);
    }
    series = {.listsResets = true};
    append(samples.view());
    Series unlisted = series;
    unlisted.setListsResets(false, *table);
    for (int trial = 0; trial < 500; ++trial) {
      size_t from = 10 + random() % 500;
      Positions window{from, from + 1 + random() % 480};
      for (ResetRule rule : {ResetRule::PromQL, ResetRule::MetricsQL})
        ASSERT_DOUBLE_EQ(
            view().counter(window, rule).lost,
            SeriesView(unlisted, *table).counter(window, rule).lost);
    }
  }
  SampleBuffer few{{1, 2, 3, 4}, {100, 96, 10, 20}};
  series = {.listsResets = true};
  append(few.view());
  EXPECT_EQ(view().counter({0, 4}, ResetRule::PromQL).lost, 196);
  EXPECT_EQ(view().counter({0, 4}, ResetRule::MetricsQL).lost, 100);
}

} // namespace
