#include "dialects/asap/coverage/Coverage.h"

#include "dialects/asap/Windows.h"
#include "dialects/asap/coverage/Conditions.h"
#include "dialects/asap/coverage/Prover.h"
#include "dialects/pre/Expr.h"

using namespace mlir;

namespace asap {

using pre::ColumnAttr, pre::ReductionAttr, pre::ReductionKind;

bool Coverage::isGroupKey(ColumnAttr column) const {
  bool isListed = llvm::is_contained(reduction.getKeys(), column);
  if (reduction.getKind() == ReductionKind::By)
    return isListed;
  return column.isLabel() && !isListed &&
         (reduction.getKind() == ReductionKind::PerEntity ||
          column.getName() != "__name__");
}

Coverage CoverageAnalysis::of(Value state) {
  visitInputsFirst(
      state.getDefiningOp(),
      [&](Operation *op) {
        return !familyOf(op->getResult(0)) || coverages.contains(op);
      },
      [&](Operation *op) {
        Coverage coverage = derive(op);
        coverages.try_emplace(op, std::move(coverage));
      });
  return coverages.at(state.getDefiningOp());
}

static Coverage withDefinition(Coverage coverage) {
  MLIRContext *context = coverage.rows.getContext();
  SmallVector<Attribute> parts = {coverage.reduction, coverage.update};
  if (coverage.opaque)
    parts.push_back(coverage.opaque);
  for (const Step &step : coverage.steps)
    for (Attribute part :
         {Attribute(step.text), step.detail, Attribute(step.fixed)})
      parts.push_back(part ? part : UnitAttr::get(context));
  coverage.definition = ArrayAttr::get(context, parts);
  return coverage;
}

/// The grouping of the one build that a rollup of `finer` stands for.
static ReductionAttr regroup(const Coverage &finer, ReductionAttr rollup) {
  if (rollup.getKind() == ReductionKind::By)
    return rollup;
  SmallVector<ColumnAttr> keys(finer.reduction.getKeys());
  if (finer.reduction.getKind() != ReductionKind::By) {
    llvm::append_range(keys, rollup.getKeys());
    return ReductionAttr::get(rollup.getContext(), ReductionKind::Without,
                              keys);
  }
  llvm::erase_if(keys, [&](ColumnAttr key) {
    return key.getName() == "__name__" ||
           llvm::is_contained(rollup.getKeys(), key);
  });
  return ReductionAttr::get(rollup.getContext(), ReductionKind::By, keys);
}

static void narrow(Coverage &coverage, pre::ExprAttr term) {
  auto add = [](pre::ExprAttr &condition, pre::ExprAttr more) {
    condition = condition ? pre::makeAnd({condition, more}) : more;
  };
  if (pre::ExprAttr simple = asSimpleCondition(term, coverage.rows)) {
    for (Box &box : coverage.selection)
      add(box.condition, simple);
    return;
  }
  add(coverage.opaque, term);
  add(coverage.steps.front().residual, term);
}

Coverage CoverageAnalysis::derive(Operation *op) {
  if (auto build = dyn_cast<BuildOpInterface>(op))
    return ofBuild(build.getInput(), build.getReduction(), build.getFamily(),
                   build.getUpdate());
  if (auto range = dyn_cast<RangeMergeOp>(op)) {
    PanesOp panes = finestPanesOf(range.getLevels()[0]);
    return ofBuild(panes.getInput(), panes.getReduction(), panes.getFamily(),
                   panes.getUpdate(),
                   range.getInput().getDefiningOp<pre::ScanOp>());
  }
  auto ofInput = [&](unsigned index) -> const Coverage & {
    return coverages.at(op->getOperand(index).getDefiningOp());
  };
  if (auto window = dyn_cast<WindowMergeOp>(op)) {
    Coverage coverage = ofInput(1);
    coverage.selection[0].time = TimeWindow::trailing(
        window.getLength(), window.getOffset(), window.getEnds());
    return coverage;
  }

  Coverage coverage = ofInput(0);
  if (isTransparent(op) || buildsPanes(op))
    return coverage;
  if (auto merge = dyn_cast<SummaryMergeOp>(op)) {
    for (unsigned index = 1; index < op->getNumOperands(); ++index)
      for (const Box &box : ofInput(index).selection)
        addBox(coverage.selection, box, coverage.rows);
    if (merge.getRollup())
      coverage.reduction = regroup(coverage, merge.getRollupAttr());
  } else if (auto slice = dyn_cast<SummarySliceOp>(op)) {
    for (pre::ExprAttr term : pre::conjunctsOf(slice.getPredicate()))
      narrow(coverage, term);
  } else if (isa<SummarySubtractOp>(op)) {
    coverage.selection =
        *subtract(coverage.selection, ofInput(1).selection, coverage.rows);
  } else {
    // Any other op is opaque: its state matches only that of an equal op.
    coverage.source = op;
    coverage.steps = {{StringAttr::get(op->getContext(),
                                       "the " + op->getName().getStringRef()),
                       structureOf(op),
                       {}}};
    coverage.selection = {Box()};
  }
  return withDefinition(std::move(coverage));
}

Coverage CoverageAnalysis::ofBuild(Value rows, ReductionAttr reduction,
                                   FamilyAttr family, UpdateAttr update,
                                   pre::ScanOp instead) {
  Lifted lifted = liftSelection(
      rows, family, update.getFilter(),
      [&](Operation *op) { return structureOf(op); }, instead);
  update = UpdateAttr::get(rows.getContext(), update.getWeight(),
                           update.getItem(), update.getItemIsSeries(),
                           update.getNonNegative(), /*filter=*/{});
  return withDefinition({.steps = std::move(lifted.steps),
                         .source = lifted.source,
                         .reduction = reduction,
                         .update = update,
                         .opaque = lifted.opaque,
                         .rows = pre::schemaOf(rows),
                         .selection = {lifted.box}});
}

Attribute CoverageAnalysis::structureOf(Operation *root) {
  visitInputsFirst(
      root, [&](Operation *op) { return structures.contains(op); },
      [&](Operation *op) {
        auto inputOf = [&](Value input) {
          return structures.at(input.getDefiningOp());
        };
        if (isTransparent(op)) {
          structures.try_emplace(op, inputOf(op->getOperand(0)));
          return;
        }
        SmallVector<Attribute> parts =
            llvm::map_to_vector(op->getOperands(), inputOf);
        parts.push_back(op->getName().getIdentifier());
        if (Attribute properties = op->getPropertiesAsAttribute())
          parts.push_back(properties);
        structures.try_emplace(op, ArrayAttr::get(op->getContext(), parts));
      });
  return structures.at(root);
}

bool contains(const Coverage &outer, const Coverage &inner) {
  return outer.definition == inner.definition &&
         Prover::of(outer.rows.getContext())
             .contains(outer.rows, outer.selection, inner.selection);
}

bool coverSameRows(const Coverage &a, const Coverage &b) {
  return a.definition == b.definition &&
         (a.selection == b.selection || (contains(a, b) && contains(b, a)));
}

std::string describeDefinition(const Coverage &coverage) {
  std::string text;
  llvm::raw_string_ostream os(text);
  os << describeUpdate(coverage.update) << ' '
     << pre::toString(coverage.reduction);

  ArrayRef<Step> steps = coverage.steps;
  for (const Step &step : steps)
    os << " of " << (step.residual && &step != &steps.back() ? "(" : "")
       << step.text.getValue();
  if (!isa<pre::ScanOp>(coverage.source))
    if (auto place =
            coverage.source->getLoc()->findInstanceOf<FileLineColLoc>())
      os << " on line " << place.getLine();
  for (const Step &step : llvm::reverse(steps))
    if (step.residual)
      os << (&step != &steps.back() ? ")" : "") << " where "
         << pre::toString(step.residual);
  return text;
}

} // namespace asap
