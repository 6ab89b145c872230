// A plan computes each measure apart, and joins their answers. In an export,
// all that a query needs of one rollup in one range is read at once. Its ops
// are then only expressions over those groups, and need no join.

#include "passes/target/sql/Statement.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/pre/Relations.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using asap::pre::schemaOf;

namespace asap::sql {

static TimeRange rangeOf(Operation *merge) {
  auto window = dyn_cast<WindowMergeOp>(merge);
  if (!window)
    return timeRangeOf(cast<RangeMergeOp>(merge));
  return TimeRange::ofWindow(schemaOf(window.getInput()).getTime(),
                             window.getLength(), window.getOffset(),
                             window.getEnds());
}

void Statement::planReadings(Value root) {
  anyUpstream(root, [&](Operation *op) {
    if (!isa<WindowMergeOp, RangeMergeOp>(op))
      return false;
    Rollup own = Rollup::of(finestPanesOf(op->getOperand(1)));
    TimeRange range = rangeOf(op);
    std::set<int64_t> widths;
    for (Value level : op->getOperands().drop_front())
      if (level.getDefiningOp<MaterializeOp>())
        widths.insert(panesOf(level).getWidth());
    const Rollup *stored = nullptr;
    for (const Rollup *rollup : environment.rollups)
      if (!widths.empty() && rollup->canHold(own, writer.profile))
        stored = rollup;

    auto reading = llvm::find_if(readings, [&](const Reading &other) {
      return stored && other.stored == stored &&
             std::ranges::equal(other.range.bounds, range.bounds, {},
                                &TimeBound::term, &TimeBound::term);
    });
    if (reading == readings.end())
      reading = readings.insert(reading, {stored, own, range});
    if (!llvm::is_contained(reading->wanted.measures, own.measures[0]))
      reading->wanted.measures.push_back(own.measures[0]);
    reading->widths.merge(widths);
    readingOf[op] = &*reading;
    return false;
  });
}

Statement::View Statement::viewOfMerge(Operation *op, Reading &reading) {
  if (!reading.groups)
    reading.groups = &groups.emplace_back(readRollup(reading),
                                          reading.wanted.keys.size(), &reading);
  ArrayRef<std::string> columns = reading.groups->rows.columns;
  const Rollup &wanted = reading.wanted;
  PanesOp panes = finestPanesOf(op->getOperand(1));
  View view{reading.groups};
  for (pre::ExprAttr key : Rollup::keysOf(panes))
    view.values.push_back(
        columns[llvm::find(wanted.keys, key) - wanted.keys.begin()]);
  ArrayRef before(wanted.measures.begin(),
                  llvm::find(wanted.measures, Rollup::of(panes).measures[0]));
  llvm::append_range(
      view.values,
      columns.slice(wanted.keys.size() + stateColumnsOf(before, writer.profile),
                    StateShape::of(panes, writer.profile).width()));
  return view;
}

Statement::View Statement::narrow(const View &states, Names values,
                                  const Names &keys,
                                  const std::string &condition) {
  const Groups &finer = *states.groups;
  Names kept = llvm::filter_to_vector(
      ArrayRef(finer.rows.columns).take_front(finer.keys),
      [&](const std::string &key) { return llvm::is_contained(keys, key); });
  const Groups *&made = narrowed[llvm::formatv("{0} {1} {2}", finer.rows.step,
                                               llvm::join(kept, ","), condition)
                                     .str()];
  if (!made)
    made = &groups.emplace_back(
        condition.empty()
            ? mergeRollup(finer.reading->wanted.measures, finer.rows, kept)
            : where(finer.rows, condition),
        kept.size(), finer.reading);
  llvm::append_range(kept, ArrayRef(finer.rows.columns).drop_front(finer.keys));
  for (std::string &value : values)
    value = made->rows.columns[llvm::find(kept, value) - kept.begin()];
  return {made, values};
}

/// Whether `join` pairs each group with itself.
static bool pairsEachGroup(pre::JoinOp join, const RowScope &pair,
                           ArrayRef<std::string> keys) {
  if (join.getKind() != pre::JoinKind::Inner &&
      join.getKind() != pre::JoinKind::Cross)
    return false;
  std::set<std::string> unpaired(keys.begin(), keys.end());
  for (pre::ExprAttr term : pre::conjunctsOf(join.getPredicateAttr())) {
    if (!pre::isEquality(term))
      return false;
    pre::ColumnAttr a = term.getOperands()[0].asColumn(),
                    b = term.getOperands()[1].asColumn();
    pre::SchemaType left = schemaOf(join.getLhs());
    if (!a || !b || pair[a] != pair[b] ||
        bool(left.getField(a)) == bool(left.getField(b)) ||
        (term.getKind() == pre::ExprKind::Binary &&
         join.getType().getField(a).getNullable()))
      return false;
    unpaired.erase(pair[a]);
  }
  return unpaired.empty();
}

std::optional<Statement::View> Statement::deriveView(Operation *op) {
  if (Reading *reading = readingOf.lookup(op))
    return viewOfMerge(op, *reading);
  if (op->getNumOperands() != (isa<pre::JoinOp>(op) ? 2U : 1U) ||
      !views.contains(op->getOperand(0).getDefiningOp()))
    return std::nullopt;
  Value input = op->getOperand(0);
  View view = views.at(input.getDefiningOp());
  RowScope scope = scopeOf(input, {0, view.values});
  ArrayRef<std::string> keys =
      ArrayRef(view.groups->rows.columns).take_front(view.groups->keys);

  if (auto join = dyn_cast<pre::JoinOp>(op)) {
    auto right = views.find(join.getRhs().getDefiningOp());
    if (right == views.end() || right->second.groups != view.groups)
      return std::nullopt;
    view.values.append(right->second.values);
    return pairsEachGroup(join, scopeOf(join, {0, view.values}), keys)
               ? std::optional(view)
               : std::nullopt;
  }
  if (auto project = dyn_cast<pre::ProjectOp>(op)) {
    /// Each projection may repeat the text of the one beneath.
    constexpr size_t maxLength = 2000;
    if (llvm::join(view.values, "").size() > maxLength)
      return std::nullopt;
    view.values.clear();
    for (auto expr : project.getExprs().getAsRange<pre::ExprAttr>()) {
      std::string value = writer.expression(expr, scope);
      view.values.push_back(expr.asColumn() ? value : "(" + value + ")");
    }
    return view;
  }

  if (!familyOf(input) || StateShape::of(input, writer.profile).keys > 0)
    return std::nullopt;
  if (auto slice = dyn_cast<SummarySliceOp>(op))
    return narrow(view, view.values, Names(keys),
                  writer.expression(slice.getPredicate(), scope));
  ArrayRef<std::string> cells =
      ArrayRef(view.values)
          .take_back(StateShape::of(input, writer.profile).width());
  SmallVector<pre::ColumnAttr> columns =
      schemaOf(op->getResult(0)).getColumns();
  if (!isa<SummaryMergeOp>(op) && !statisticOf(op))
    return std::nullopt;
  Names values = scope[ArrayRef(columns).drop_back()];
  if (isa<SummaryMergeOp>(op)) {
    Names kept = values;
    llvm::append_range(values, cells);
    return narrow(view, values, kept, "");
  }
  std::optional<std::string> answer = answerFromCells(op, cells);
  if (!answer)
    return std::nullopt;
  values.push_back(*answer == cells[0] ? *answer : "(" + *answer + ")");
  return View{view.groups, values};
}

void Statement::findViews(Value root) {
  planReadings(root);
  DenseSet<Operation *> seen;
  visitInputsFirst(
      root.getDefiningOp(), [&](Operation *op) { return seen.contains(op); },
      [&](Operation *op) {
        seen.insert(op);
        if (!writer.refusal.empty())
          return;
        if (std::optional<View> view = deriveView(op))
          views[op] = std::move(*view);
      });
}

} // namespace asap::sql
