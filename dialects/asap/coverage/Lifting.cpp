#include "dialects/asap/coverage/Lifting.h"

#include "dialects/asap/coverage/Conditions.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Relations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace asap {
namespace {

using pre::ColumnAttr, pre::ExprAttr, pre::ExprKind;

/// The op that computes `value`. A choice with a budget may give an estimate,
/// so it is not looked through.
Operation *producerOf(Value value) {
  for (Operation *op = value.getDefiningOp();;
       op = op->getOperand(0).getDefiningOp())
    if (auto choice = dyn_cast<ChoiceOp>(op);
        !isa<MaterializeOp>(op) && (!choice || choice.getBudget()))
      return op;
}

/// The columns on which a condition can rise from here to the build.
class Passage {
public:
  /// What the build calls `column`, or null if it cannot rise.
  ColumnAttr nameAtBuild(ColumnAttr column) const {
    if (blocked.contains(column) || (labelsOnly && !column.isLabel()))
      return {};
    return names ? names->lookup(column) : column;
  }

  void block(ColumnAttr column) { blocked.insert(column); }
  void keepLabels() { labelsOnly = true; }

  /// Only these pass, each an input column and then its output column. Of two
  /// copies of a column, the first that can rise does.
  void keep(ArrayRef<std::pair<ColumnAttr, ColumnAttr>> columns) {
    DenseMap<ColumnAttr, ColumnAttr> kept;
    for (auto [input, output] : columns)
      if (ColumnAttr name = nameAtBuild(output))
        kept.try_emplace(input, name);
    names = std::move(kept);
    blocked.clear();
  }

  void keepKeys(ArrayRef<ColumnAttr> keys) {
    keep(llvm::map_to_vector(
        keys, [](ColumnAttr key) { return std::pair(key, key); }));
  }

private:
  /// Nothing while every column keeps its name.
  std::optional<DenseMap<ColumnAttr, ColumnAttr>> names;
  DenseSet<ColumnAttr> blocked;
  bool labelsOnly = false;
};

/// Each `pass` records an op, and gives the input to go on with, or null if no
/// condition can rise through it.
class Lifter {
public:
  Lifter(Value rows, FamilyAttr family, ExprAttr filter,
         StructureFn structureOf)
      : context(rows.getContext()), rows(rows), structureOf(structureOf) {
    // Such a state needs all of a series' samples in its window.
    if (family.getFamily().mergeRule() == MergeRule::Ordered)
      passage.keepLabels();
    take(filter);
  }

  Lifted run(pre::ScanOp instead) {
    liftedWindow = soleWindow();
    for (Value next = rows; next;) {
      result.source = producerOf(next);
      next = llvm::TypeSwitch<Operation *, Value>(result.source)
                 .Case<pre::FilterOp, pre::ProjectOp, pre::TimeRangeOp,
                       pre::TimeShiftOp, pre::SubqueryOp, pre::AggregateOp,
                       pre::WindowOp, FinalizeOp>(
                     [&](auto op) { return pass(op); })
                 .Default(Value());
    }
    if (auto scan = dyn_cast<pre::ScanOp>(result.source)) {
      take((instead ? instead : scan).getPredicateAttr());
      record(scan.getSource() ? "@" + *scan.getSource()
                              : Twine("every metric"));
    } else {
      record("the " + result.source->getName().getStringRef(),
             structureOf(result.source));
    }
    result.box.condition = pre::makeAnd(lifted);
    result.opaque = pre::makeAnd(opaque);
    return std::move(result);
  }

private:
  /// The window that only picks the build's rows, unless there are several.
  pre::TimeRangeOp soleWindow() const {
    SmallVector<pre::TimeRangeOp> windows;
    for (Operation *op = producerOf(rows);
         isa<pre::FilterOp, pre::ProjectOp, pre::TimeRangeOp>(op);
         op = producerOf(op->getOperand(0)))
      if (auto window = dyn_cast<pre::TimeRangeOp>(op))
        windows.push_back(window);
    return windows.size() == 1 && windows[0].getKind() == pre::RangeKind::Range
               ? windows[0]
               : nullptr;
  }

