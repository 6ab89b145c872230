// A program that is put together without MLIR, and a plain model of the samples
// that says what it must answer.

#ifndef ASAP_TEST_TOOLS_RUNTIME_STORAGE_RIG_H
#define ASAP_TEST_TOOLS_RUNTIME_STORAGE_RIG_H

#include "plugins/host/Registry.h"
#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/exec/Evaluator.h"
#include "tools/runtime/exec/Summaries.h"
#include "tools/runtime/exec/WindowMerge.h"
#include "tools/runtime/exec/Windows.h"
#include "tools/runtime/storage/Storage.h"

#include <deque>
#include <gmock/gmock.h>

namespace asap::runtime {

inline LabelSet seriesNumber(int64_t number) {
  return {{"__name__", "m"},
          {"i", std::to_string(number)},
          {"odd", number % 2 ? "yes" : "no"}};
}

inline ScanPtr scanOfM(bool onlyOdd = false) {
  return std::make_shared<ScanSpec>(
      "m", std::vector<std::string>(onlyOdd, "odd"),
      [onlyOdd](const LabelSet &labels) {
        return !onlyOdd || labelValue(labels, "odd") == "yes";
      });
}

inline std::shared_ptr<Kernel> countKernel() {
  static const Registry registry = [] {
    Registry loaded;
    EXPECT_TRUE(loaded.addLibrary(ASAP_EXACT_FAMILIES));
    return loaded;
  }();
  return Kernel::create(*registry.find("exact.count"), {}).value();
}

/// The first query sums each series' raw samples in the last `length`. The
/// others count them, each from panes of another form.
inline std::shared_ptr<const Program> windowsOf(const ScanPtr &scan,
                                                int64_t length) {
  auto program = std::make_shared<Program>();
  auto add = [&]<typename T>(const Recipe<Compute<T>> &compute, Pass pass) {
    auto id = OperatorId(program->operators.size());
    Operator &op = program->operators.emplace_back();
    op.make = [compute](Graph &graph) {
      return std::make_unique<NodeOf<T>>(compute(graph));
    };
    if (!pass) {
      op.inputs = {id - 1};
      program->queries.push_back({0, Evaluation::Kind::Vector, id});
    }
    op.pass = std::move(pass);
    return NodeRef<T>{id};
  };
  ContextRef context;
  auto raw = add(defer(selectRange, context, scan, length, /*isClosed=*/false),
                 readRaw(scan, length));
  add(defer(overTime, context, raw, findRangeFunction("sum"),
            std::vector<Formula>(), true),
      nullptr);

  using enum LevelSpec::Form;
  std::vector<LevelSpec> forms[] = {
      {{Tumbling, std::nullopt, 10, 10}, {Tumbling, 0, 50, 50}},
      {{Tumbling, std::nullopt, 20, 20}, {RunningTotals, 0, 20, 20}},
      {{Tumbling, std::nullopt, 10, 10}, {ExponentialHistogram, 0, 10, 10, 2}},
      {{Sliding, std::nullopt, 100, length}}};
  for (std::vector<LevelSpec> &levels : forms) {
    levels.back().store(std::nullopt, /*onDisk=*/levels.back().width == 50);
    if (levels.back().form == Tumbling)
      levels[0].store(200, false);
    auto chain = std::make_shared<ChainSpec>(
        ChainSpec{scan, countKernel(), std::nullopt, "count"});
    chain->levels = levels;
    chain->finish();
    PaneWindow window{{}, length, 0, 0};
    for (size_t index = 0; index < levels.size(); ++index)
      if (levels[index].stored)
        window.levels.push_back({chain, index});
    auto states = add(defer(mergeWindow, context, window), readPanes(window));
    add(defer(readStates, context, states, std::string("count"),
              std::vector<double>(), true),
        nullptr);
  }
  return program;
}

/// By series number and time.
using Model = std::map<int64_t, std::map<int64_t, double>>;

/// Makes `page` all that `storage` and `model` have of its series in `span`.
inline int64_t replaceIn(Storage &storage, Model &model, Span span,
                         const Model &page) {
  std::deque<LabelSet> labels;
  std::deque<SampleBuffer> buffers;
  std::vector<Arrival> arrivals;
  for (const auto &[number, samples] : page) {
    std::map<int64_t, double> &known = model[number];
    known.erase(known.upper_bound(span.start), known.upper_bound(span.end));
    known.insert(samples.begin(), samples.end());
    SampleBuffer &buffer = buffers.emplace_back();
    for (auto [time, value] : samples)
      buffer.add(time, value);
    arrivals.push_back(
        {&labels.emplace_back(seriesNumber(number)), buffer.run()});
  }
  return storage.replace(span, arrivals);
}

/// Checks each query of `windowsOf` over `window`, whose length must be theirs.
inline void expectWindows(Evaluator &evaluator, const Model &model, Span window,
                          bool onlyOdd = false) {
  std::map<LabelSet, double> sums, counts;
  for (const auto &[number, samples] : model) {
    LabelSet labels = seriesNumber(number);
    for (auto at = samples.upper_bound(window.start);
         at != samples.end() && at->first <= window.end; ++at)
      if (!isStaleMarker(at->second) && (!onlyOdd || number % 2)) {
        sums[labels] += at->second;
        ++counts[labels];
      }
  }
  for (size_t query = 0; query < 5; ++query) {
    std::map<LabelSet, double> found;
    for (const Evaluation::Element &element :
         evaluator.evaluate(query, {window.end}).elements)
      found[*element.labels] = element.value;
    ASSERT_EQ(found, query ? counts : sums)
        << "query " << query << " at " << window.end;
  }
}

} // namespace asap::runtime

#endif // ASAP_TEST_TOOLS_RUNTIME_STORAGE_RIG_H
