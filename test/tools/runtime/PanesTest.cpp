// Random plans over panes of every form and medium, many of which no planner
// would choose, must answer as the query does, on any schedule and with series
// that come and go.

#include "dialects/asap/Ops.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "passes/frontend/Frontend.h"
#include "plugins/host/Registry.h"
#include "tools/check/Reference.h"
#include "tools/runtime/data/MemorySource.h"
#include "tools/runtime/data/SyntheticLabels.h"
#include "tools/support/Installation.h"

#include <gmock/gmock.h>

using namespace asap;
using namespace asap::runtime;
using llvm::formatv;

namespace {
constexpr int64_t second = 1000;

std::string schema(llvm::StringRef kind, llvm::StringRef value = "f64") {
  return formatv("!pre.schema<{0} (timestamp: timestamp, value: {1}) time "
                 "timestamp open>",
                 kind, value);
}

class Panes : public testing::Test {
protected:
  Panes() {
    mlir::DialectRegistry dialects;
    registerDialects(dialects, families);
    context.appendDialectRegistry(dialects);
    context.loadAllAvailableDialects();
  }

  int64_t below(int64_t limit) {
    return int64_t(mixBits(seed, drawn++) % limit);
  }
  int64_t oneOf(std::vector<int64_t> all) {
    return all[below(std::ssize(all))];
  }

  mlir::OwningOpRef<mlir::ModuleOp> parse(const std::string &text) {
    auto module = mlir::parseSourceString<mlir::ModuleOp>(text, &context);
    auto manager = mlir::PassManager::on<mlir::ModuleOp>(&context);
    manager.addPass(createFrontendPass());
    if (!module || failed(manager.run(*module)))
      throw std::runtime_error("cannot parse\n" + text);
    return module;
  }

  /// Counters that each live for a while within 400s of 1970.
  MemorySource randomData() {
    MemorySource data;
    for (int64_t count = 1 + below(6); count > 0; --count) {
      size_t series =
          data.addSeries({{"__name__", "m"}, {"i", std::to_string(count)}});
      int64_t time = (below(600) - 400) * second,
              end = time + below(700) * second;
      for (double value = 0; time < end; value += double(below(9))) {
        value = below(20) ? value : 0;
        data.add(series, time, below(25) ? value : staleMarker());
        time += below(40) ? oneOf({second, 2 * second, 3500}) : 90 * second;
      }
    }
    return data;
  }

  Schedule randomSchedule() {
    int64_t start = below(3) ? below(20) * 12 * second : below(200 * second);
    int64_t end = start + below(150) * second;
    if (below(2))
      return Schedule::onCadence(start, end);
    if (below(2))
      return Schedule::overRange(start, end, oneOf({7, 12, 24}) * second);
    return Schedule::atInstants({start, end, start + 24 * below(9) * second});
  }

  std::string panesType(int64_t seconds) const {
    return schema(
        "state",
        formatv("!asap.panes<{0}, {1}s, right_closed>", family, seconds).str());
  }

  /// When and where a store is filled, and how long it lasts.
  std::string randomStore(int64_t reach, int64_t width) {
    if (below(6) == 0)
      return "query";
    int64_t retention =
        oneOf({0, reach, 1 + below(150), std::max<int64_t>(reach - width, 1)});
    std::string store = below(2) ? "ingestion" : "query kept";
    store += below(4) ? "" : " disk";
    return store +
           (retention ? formatv(" retention {0}s", retention).str() : "");
  }

  /// Defines `%w` from sliding windows, running totals or a histogram.
  std::string randomForm(int64_t length, int64_t offset) {
    int64_t width = oneOf({1, 2, 4, 6}), part = length / oneOf({1, 1, 2, 3});
    bool slides =
        part > width && part % width == 0 && length % part == 0 && below(3);
    std::string type = panesType(width), level = slides ? "%p" : "%f";
    std::string text =
        formatv("%p = asap.panes %m width {0}s {1} {2}(value) : {3}\n", width,
                slides ? formatv("length {0}s", part).str() : "", family,
                schema("samples"));
    if (!slides && family == "exact.count" && below(3))
      text += "%f = asap.running_totals %p : " + type + "\n";
    else if (!slides)
      text += formatv("%f = asap.exponential_histogram %p per_size {0} : {1}\n",
                      1 + below(3), type);
    // A second store may keep the newer panes elsewhere.
    for (int64_t stores = oneOf({0, 1, 1, 1, 1, 2}); stores > 0; --stores) {
      text += formatv("%s{0} = asap.materialize {1} {2} : {3}\n", stores, level,
                      randomStore(length + offset, width), type);
      level = "%s" + std::to_string(stores);
    }
    return text + formatv("%w = asap.window_merge %m [{0}] range {1}s offset "
                          "{2}s : {3}, {4}\n",
                          level, length, offset, schema("samples"), type)
                      .str();
  }

