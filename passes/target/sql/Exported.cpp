// The steps that differ in an export, where the time is known only when the
// statement runs, and where a level of panes is a table that others keep up.
// Times are SQL for microseconds since 1970, and so is a pane's start.

#include "passes/target/sql/Statement.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Relations.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::formatv;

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

static int64_t widthOf(MaterializeOp level) {
  return panesOf(level).getWidth() * 1000;
}

static std::string plus(const std::string &time, int64_t change) {
  return change == 0 ? time
                     : formatv("({0} {1} {2})", time, change < 0 ? '-' : '+',
                               std::abs(change));
}

static std::string roundDown(const std::string &time, int64_t width) {
  return formatv("({0} - {0} % {1})", time, width);
}

static std::string roundUp(const std::string &time, int64_t width) {
  return roundDown(plus(time, width - 1), width);
}

/// The names of a level's columns: its groups' keys, `extra`, and the state.
static Names columnsOfLevel(Value level, ArrayRef<std::string> extra,
                            size_t stateColumns) {
  Names names;
  while (names.size() + 1 < pre::schemaOf(level).getFields().size())
    names.push_back("k" + std::to_string(names.size()));
  llvm::append_range(names, extra);
  for (size_t i = 0; i < stateColumns; ++i)
    names.push_back("s" + std::to_string(i));
  return names;
}

Names keysOfLevel(MaterializeOp level, const Profile &profile) {
  return columnsOfLevel(level, {}, StateShape::of(level, profile).keys);
}

Relation Statement::readLevel(MaterializeOp level,
                              ArrayRef<std::string> extraKeys,
                              ArrayRef<std::string> conditions) {
  return select(columnsOfLevel(level, extraKeys,
                               StateShape::of(level, writer.profile).width()),
                " FROM " + environment.stored.at(level).table +
                    environment.tableSuffix +
                    clause(" WHERE ", conditions, " AND "),
                /*isCheap=*/true);
}

Relation Statement::rowsBetween(Value rows, const std::string &from,
                                const std::string &to) {
  std::string time = scopeOf(rows)[pre::schemaOf(rows).getTime()];
  Names conditions;
  if (!from.empty())
    conditions.push_back(time + " >= " + writer.spell("instant", from));
  if (!to.empty())
    conditions.push_back(time + " < " + writer.spell("instant", to));
  if (conditions.empty())
    conditions.push_back(time + " IS NOT NULL");
  return where(relationOf(rows), llvm::join(conditions, " AND "),
               /*isCheap=*/true);
}

std::pair<std::string, std::string>
Statement::boundsOf(int64_t length, int64_t offset, pre::WindowEnds ends) {
  std::string now = writer.spell("now");
  return {plus(now, !includesStart(ends) - (offset + length) * 1000),
          plus(now, (isEndless(ends) || includesEnd(ends)) - offset * 1000)};
}

Relation Statement::withTableTypes(const Relation &panes, MaterializeOp level) {
  if (!writer.profile.has("stored_text"))
    return panes;
  PanesOp finest = finestPanesOf(level);
  pre::ScanOp scan = scanOf(finest);
  auto project = finest.getInput().getDefiningOp<pre::ProjectOp>();
  SmallVector<pre::ColumnAttr> keys = pre::schemaOf(level).getColumns();
  keys.pop_back();
  if (StateShape::of(level, writer.profile).isKeyedByItem)
    llvm::append_range(keys, finest.getUpdate().getItem());

  Names values = panes.columns;
  for (auto [key, value] : llvm::zip(keys, values)) {
    pre::ColumnAttr column = key;
    if (project)
      for (auto [output, expr] :
           llvm::zip(project.getType().getColumns(), project.getExprs()))
        if (output == key)
          column = llvm::cast<pre::ExprAttr>(expr).asColumn();
    if (column && isa<pre::TextType>(scan.getType().lookup(column)))
      value = writer.spell(
          "stored_text", value,
          {{"table", nameOfTable(sourceOf(scan), writer.profile)},
           {"column", writer.profile.quoteName(column.getName())}});
  }
  return values == panes.columns ? panes
                                 : select(values, " FROM " + read(panes));
}

