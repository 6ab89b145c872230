#include "tools/runtime/exec/Aggregates.h"

#include "dialects/support/Number.h"
#include "tools/runtime/histogram/Arithmetic.h"
#include "tools/runtime/histogram/Text.h"
#include "tools/runtime/math/Accumulators.h"
#include "tools/runtime/math/Quantiles.h"

#include <llvm/ADT/DenseSet.h>

namespace asap::runtime {

namespace {

using HistogramTotal = decltype(&sumOf);

/// `ofFloats` has a row for each group, which is right if it has no histogram.
Vector withHistogramTotals(const Vector &ofFloats, const Vector &rows,
                           const Groups &groups, HistogramTotal total,
                           Semantics semantics) {
  std::vector<std::vector<const Histogram *>> terms(ofFloats.size());
  std::vector<bool> hasFloat(ofFloats.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    if (rows.histograms[row])
      terms[groups.ofRow[row]].push_back(rows.histograms[row].get());
    else
      hasFloat[groups.ofRow[row]] = true;
  }
  Vector result;
  for (size_t group = 0; group < ofFloats.size(); ++group) {
    if (terms[group].empty())
      result.addRow(ofFloats, group);
    else if (auto found = hasFloat[group] ? std::nullopt
                                          : total(terms[group], semantics))
      result.add(ofFloats.labels[group], SampleValue(std::move(*found)));
    else
      result.unsummable.push_back(ofFloats.labels[group]);
  }
  return result;
}

struct Count {
  double count = 0;
  void add(double) { ++count; }
  double result() const { return count; }
};

struct One {
  void add(double) {}
  double result() const { return 1; }
};

/// Prometheus 2 gives 0 for a lone value, even one that is not finite.
template <typename Spread>
struct LoneIsZero {
  Spread spread;
  size_t count = 0;
  void add(double x) {
    spread.add(x);
    ++count;
  }
  double result() const { return count == 1 ? 0 : spread.result(); }
};

template <typename Accumulator>
Vector accumulateGroups(const Vector &rows, const Groups &groups) {
  std::vector<Accumulator> accumulators(groups.labels.size());
  for (size_t row = 0; row < rows.size(); ++row)
    accumulators[groups.ofRow[row]].add(rows.values[row]);
  Vector result{groups.labels};
  for (const Accumulator &accumulator : accumulators)
    result.values.push_back(accumulator.result());
  return result;
}

template <typename Accumulator, bool SeesHistograms = false>
Compute<Vector> accumulate(Context &context, VectorNode &input,
                           const Grouping &grouping) {
  return [&context, &input,
          toGroups = mapToGroups(context, grouping)](const Moment &at) mutable {
    Shared<Vector> rows =
        SeesHistograms ? input.at(at) : floatsOf(input.at(at));
    return share(accumulateGroups<Accumulator>(
        *rows, Groups(context.labels, toGroups(rows->labels))));
  };
}

template <typename Spread>
Compute<Vector> spread(Context &context, VectorNode &input,
                       const Grouping &grouping) {
  return context.semantics.givesLoneValuesNoSpread()
             ? accumulate<LoneIsZero<Spread>>(context, input, grouping)
             : accumulate<Spread>(context, input, grouping);
}

template <typename Accumulator, HistogramTotal Total>
Compute<Vector> total(Context &context, VectorNode &input,
                      const Grouping &grouping) {
  return [&context, &input,
          toGroups = mapToGroups(context, grouping)](const Moment &at) mutable {
    Shared<Vector> rows = input.at(at);
    Groups groups(context.labels, toGroups(rows->labels));
    Vector result = accumulateGroups<Accumulator>(*rows, groups);
    if (!rows->histograms.empty())
      result =
          withHistogramTotals(result, *rows, groups, Total, context.semantics);
    return share(std::move(result));
  };
}

} // namespace

LabelMap mapToGroups(Context &context, const Grouping &grouping) {
  return mapLabels(context.labels, [grouping](const LabelSet &labels) {
    return grouping.groupOf(labels);
  });
}

Compute<Vector> overTime(Context &context, MatrixNode &input,
                         RangeFunction function, std::vector<Formula> arguments,
                         bool keepsName) {
  return [&context, &input, function, arguments = std::move(arguments),
          keepsName, dropName = mapLabels(context.labels, withoutName)](
             const Moment &at) mutable {
    std::vector<double> constants = evaluateEach(arguments, at);
    Shared<Matrix> windows = input.at(at);
    RangeCall call{windows->start, windows->end, at.time, constants,
                   context.semantics};
    const LabelColumn &labels =
        keepsName ? windows->labels : dropName(windows->labels);
    Vector result;
    for (size_t row = 0; row < labels.size(); ++row) {
      Samples samples = windows->read(row, context.room);
      if (samples.histograms.empty()) {
        if (std::optional<double> value = function(samples, call))
          result.add(labels[row], *value);
      } else if (auto value = function.ofAny(samples, call)) {
        result.add(labels[row], std::move(*value));
      }
    }
    context.labels.requireDistinct(result.labels);
    return share(std::move(result));
  };
}

AcrossSeries findAcrossSeries(std::string_view measure) {
  static constexpr std::pair<std::string_view, AcrossSeries> measures[] = {
      {"sum", total<Sum, sumOf>},    {"count", accumulate<Count, true>},
      {"min", accumulate<Minimum>},  {"max", accumulate<Maximum>},
      {"avg", total<Mean, meanOf>},  {"group", accumulate<One, true>},
      {"stddev", spread<Deviation>}, {"stdvar", spread<Variance>}};
  for (auto [name, make] : measures)
    if (name == measure)
      return make;
  return nullptr;
}

Compute<Vector> rollUpSums(Context &context, VectorNode &input,
                           const Grouping &grouping) {
  return [&context, &input, grouping,
          toGroups = mapToGroups(context, grouping)](const Moment &at) mutable {
    Shared<Vector> rows = input.at(at);
    Groups groups(context.labels, toGroups(rows->labels));
    Vector sums = accumulateGroups<Sum>(*rows, groups);
    if (!rows->histograms.empty())
      sums = withHistogramTotals(sums, *rows, groups, sumOf, context.semantics);
    if (rows->unsummable.empty())
      return share(std::move(sums));
    llvm::DenseSet<LabelId> spoiled;
    Vector result{.unsummable = sums.unsummable};
    for (LabelId finer : rows->unsummable)
      spoiled.insert(result.unsummable.emplace_back(
          context.labels.intern(grouping.groupOf(context.labels[finer]))));
    for (size_t row = 0; row < sums.size(); ++row)
      if (!spoiled.contains(sums.labels[row]))
        result.addRow(sums, row);
    return share(std::move(result));
  };
}

Compute<Vector> quantileAcross(Context &context, VectorNode &input,
                               const Grouping &grouping, Formula q) {
  return [&context, &input, q = std::move(q),
          toGroups = mapToGroups(context, grouping)](const Moment &at) mutable {
    double level = evaluateOnce(q, at);
    Shared<Vector> rows = floatsOf(input.at(at));
    Groups groups(context.labels, toGroups(rows->labels));
    std::vector<std::vector<double>> members(groups.labels.size());
    for (size_t row = 0; row < rows->size(); ++row)
      members[groups.ofRow[row]].push_back(rows->values[row]);
    Vector result{std::move(groups.labels)};
    for (const std::vector<double> &values : members)
      result.values.push_back(quantile(level, values));
    return share(std::move(result));
  };
}

Compute<Vector> countValues(Context &context, VectorNode &input,
                            Grouping grouping, const std::string &label) {
  if (!grouping.without)
    grouping.keys.push_back(label);
  auto withValue = [=](LabelSet labels, std::string_view value) {
    setLabel(labels, label, value);
    return grouping.groupOf(std::move(labels));
  };
  LabelMap toGroups = mapLabels(context.labels, [=](const LabelSet &labels) {
    return withValue(labels, "");
  });
  // A group and the bits of a value, to the series that counts them.
  using Counters = llvm::DenseMap<std::pair<LabelId, uint64_t>, LabelId>;
  return [&context, &input, withValue, toGroups,
          known = PerGeneration<Counters>()](const Moment &at) mutable {
    Shared<Vector> rows = input.at(at);
    Counters &counters = known.get(context.labels);
    LabelColumn labels = toGroups(rows->labels);
    for (size_t row = 0; row < labels.size(); ++row) {
      if (rows->isHistogram(row)) {
        labels[row] = context.labels.intern(
            withValue(context.labels[labels[row]],
                      formatHistogram(*rows->histograms[row])));
        continue;
      }
      double value = rows->values[row];
      auto [entry, isNew] =
          counters.try_emplace({labels[row], std::bit_cast<uint64_t>(value)});
      if (isNew)
        entry->second = context.labels.intern(
            withValue(context.labels[labels[row]], formatDecimal(value)));
      labels[row] = entry->second;
    }
    Groups groups(context.labels, labels);
    Vector result{groups.labels, std::vector<double>(groups.labels.size())};
    for (uint32_t group : groups.ofRow)
      ++result.values[group];
    return share(std::move(result));
  };
}

} // namespace asap::runtime