  /// Defines `%w`: a window of `%m`, from levels that may or may not be stored.
  std::string randomMerge(int64_t length, int64_t offset) {
    std::string text, levels, types;
    int64_t width = oneOf({1, 2, 4, 6});
    for (int64_t level = 0, last = below(3); level <= last; ++level) {
      int64_t finer =
          std::exchange(width, level ? width * oneOf({2, 3}) : width);
      text += level ? formatv("%p{0} = asap.coarsen %p{1} width {2}s : {3}\n",
                              level, level - 1, width, panesType(finer))
                          .str()
                    : formatv("%p0 = asap.panes %m width {0}s "
                              "{2}(value) : {1}\n",
                              width, schema("samples"), family)
                          .str();
      if (level < last && below(4) == 0)
        continue;
      bool stored = below(5) != 0;
      if (stored)
        text += formatv("%s{0} = asap.materialize %p{0} {1} : {2}\n", level,
                        randomStore(length + offset, width), panesType(width));
      levels += formatv("{0}%{1}{2}", levels.empty() ? "" : ", ",
                        stored ? "s" : "p", level);
      types += ", " + panesType(width);
    }
    return text + formatv("%w = asap.window_merge %m [{0}] range {1}s offset "
                          "{2}s : {3}{4}\n",
                          levels, length, offset, schema("samples"), types)
                      .str();
  }

  /// A plan, and the same workload as text.
  std::pair<std::string, std::string> randomWorkload() {
    int64_t length = oneOf({12, 24, 72, 1 + below(100)});
    int64_t offset = oneOf({0, 0, 12, below(30)});
    const char *metric = below(3) ? "m" : "r";
    bool counts = below(3) == 0;
    family = counts ? "exact.count" : "exact.counter";
    std::string plan = formatv(
        "%m = pre.scan @{0}\n{1}%r = asap.finalize %w {3} : {2}\n", metric,
        below(2) ? randomMerge(length, offset) : randomForm(length, offset),
        schema("state", "!asap.state<" + family + ">"),
        counts ? "count" : "increase");
    std::string text =
        formatv("{3}({0}[{1}s]{2})", metric, length,
                offset ? formatv(" offset {0}s", offset).str() : "",
                counts ? "count_over_time" : "increase");
    std::string root = "%r";
    if (below(3) == 0) {
      plan +=
          "%k = asap.materialize %r query kept : " + schema("instant") + "\n";
      root = "%k";
    }
    if (below(3) == 0) {
      const std::pair<const char *, const char *> shifts[] = {
          {"offset 7s", "offset 7s"},
          {"offset -24s", "offset -24s"},
          {"at 120000", "@ 120"},
          {"anchor start", "@ start()"},
          {"anchor end", "@ end()"}};
      auto [shift, modifier] = shifts[below(std::size(shifts))];
      int64_t step = oneOf({5, 12});
      plan += formatv("%q = pre.subquery {4} range 30s step {0}s : {1}\n"
                      "%t = pre.time_shift %q {2} : {3}\n"
                      "%a = pre.aggregate %t per_entity [sum(value)] : {3}\n",
                      step, schema("instant"), shift, schema("range"), root);
      text = formatv("sum_over_time({0}[30s:{1}s] {2})", text, step, modifier);
      root = "%a";
    }

    std::string when = formatv("every {0}s {1} {2}", oneOf({4, 12, 24, 7}),
                               below(4) ? "" : "phase 1s",
                               below(4) ? "" : "range 24s step 12s");
    auto workload = [&](const std::string &ops, const std::string &query) {
      // The query runs both before and after the rule that it may read.
      return formatv(
                 "pre.source @m\npre.source @r\n{0}pre.query @before {1}\n"
                 "pre.query @rule every 4s group \"g\" records \"r\" text "
                 "promql \"last_over_time(m[5s])\"\n"
                 "pre.query @ahead every 1m text promql \"m offset -{2}s\"\n"
                 "pre.query @after {1}\n",
                 ops, query, length)
          .str();
    };
    return {workload(plan, root + " " + when + " : " + schema("instant")),
            workload("", when + " text promql \"" + text + "\"")};
  }

  Registry families = loadFamilies().value();
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  /// Each trial starts the random numbers from a seed of its own.
  uint64_t seed = 0, drawn = 0;
  std::string family;
};

TEST_F(Panes, AnswerAsTheQueryDoes) {
  uint64_t values = 0, merged = 0, onDisk = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    seed = mixBits(0, trial);
    drawn = 0;
    auto [planText, writtenText] = randomWorkload();
    SCOPED_TRACE("trial " + std::to_string(trial) + "\n" + planText);
    auto plan = parse(planText), written = parse(writtenText);
    MemorySource data = randomData();
    auto reference = Reference::record(*written, data, randomSchedule());
    ASSERT_TRUE(reference) << reference.error();
    auto checked = reference->check(*plan);
    ASSERT_TRUE(checked) << checked.error();
    for (const QueryCheck &query : checked->queries)
      ASSERT_EQ(query.comparison.firstMiss, "");
    values += checked->queries.back().comparison.values;
    merged += checked->statistics.panesMerged;
    onDisk += checked->statistics.peakDiskBytes > 0;
  }
  EXPECT_GT(values, 5000u);
  EXPECT_GT(merged, 20000u);
  EXPECT_GT(onDisk, 100u);
}

