#include "tools/runtime/exec/metricsql/Measures.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/exec/metricsql/Buckets.h"
#include "tools/runtime/math/Accumulators.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/storage/SampleSearch.h"

namespace asap::runtime {

static void addUnlessNaN(Vector &rows, LabelId labels, double value) {
  if (!std::isnan(value))
    rows.add(labels, value);
}

int64_t rollupWindowAt(const Formula &seconds, const Moment &at) {
  double length = evaluateOnce(seconds, at) * msPerSecond;
  if (!(length >= 0 && length <= double(maxDuration)))
    throw EvaluationError("the window of a rollup is out of range");
  return std::llround(length);
}

Compute<Vector> rollUp(Context &context, Gathered windows,
                       RollupFunction function, Formula window,
                       Formula parameter, Staleness staleness) {
  return [&table = context.labels, &room = context.room,
          windows = std::move(windows), function = std::move(function),
          window = std::move(window), parameter = std::move(parameter),
          staleness](const Moment &at) {
    int64_t length = rollupWindowAt(window, at);
    auto [matrix, time, step] = windows.at(at);
    RollupCall call{time, length, step,
                    parameter ? evaluateOnce(parameter, at) : 0};
    Shared<Vector> live =
        staleness.selector ? staleness.selector->at(at) : nullptr;
    LabelIndex &index = table.scratchIndex();
    for (size_t row = 0; live && row < live->size(); ++row)
      index.insert(live->labels[row], 0);

    Vector result;
    for (size_t row = 0; row < matrix->labels.size(); ++row) {
      Samples samples = matrix->read(row, room);
      bool hasEnded = live &&
                      index.find(matrix->labels[row]) == LabelIndex::none &&
                      countUpTo(samples, time) >
                          countUpTo(samples, time - staleness.lookback);
      if (!hasEnded)
        addUnlessNaN(result, matrix->labels[row], function(samples, call));
    }
    return share(std::move(result));
  };
}

Compute<Vector> overSteps(Gathered values, RangeFunction function,
                          Formula parameter) {
  // Every step gives the same, for as long as the input stays the same object.
  return
      [values = std::move(values), function, parameter = std::move(parameter),
       input = std::weak_ptr<const Matrix>(),
       known = Shared<Vector>()](const Moment &at) mutable {
        Shared<Matrix> matrix = values.at(at).matrix;
        if (input.lock() == matrix)
          return known;
        double argument = parameter ? evaluateOnce(parameter, at) : 0;
        RangeCall call{matrix->start, matrix->end, matrix->end, {&argument, 1}};
        Vector result;
        SampleBuffer room;
        for (size_t row = 0; row < matrix->labels.size(); ++row)
          addUnlessNaN(
              result, matrix->labels[row],
              function(matrix->read(row, room), call).value_or(notANumber));
        input = matrix;
        return known = share(std::move(result));
      };
}

Compute<Vector> readBuckets(Context &context, Gathered values,
                            const Grouping &grouping, HistogramReading reading,
                            Formula parameter) {
  return [&table = context.labels, &room = context.room,
          values = std::move(values), reading, parameter = std::move(parameter),
          toGroups = mapToGroups(context, grouping),
          toBounds = LabelMemo<std::optional<BucketBounds>>(context.labels,
                                                            readBounds),
          input = std::weak_ptr<const Matrix>(),
          isUsed = std::vector<bool>()](const Moment &at) mutable {
    double argument = evaluateOnce(parameter, at);
    Shared<Matrix> matrix = values.at(at).matrix;
    if (input.lock() != matrix) {
      input = matrix;
      isUsed.clear();
      for (size_t row = 0; row < matrix->labels.size(); ++row)
        isUsed.push_back(
            std::ranges::any_of(matrix->read(row, room).values,
                                [](double count) { return count > 0; }));
    }

    Groups groups(table, toGroups(matrix->labels));
    const auto &bounds = toBounds(matrix->labels);
    std::vector<Histogram> histograms(groups.labels.size());
    for (size_t row = 0; row < bounds.size(); ++row) {
      Samples samples = matrix->read(row, room);
      size_t count = countUpTo(samples, at.time);
      bool isPresent = count > 0 && samples.times[count - 1] == at.time;
      if (bounds[row])
        histograms[groups.ofRow[row]].add(
            *bounds[row], isPresent ? samples.values[count - 1] : notANumber,
            isUsed[row]);
    }
    Vector result;
    for (size_t i = 0; i < histograms.size(); ++i)
      addUnlessNaN(result, groups.labels[i],
                   reading == HistogramReading::Quantile
                       ? histograms[i].quantile(argument)
                       : histograms[i].share(argument));
    return share(std::move(result));
  };
}

} // namespace asap::runtime
