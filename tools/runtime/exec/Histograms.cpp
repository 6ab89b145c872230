#include "tools/runtime/exec/Histograms.h"

#include "dialects/support/Number.h"
#include "tools/runtime/histogram/Statistics.h"
#include "tools/runtime/math/Quantiles.h"

#include <cmath>

namespace asap::runtime {
namespace {

class HistogramReader {
public:
  HistogramReader(Context &context, VectorNode &input, const std::string &label,
                  std::vector<Formula> arguments)
      : context(context), input(input), arguments(std::move(arguments)),
        toBounds(context.labels,
                 [label](const LabelSet &labels) {
                   return parseDouble(labelValue(labels, label));
                 }),
        toClassic(mapLabels(context.labels,
                            [label](LabelSet labels) {
                              setLabel(labels, label, "");
                              return labels;
                            })),
        dropName(mapLabels(context.labels, withoutName)) {}

  Shared<Vector> operator()(const Moment &at);

private:
  void addNative(const Vector &rows, const LabelColumn &classic,
                 std::span<const double> constants, Vector &result);

  Context &context;
  VectorNode &input;
  std::vector<Formula> arguments;
  LabelMemo<std::optional<double>> toBounds;
  /// Buckets of two metrics are two histograms, which collide without a name.
  LabelMap toClassic, dropName;
  /// Of each classic histogram.
  std::vector<std::vector<Bucket>> buckets;
};

/// A native histogram and a classic one with the same labels cancel each other.
void HistogramReader::addNative(const Vector &rows, const LabelColumn &classic,
                                std::span<const double> constants,
                                Vector &result) {
  LabelIndex &places = context.labels.scratchIndex();
  for (uint32_t i = 0; i < classic.size(); ++i)
    if (!buckets[i].empty())
      places.insert(classic[i], i);
  for (size_t row = 0; row < rows.size(); ++row) {
    const HistogramPtr &native = rows.histograms[row];
    if (!native)
      continue;
    if (uint32_t twin = places.find(rows.labels[row]); twin != LabelIndex::none)
      buckets[twin].clear();
    else
      result.add(
          rows.labels[row],
          constants.size() == 1
              ? histogramQuantile(*native, constants[0], context.semantics)
              : histogramFraction(*native, constants[0], constants[1],
                                  context.semantics));
  }
}

Shared<Vector> HistogramReader::operator()(const Moment &at) {
  std::vector<double> constants = evaluateEach(arguments, at);
  Shared<Vector> rows = input.at(at);
  Groups groups(context.labels, toClassic(rows->labels));
  buckets.resize(groups.labels.size());
  const auto &bounds = toBounds(rows->labels);
  for (size_t row = 0; row < rows->size(); ++row)
    if (bounds[row] && !rows->isHistogram(row))
      buckets[groups.ofRow[row]].push_back({*bounds[row], rows->values[row]});
  Vector result;
  if (!rows->histograms.empty())
    addNative(*rows, groups.labels, constants, result);
  for (size_t i = 0; i < buckets.size(); ++i) {
    if (buckets[i].empty())
      continue;
    result.add(groups.labels[i],
               constants.size() == 1
                   ? bucketQuantile(constants[0], buckets[i])
                   : bucketFraction(constants[0], constants[1], buckets[i]));
    buckets[i].clear();
  }
  result.labels = dropName(result.labels);
  context.labels.requireDistinct(result.labels);
  return share(std::move(result));
}

} // namespace

Compute<Vector> readHistograms(Context &context, VectorNode &input,
                               const std::string &label,
                               std::vector<Formula> arguments) {
  return HistogramReader(context, input, label, std::move(arguments));
}

HistogramStatistic findHistogramStatistic(std::string_view measure) {
  using H = const Histogram &;
  static constexpr std::pair<std::string_view, HistogramStatistic> all[] = {
      {"histogram_count", [](H h) { return h.count; }},
      {"histogram_sum", [](H h) { return h.sum; }},
      {"histogram_avg", [](H h) { return h.sum / h.count; }},
      {"histogram_stdvar", histogramVariance},
      {"histogram_stddev",
       [](H h) { return std::sqrt(histogramVariance(h)); }}};
  for (auto [name, statistic] : all)
    if (name == measure)
      return statistic;
  return nullptr;
}

Compute<Vector> measureHistograms(Context &context, VectorNode &input,
                                  HistogramStatistic statistic) {
  return [&context, &input, statistic,
          dropName = mapLabels(context.labels, withoutName)](
             const Moment &at) mutable {
    Shared<Vector> rows = input.at(at);
    const LabelColumn &labels = dropName(rows->labels);
    Vector result;
    for (size_t row = 0; row < rows->size(); ++row)
      if (rows->isHistogram(row))
        result.add(labels[row], statistic(*rows->histograms[row]));
    context.labels.requireDistinct(result.labels);
    return share(std::move(result));
  };
}

} // namespace asap::runtime