  /// Lifts each term of `condition` that can be, and keeps the rest.
  void take(ExprAttr condition) {
    for (ExprAttr term : pre::conjunctsOf(condition)) {
      bool rises = true;
      ExprAttr renamed =
          pre::replaceParts(term, [&](ExprAttr part) -> ExprAttr {
            if (!part.asColumn())
              return {};
            ColumnAttr name = passage.nameAtBuild(part.asColumn());
            rises &= bool(name);
            return name ? pre::makeColumn(name) : part;
          });
      if (ExprAttr simple =
              rises ? asSimpleCondition(renamed, pre::schemaOf(rows))
                    : nullptr) {
        lifted.push_back(simple);
        continue;
      }
      residual.push_back(term);
      if (rises)
        opaque.push_back(renamed);
      else
        fixed.push_back(term);
    }
  }

  void record(const Twine &text, Attribute detail = {}) {
    result.steps.push_back({StringAttr::get(context, text), detail,
                            pre::makeAnd(std::exchange(residual, {})),
                            pre::makeAnd(std::exchange(fixed, {}))});
  }

  Attribute structuresOf(ValueRange reads) const {
    if (reads.empty())
      return {};
    return ArrayAttr::get(context, llvm::map_to_vector(reads, [&](Value read) {
                            return structureOf(read.getDefiningOp());
                          }));
  }

  Value pass(pre::FilterOp filter) {
    SmallVector<ExprAttr> reading;
    for (ExprAttr term : pre::conjunctsOf(filter.getPredicate())) {
      if (pre::anyPart(term, [](ExprAttr part) {
            return llvm::is_contained(
                {ExprKind::Scalar, ExprKind::Exists, ExprKind::InSubquery},
                part.getKind());
          }))
        reading.push_back(term);
      else
        take(term);
    }
    if (!reading.empty())
      record("filter " + pre::toString(pre::makeAnd(reading)),
             structuresOf(filter.getScalars()));
    return filter.getInput();
  }

  Value pass(pre::ProjectOp project) {
    SmallVector<std::string> parts;
    SmallVector<std::pair<ColumnAttr, ColumnAttr>> copied;
    for (auto [column, expr] :
         llvm::zip(pre::columnsIn(project.getColumns()),
                   project.getExprs().getAsRange<ExprAttr>())) {
      parts.push_back(pre::toString(column));
      if (expr.asColumn() != column)
        parts.back() += " = " + pre::toString(expr);
      if (expr.asColumn())
        copied.emplace_back(expr.asColumn(), column);
    }
    record("project [" + llvm::join(parts, ", ") + "]",
           structuresOf(project.getScalars()));
    if (pre::isRelation(project)) {
      passage.keep(copied);
    } else {
      passage.block(metricName());
      if (copied.empty())
        passage.keepLabels();
    }
    return project.getInput();
  }

  void recordWindow(pre::RangeKind kind, int64_t length, int64_t offset,
                    pre::WindowEnds ends) {
    std::string text = stringifyEnum(kind).str() + " " + formatDuration(length);
    if (offset)
      text += " offset " + formatDuration(offset);
    if (ends != pre::WindowEnds::RightClosed)
      text += " ends " + stringifyEnum(ends).str();
    record(text);
  }

  Value pass(pre::TimeRangeOp range) {
    RelativeWindow window{
        {}, range.getLength(), range.getOffset(), range.getEnds()};
    Value input = range.getInput();
    if (!pre::isRelation(range))
      if (std::optional<RelativeWindow> selector = relativeWindowOf(range)) {
        window = *selector;
        input = window.scan;
      }

    if (range == liftedWindow && (window.scan || pre::isRelation(range)))
      result.box.time =
          TimeWindow::trailing(window.length, window.offset, window.ends);
    else
      recordWindow(range.getKind(), window.length, window.offset, window.ends);
    // The latest sample that passes a test is not the latest sample.
    if (range.getKind() == pre::RangeKind::Instant)
      passage.keepLabels();
    return input;
  }

  Value pass(pre::TimeShiftOp shift) {
    if (shift.isPinned())
      return {};
    record("offset " + formatDuration(shift.getOffset().value_or(0)));
    return shift.getInput();
  }

