#include "tools/runtime/exec/Doubts.h"

#include "tools/runtime/exec/ScanReader.h"
#include "tools/runtime/storage/StateKeys.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace asap::runtime {
namespace {

bool isHuge(double value) {
  return std::isfinite(value) && std::abs(value) > hugeValue;
}

class DoubtedSelector {
public:
  DoubtedSelector(Context &context, StatesNode &states, Doubts doubts,
                  const std::vector<ScanWindow> &windows,
                  std::vector<MatrixNode *> others)
      : context(context), states(states), doubts(doubts),
        others(std::move(others)) {
    for (const ScanWindow &window : windows)
      selectors.emplace_back(window, ScanReader(context, window.scan));
  }

  Shared<Matrix> operator()(const Moment &at) {
    Shared<States> rows = states.at(at);
    std::vector<Shared<Matrix>> given;
    given.reserve(others.size());
    for (MatrixNode *other : others)
      given.push_back(other->at(at));
    doubted.clear();
    doubtValues(at, given);
    if (doubts.signs != Doubts::Signs::Any)
      doubtSigns(*rows);
    Matrix result{rows->start, rows->end};
    if (!doubted.empty())
      gather(result, rows->labels, at, given);
    return share(std::move(result));
  }

private:
  void doubtValues(const Moment &at, std::span<const Shared<Matrix>> given);
  void doubtSigns(const States &rows);
  void gather(Matrix &result, const LabelColumn &order, const Moment &at,
              std::span<const Shared<Matrix>> given);

  Context &context;
  StatesNode &states;
  Doubts doubts;
  std::vector<std::pair<ScanWindow, ScanReader>> selectors;
  std::vector<MatrixNode *> others;
  llvm::DenseSet<LabelId> doubted;
  Estimates least, greatest;
};

void DoubtedSelector::doubtValues(const Moment &at,
                                  std::span<const Shared<Matrix>> given) {
  for (auto &[window, series] : selectors) {
    Span span = window.at(at.time);
    series.open(span);
    for (size_t row = 0; row < series.size(); ++row) {
      SeriesView view = series[row];
      if ((doubts.hugeValues && view.mayHoldHugeAfter(span.start)) ||
          view.hasHistogramIn(span))
        doubted.insert(series.labels()[row]);
    }
  }
  for (const Shared<Matrix> &windows : given)
    for (auto [row, labels] : llvm::enumerate(windows->labels)) {
      Samples samples = windows->read(row, context.room);
      if ((doubts.hugeValues && llvm::any_of(samples.values, isHuge)) ||
          !samples.histograms.empty())
        doubted.insert(labels);
    }
}

/// An estimate with a relative error has the sign of the true value. A NaN
/// hides the least value, and so is doubted too.
void DoubtedSelector::doubtSigns(const States &rows) {
  auto read = [&](double q, Estimates &out) {
    check(rows.states.estimate(
        {"quantile", {&q, 1}, {rows.start, rows.end, 0, 1}}, out));
  };
  read(0, least);
  if (llvm::all_of(least.values, [](double value) { return value >= 0; }))
    return;
  read(1, greatest);
  if (doubts.signs == Doubts::Signs::AllSeries) {
    if (!llvm::all_of(greatest.values, [](double value) { return value <= 0; }))
      doubted.insert_range(rows.labels);
    return;
  }
  for (auto [slot, low, high] :
       llvm::zip(least.positions, least.values, greatest.values))
    if (!(low >= 0) && !(high <= 0))
      doubted.insert(rows.labels[slot]);
}

void DoubtedSelector::gather(Matrix &result, const LabelColumn &order,
                             const Moment &at,
                             std::span<const Shared<Matrix>> given) {
  // The parts of one series' window do not overlap.
  llvm::DenseMap<LabelId, std::map<int64_t, SampleBuffer>> parts;
  auto keep = [&](LabelId labels, Samples samples) {
    context.statistics.samplesRead += samples.size();
    if (!samples.empty())
      parts[labels][samples.times.front()].assign(samples, {});
  };
  for (auto &[window, series] : selectors) {
    Span span = window.at(at.time);
    series.open(span);
    for (size_t row = 0; row < series.size(); ++row) {
      if (!doubted.contains(series.labels()[row]))
        continue;
      SeriesView view = series[row];
      // From a series' first histogram on, storage keeps its raw samples.
      if (!view.series.hadHistogram ||
          span.start < view.series.lastBeforeHistograms)
        series.requireRaw(span);
      keep(series.labels()[row], view.read(view.find(span), context.room));
    }
  }
  for (const Shared<Matrix> &windows : given)
    for (auto [row, labels] : llvm::enumerate(windows->labels))
      if (doubted.contains(labels))
        keep(labels, windows->read(row, context.room));

  for (LabelId labels : order) {
    auto found = parts.find(labels);
    if (found == parts.end())
      continue;
    result.labels.push_back(labels);
    SampleBuffer &all =
        result.owned.emplace_back(std::move(found->second.begin()->second));
    for (const auto &[start, part] : llvm::drop_begin(found->second))
      for (size_t i = 0; i < part.times.size(); ++i)
        all.add(part.times[i], part.values[i],
                part.histograms.empty() ? nullptr : part.histograms[i]);
  }
}

/// The rows of `exact` for the series of `doubted`, and those of `others` for
/// the rest. Each of the three has some of the series of `order`, in that
/// order.
Vector interleave(const LabelColumn &order, const Vector &others,
                  const LabelColumn &doubted, const Vector &exact) {
  auto isNext = [](const LabelColumn &column, size_t &next, LabelId labels) {
    bool found = next < column.size() && column[next] == labels;
    next += found;
    return found;
  };
  size_t nextOther = 0, nextDoubted = 0, nextExact = 0;
  Vector result;
  for (LabelId series : order) {
    bool isOther = isNext(others.labels, nextOther, series);
    bool isDoubted = isNext(doubted, nextDoubted, series);
    if (isNext(exact.labels, nextExact, series))
      result.addRow(exact, nextExact - 1);
    else if (isOther && !isDoubted)
      result.addRow(others, nextOther - 1);
  }
  return result;
}

} // namespace

