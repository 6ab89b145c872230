// Reads a range of time from a rollup in an export, where the range is known
// only when the statement runs. Panes serve from `first` to `last`:
//
//   rows     ..|                                 |..
//   minutes    |-|-|                         |-|-|
//   hours          |-------|-------|---------|
//            ^first                                ^last

#include "passes/target/sql/Statement.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/pre/Relations.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::formatv;

namespace asap::sql {

using Level = Rollup::Level;

static int64_t widthOf(const Level *level) {
  return level->width * microsPerMs;
}

static std::string tightest(StringRef function, ArrayRef<std::string> times) {
  return times.size() == 1
             ? times[0]
             : (function + "(" + llvm::join(times, ", ") + ")").str();
}

/// The levels of `stored` with those widths, as far as each divides the next.
/// The first `recent` of them do not reach back far enough, and serve only the
/// newest end of the range.
static SmallVector<const Level *> pickLevels(const Rollup &stored,
                                             const std::set<int64_t> &widths,
                                             const TimeRange &range,
                                             size_t &recent) {
  SmallVector<const Level *> levels;
  for (int64_t width : widths)
    if (levels.empty() || width % levels.back()->width == 0)
      levels.push_back(&stored.levelOf(width));
  recent = 0;
  while (range.reach() == forever && range.upper().empty() &&
         recent + 1 < levels.size() && levels[recent]->retention < forever &&
         levels[recent]->retention >= 2 * levels[recent + 1]->width)
    ++recent;
  return levels;
}

std::pair<std::string, std::string>
Statement::limitsOf(const Reading &reading, TimeAxis &axis,
                    ArrayRef<const Level *> levels, size_t recent) {
  const Profile &profile = writer.profile;
  Names firsts, lasts;
  for (const TimeBound &bound : reading.range.bounds)
    (bound.isLower ? firsts : lasts).push_back(axis.inside(bound));
  auto ask = [&](const Twine &key) {
    return axis.spell(key, {},
                      {{"coverage", reading.stored->coverage},
                       {"panes", levels[recent]->table}});
  };

  // Raw rows stand in for panes that are gone, not yet complete, or in doubt.
  StringRef kind = storesAnyRange(profile) ? "store." : "coverage.";
  int64_t retention = forever;
  for (const Level *level : levels.drop_front(recent))
    retention = std::min(retention, level->retention);
  firsts.push_back(plus(ask(kind + "since"), -retention * microsPerMs));
  // A time before 1970 is rounded up, and so spoils the pane that starts then.
  if (retention > forever / 2)
    firsts.push_back("1");
  if (!failingIn(reading.wanted, profile).empty())
    for (const Level *level : levels.take_front(recent + 1))
      firsts.push_back(
          formatv("(SELECT coalesce(max(pane) + {0}, 0) FROM {1} WHERE failed)",
                  widthOf(level), level->table));

  if (profile.has(kind + "until"))
    lasts.push_back(ask(kind + "until"));
  else
    lasts.push_back(
        axis.roundUp(plus(axis.present(), 1), widthOf(levels.back())));
  if (profile.has(kind + "matched"))
    lasts.push_back(ask(kind + "matched"));
  if (profile.has("store.zone") &&
      (reading.stored->zoneUse() != ZoneUse::None ||
       profile.has("store.zone.always")))
    lasts.push_back(ask("store.zone"));
  if (!reading.range.time && profile.has("store.unchanged"))
    lasts.push_back(ask("store.unchanged"));
  return {constant(tightest("greatest", firsts)),
          constant(tightest("least", lasts))};
}

Relation Statement::buildEdges(const Reading &reading, TimeAxis &axis,
                               ArrayRef<std::string> edges) {
  RowScope row = rowOf(reading.wanted.scan);
  Names values, bounds;
  for (pre::ExprAttr expr : reading.wanted.expressions())
    values.push_back(writer.expression(expr, row));
  for (const TimeBound &bound : reading.range.bounds)
    bounds.push_back(axis.meets(bound, row));
  Names sources;
  for (const std::string &edge : edges) {
    Names conditions = bounds;
    conditions.push_back(edge);
    sources.push_back(rowsOf(reading.wanted, "", conditions));
  }
  std::string next = "\n  UNION ALL SELECT " +
                     (values.empty() ? "1" : llvm::join(values, ", "));
  return buildRollup(reading.wanted, select(values, llvm::join(sources, next)));
}

Names Statement::storedColumnsOf(const Reading &reading) {
  const Rollup &stored = *reading.stored;
  Names columns = numbered('k', 0, stored.keys.size());
  SmallVector<pre::ExprAttr> keys = stored.keys;
  for (Rollup::Measure measure : reading.wanted.measures) {
    ArrayRef before(stored.measures.begin(),
                    llvm::find(stored.measures, measure));
    StateShape shape = StateShape::of(measure.panes, writer.profile);
    columns.append(
        numbered('s', stateColumnsOf(before, writer.profile), shape.width()));
    if (shape.isKeyedByItem)
      keys.append(measure.item);
  }

  // Text keys take the types that the table's columns have now.
  pre::ScanOp scan = stored.scan;
  for (auto [key, column] : llvm::zip(keys, columns))
    if (writer.profile.has("stored_text") && key.asColumn() &&
        isa<pre::TextType>(scan.getType().lookup(key.asColumn())))
      column = writer.spell(
          "stored_text", column,
          {{"table", nameOfTable(sourceOf(scan), writer.profile)},
           {"column", writer.profile.quoteName(key.asColumn().getName())}});
  return columns;
}

Relation Statement::readRollup(const Reading &reading) {
  TimeAxis axis(sourceOf(reading.wanted.scan), writer);
  if (reading.widths.empty())
    return buildEdges(reading, axis, {"true"});
  size_t recent = 0;
  SmallVector<const Level *> levels =
      pickLevels(*reading.stored, reading.widths, reading.range, recent);
  auto [first, last] = limitsOf(reading, axis, levels, recent);
  auto startOf = [&](size_t index) {
    return axis.roundUp(first, widthOf(levels[index]));
  };
  auto endOf = [&](size_t index) {
    return axis.roundDown(last, widthOf(levels[index]));
  };

  Names edges = {
      axis.within("", tightest("least", {startOf(recent), endOf(0)})),
      axis.within(endOf(0), "")};
  if (reading.range.bounds.empty() && !axis.isMissing().empty())
    edges.push_back(axis.isMissing());
  Relation fromRows = buildEdges(reading, axis, edges);

  std::string pieces = " FROM " + read(fromRows),
              columns = llvm::join(storedColumnsOf(reading), ", ");
  for (auto [index, level] : llvm::enumerate(levels)) {
    Names conditions = {"pane >= " + (index < recent ? startOf(recent) : first),
                        "pane < " + endOf(index)};
    // It leaves to the next level all that that one can serve.
    if (index < recent)
      conditions.push_back("pane >= " + endOf(index + 1));
    else if (index + 1 < levels.size())
      conditions.push_back(formatv("(pane < {0} OR pane >= {1})",
                                   startOf(index + 1), endOf(index + 1)));
    pieces += "\n  UNION ALL SELECT " + columns + " FROM " + level->table +
              clause(" WHERE ", conditions, " AND ");
  }
  Relation all = select(fromRows.columns, pieces);
  return mergeRollup(
      reading.wanted.measures, all,
      Names(ArrayRef(all.columns).take_front(reading.wanted.keys.size())));
}

} // namespace asap::sql