  Value pass(pre::SubqueryOp subquery) {
    record("subquery " + formatDuration(subquery.getLength()) + " step " +
           formatDuration(subquery.getStep()));
    return subquery.getInput();
  }

  Value pass(pre::WindowOp window) {
    record("window " + pre::toString(window.getFunction()),
           window->getPropertiesAsAttribute());
    passage.keepKeys(pre::columnsIn(window.getPartition()));
    return window.getInput();
  }

  /// A condition on group keys keeps or drops whole groups.
  void passGroups(pre::ReductionAttr reduction,
                  ArrayRef<pre::MeasureAttr> measures, bool overSeries,
                  ValueRange reads = {}) {
    auto spelled = llvm::map_to_vector(
        measures, [](pre::MeasureAttr measure) { return toString(measure); });
    record("[" + llvm::join(spelled, ", ") + "] " + pre::toString(reduction),
           structuresOf(reads));
    if (reduction.getKind() == pre::ReductionKind::By)
      passage.keepKeys(reduction.getKeys());
    if (!overSeries)
      return;

    passage.keepLabels();
    if (reduction.getKind() != pre::ReductionKind::By) {
      for (ColumnAttr key : reduction.getKeys())
        passage.block(key);
      if (!catalog::measure(measures[0].getName())
               .is(catalog::Measure::KeepsName))
        passage.block(metricName());
    }
    // A string argument names a label that the measure overwrites.
    for (ExprAttr argument : measures[0].getArguments())
      if (StringAttr label = argument.asText())
        passage.block(ColumnAttr::getLabel(context, label));
  }

  Value pass(pre::AggregateOp aggregate) {
    passGroups(
        aggregate.getReduction(),
        llvm::to_vector(aggregate.getMeasures().getAsRange<pre::MeasureAttr>()),
        !pre::isRelation(aggregate), aggregate.getScalars());
    return aggregate.getInput();
  }

  /// As the aggregate that it stands for, so that a definition does not depend
  /// on how a plan computes it.
  Value pass(FinalizeOp finalize) {
    Operation *state = producerOf(finalize.getInput());
    UpdateAttr update = updateOf(finalize.getInput());
    if (!isa<SummaryAggOp, WindowMergeOp>(state) || !update.isPlain() ||
        (isa<WindowMergeOp>(state) && !buildOf(finalize.getInput())
                                           ->getOperand(0)
                                           .getDefiningOp<pre::ScanOp>()))
      return {};
    SmallVector<ExprAttr> arguments = {update.getWeight()};
    for (double argument : finalize.getStatistic().getArguments())
      arguments.push_back(pre::makeNumber(context, argument));
    StringRef name = finalize.getStatistic().getName();
    auto measure = pre::MeasureAttr::get(context, name, arguments);
    bool overSeries = !pre::isRelation(finalize);
    if (ColumnAttr output = finalize.getType().getFields().back().getColumn();
        !overSeries && output != measure.getOutput())
      measure =
          pre::MeasureAttr::get(context, name, arguments, false, {}, output);

    auto window = dyn_cast<WindowMergeOp>(state);
    passGroups(window ? finestPanesOf(window.getLevels()[0]).getReduction()
                      : cast<SummaryAggOp>(state).getReduction(),
               measure, overSeries);
    if (window)
      recordWindow(pre::RangeKind::Range, window.getLength(),
                   window.getOffset(), window.getEnds());
    return state->getOperand(0);
  }

  ColumnAttr metricName() const {
    return ColumnAttr::getLabel(context, "__name__");
  }

  MLIRContext *context;
  Value rows;
  StructureFn structureOf;
  pre::TimeRangeOp liftedWindow;
  Passage passage;
  SmallVector<ExprAttr> lifted, opaque;
  /// What has been kept since the last step.
  SmallVector<ExprAttr> residual, fixed;
  Lifted result;
};

} // namespace

Lifted liftSelection(Value rows, FamilyAttr family, ExprAttr filter,
                     StructureFn structureOf, pre::ScanOp instead) {
  return Lifter(rows, family, filter, structureOf).run(instead);
}

} // namespace asap
