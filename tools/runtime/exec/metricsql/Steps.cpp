#include "tools/runtime/exec/metricsql/Steps.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/storage/SampleSearch.h"

#include <cmath>

namespace asap::runtime {
namespace {

constexpr size_t maxGathered = 50'000'000;

void requireFits(size_t count) {
  if (count > maxGathered)
    throw EvaluationError("a graph or a subquery has more than " +
                          std::to_string(maxGathered) +
                          " steps or samples: give it a longer step");
}

class Gatherer {
public:
  void add(LabelId series, int64_t time, double value) {
    auto [row, isNew] = rows.try_emplace(series, rows.size());
    if (isNew) {
      result.labels.push_back(series);
      result.owned.emplace_back();
    }
    result.owned[row->second].add(time, value);
    requireFits(++total);
  }

  Shared<Matrix> finish(int64_t start, int64_t end) {
    result.start = start;
    result.end = end;
    return share(std::move(result));
  }

private:
  Matrix result{};
  llvm::DenseMap<LabelId, uint32_t> rows;
  size_t total = 0;
};

bool holdsNaN(const Matrix &matrix) {
  SampleBuffer room;
  for (size_t row = 0; row < matrix.labels.size(); ++row)
    if ((!matrix.snapshot ||
         (*matrix.snapshot)[matrix.stored[row].first].mayHoldNaNAfter(
             matrix.start)) &&
        std::ranges::any_of(matrix.read(row, room).values,
                            [](double value) { return std::isnan(value); }))
      return true;
  return false;
}

} // namespace

Steps::Times Steps::around(const Moment &at) const {
  auto milliseconds = [&](const Formula &seconds) {
    double value = evaluateOnce(seconds, at) * msPerSecond;
    if (!(std::abs(value) <= double(maxTime)))
      throw EvaluationError("the steps of a graph are out of range");
    return int64_t(std::llround(value));
  };
  int64_t length = std::max<int64_t>(milliseconds(step), 1);
  int64_t before = std::max<int64_t>(at.time - milliseconds(from), 0) / length;
  int64_t end = std::max(milliseconds(to), at.time);
  int64_t after = (end - at.time) / length;
  requireFits(before + after);
  return {at.time - before * length, at.time + after * length, length, end};
}

Compute<Matrix> gatherWindows(MatrixNode &input, Steps steps) {
  return [&input, steps = std::move(steps)](Moment at) {
    auto [first, last, step, end] = steps.around(at);
    at.time = first;
    Shared<Matrix> windows = input.at(at);
    if (first == end && !holdsNaN(*windows))
      return windows;

    // Windows overlap, so only as many are read as it takes to cover them all.
    int64_t start = windows->start, covered = start;
    int64_t stride =
        std::max(step, floorToMultiple(windows->end - start, step));
    Gatherer gatherer;
    SampleBuffer room;
    while (true) {
      for (size_t row = 0; row < windows->labels.size(); ++row) {
        Samples samples = windows->read(row, room);
        for (size_t i = countUpTo(samples, covered); i < samples.size(); ++i)
          if (!std::isnan(samples.values[i]))
            gatherer.add(windows->labels[row], samples.times[i],
                         samples.values[i]);
      }
      covered = windows->end;
      if (at.time == end)
        return gatherer.finish(start, covered - (end - last));
      at.time = std::min(at.time + stride, end);
      windows = input.at(at);
    }
  };
}

Compute<Matrix> gatherValues(VectorNode &input, Steps steps) {
  return [&input, steps = std::move(steps)](Moment at) {
    auto [first, last, step, end] = steps.around(at);
    Gatherer gatherer;
    for (at.time = first; at.time <= last; at.time += step) {
      Shared<Vector> rows = input.at(at);
      for (size_t row = 0; row < rows->size(); ++row)
        gatherer.add(rows->labels[row], at.time, rows->values[row]);
    }
    return gatherer.finish(first - 1, last);
  };
}

Gathered::Result Gathered::at(Moment moment) const {
  Steps::Times times = steps.around(moment);
  int64_t toLast = times.last - std::exchange(moment.time, times.last);
  Shared<Matrix> matrix = node.at(moment);
  return {matrix, matrix->end - toLast - lead, times.step};
}

} // namespace asap::runtime
