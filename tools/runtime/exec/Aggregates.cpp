#include "tools/runtime/exec/Aggregates.h"

#include "dialects/support/Number.h"
#include "tools/runtime/math/Accumulators.h"
#include "tools/runtime/math/Quantiles.h"

namespace asap::runtime {

namespace {

std::vector<double> evaluateEach(const std::vector<Formula> &formulas,
                                 const Moment &at) {
  std::vector<double> values;
  values.reserve(formulas.size());
  for (const Formula &formula : formulas)
    values.push_back(evaluateOnce(formula, at));
  return values;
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

template <typename Accumulator>
Compute<Vector> accumulate(Context &context, VectorNode &input,
                           const Grouping &grouping) {
  return [&context, &input,
          toGroups = mapToGroups(context, grouping)](const Moment &at) mutable {
    Shared<Vector> rows = input.at(at);
    Groups groups(context.labels, toGroups(rows->labels));
    std::vector<Accumulator> accumulators(groups.labels.size());
    for (size_t row = 0; row < rows->size(); ++row)
      accumulators[groups.ofRow[row]].add(rows->values[row]);
    Vector result{std::move(groups.labels)};
    for (const Accumulator &accumulator : accumulators)
      result.values.push_back(accumulator.result());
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
    RangeCall call{windows->start, windows->end, at.time, constants};
    const LabelColumn &labels =
        keepsName ? windows->labels : dropName(windows->labels);
    Vector result;
    for (size_t row = 0; row < labels.size(); ++row)
      if (std::optional<double> value =
              function(windows->read(row, context.room), call))
        result.add(labels[row], *value);
    context.labels.requireDistinct(result.labels);
    return share(std::move(result));
  };
}

AcrossSeries findAcrossSeries(std::string_view measure) {
  static constexpr std::pair<std::string_view, AcrossSeries> measures[] = {
      {"sum", accumulate<Sum>},          {"count", accumulate<Count>},
      {"min", accumulate<Minimum>},      {"max", accumulate<Maximum>},
      {"avg", accumulate<Mean>},         {"group", accumulate<One>},
      {"stddev", accumulate<Deviation>}, {"stdvar", accumulate<Variance>}};
  for (auto [name, make] : measures)
    if (name == measure)
      return make;
  return nullptr;
}

Compute<Vector> quantileAcross(Context &context, VectorNode &input,
                               const Grouping &grouping, Formula q) {
  return [&context, &input, q = std::move(q),
          toGroups = mapToGroups(context, grouping)](const Moment &at) mutable {
    double level = evaluateOnce(q, at);
    Shared<Vector> rows = input.at(at);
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

Compute<Vector> readHistograms(Context &context, VectorNode &input,
                               const std::string &label,
                               std::vector<Formula> arguments) {
  LabelMemo<std::optional<double>> toBounds(
      context.labels, [label](const LabelSet &labels) {
        return parseDouble(labelValue(labels, label));
      });
  // Buckets of two metrics are two histograms, which collide without a name.
  LabelMap toHistograms = mapLabels(context.labels, [label](LabelSet labels) {
    setLabel(labels, label, "");
    return labels;
  });
  return [&context, &input, arguments = std::move(arguments), toBounds,
          toHistograms, dropName = mapLabels(context.labels, withoutName),
          buckets =
              std::vector<std::vector<Bucket>>()](const Moment &at) mutable {
    std::vector<double> constants = evaluateEach(arguments, at);
    Shared<Vector> rows = input.at(at);
    Groups groups(context.labels, toHistograms(rows->labels));
    buckets.resize(groups.labels.size());
    const auto &bounds = toBounds(rows->labels);
    for (size_t row = 0; row < rows->size(); ++row)
      if (bounds[row])
        buckets[groups.ofRow[row]].push_back({*bounds[row], rows->values[row]});
    const LabelColumn &labels = dropName(groups.labels);
    Vector result;
    for (size_t i = 0; i < labels.size(); ++i) {
      if (buckets[i].empty())
        continue;
      result.add(labels[i],
                 constants.size() == 1
                     ? bucketQuantile(constants[0], buckets[i])
                     : bucketFraction(constants[0], constants[1], buckets[i]));
      buckets[i].clear();
    }
    context.labels.requireDistinct(result.labels);
    return share(std::move(result));
  };
}

} // namespace asap::runtime