Compute<Matrix> selectDoubted(Context &context, StatesNode &states,
                              Doubts doubts,
                              const std::vector<ScanWindow> &selectors,
                              std::vector<MatrixNode *> others) {
  return DoubtedSelector(context, states, doubts, selectors, std::move(others));
}

Compute<Vector> replaceDoubted(Context &context, StatesNode &states,
                               Compute<Vector> answers, MatrixNode &doubted,
                               VectorNode &exact, bool keepsName) {
  return [&context, &states, &doubted, &exact, keepsName,
          answers = std::move(answers),
          dropName = mapLabels(context.labels, withoutName)](
             const Moment &at) mutable {
    Shared<Matrix> windows = doubted.at(at);
    Vector result = windows->labels.empty()
                        ? *answers(at)
                        : interleave(states.at(at)->labels, *answers(at),
                                     windows->labels, *exact.at(at));
    if (!keepsName) {
      result.labels = dropName(result.labels);
      context.labels.requireDistinct(result.labels);
    }
    return share(std::move(result));
  };
}

Compute<States> rebuildIfOdd(Context &context, StatesNode &merged,
                             const ScanWindow &window, StatesNode &rebuilt) {
  return [&merged, &rebuilt, window,
          series = ScanReader(context, window.scan)](const Moment &at) mutable {
    Shared<States> states = merged.at(at);
    Span span = window.at(at.time);
    series.open(span);
    bool isOdd = !states->oddWeights.empty();
    for (size_t row = 0; row < series.size() && !isOdd; ++row)
      isOdd = series[row].hasHistogramIn(span);
    return isOdd ? rebuilt.at(at) : states;
  };
}

} // namespace asap::runtime
