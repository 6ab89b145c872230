#include "plugins/families/kll/Sort.h"
#include "test/plugins/Support.h"

#include <bit>
#include <cfloat>

using namespace testing;

namespace asap::test {
namespace {

Values quantile(const StateArray &state, double q,
                int32_t language = AsapLanguagePromQL) {
  return estimate(state, {"quantile", {&q, 1}, {}, language}).values;
}

double trueQuantile(const Values &sorted, double q) {
  double rank = q * static_cast<double>(sorted.size() - 1);
  auto lower = static_cast<size_t>(rank);
  double weight = rank - std::floor(rank);
  return sorted[lower] * (1 - weight) +
         sorted[std::min(lower + 1, sorted.size() - 1)] * weight;
}

Values lognormal(size_t count, uint64_t seed) {
  auto random = seeded(seed);
  std::lognormal_distribution<double> draw(3, 1.5);
  Values values(count);
  std::ranges::generate(values, [&] { return draw(random); });
  return values;
}

Values sorted(Values values) {
  std::ranges::sort(values);
  return values;
}

TEST(Quantile, FollowsTheLanguageAtTheEdges) {
  for (const auto &kernel :
       {kernelOf("kll", {269}), kernelOf("ddsketch", {0.01})}) {
    StateArray state = build(kernel, {0, NAN, 0, 0, NAN}, 2);
    EXPECT_THAT(quantile(state, -0.1), isOnly(-INFINITY));
    EXPECT_THAT(quantile(state, 1.1), isOnly(INFINITY));
    EXPECT_THAT(quantile(state, NAN), isOnly(NAN));
    EXPECT_THAT(quantile(state, 0.49), isOnly(NAN));
    EXPECT_THAT(quantile(state, 0.5), isOnly(0));
    EXPECT_THAT(quantile(state, 1), isOnly(0));
    EXPECT_THAT(quantile(state, 0.5, AsapLanguageSQL), isOnly(0));
    EXPECT_THAT(quantile(state, 0.51, AsapLanguageSQL), isOnly(NAN));
    EXPECT_THROW(quantile(state, 2, AsapLanguageSQL), std::runtime_error);

    StateArray infinite = build(kernel, {INFINITY, 0, -INFINITY});
    EXPECT_THAT(quantile(infinite, 0.25), isOnly(-INFINITY));
    EXPECT_THAT(quantile(infinite, 0.75), isOnly(INFINITY));
    EXPECT_THAT(quantile(infinite, 0.5), isOnly(NAN));
    EXPECT_THAT(quantile(infinite, 0.5, AsapLanguageSQL), isOnly(0));
    EXPECT_THAT(quantile(build(kernel, {NAN}), 1), isOnly(NAN));
    EXPECT_THAT(quantile(build(kernel, {}), 2), IsEmpty());
  }
}

TEST(Quantile, SizesAreCloseToThosePredicted) {
  for (const auto &[name, param] :
       {std::pair("kll", 269.0), {"ddsketch", 0.01}})
    for (size_t rows : {4, 60, 1000, 100'000})
      for (size_t pane : {0, 500}) {
        auto held = static_cast<double>(
            build(kernelOf(name, {param}), lognormal(rows, 1), pane).bytes());
        double predicted =
            family(name).costs({param}, static_cast<double>(rows)).stateBytes;
        EXPECT_NEAR(std::log2(held / predicted), 0, 1.2) << name << " " << rows;
      }
}

TEST(Kll, SortsEveryLength) {
  auto random = seeded(3);
  Values scratch;
  for (size_t count = 0; count < 300; ++count) {
    Values values(count);
    for (double &value : values)
      value = random() % 20 ? static_cast<double>(random() % count) : INFINITY;
    Values expected = sorted(values);
    kll::sortValues(values.data(), count, scratch);
    ASSERT_EQ(values, expected);
  }
}

TEST(Kll, IsSizedByItsBound) {
  const Family &kll = family("kll");
  Question median{"quantile", {0.5}};
  auto sized = [&](double error, double failure) {
    return kll.sizeFor(median, {ErrorMetric::Rank, error, failure});
  };
  EXPECT_EQ(must(sized(0.01, 0.01)), Params{269});
  EXPECT_EQ(must(sized(0.01, 0.5)), Params{269});
  EXPECT_EQ(must(sized(0.01, 0.001)), Params{352});
  EXPECT_EQ(kll.bound({269}, median, 0.01).evidence, Evidence::Fitted);
  // A normal tail needs 4.892 / 2.576 times the width at one in a million.
  EXPECT_GT(kll.bound({269}, median, 1e-6).error,
            1.899 * kll.bound({269}, median, 0.01).error);
  for (double error : {0.1, 0.02, 0.001})
    for (double failure : {0.01, 1e-3, 1e-9})
      EXPECT_GT(kll.bound({must(sized(error, failure))[0] - 1}, median, failure)
                    .error,
                error);
  EXPECT_THAT(errorOf(sized(0.01, 0)), HasSubstr("failure must be above 0"));
  EXPECT_THAT(errorOf(sized(1e-9, 0.01)), HasSubstr("from 8 to 65535"));
  EXPECT_EQ(errorOf(kll.sizeFor(median, {ErrorMetric::Relative, 0.01, 0.01})),
            "kll bounds rank error, and the target is relative");
}

TEST(Kll, IsExactWhileSmallAndAtTheExtremes) {
  auto kernel = kernelOf("kll", {269});
  for (size_t pane : {0, 10, 1000}) {
    for (size_t rows : {1, 2, 269}) {
      Values values = lognormal(rows, rows);
      for (double q : {0.0, 0.123, 0.5, 0.99, 1.0})
        EXPECT_EQ(quantile(build(kernel, values, pane), q),
                  Values{trueQuantile(sorted(values), q)});
    }
    Values many = lognormal(10'000, 4);
    EXPECT_THAT(quantile(build(kernel, many, pane), 0),
                isOnly(std::ranges::min(many)));
    EXPECT_THAT(quantile(build(kernel, many, pane), 1),
                isOnly(std::ranges::max(many)));
  }
}

TEST(Kll, FailsNoMoreOftenThanItsBoundSays) {
  // Each value is its own rank.
  Values ascending(10'000);
  std::iota(ascending.begin(), ascending.end(), 0);
  Values shuffled = ascending;
  std::shuffle(shuffled.begin(), shuffled.end(), seeded(5));
  for (double k : {8, 50, 269}) {
    auto kernel = kernelOf("kll", {k});
    double bound = family("kll").bound({k}, {"quantile"}, 0.01).error;
    for (size_t pane : {0, 20, 700}) {
      int reads = 0, failures = 0;
      for (int trial = 0; trial < 100; ++trial) {
        StateArray state =
            build(kernel, trial % 2 ? ascending : shuffled, pane);
        for (double q : {0.01, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.99}) {
          ++reads;
          failures += !(std::abs(quantile(state, q).at(0) / 9999 - q) <= bound);
        }
      }
      EXPECT_LE(failures, reads / 100) << "k " << k << ", panes of " << pane;
    }
  }
}

TEST(Kll, IdenticalPanesFlipTheirOwnCoins) {
  // A pane compacts once, and its coin decides whether the median is 4 or 5.
  auto kernel = kernelOf("kll", {9});
  Values pane = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  int high = 0;
  for (int trial = 0; trial < 2000; ++trial)
    high += quantile(build(kernel, pane), 0.5).at(0) == 5;
  EXPECT_NEAR(high, 1000, 100);
}

TEST(Kll, DependsOnlyOnTheSeed) {
  auto run = [](uint64_t seed) {
    StateArray state =
        build(kernelOf("kll", {50}, seed), lognormal(5000, 6), 300);
    return Values{quantile(state, 0.2).at(0), quantile(state, 0.5).at(0),
                  quantile(state, 0.8).at(0)};
  };
  EXPECT_EQ(run(1), run(1));
  EXPECT_NE(run(1), run(2));
}

TEST(DDSketch, KnowsItsBoundOnlyForOneSign) {
  auto bound = [](const Values &q, const Promises &promises) {
    return family("ddsketch")
        .bound({0.01}, {"quantile", q, true, promises}, 0.01);
  };
  ErrorTarget target{ErrorMetric::Relative, 0.01, 0};
  EXPECT_TRUE(bound({0.5}, {.minValue = 0}).meets(target));
  EXPECT_TRUE(bound({}, {.maxValue = 0}).meets(target));
  EXPECT_TRUE(bound({0}, {}).meets(target));
  EXPECT_TRUE(bound({1}, {}).meets(target));
  EXPECT_FALSE(bound({}, {}).meets(target));
  EXPECT_EQ(bound({0.5}, {-1, 1}).unknown,
            "it needs values of one sign: declare the source's range");
  EXPECT_EQ(must(family("ddsketch").sizeFor({"quantile", {0.5}}, target)),
            Params{0.01});
}

TEST(DDSketch, NeverExceedsItsBound) {
  for (double alpha : {0.5, 0.01, 1e-5})
    for (double sign : {1, -1})
      for (size_t pane : {0, 1, 333}) {
        Values values = lognormal(5000, 7);
        for (size_t i = 0; i < values.size(); ++i)
          values[i] *= i % 10 ? sign : 0;
        StateArray state = build(kernelOf("ddsketch", {alpha}), values, pane);
        std::ranges::sort(values);
        for (int i = 0; i <= 200; ++i) {
          double truth = trueQuantile(values, i / 200.0);
          ASSERT_NEAR(quantile(state, i / 200.0).at(0), truth,
                      alpha * std::abs(truth));
        }
      }
}

TEST(DDSketch, HoldsForEveryMagnitude) {
  auto random = seeded(8);
  Values values = {DBL_MAX, -DBL_MAX, DBL_MIN, DBL_TRUE_MIN, 1, 0};
  for (int i = 0; i < 20'000; ++i)
    values.push_back(
        std::bit_cast<double>(random() >> (i % 2 ? 0 : random() % 64)));
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  for (double alpha : {0.5, 0.01, 1e-5}) {
    auto kernel = kernelOf("ddsketch", {alpha});
    for (double value : values)
      ASSERT_LE(std::abs(static_cast<long double>(
                             quantile(build(kernel, {value}), 0.5).at(0)) -
                         value),
                alpha * std::abs(static_cast<long double>(value)))
          << value;
    EXPECT_LT(
        build(kernel, {-DBL_MAX, DBL_TRUE_MIN, DBL_MAX, INFINITY}).bytes(),
        200U);
  }
}

TEST(DDSketch, MergesAndSubtractsWithoutLoss) {
  auto kernel = kernelOf("ddsketch", {0.01});
  Values all = lognormal(10'000, 9);
  all.front() = all.back() = NAN;
  Values head(all.begin(), all.end() - 50), tail(all.end() - 50, all.end());
  StateArray state = build(kernel, all, 17);
  EXPECT_EQ(must(state.serialize(0)), must(build(kernel, all).serialize(0)));
  must(state.subtract(build(kernel, head)));
  EXPECT_EQ(must(state.serialize(0)), must(build(kernel, tail).serialize(0)));
  EXPECT_EQ(quantile(state, 0.9), quantile(build(kernel, tail), 0.9));
  EXPECT_THAT(errorOf(state.subtract(build(kernel, {-1}))),
              HasSubstr("not put in"));
}

TEST(DDSketch, CountsPastFourBillionRowsInABin) {
  auto kernel = kernelOf("ddsketch", {0.01});
  Values values = lognormal(1001, 5);
  StateArray state = build(kernel, values);
  for (int doubling = 0; doubling < 36; ++doubling) {
    StateArray copy(kernel, 1);
    must(copy.merge(state));
    must(state.merge(copy));
  }
  EXPECT_EQ(quantile(state, 0.5), quantile(build(kernel, values), 0.5));
}

TEST(DDSketch, MergesStatesThatLieAnywhere) {
  auto kernel = kernelOf("ddsketch", {0.01});
  auto bytesOf = [&](const Values &values) {
    return must(build(kernel, values).serialize(0));
  };
  std::mt19937_64 random = seeded(3);
  // Each state is itself merged, so that it counts some keys in an array.
  auto draw = [&] {
    Values values = lognormal(200 + random() % 400, random());
    double scale = std::array{1.0, 3.0, 40.0, 1e-9, -2.0}[random() % 5];
    for (double &value : values)
      value *= random() % 50 ? scale : 0;
    return values;
  };
  for (int trial = 0; trial < 100; ++trial) {
    Values first = draw(), second = draw(), third = draw(), all = first;
    StateArray state = build(kernel, first, 100);
    must(state.merge(build(kernel, second, 100)));
    AsapRun run{0, third.size(), nullptr, third.data()};
    must(state.update({&run, 1}));
    all.insert(all.end(), third.begin(), third.end());
    Values kept = all;
    all.insert(all.end(), second.begin(), second.end());
    ASSERT_EQ(must(state.serialize(0)), bytesOf(all));
    must(state.subtract(build(kernel, second, 100)));
    ASSERT_EQ(must(state.serialize(0)), bytesOf(kept));
    ASSERT_EQ(quantile(state, 0.3), quantile(build(kernel, kept), 0.3));
  }
}

} // namespace
} // namespace asap::test
