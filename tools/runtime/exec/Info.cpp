#include "tools/runtime/exec/Info.h"

#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/math/EvaluationError.h"
#include <llvm/ADT/STLExtras.h>

namespace asap::runtime {

namespace {

class Enricher {
public:
  Enricher(Context &context, VectorNode &input, VectorNode &info,
           const std::vector<InfoMatcher> &matchers);

  Shared<Vector> operator()(const Moment &at);

private:
  /// For each of the targets, the newest series of each info metric.
  std::vector<LabelColumn> describe(const Groups &targets, const Vector &info);
  /// `series` is a row's labels, and then those of its info series.
  LabelId enrich(const LabelColumn &series);

  LabelTable &table;
  VectorNode &input, &info;
  /// The labels to copy. With none listed, all are.
  std::vector<std::string> wanted;
  /// Whether a row that has no info series is left out.
  bool needsInfo = false;
  LabelMap toTargets, infoToTargets, infoToMetrics;
  LabelMemo<uint8_t> isInfo;
  PerGeneration<std::map<LabelColumn, LabelId>> results;
};

const Grouping identifying{false, {"instance", "job"}};

Enricher::Enricher(Context &context, VectorNode &input, VectorNode &info,
                   const std::vector<InfoMatcher> &matchers)
    : table(context.labels), input(input), info(info),
      toTargets(mapToGroups(context, identifying)), infoToTargets(toTargets),
      infoToMetrics(
          mapToGroups(context, {false, {std::string(metricNameLabel)}})),
      isInfo(table, [matchers](const LabelSet &labels) {
        return llvm::all_of(matchers, [&](const InfoMatcher &matcher) {
          return matcher.label != metricNameLabel || matcher.test(labels);
        });
      }) {
  for (const InfoMatcher &matcher : matchers) {
    if (matcher.label == metricNameLabel)
      continue;
    wanted.push_back(matcher.label);
    needsInfo |= !matcher.test({});
  }
}

std::vector<LabelColumn> Enricher::describe(const Groups &targets,
                                            const Vector &info) {
  const LabelColumn &targetOf = infoToTargets(info.labels);
  const LabelColumn &metricOf = infoToMetrics(info.labels);
  LabelIndex &places = table.scratchIndex();
  for (uint32_t i = 0; i < targets.labels.size(); ++i)
    if (targets.labels[i] != LabelTable::empty)
      places.insert(targets.labels[i], i);
  auto timeOf = [&](size_t row) {
    return info.times.empty() ? 0 : info.times[row];
  };
  auto keyOf = [&](size_t row) {
    return std::pair(targetOf[row], metricOf[row]);
  };
  llvm::DenseMap<std::pair<LabelId, LabelId>, size_t> newest;
  for (size_t row = 0; row < info.size(); ++row) {
    size_t &best = newest.try_emplace(keyOf(row), row).first->second;
    if (timeOf(row) > timeOf(best))
      best = row;
  }
  std::vector<LabelColumn> described(targets.labels.size());
  for (size_t row = 0; row < info.size(); ++row) {
    uint32_t place = places.find(targetOf[row]);
    size_t best = newest.lookup(keyOf(row));
    if (place == LabelIndex::none || timeOf(row) < timeOf(best))
      continue;
    if (info.isHistogram(row))
      throw EvaluationError("an info series is a native histogram, " +
                            formatSeries(table[info.labels[row]]));
    if (row != best)
      throw EvaluationError("two info series of one target are equally new, " +
                            formatSeries(table[info.labels[best]]) + " and " +
                            formatSeries(table[info.labels[row]]));
    described[place].push_back(info.labels[row]);
  }
  return described;
}

LabelId Enricher::enrich(const LabelColumn &series) {
  auto &known = results.get(table);
  if (auto found = known.find(series); found != known.end())
    return found->second;
  const LabelSet &own = table[series.front()];
  LabelSet labels = own;
  for (LabelId source : llvm::drop_begin(series)) {
    for (const auto &[name, value] : table[source]) {
      if (name == metricNameLabel || !labelValue(own, name).empty() ||
          (!wanted.empty() && !llvm::is_contained(wanted, name)))
        continue;
      std::string_view earlier = labelValue(labels, name);
      if (!earlier.empty() && earlier != value)
        throw EvaluationError("info series have a conflicting label '" + name +
                              "' for " + formatSeries(own));
      setLabel(labels, name, value);
    }
  }
  return known[series] = table.intern(labels);
}

Shared<Vector> Enricher::operator()(const Moment &at) {
  Shared<Vector> rows = input.at(at), infoRows = info.at(at);
  const std::vector<uint8_t> &skipped = isInfo(rows->labels);
  LabelColumn targetOf = toTargets(rows->labels);
  // An info series is never enriched itself.
  for (size_t row = 0; row < rows->size(); ++row)
    if (skipped[row])
      targetOf[row] = LabelTable::empty;
  Groups targets(table, targetOf);
  std::vector<LabelColumn> described = describe(targets, *infoRows);

  Vector result;
  LabelColumn series;
  for (size_t row = 0; row < rows->size(); ++row) {
    series.assign(1, rows->labels[row]);
    llvm::append_range(series, described[targets.ofRow[row]]);
    if (series.size() > 1)
      result.add(enrich(series), rows->values[row], rows->histogramAt(row));
    else if (skipped[row] || !needsInfo)
      result.addRow(*rows, row);
  }
  table.requireDistinct(result.labels);
  return share(std::move(result));
}

} // namespace

Compute<Vector> addInfo(Context &context, VectorNode &input, VectorNode &info,
                        const std::vector<InfoMatcher> &matchers) {
  return Enricher(context, input, info, matchers);
}

} // namespace asap::runtime
