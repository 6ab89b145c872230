#include "tools/runtime/data/SyntheticLabels.h"
#include "tools/runtime/math/Accumulators.h"
#include "tools/runtime/math/Quantiles.h"
#include "tools/runtime/math/RangeFunctions.h"

#include <algorithm>
#include <gmock/gmock.h>

using namespace asap::runtime;

namespace {

double quantileBySorting(double q, std::vector<double> values) {
  std::ranges::sort(values, [](double a, double b) {
    return a < b || (std::isnan(a) && !std::isnan(b));
  });
  double rank = q * double(values.size() - 1), weight = rank - std::floor(rank);
  auto lower = size_t(rank);
  return values[lower] * (1 - weight) +
         values[std::min(lower + 1, values.size() - 1)] * weight;
}

// Long inputs take the sampling path, which odd shapes must not mislead.
TEST(Quantile, AgreesWithSorting) {
  auto random = [count = uint64_t(0)]() mutable {
    return asap::mixBits(1, count++) >> 32;
  };
  std::function<double(size_t)> shapes[] = {
      [&](size_t) { return double(random()); },
      [&](size_t) { return double(random() % 3); },
      [&](size_t i) { return double(i); },
      [&](size_t i) { return i % 16 == 0 ? 0 : double(random()); },
      [&](size_t i) { return i == 1 ? notANumber : double(random()); },
      [&](size_t i) { return i % 7 == 3 ? infinity : double(random()); }};
  for (const auto &shape : shapes)
    for (size_t size : {1, 2, 100, 700, 8192, 20001}) {
      std::vector<double> values;
      while (values.size() < size)
        values.push_back(shape(values.size()));
      for (double q : {0.0, 0.0001, 0.25, 0.5, 0.99, 1.0})
        EXPECT_THAT(quantile(q, values),
                    testing::NanSensitiveDoubleEq(quantileBySorting(q, values)))
            << "size " << size << ", q " << q;
    }
}

TEST(Rate, CountsAResetAtAnyPosition) {
  for (size_t reset = 1; reset < 200; ++reset) {
    std::vector<int64_t> times;
    std::vector<double> values;
    for (size_t i = 0; i < 200; ++i) {
      times.push_back(int64_t(i + 1) * 1000);
      values.push_back(double(i < reset ? i + 1000 : i - reset + 1));
    }
    EXPECT_DOUBLE_EQ(*findRangeFunction("rate")({times, values}, {0, 200'000}),
                     1);
  }
}

TEST(Accumulators, SurviveCancellationAndOverflow) {
  Sum sum;
  for (double x : {1.0, 1e100, 1.0, -1e100})
    sum.add(x);
  EXPECT_EQ(sum.result(), 2);
  Mean mean;
  for (double x : {1.5e308, 1.5e308, 0.0})
    mean.add(x);
  EXPECT_DOUBLE_EQ(mean.result(), 1e308);
}

} // namespace
