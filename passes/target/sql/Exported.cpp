// The steps that fill a rollup's tables in an export, and that read rows for
// it.

#include "passes/target/sql/Statement.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/pre/Relations.h"
#include "dialects/pre/SqlFailures.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using asap::pre::ExprAttr;

namespace asap::sql {

pre::SourceOp sourceOf(pre::ScanOp scan) {
  return SymbolTable::lookupNearestSymbolFrom<pre::SourceOp>(
      scan, scan.getSourceAttr());
}

SmallVector<StringRef> pathOfTable(pre::SourceOp table) {
  if (!table.getPath() || table.getPathAttr().empty())
    return {table.getSymName()};
  return SmallVector<StringRef>(
      table.getPathAttr().getAsValueRange<StringAttr>());
}

std::string nameOfTable(pre::SourceOp table, const Profile &profile,
                        StringRef suffix) {
  SmallVector<StringRef> path = pathOfTable(table);
  std::string name;
  for (StringRef part : llvm::drop_end(path))
    name += profile.quoteName(part) + ".";
  return name + profile.quoteName((path.back() + suffix).str());
}

Names numbered(char letter, size_t from, size_t count) {
  return llvm::map_to_vector(llvm::seq(from, from + count), [&](size_t index) {
    return letter + std::to_string(index);
  });
}

size_t stateColumnsOf(ArrayRef<Rollup::Measure> measures,
                      const Profile &profile) {
  size_t count = 0;
  for (Rollup::Measure measure : measures)
    count += StateShape::of(measure.panes, profile).width();
  return count;
}

Names keysOfLevel(const Rollup &rollup, const Profile &profile) {
  Names keys = numbered('k', 0, rollup.keys.size());
  keys.append(numbered(
      's', 0, StateShape::of(PanesOp(rollup.measures[0].panes), profile).keys));
  return keys;
}

SmallVector<ExprAttr> failingIn(const Rollup &rollup, const Profile &profile) {
  return llvm::filter_to_vector(rollup.expressions(), [&](ExprAttr expr) {
    return canFailOn(profile, expr, pre::ScanOp(rollup.scan).getType());
  });
}

RowScope Statement::rowOf(pre::ScanOp scan) {
  Relation table;
  for (pre::ColumnAttr column : scan.getType().getColumns())
    table.columns.push_back("s." + writer.profile.quoteName(column.getName()));
  return scopeOf(scan, table);
}

std::string Statement::rowsOf(const Rollup &rollup, std::string table,
                              Names conditions) {
  if (table.empty())
    table = nameOfTable(sourceOf(rollup.scan), writer.profile,
                        environment.tableSuffix);
  if (rollup.condition)
    conditions.push_back(
        writer.condition(rollup.condition, rowOf(rollup.scan)));
  if (!environment.scanCondition.empty())
    conditions.push_back(environment.scanCondition);
  return " FROM " + table + " AS s" + clause(" WHERE ", conditions, " AND ");
}

Relation Statement::buildRollup(const Rollup &rollup, const Relation &rows) {
  SmallVector<ExprAttr> exprs = rollup.expressions();
  auto columnOf = [&](ExprAttr expr) {
    return rows.columns[llvm::find(exprs, expr) - exprs.begin()];
  };
  ArrayRef<std::string> paneKeys =
      ArrayRef(rows.columns).drop_front(exprs.size());
  Names keys = llvm::map_to_vector(rollup.keys, columnOf), cells;
  llvm::append_range(keys, paneKeys);
  for (Rollup::Measure measure : rollup.measures)
    cells.append(buildCells(measure.panes, keys,
                            measure.weight ? columnOf(measure.weight) : "1",
                            llvm::map_to_vector(measure.item, columnOf)));

  // Some engines group faster by one text than by a text and a number.
  SmallVector<ExprAttr> texts = rollup.keys;
  if (StateShape::of(PanesOp(rollup.measures[0].panes), writer.profile)
          .isKeyedByItem)
    texts.append(rollup.measures[0].item);
  if (!writer.profile.has("packed.key") || paneKeys.empty() || texts.empty() ||
      texts.size() + paneKeys.size() != keys.size() ||
      !llvm::all_of(texts, [&](ExprAttr key) {
        return isa<pre::TextType>(
            pre::typeIn(key, pre::ScanOp(rollup.scan).getType()));
      }))
    return group(rows, keys, cells);
  Names parts;
  for (const std::string &key : paneKeys)
    parts.push_back(writer.spell("packed.number", key));
  for (ExprAttr key : texts)
    parts.push_back(writer.spell("packed.text", columnOf(key)));
  for (std::string &key : keys)
    key = writer.spell("packed.any", key);
  keys.append(cells);
  return select(keys, " FROM " + read(rows) + " GROUP BY " +
                          writer.spell("packed.key", parts));
}

Relation Statement::mergeRollup(ArrayRef<Rollup::Measure> measures,
                                const Relation &states, Names keys) {
  ArrayRef<std::string> columns =
      ArrayRef(states.columns)
          .take_back(stateColumnsOf(measures, writer.profile));
  Names cells;
  for (Rollup::Measure measure : measures) {
    size_t width = StateShape::of(measure.panes, writer.profile).width();
    cells.append(mergeCells(measure.panes, keys, columns.take_front(width)));
    columns = columns.drop_front(width);
  }
  return group(states, keys, cells);
}

Relation Statement::panesFromRows(const Rollup &rollup, TimeAxis &axis,
                                  int64_t width, const Filling &filling) {
  RowScope row = rowOf(rollup.scan);
  SmallVector<ExprAttr> failing = failingIn(rollup, writer.profile);
  Names values, failures;
  for (ExprAttr expr : rollup.expressions()) {
    values.push_back(writer.expression(expr, row));
    if (!llvm::is_contained(failing, expr))
      continue;
    failures.push_back(writer.spell("store.fails", values.back()));
    values.back() = writer.spell("store.attempt", values.back());
  }
  values.push_back(axis.roundDown(axis.ofRow(), width));
  if (!filling.tag.empty())
    values.push_back(Profile::fill(filling.tag, axis.ofRow()));
  if (!failures.empty())
    values.push_back("(" + llvm::join(failures, " OR ") + ")");
  return buildRollup(
      rollup, select(values, rowsOf(rollup, filling.rows,
                                    {axis.within(filling.from, filling.to)})));
}

Emitted Statement::define(const Rollup &rollup, const Rollup::Level &level,
                          Filling filling) {
  // A view that is fed by inserts must name its table in its FROM clause.
  nestsSteps = true;
  TimeAxis axis(sourceOf(rollup.scan), writer);
  int64_t width = level.width * microsPerMs;
  if (!filling.from.empty())
    filling.from = axis.roundDown(filling.from, width);
  filling.to =
      filling.to.empty() ? filling.before : axis.roundDown(filling.to, width);
  Names names = numbered('k', 0, rollup.keys.size());
  names.push_back("pane");
  if (!filling.tag.empty())
    names.push_back("tag");
  if (!failingIn(rollup, writer.profile).empty())
    names.push_back("failed");
  size_t keys = names.size();
  names.append(
      numbered('s', 0, stateColumnsOf(rollup.measures, writer.profile)));

  Relation panes;
  if (filling.finer.empty()) {
    panes = panesFromRows(rollup, axis, width, filling);
  } else {
    Names values = names, conditions;
    values[rollup.keys.size()] = axis.roundDown("pane", width);
    if (!filling.from.empty())
      conditions.push_back("pane >= " + filling.from);
    if (!filling.to.empty())
      conditions.push_back("pane < " + filling.to);
    Relation finer = select(values, " FROM " + filling.finer +
                                        clause(" WHERE ", conditions, " AND "));
    panes = mergeRollup(rollup.measures, finer,
                        Names(ArrayRef(finer.columns).take_front(keys)));
  }
  if (rollup.measures.size() == 1)
    panes = trim(PanesOp(rollup.measures[0].panes), panes,
                 /*isFromRows=*/filling.finer.empty());
  if (!writer.refusal.empty())
    return tl::unexpected(writer.refusal);

  Names outputs;
  for (auto [column, name] : llvm::zip_equal(panes.columns, names))
    outputs.push_back(column + " AS " + name);
  return "SELECT " + llvm::join(outputs, ", ") + " FROM " + read(panes);
}

void Statement::tryRange(RangeMergeOp op) {
  auto scan = op.getInput().getDefiningOp<pre::ScanOp>();
  TimeRange range = TimeRange::of(scan);
  TimeAxis axis(sourceOf(scan), writer);
  if (!storesAnyRange(writer.profile))
    writer.refuse("panes for a range of time that is no trailing window");
  // A refresh would sum such a table anew for each row that it gains.
  if (!range.time && writer.profile.has("store.until") &&
      (sourceOf(scan).getRowsPerSecondAttr() ||
       !writer.profile.has("store.unchanged")))
    writer.refuse("panes of a growing table with no time column");
  /// A level that never expires is counted for this long.
  constexpr int64_t lifetime = 5 * msPerYear;
  if (int64_t most = 0; llvm::to_integer(
          writer.profile.spellings.lookup("store.most_panes"), most))
    for (auto [index, level] : llvm::enumerate(op.getLevels()))
      if (std::min(retentionFor(op, index), lifetime) >
          most * panesOf(level).getWidth())
        writer.refuse("a level of so many panes");
  for (const TimeBound &bound : range.bounds) {
    axis.inside(bound);
    axis.meets(bound, rowOf(scan));
  }
}

std::string Statement::tryAlone(Operation *op) {
  for (Value input : op->getOperands()) {
    if (pre::schemaOf(input).isSeries())
      return (writer.profile.name + " has no series").str();
    size_t columns = pre::schemaOf(input).getFields().size() +
                     StateShape::of(input, writer.profile).width() - 1;
    emitted[input.getDefiningOp()] = select(Names(columns, "NULL"), "");
  }
  // Whatever can build and merge panes can store, coarsen and read them.
  if (auto panes = dyn_cast<PanesOp>(op))
    mergeStates(panes, build(panes, relationOf(scanOf(panes)), 0));
  else if (auto range = dyn_cast<RangeMergeOp>(op))
    tryRange(range);
  else if (!isa<CoarsenOp, MaterializeOp, WindowMergeOp>(op))
    emit(op);
  return writer.refusal;
}

} // namespace asap::sql
