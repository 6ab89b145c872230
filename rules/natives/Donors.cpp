// Natives that find what else a computation could be read from.

#include "rules/engine/Donors.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Rollups.h"
#include "rules/natives/Define.h"

using namespace mlir;

namespace asap {
namespace {

using pre::ExprAttr, pre::ReductionAttr;

/// A donor is `[keys]`, or `[keys, condition]`.
Attribute describe(Builder &builder, const Read &donor) {
  SmallVector<Attribute> parts = {donor.keys};
  if (donor.picks->condition)
    parts.push_back(donor.picks->condition);
  return builder.getArrayAttr(parts);
}

template <typename Part>
Part partOf(ArrayAttr donor, size_t index) {
  return index < donor.size() ? dyn_cast<Part>(donor[index]) : nullptr;
}

template <bool isWider, bool isFiner>
Attribute eachDonor(Match &match, Operation *root) {
  return match.slot([&] {
    Donors &donors = match.index().donors();
    SmallVector<Attribute> answers;
    for (const Read &donor : donors.of(root))
      if (Read own = donors.readOf(root);
          (donor.picks != own.picks) == isWider &&
          (donor.keys != own.keys) == isFiner)
        answers.push_back(describe(match, donor));
    return answers;
  });
}

Attribute keysOfDonor(Match &, ArrayAttr donor) {
  return partOf<ReductionAttr>(donor, 0);
}

Value rowsOfDonor(Match &match, ArrayAttr donor, Value rows) {
  auto condition = partOf<ExprAttr>(donor, 1);
  Lineage lineage(rows);
  if (!lineage.scan || lineage.scan.getPredicateAttr() == condition)
    return rows;
  return rebuildUnder(match, lineage, condition, [&](Attribute shape) {
    return match.index().donors().find(shape, condition);
  });
}

Attribute termsBeyondDonor(Match &, ArrayAttr donor, Value rows) {
  pre::ScanOp scan = Lineage(rows).scan;
  auto terms = pre::conjunctsOf(scan ? scan.getPredicateAttr() : nullptr);
  for (ExprAttr shared : pre::conjunctsOf(partOf<ExprAttr>(donor, 1)))
    llvm::erase(terms, shared);
  return terms.empty() ? pre::makeBool(rows.getContext(), true)
                       : pre::makeAnd(terms);
}

Attribute combining(Match &match, ArrayAttr measures) {
  auto measure = partOf<pre::MeasureAttr>(measures, 0);
  if (!measure || measure.getName() != "count")
    return measures;
  return match.getArrayAttr(
      pre::MeasureAttr::get(match.getContext(), "sum", measure.getArguments()));
}

Value rollingUp(Match &match, Operation *op) {
  if (auto aggregate = dyn_cast<pre::AggregateOp>(op);
      aggregate && aggregate.getMeasure().getName() == "sum")
    op->setAttr(pre::rollsUpAttrName, match.getUnitAttr());
  return op->getResult(0);
}

/// The least size that is as accurate as both, or null if there is none.
FamilyAttr join(FamilyAttr a, FamilyAttr b) {
  const Family &family = a.getFamily();
  SmallVector<double> both;
  for (auto [parameter, x, y] :
       llvm::zip(family.parameters(), a.getParams(), b.getParams())) {
    if (x != y && parameter.accuracyDirection == 0)
      return {};
    both.push_back((x - y) * parameter.accuracyDirection > 0 ? x : y);
  }
  return FamilyAttr::get(a.getContext(), family, both);
}

Attribute eachStricterSize(Match &match, SummaryAggOp build) {
  /// The nearest few and the strictest: each is another set of panes.
  constexpr size_t mostNear = 3;
  return match.slot([&] {
    const Family &family = build.getFamily().getFamily();
    auto covers = [&](FamilyAttr a, FamilyAttr b) {
      return family.isAtLeastAsAccurate(a.getParams().vec(),
                                        b.getParams().vec());
    };
    FamilyAttr own = build.getFamily(), strictest = own;
    SmallVector<FamilyAttr> sizes;
    for (FamilyAttr other : match.index().donors().sizesBeside(build))
      if (FamilyAttr both = join(own, other); both && both != own) {
        sizes.push_back(both);
        strictest = join(strictest, both);
      }
    auto rank = [&](FamilyAttr size) {
      return std::pair(
          llvm::count_if(sizes,
                         [&](FamilyAttr other) { return covers(size, other); }),
          size.getParams().vec());
    };
    SmallVector<FamilyAttr> nearest = sizes;
    llvm::sort(nearest,
               [&](FamilyAttr a, FamilyAttr b) { return rank(a) < rank(b); });
    nearest.erase(llvm::unique(nearest), nearest.end());
    nearest.truncate(std::min(nearest.size(), mostNear));
    if (strictest != own && !llvm::is_contained(nearest, strictest))
      nearest.push_back(strictest);
    return llvm::to_vector_of<Attribute>(nearest);
  });
}

/// The k of a `topk` or `bottomk` with a constant one, or 0.
double countPicked(pre::AggregateOp aggregate) {
  if (aggregate.getMeasures().empty() || !aggregate.getMeasure().picksRows())
    return 0;
  double k = aggregate.getMeasure().getArguments()[1].asNumber().value_or(0);
  return k >= 1 && k < 0x1p62 ? k : 0;
}

Value longestRanking(Match &, pre::AggregateOp root) {
  pre::AggregateOp longest = root;
  if (!countPicked(root))
    return {};
  for (Operation *user : root.getInput().getUsers())
    if (auto other = dyn_cast<pre::AggregateOp>(user);
        other && other.getInput() == root.getInput() &&
        countPicked(other) > countPicked(longest) &&
        other.getReduction() == root.getReduction() &&
        other.getMeasure().getName() == root.getMeasure().getName() &&
        other.getMeasure().getArguments()[0] ==
            root.getMeasure().getArguments()[0])
      longest = other;
  return longest != root && isExact(longest) ? longest.getResult() : Value();
}

} // namespace

std::vector<Native> donorNatives() {
  using enum Native::Kind;
  return {
      define("EachWiderDonor", Constraint, eachDonor<true, false>),
      define("EachFinerDonor", Constraint, eachDonor<false, true>),
      define("EachWiderFinerDonor", Constraint, eachDonor<true, true>),
      define("DonorKeys", Rewrite, keysOfDonor),
      define("DonorRows", Rewrite, rowsOfDonor),
      define("TermsBeyond", Rewrite, termsBeyondDonor),
      define("Combining", Rewrite, combining),
      define("RollingUp", Rewrite, rollingUp),
      define("EachStricterSize", Constraint, eachStricterSize),
      define("LongestRanking", Constraint, longestRanking),
  };
}

} // namespace asap
