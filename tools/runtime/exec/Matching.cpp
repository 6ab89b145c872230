#include "tools/runtime/exec/Matching.h"

#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/math/EvaluationError.h"

#include <llvm/ADT/DenseMap.h>

namespace asap::runtime {

namespace {

/// Which rows of two columns go together, and the labels of each result. It
/// holds for as long as the columns stay the same.
struct Pairing {
  LabelColumn many, one;
  std::vector<uint32_t> manyRows, oneRows;
  LabelColumn results;
  /// Why the pairs cannot all be results, if they cannot.
  std::string ambiguity;
};

class Joiner {
public:
  Joiner(Context &context, const Join &join)
      : table(context.labels), semantics(context.semantics), join(join),
        toManyKeys(mapToGroups(context, join.matching)), toOneKeys(toManyKeys) {
  }

  Shared<Vector> operator()(const Shared<Vector> &left,
                            const Shared<Vector> &right);

private:
  Pairing pairUp(const LabelColumn &many, const LabelColumn &one);
  LabelId resultOf(LabelId many, LabelId one);
  std::string describeTwins(bool onTheLeft, LabelId first, LabelId second,
                            const char *remedy) const;
  /// Looks only at the pairs that `counts` marks.
  std::string findAmbiguity(const Pairing &pairing,
                            const std::vector<bool> &counts) const;
  std::optional<SampleValue> apply(SampleValue a, const SampleValue &b) const;

  LabelTable &table;
  Semantics semantics;
  Join join;
  LabelMap toManyKeys, toOneKeys;
  PerGeneration<Pairing> lastPairing;
  PerGeneration<llvm::DenseMap<std::pair<LabelId, LabelId>, LabelId>> results;
};

std::string Joiner::describeTwins(bool onTheLeft, LabelId first, LabelId second,
                                  const char *remedy) const {
  return std::string("two series on the ") + (onTheLeft ? "left" : "right") +
         " of an operator match the same labels, " +
         formatSeries(table[first]) + " and " + formatSeries(table[second]) +
         ": " + remedy;
}

LabelId Joiner::resultOf(LabelId many, LabelId one) {
  auto [entry, isNew] = results.get(table).try_emplace({many, one});
  if (!isNew)
    return entry->second;
  LabelSet labels = table[many];
  if (join.result == Join::Result::Arithmetic)
    labels = withoutName(std::move(labels));
  if (join.many == Join::Many::Neither)
    labels = join.matching.select(std::move(labels));
  for (const std::string &name : join.copied)
    setLabel(labels, name, labelValue(table[one], name));
  if (join.result == Join::Result::Bool)
    labels = withoutName(std::move(labels));
  return entry->second = table.intern(labels);
}

Pairing Joiner::pairUp(const LabelColumn &many, const LabelColumn &one) {
  Pairing pairing{many, one};
  if (many.empty() || one.empty())
    return pairing;
  const LabelColumn &manyKeys = toManyKeys(many), &oneKeys = toOneKeys(one);
  LabelIndex &rows = table.scratchIndex();
  for (uint32_t row = 0; row < one.size(); ++row)
    if (uint32_t first = rows.insert(oneKeys[row], row); first != row)
      throw EvaluationError(
          describeTwins(join.many == Join::Many::Right, one[first], one[row],
                        "that side must have one series for each match"));
  for (uint32_t row = 0; row < many.size(); ++row) {
    uint32_t partner = rows.find(manyKeys[row]);
    if (partner == LabelIndex::none)
      continue;
    pairing.manyRows.push_back(row);
    pairing.oneRows.push_back(partner);
    pairing.results.push_back(resultOf(many[row], one[partner]));
  }
  pairing.ambiguity =
      findAmbiguity(pairing, std::vector<bool>(pairing.results.size(), true));
  return pairing;
}

std::string Joiner::findAmbiguity(const Pairing &pairing,
                                  const std::vector<bool> &counts) const {
  bool isOneToOne = join.many == Join::Many::Neither;
  llvm::DenseMap<std::pair<uint32_t, LabelId>, uint32_t> seen;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (!counts[i])
      continue;
    auto [first, isNew] = seen.try_emplace(
        {pairing.oneRows[i], isOneToOne ? 0 : pairing.results[i]},
        pairing.manyRows[i]);
    if (!isNew)
      return isOneToOne ? describeTwins(true, pairing.many[first->second],
                                        pairing.many[pairing.manyRows[i]],
                                        "only group_left allows that")
                        : "two matches of an operator give the labels " +
                              formatSeries(table[pairing.results[i]]);
  }
  return {};
}

std::optional<SampleValue> Joiner::apply(SampleValue a,
                                         const SampleValue &b) const {
  if (a.histogram || b.histogram)
    return join.mixed(a, b, semantics);
  if (!join.function)
    return std::nullopt;
  join.function(&a.value, &b.value, 1);
  return a;
}

Shared<Vector> Joiner::operator()(const Shared<Vector> &left,
                                  const Shared<Vector> &right) {
  bool swapped = join.many == Join::Many::Right;
  const LabelColumn &many = (swapped ? right : left)->labels;
  const LabelColumn &one = (swapped ? left : right)->labels;
  Pairing &pairing = lastPairing.get(table);
  if (pairing.many != many || pairing.one != one)
    pairing = pairUp(many, one);
  if (!pairing.ambiguity.empty() && !semantics.checksMatchesAfterFilter())
    throw EvaluationError(pairing.ambiguity);

  const auto &leftRows = swapped ? pairing.oneRows : pairing.manyRows;
  const auto &rightRows = swapped ? pairing.manyRows : pairing.oneRows;
  size_t count = leftRows.size();
  bool filters = join.result == Join::Result::Filter;
  Vector result;
  if (join.function && left->histograms.empty() && right->histograms.empty() &&
      pairing.ambiguity.empty()) {
    std::vector<double> values(count), others(count);
    for (size_t i = 0; i < count; ++i) {
      values[i] = left->values[leftRows[i]];
      others[i] = right->values[rightRows[i]];
    }
    join.function(values.data(), others.data(), count);
    for (size_t i = 0; filters && i < count; ++i)
      if (values[i] != 0)
        result.add(pairing.results[i], left->values[leftRows[i]]);
    if (!filters)
      result = {pairing.results, std::move(values)};
  } else {
    std::vector<bool> isKept(count);
    for (size_t i = 0; i < count; ++i) {
      SampleValue own(left->values[leftRows[i]],
                      left->histogramAt(leftRows[i]));
      std::optional<SampleValue> found = apply(
          own, {right->values[rightRows[i]], right->histogramAt(rightRows[i])});
      isKept[i] = found && !(filters && found->value == 0);
      if (isKept[i])
        result.add(pairing.results[i], filters ? own : *found);
    }
    if (!pairing.ambiguity.empty())
      if (std::string still = findAmbiguity(pairing, isKept); !still.empty())
        throw EvaluationError(still);
  }
  table.requireDistinct(result.labels);
  return share(std::move(result));
}

bool isBare(const Vector &side, const LabelTable &table) {
  return side.labels.size() == 1 && table[side.labels[0]].empty();
}

/// `join` as if it said `on ()` and had that side with many.
Join withAll(Join join, Join::Many many) {
  join.matching = {};
  join.many = many;
  return join;
}

} // namespace

