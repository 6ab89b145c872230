#include "tools/runtime/exec/Windows.h"

#include "dialects/pre/Duration.h"
#include "tools/runtime/math/EvaluationError.h"

namespace asap::runtime {

/// Prometheus's default for the samples that one query may hold.
static constexpr size_t maxSubquerySamples = 50'000'000;

static auto readRaw(Scan &scan, int64_t length) {
  return [&scan, length](const Demand &demand) {
    scan.rawReads.add(demand.times.extendedBack(length));
    scan.allReads.add(scan.rawReads);
    return demand;
  };
}

Timed<Vector> selectInstant(Scan &scan, int64_t lookback) {
  auto compute = [&scan, lookback](const Moment &at) {
    scan.requireRaw(at.time - lookback, at.time);
    Vector result;
    for (Scan::Member series : scan.members()) {
      Samples last = series.samples->latest(at.time - lookback, at.time);
      if (last.empty())
        continue;
      result.add(series.labels, last.values[0]);
      result.times.push_back(last.times[0]);
    }
    return share(std::move(result));
  };
  return {compute, readRaw(scan, lookback)};
}

Timed<Matrix> selectRange(Context &context, Scan &scan, int64_t length) {
  auto compute = [&context, &scan, length](const Moment &at) {
    Matrix result{at.time - length, at.time};
    scan.requireRaw(result.start, result.end);
    result.samples.reserve(scan.members().size());
    for (Scan::Member series : scan.members()) {
      Samples window = series.samples->window(result.start, result.end);
      if (window.empty())
        continue;
      result.labels.push_back(series.labels);
      result.samples.push_back(window);
      context.statistics.samplesRead += window.size();
    }
    return share(std::move(result));
  };
  return {compute, readRaw(scan, length)};
}

static Shared<Matrix> collectSteps(Context &context, VectorNode &input,
                                   Moment at, int64_t length, int64_t step) {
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
  for (at.time = floorToMultiple(result.start, step) + step;
       at.time <= result.end; at.time += step) {
    Shared<Vector> vector = input.at(at);
    requireFits(total += vector->size());
    for (size_t i = 0; i < vector->size(); ++i) {
      auto [row, isNew] = rows.try_emplace(vector->labels[i], rows.size());
      if (isNew) {
        result.labels.push_back(vector->labels[i]);
        result.owned.emplace_back();
      }
      result.owned[row->second].first.push_back(at.time);
      result.owned[row->second].second.push_back(vector->values[i]);
    }
  }
  for (const auto &[times, values] : result.owned)
    result.samples.push_back({times, values});
  context.statistics.samplesRead += total;
  return share(std::move(result));
}

Timed<Matrix> subquery(Context &context, VectorNode &input, int64_t length,
                       int64_t step) {
  return {[&context, &input, length, step](const Moment &at) {
            return collectSteps(context, input, at, length, step);
          },
          [length, step](Demand demand) {
            demand.times =
                demand.times.extendedBack(length - 1).onGrid(step, 0);
            return demand;
          }};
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
