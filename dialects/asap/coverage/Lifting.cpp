#include "dialects/asap/coverage/Lifting.h"

#include "dialects/asap/coverage/Conditions.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Expr.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace asap {
namespace {

using pre::ColumnAttr, pre::ExprAttr, pre::ExprKind;

Operation *producerOf(Value value) {
  Operation *op = value.getDefiningOp();
  while (isTransparent(op))
    op = op->getOperand(0).getDefiningOp();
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

  /// Moves beneath one more op.
  void narrow(const Lift &lift) {
    if (lift.kept) {
      // Of two copies of a column, the first that can rise does.
      DenseMap<ColumnAttr, ColumnAttr> kept;
      for (auto [input, output] : *lift.kept)
        if (ColumnAttr name = nameAtBuild(output))
          kept.try_emplace(input, name);
      names = std::move(kept);
      blocked.clear();
    }
    labelsOnly |= lift.labelsOnly;
    blocked.insert_range(lift.blocked);
  }
  void keepLabels() { labelsOnly = true; }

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
                 .Case<LiftOpInterface, pre::FilterOp, pre::TimeRangeOp,
                       FinalizeOp, CounterWindowOp>(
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

  Value pass(LiftOpInterface op) {
    std::optional<Lift> lift = op.lift();
    if (!lift)
      return {};
    ValueRange reads = cast<OperatorOpInterface>(*op).getScalarOperands();
    record(lift->text, lift->detail ? lift->detail : structuresOf(reads));
    passage.narrow(*lift);
    return op->getOperand(0);
  }

  void recordWindow(pre::RangeKind kind, int64_t length, int64_t offset,
                    pre::WindowEnds ends) {
    std::string text = stringifyEnum(kind).str() + " " +
                       formatDuration(length) + pre::offsetSuffix(offset);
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
    auto build = cast<BuildOpInterface>(buildOf(finalize.getInput()));
    Lift lift = Lift::ofGroups(build.getReduction(), measure, overSeries);
    record(lift.text);
    passage.narrow(lift);
    if (window)
      recordWindow(pre::RangeKind::Range, window.getLength(),
                   window.getOffset(), window.getEnds());
    return state->getOperand(0);
  }

  /// As the aggregate and the window that it stands for.
  Value pass(CounterWindowOp window) {
    Lift lift = Lift::ofGroups(
        pre::ReductionAttr::get(context, pre::ReductionKind::PerEntity),
        window.getMeasure(), /*overSeries=*/true);
    record(lift.text);
    passage.narrow(lift);
    recordWindow(pre::RangeKind::Range, window.getLength(), window.getOffset(),
                 window.getEnds());
    return window.getInput();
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