Compute<Vector> joinVectors(Context &context, VectorNode &lhs, VectorNode &rhs,
                            const Join &join) {
  return [&context, &lhs, &rhs, join, usual = Joiner(context, join),
          allOnLeft = Joiner(context, withAll(join, Join::Many::Left)),
          allOnRight = Joiner(context, withAll(join, Join::Many::Right))](
             const Moment &at) mutable {
    Shared<Vector> left = lhs.at(at), right = rhs.at(at);
    if (join.bareMatchesAll && isBare(*right, context.labels))
      return allOnLeft(left, right);
    if (join.bareMatchesAll && join.many == Join::Many::Neither &&
        isBare(*left, context.labels))
      return allOnRight(left, right);
    return usual(left, right);
  };
}

Compute<Vector> combineSets(Context &context, VectorNode &lhs, VectorNode &rhs,
                            SetOperator kind, const Grouping &matching,
                            bool bareMatchesAll) {
  return
      [&context, &lhs, &rhs, kind, bareMatchesAll,
       toTestedKeys = mapToGroups(context, matching),
       toOtherKeys = mapToGroups(context, matching)](const Moment &at) mutable {
        Shared<Vector> tested = lhs.at(at), other = rhs.at(at);
        Vector result;
        if (bareMatchesAll && isBare(*other, context.labels))
          return kind == SetOperator::And ? tested : share(std::move(result));
        // `a or b` is all of `a`, and then `b unless a`.
        if (kind == SetOperator::Or) {
          result = {tested->labels, tested->values, {}, tested->histograms};
          std::swap(tested, other);
        }
        const LabelColumn &keys = toTestedKeys(tested->labels);
        const LabelColumn &otherKeys = toOtherKeys(other->labels);
        LabelIndex &present = context.labels.scratchIndex();
        for (LabelId key : otherKeys)
          present.insert(key, 0);
        for (size_t row = 0; row < keys.size(); ++row)
          if ((present.find(keys[row]) != LabelIndex::none) ==
              (kind == SetOperator::And))
            result.addRow(*tested, row);
        return share(std::move(result));
      };
}

} // namespace asap::runtime
