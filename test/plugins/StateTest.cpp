// What holds for the states of every bundled family.

#include "test/plugins/Items.h"
#include "tools/support/Installation.h"

using namespace testing;

namespace asap::test {
namespace {

Question questionFor(const Family &each, const Family::Statistic &statistic) {
  return promised(statistic.name,
                  Values(statistic.argumentCount, each.takesItems() ? 3 : 0.5));
}

Params paramsFor(const Family &each, double error) {
  return sized(each.name(), questionFor(each, each.statistics()[0]), error,
               0.1);
}

void fill(StateArray &state, const Family &each, size_t rows,
          int64_t start = 0) {
  Stream stream = skewed(rows, 1e5, rows);
  std::vector<int64_t> times(rows), groups(rows);
  std::iota(times.begin(), times.end(), start);
  std::ranges::transform(times, groups.begin(),
                         [](int64_t time) { return time % 4; });
  std::vector<AsapColumn> columns;
  if (each.holdsAllGroups())
    columns.push_back({AsapTypeInt64, groups.data()});
  if (each.takesItems())
    columns.push_back({AsapTypeInt64, stream.items.data()});
  must(state.update({{{0, rows, times.data(), stream.weights.data()}}}, nullptr,
                    columns, each.holdsAllGroups()));
}

Values answers(const StateArray &state, const Family &each) {
  Values all;
  int64_t one = 1;
  AsapColumn item{AsapTypeInt64, &one};
  for (const Family::Statistic &statistic : each.statistics()) {
    Values arguments = questionFor(each, statistic).arguments;
    for (double value : estimate(state, {.statistic = statistic.name,
                                         .arguments = arguments,
                                         .window = {-1, 9999, 0, 1},
                                         .item = {&item, 1}})
                            .values)
      all.push_back(value);
  }
  return all;
}

template <typename Test>
void forEachFamily(Test test) {
  Registry registry = must(loadFamilies());
  for (const Family *each : registry.families()) {
    SCOPED_TRACE(each->name());
    test(*each);
  }
}

TEST(EveryFamily, SurvivesSerializationAndRefusesDamage) {
  forEachFamily([](const Family &each) {
    auto kernel = kernelOf(each.name(), paramsFor(each, 0.45));
    for (size_t rows : {0, 3, 2000}) {
      StateArray state(kernel, 1), copy(kernel, 1);
      fill(state, each, rows);
      std::string bytes = must(state.serialize(0));
      must(copy.deserialize(0, bytes));
      EXPECT_EQ(must(copy.serialize(0)), bytes);
      EXPECT_EQ(answers(state, each).empty(), rows == 0);
      for (size_t i = 0; i < bytes.size(); i += 1 + i / 4) {
        std::string damaged = bytes;
        damaged[i] ^= 4;
        EXPECT_FALSE(copy.deserialize(0, damaged));
        EXPECT_FALSE(copy.deserialize(0, bytes.substr(0, i)));
      }
      if (rows == 0) // Each of the two has yet to draw its own seed.
        continue;
      fill(state, each, 50, 5000);
      fill(copy, each, 50, 5000);
      EXPECT_THAT(answers(copy, each),
                  Pointwise(DoubleNear(1e-9), answers(state, each)));
    }
  });
}

TEST(EveryFamily, RefusesMoreRowsThanItCanCount) {
  for (const char *name : {"cms", "countsketch-heap", "ddsketch", "entropy",
                           "exact.count", "exact.moments", "exact.regression",
                           "kll", "parametric", "reservoir", "univmon"}) {
    SCOPED_TRACE(name);
    const Family &each = family(name);
    auto kernel = kernelOf(name, paramsFor(each, 0.45));
    StateArray state(kernel, 1), copy(kernel, 1);
    fill(state, each, 4);
    auto twice = [&] {
      must(copy.deserialize(0, must(state.serialize(0))));
      return state.merge(copy);
    };
    for (int bits = 2; bits < 63; ++bits)
      must(twice());
    EXPECT_FALSE(answers(state, each).empty());
    EXPECT_THAT(errorOf(twice()), HasSubstr("too many rows"));
  }
}

TEST(CountSketch, RefusesACounterThatOverflowsWhileTheTotalDoesNot) {
  Stream half{{1, 2}, {1e308, -1e308}};
  Stream whole{{1, 2, 1}, {1e308, -1e308, 1e308}};
  // As cells, and as exact weights.
  for (const Params &params : {Params{7, 1}, Params{100, 1}}) {
    auto kernel = kernelOf("countsketch", params);
    EXPECT_THAT(errorOf(half.build(kernel).merge(half.build(kernel))),
                HasSubstr("too large"));
    EXPECT_THAT([&] { whole.build(kernel); },
                ThrowsMessage<std::runtime_error>(HasSubstr("too large")));
  }
}

TEST(EveryFamily, MeasuresBetweenAnyTwoTimes) {
  std::vector<int64_t> times = {INT64_MIN, INT64_MAX};
  for (auto [name, statistic] : {std::pair{"exact.step", "irate"},
                                 {"exact.counter", "rate"},
                                 {"exact.regression", "deriv"}})
    for (size_t paneRows : {0, 1})
      EXPECT_THAT(
          estimate(
              build(kernelOf(name), {0, 0x1p64}, paneRows, times.data()),
              {.statistic = statistic, .window = {times[0], times[1], 1, 1}})
              .values,
          isOnly(1000))
          << name;
}

TEST(Reservoir, RestoredEmptyStatesSampleIndependently) {
  StateArray states(kernelOf("reservoir", {10}), 3);
  Values values(1000);
  std::iota(values.begin(), values.end(), 0);
  for (size_t slot : {1, 2}) {
    must(states.deserialize(slot, must(states.serialize(0))));
    must(states.update({{{slot, values.size(), nullptr, values.data()}}}));
  }
  Values means = estimate(states, {"avg"}).values;
  EXPECT_NE(means.at(0), means.at(1));
}

TEST(EveryFamily, KeepsSmallStatesSmallAndPredictsItsSize) {
  forEachFamily([](const Family &each) {
    Params params = paramsFor(each, 0.02);
    StateArray state(kernelOf(each.name(), params), 1);
    fill(state, each, 4);
    EXPECT_LT(state.bytes(), 2000U);

    params = paramsFor(each, 0.3);
    state = StateArray(kernelOf(each.name(), params), 1);
    fill(state, each, 5000);
    Promises promises = promised("").promises;
    promises.maxDistinct = 3000;
    promises.minValue = 1;
    promises.maxValue = 4;
    double ratio = each.costs(params, 5000, promises).stateBytes /
                   static_cast<double>(state.bytes());
    EXPECT_THAT(ratio, AllOf(Gt(0.5), Lt(2)));
  });
}

TEST(EveryFamily, SizesMeetTheirOwnBounds) {
  forEachFamily([](const Family &each) {
    for (const Family::Statistic &statistic : each.statistics())
      for (double error : {0.9, 0.3, 0.05})
        for (double failure : {0.9, 0.01, 1e-9}) {
          if (error > 0.5 && each.name() == "ddsketch")
            continue;
          Question question = questionFor(each, statistic);
          ErrorBound bound = each.bound(
              sized(each.name(), question, error, failure), question, failure);
          EXPECT_TRUE(bound.evidence == Evidence::Measured
                          ? !bound.isKnown()
                          : bound.meets({statistic.metric, error, failure}))
              << statistic.name << " " << error << " " << failure << " "
              << bound.unknown;
        }
  });
}

} // namespace
} // namespace asap::test