Statement::Cuts Statement::cutsOf(WindowMergeOp op,
                                  ArrayRef<MaterializeOp> levels) {
  auto [from, to] = boundsOf(op.getLength(), op.getOffset(), op.getEnds());
  if (levels.empty())
    return {{from}, {isEndless(op.getEnds()) ? "" : to}};
  if (isEndless(op.getEnds()))
    to = roundUp(to, widthOf(levels.back()));
  int64_t retention = maxDuration;
  for (MaterializeOp level : levels)
    retention = std::min(retention, int64_t(level.getRetention().value_or(0)));

  // Raw rows stand in for panes that are gone, or that are not yet complete.
  Placeholder coverage = {"coverage",
                          environment.coverage.at(levels[0]->getResult(0))};
  // Engines are slow to plan subqueries, so equal windows share theirs.
  std::string key = formatv("{0} {1} {2} {3} {4}", from, to,
                            isEndless(op.getEnds()), retention, coverage.text);
  for (MaterializeOp level : levels)
    key += " " + std::to_string(widthOf(level));
  Cuts &cuts = knownCuts[key];
  if (!cuts.starts.empty())
    return cuts;

  Names ends = {to};
  Placeholder panes = {"panes",
                       environment.stored.at(levels[0]->getResult(0)).table};
  for (StringRef limit : {"coverage.until", "coverage.matched"})
    if (writer.profile.has(limit))
      ends.push_back(writer.spell(limit, {}, {coverage, panes}));
  bool lags = ends.size() > 1;
  Relation limits =
      select({from, to,
              formatv("greatest({0}, {1})", from,
                      plus(writer.spell("coverage.since", {}, coverage),
                           -retention * 1000)),
              lags ? "least(" + llvm::join(ends, ", ") + ")" : to},
             "");
  const std::string &first = limits.columns[2], &last = limits.columns[3];
  Names times = {limits.columns[0], limits.columns[1]};
  bool endsOnGrid = isEndless(op.getEnds()) && !lags;
  for (MaterializeOp level : levels) {
    std::string end = times.back();
    times.push_back(
        formatv("least({0}, {1})", roundUp(first, widthOf(level)), end));
    times.push_back(endsOnGrid ? end
                               : formatv("greatest({0}, {1})", times.back(),
                                         roundDown(last, widthOf(level)))
                                     .str());
  }

  Relation row = select(times, " FROM " + read(limits));
  for (auto [place, column] : llvm::enumerate(row.columns))
    (place % 2 ? cuts.ends : cuts.starts)
        .push_back(
            place > 1 && times[place] == times[place - 2]
                ? cuts.ends.back()
                : formatv("(SELECT {0} FROM {1})", column, read(row)).str());
  if (isEndless(op.getEnds()))
    cuts.ends[0].clear();
  return cuts;
}

Relation Statement::emitExported(WindowMergeOp op) {
  SmallVector<MaterializeOp> levels;
  for (Value level : op.getLevels())
    if (environment.stored.contains(level))
      levels.push_back(level.getDefiningOp<MaterializeOp>());
  auto [starts, ends] = cutsOf(op, levels);
  // What the level, or the raw rows, at `place` must supply.
  auto spansAt = [&](size_t place) {
    SmallVector<std::pair<std::string, std::string>> spans = {
        {starts[place], ends[place]}};
    if (place < levels.size()) {
      spans[0].second = starts[place + 1];
      if (ends[place + 1] != ends[place])
        spans.emplace_back(ends[place + 1], ends[place]);
    }
    return spans;
  };

  SmallVector<Relation> edges, stored;
  for (auto &[from, to] : spansAt(0))
    edges.push_back(rowsBetween(op.getInput(), from, to));
  SmallVector<Relation> pieces = {
      build(finestPanesOf(op.getLevels()[0]), stack(edges), 0)};
  for (auto [index, level] : llvm::enumerate(levels))
    for (auto &[from, to] : spansAt(index + 1))
      stored.push_back(
          readLevel(level, {}, {"pane >= " + from, "pane < " + to}));
  if (!stored.empty())
    pieces.push_back(withTableTypes(stack(stored), levels[0]));
  return mergeStates(op, stack(pieces));
}

Emitted Statement::define(MaterializeOp level, const Filling &filling) {
  // A view that is fed by inserts must name its table in its FROM clause.
  nestsSteps = true;
  int64_t width = widthOf(level);
  std::string from = filling.from.empty() ? "" : roundDown(filling.from, width),
              to = filling.to.empty() ? filling.before
                                      : roundDown(filling.to, width);
  Names extra = {"pane"};
  if (!filling.tag.empty())
    extra.push_back("tag");

  Relation panes;
  if (filling.finer) {
    Names conditions, keys = extra;
    if (!from.empty())
      conditions.push_back("pane >= " + from);
    if (!to.empty())
      conditions.push_back("pane < " + to);
    keys[0] = roundDown("pane", width);
    panes = mergeStates(level, readLevel(filling.finer, keys, conditions));
  } else {
    PanesOp finest = finestPanesOf(level);
    Value input = scanOf(finest);
    Relation rows = rowsBetween(input, from, to);
    std::string time = writer.spell(
        "micros", scopeOf(input, rows)[pre::schemaOf(input).getTime()]);
    Names values = rows.columns;
    values.push_back(roundDown(time, width));
    if (!filling.tag.empty())
      values.push_back(Profile::fill(filling.tag, time));
    panes = build(finest, select(values, " FROM " + read(rows)), extra.size());
  }
  panes = trim(level, panes, /*isFromRows=*/!filling.finer);
  if (!writer.refusal.empty())
    return tl::unexpected(writer.refusal);

  Names outputs;
  for (auto [column, name] : llvm::zip_equal(
           panes.columns,
           columnsOfLevel(level, extra,
                          StateShape::of(level, writer.profile).width())))
    outputs.push_back(column + " AS " + name);
  return "SELECT " + llvm::join(outputs, ", ") + " FROM " + read(panes);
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
  else if (!isa<CoarsenOp, MaterializeOp, WindowMergeOp>(op))
    emit(op);
  return writer.refusal;
}

} // namespace asap::sql