// Far more series pass than the label table holds, so its numbers are reused
// while panes, a rule and a join all remember some.
TEST_F(Panes, OutlastChurnInBoundedMemory) {
  MemorySource data;
  for (int64_t i = 0; i < 4000; ++i) {
    size_t series =
        data.addSeries({{"__name__", "m"}, {"i", std::to_string(i)}});
    for (int64_t k = 0; k < 4; ++k)
      data.add(series, (i + k) * second, double(i));
  }
  auto module = parse(
      formatv("pre.deployment lookback 5s\npre.source @m\npre.source @r\n"
              "pre.query @rule every 1s group \"g\" records \"r\" text promql "
              "\"last_over_time(m[1s]) + last_over_time(m[2s])\"\n"
              "%m = pre.scan @r\n"
              "%p = asap.panes %m width 2s exact.max(value) : {0}\n"
              "%s = asap.materialize %p ingestion : {1}\n"
              "%w = asap.window_merge %m [%s] range 10s offset 0s : {0}, {1}\n"
              "%r = asap.finalize %w max : {2}\n"
              "pre.query @q %r every 2s : {3}\n",
              schema("samples"),
              schema("state", "!asap.panes<exact.max, 2s, right_closed>"),
              schema("state", "!asap.state<exact.max>"), schema("instant")));
  auto check = [](const Evaluation &result) {
    if (result.time < 20 * second)
      return;
    ASSERT_EQ(result.elements.size(), result.query == 0 ? 4u : 13u);
    for (const auto &[labels, value, histogram] : result.elements)
      ASSERT_EQ(value, 2 * std::stod(labels->back().second));
  };
  auto statistics =
      replay(*module, data, Schedule::onCadence(0, 3990 * second), {check});
  ASSERT_TRUE(statistics) << statistics.error();
  EXPECT_LT(statistics->peakSeries, 30u);
  EXPECT_LT(statistics->peakBytes, 30'000u);
}

// Items, totals and kept steps all hold label numbers from run to run. Each
// series comes back once it has been freed.
TEST_F(Panes, KeepTheirLabelsThroughChurn) {
  MemorySource data;
  for (int64_t i = 0; i < 3000; ++i) {
    size_t series = data.addSeries({{"__name__", "m"},
                                    {"g", std::to_string(i / 3)},
                                    {"i", std::to_string(i)}});
    for (int64_t k : {0, 1, 2, 3, 40, 41})
      data.add(series, (i + k) * second, double(i + 1));
  }
  std::string top = "spacesaving<capacity = 50>";
  auto typesOf = [&](const std::string &name) {
    family = name;
    return std::pair(panesType(2),
                     schema("state", "!asap.state<" + name + ">"));
  };
  auto [itemPanes, itemState] = typesOf(top);
  auto [countPanes, countState] = typesOf("exact.count");
  const char *source = "pre.deployment lookback 2s\n"
                       "pre.source @m range [value = [0.0, 1.0e+6]]\n";
  auto plan = parse(
      source +
      formatv("%m = pre.scan @m\n"
              "%p = asap.panes %m width 2s without [i] {0}(value) item [i] "
              "non_negative : {1}\n"
              "%s = asap.materialize %p query kept : {2}\n"
              "%w = asap.window_merge %m [%s] range 9s offset 0s : {1}, {2}\n"
              "%top = asap.summary_estimate %w topk(1.0) : {3}\n"
              "pre.query @top %top every 2s : {6}\n"
              "%c = asap.panes %m width 2s exact.count(value) : {1}\n"
              "%t = asap.running_totals %c : {4}\n"
              "%u = asap.materialize %t ingestion : {4}\n"
              "%v = asap.window_merge %m [%u] range 10s offset 0s : {1}, {4}\n"
              "%n = asap.finalize %v count : {5}\n"
              "%k = asap.materialize %n query kept : {6}\n"
              "pre.query @counts %k every 2s range 8s step 4s : {6}\n",
              top, schema("samples"), itemPanes, itemState, countPanes,
              countState, schema("instant"))
          .str());
  auto written =
      parse(std::string(source) + "pre.query @top every 2s text promql \"topk "
                                  "without (i) (1, sum_over_time(m[9s]))\"\n"
                                  "pre.query @counts every 2s range 8s step 4s "
                                  "text promql \"count_over_time(m[10s])\"\n");

  // There is room for every item, so the sketch is exact.
  auto answersOf = [&](mlir::ModuleOp module) {
    std::set<std::tuple<size_t, int64_t, int64_t, LabelSet, double>> answers;
    auto collect = [&](const Evaluation &result) {
      for (const auto &[labels, value, histogram] : result.elements)
        answers.emplace(result.query, result.runTime, result.time, *labels,
                        value);
    };
    auto statistics =
        replay(module, data, Schedule::onCadence(0, 3000 * second), {collect});
    EXPECT_LT(statistics.value().peakSeries, 60u);
    return answers;
  };
  auto expected = answersOf(*written);
  EXPECT_GT(expected.size(), 50'000u);
  EXPECT_TRUE(answersOf(*plan) == expected);
}

} // namespace
