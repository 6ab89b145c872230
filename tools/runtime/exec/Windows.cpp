#include "tools/runtime/exec/Windows.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/exec/ScanReader.h"
#include "tools/runtime/math/EvaluationError.h"

namespace asap::runtime {

/// Prometheus's default for the samples that one query may hold.
static constexpr size_t maxSubquerySamples = 50'000'000;

Pass readRaw(ScanPtr scan, int64_t length) {
  return [scan = std::move(scan), length](const Demand &demand, Needs &needs) {
    Needs::OfScan &need = needs.of(scan);
    need.rawReads.add(demand.times.extendedBack(length));
    need.allReads.add(need.rawReads);
    return demand;
  };
}

Compute<Vector> selectInstant(Context &context, const ScanPtr &scan,
                              int64_t lookback) {
  return
      [series = ScanReader(context, scan), lookback](const Moment &at) mutable {
        Span span{at.time - lookback, at.time};
        series.openRaw(span);
        Vector result;
        for (size_t row = 0; row < series.size(); ++row) {
          std::optional<Point> last = series[row].latest(span);
          if (!last)
            continue;
          result.add(series.labels()[row], last->value,
                     isHistogramMarker(last->value)
                         ? series[row].histogramAt(last->time)
                         : nullptr);
          result.times.push_back(last->time);
        }
        return share(std::move(result));
      };
}

Compute<Matrix> selectRange(Context &context, const ScanPtr &scan,
                            int64_t length, bool isClosed) {
  return [&context, series = ScanReader(context, scan), length,
          isClosed](const Moment &at) mutable {
    Span span{at.time - length - isClosed, at.time};
    series.openRaw(span);
    Matrix result{at.time - length, at.time, {}, &context.snapshot};
    result.labels.reserve(series.size());
    result.stored.reserve(series.size());
    for (size_t row = 0; row < series.size(); ++row) {
      series.lookAhead(row, span.start);
      Positions window = series[row].find(span);
      if (window.empty())
        continue;
      result.labels.push_back(series.labels()[row]);
      result.stored.emplace_back(series.slotOf(row), window);
      context.statistics.samplesRead += window.size();
    }
    return share(std::move(result));
  };
}

Compute<Vector> readInput(Context &context, size_t index) {
  return [&context, index](const Moment &at) {
    if (!context.inputs)
      throw ReplayError("nothing supplies the values of asap.input");
    Vector result;
    for (const Evaluation::Element &row : context.inputs(index, at))
      result.add(context.labels.internShared(row.labels), row.value,
                 row.histogram);
    return share(std::move(result));
  };
}

static Shared<Matrix> collectSteps(Context &context, VectorNode &input,
                                   Moment at, int64_t length, int64_t step,
                                   bool isClosed) {
  auto requireFits = [](size_t samples) {
    if (samples > maxSubquerySamples)
      throw EvaluationError("a subquery has more than " +
                            std::to_string(maxSubquerySamples) +
                            " steps or samples: give it a longer step");
  };
  requireFits(length / step);
  Matrix result{at.time - length, at.time};
  llvm::DenseMap<LabelId, uint32_t> rows;
  size_t total = 0;
  for (at.time = floorToMultiple(result.start - isClosed, step) + step;
       at.time <= result.end; at.time += step) {
    Shared<Vector> vector = input.at(at);
    requireFits(total += vector->size());
    for (size_t i = 0; i < vector->size(); ++i) {
      auto [row, isNew] = rows.try_emplace(vector->labels[i], rows.size());
      if (isNew) {
        result.labels.push_back(vector->labels[i]);
        result.owned.emplace_back();
      }
      result.owned[row->second].add(at.time, vector->values[i],
                                    vector->histogramAt(i));
    }
  }
  context.statistics.samplesRead += total;
  return share(std::move(result));
}

Compute<Matrix> subquery(Context &context, VectorNode &input, int64_t length,
                         int64_t step, bool isClosed) {
  return [&context, &input, length, step, isClosed](const Moment &at) {
    return collectSteps(context, input, at, length, step, isClosed);
  };
}

Pass readSteps(int64_t length, int64_t step) {
  return [length, step](Demand demand, Needs &) {
    demand.times = demand.times.extendedBack(length - 1).onGrid(step, 0);
    return demand;
  };
}

Moment Shift::apply(Moment moment) const {
  if (from == From::Fixed)
    moment.time = fixed;
  else if (from != From::Now)
    moment.time = from == From::Start ? moment.start : moment.end;
  moment.time -= offset;
  return moment;
}

Demand Shift::apply(Demand demand) const {
  if (from == From::Fixed)
    demand.times = TimeSet::fixed(fixed);
  else if (from != From::Now)
    demand.times = from == From::Start ? demand.starts : demand.ends;
  demand.times = demand.times.shifted(-offset);
  return demand;
}

} // namespace asap::runtime
