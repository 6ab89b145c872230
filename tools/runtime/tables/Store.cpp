#include "tools/runtime/tables/Store.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/TimeRange.h"
#include "tools/runtime/tables/Kernels.h"
#include "tools/runtime/tables/Quote.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FileSystem.h"
#include <atomic>

using namespace mlir;
using llvm::formatv;

namespace asap::tables {

Store::~Store() {
  for (const auto &[value, stored] : environment.stored)
    (void)database.execute("DROP TABLE IF EXISTS " + stored.table);
  if (diskFolder.empty())
    return;
  (void)database.execute("DETACH DATABASE IF EXISTS " + disk);
  std::ignore = llvm::sys::fs::remove_directories(diskFolder);
}

/// A function cannot be dropped, so names are not used again by later replays.
static std::string newName(StringRef kind) {
  static std::atomic<uint64_t> count;
  return formatv("asap_{0}_{1}", kind, count++);
}

tl::expected<Rows, std::string>
Store::query(const std::string &statement) const {
  if (observer.onStatement)
    observer.onStatement(statement);
  return database.query(statement);
}

Status Store::execute(const std::string &statement) const {
  return query(statement).map([](const Rows &) {});
}

Status Store::openDisk() {
  if (!diskFolder.empty())
    return {};
  SmallString<128> folder;
  if (std::error_code code =
          llvm::sys::fs::createUniqueDirectory("asap-panes", folder))
    return tl::unexpected("cannot make a folder in TMPDIR: " + code.message());
  diskFolder = folder.str();
  disk = newName("disk");
  return execute(formatv("ATTACH {0} AS {1}",
                         quoteText(diskFolder + "/panes.duckdb"), disk));
}

size_t Store::diskBytes() const {
  size_t total = 0;
  for (const char *file : {"/panes.duckdb", "/panes.duckdb.wal"})
    if (uint64_t bytes = 0; !diskFolder.empty() &&
                            !llvm::sys::fs::file_size(diskFolder + file, bytes))
      total += bytes;
  return total;
}

Status Store::prepare(ArrayRef<pre::QueryOp> queries) {
  DenseMap<Operation *, size_t> known;
  Status status;
  for (pre::QueryOp query : queries) {
    DenseSet<Operation *> seen;
    auto visit = [&](Operation *op) {
      seen.insert(op);
      if (auto window = dyn_cast<WindowMergeOp>(op))
        reach = std::max(reach, window.getLength() + window.getOffset());
      if (auto range = dyn_cast<RangeMergeOp>(op))
        reach = std::max(reach, timeRangeOf(range).reach());
      if (auto stored = dyn_cast<MaterializeOp>(op)) {
        if (panesOf(stored)) {
          auto [place, isNew] = known.try_emplace(op, levels.size());
          if (isNew)
            levels.push_back({stored});
          levels[place->second].readers.insert(query);
          if (status && stored.getDisk())
            status = openDisk();
        } else {
          shareable[query].push_back(stored);
        }
      }
      FamilyAttr family = familyOf(op->getResult(0));
      if (status && family && !sql::isBuiltIn(family, environment.profile) &&
          !environment.kernels.contains(family))
        status = registerKernel(database,
                                environment.kernels[family] = newName("kernel"),
                                family.getFamily(), family.getParams().vec());
    };
    visitInputsFirst(
        query.getInput().getDefiningOp(),
        [&](Operation *op) { return seen.contains(op); }, visit);
  }
  return status;
}

/// The start of a statement that fills a level's table anew.
static std::string replacing(MaterializeOp level, StringRef table) {
  return formatv("CREATE OR REPLACE {0}TABLE {1} AS ",
                 level.getDisk() ? "" : "TEMP ", table);
}

sql::Span Store::panesToKeep(MaterializeOp level) const {
  int64_t width = panesOf(level).getWidth() * 1000;
  int64_t closed = floorToMultiple(environment.now, width);
  // A fixed range is read for as long as the plan runs.
  if (auto range = fixedRangeOf(scanOf(finestPanesOf(level)))) {
    int64_t from = floorToMultiple(range->from, width);
    return {from, std::max(from, std::min(closed, -floorToMultiple(-range->to,
                                                                   width)))};
  }
  return {floorToMultiple(environment.now -
                              level.getRetention().value_or(reach) * 1000,
                          width),
          closed};
}

Status Store::advance(Level &level) {
  sql::Span wanted = panesToKeep(level.op);
  auto [entry, isNew] = environment.stored.try_emplace(level.op);
  sql::Stored &stored = entry->second;
  if (isNew)
    stored = {(level.op.getDisk() ? disk : "temp") + "." + newName("panes"),
              {wanted.from, wanted.from}};

  sql::Span added{std::max(stored.panes.to, wanted.from), wanted.to};
  if (!isNew && added.empty())
    return {};
  sql::Emitted panes = sql::emitPanes(level.op.getInput(), added, environment);
  if (!panes)
    return tl::unexpected(panes.error());
  // After a gap in time, nothing that it had is still of use.
  bool startsAfresh = isNew || added.from > stored.panes.to;
  if (startsAfresh)
    stored.panes.from = level.tableStart = added.from;
  stored.panes.to = added.to;
  if (execute(startsAfresh ? replacing(level.op, stored.table) + *panes
                           : "INSERT INTO " + stored.table + " " + *panes))
    return {};
  // A row spoils a pane, as when a sum overflows. Without the level, each query
  // reads its own rows, and fails only if that row is among them.
  std::string table = stored.table;
  environment.stored.erase(entry);
  return execute("DROP TABLE IF EXISTS " + table);
}

Status Store::advanceTo(int64_t time) {
  environment.now = time * 1000;
  return advanceEach(
      [](Level &level) { return level.op.getTiming() == Timing::Ingestion; });
}

Status Store::catchUp(ArrayRef<pre::QueryOp> queries) {
  for (Level &level : levels)
    if (auto old = environment.stored.find(level.op);
        level.op.getTiming() == Timing::Query && !level.op.getKept() &&
        old != environment.stored.end()) {
      (void)execute("DROP TABLE " + old->second.table);
      environment.stored.erase(old);
    }
  return advanceEach([&](Level &level) {
    return level.op.getTiming() == Timing::Query &&
           llvm::any_of(queries, [&](pre::QueryOp query) {
             return level.readers.contains(query);
           });
  });
}

Status Store::advanceEach(function_ref<bool(Level &)> isDue) {
  auto due = llvm::make_filter_range(levels, isDue);
  for (Level &level : due)
    if (Status status = advance(level); !status)
      return tl::unexpected("cannot store panes: " + status.error());

  // Only now, because a coarser level may have needed what a finer one drops.
  for (Level &level : due) {
    auto found = environment.stored.find(level.op);
    if (found == environment.stored.end())
      continue;
    auto &[table, panes] = found->second;
    panes.from =
        std::min(panes.to, std::max(panes.from, panesToKeep(level.op).from));
    // DELETE frees no memory, so the table is copied when a third of it is
    // dead.
    if (2 * (panes.from - level.tableStart) <= panes.to - panes.from)
      continue;
    level.tableStart = panes.from;
    if (Status status = execute(formatv(
            "{0}FROM {1} WHERE {2} >= make_timestamp({3})",
            replacing(level.op, table), table,
            sql::storedColumn(level.op.getType().getFields().size() - 1),
            panes.from));
        !status)
      return status;
  }
  return {};
}

void Store::dropShared() {
  for (mlir::Value value : std::exchange(shared, {})) {
    (void)execute("DROP TABLE " + environment.stored[value].table);
    environment.stored.erase(value);
  }
}

void Store::share(ArrayRef<pre::QueryOp> queries) {
  dropShared();
  llvm::MapVector<mlir::Value, unsigned> readers;
  for (pre::QueryOp query : queries)
    for (mlir::Value value : shareable[query])
      ++readers[value];
  for (auto [value, count] : readers) {
    if (count < 2)
      continue;
    // What cannot be stored is left to each query, which reports any failure.
    std::string table = "temp." + newName("shared");
    sql::Emitted rows = sql::emitStored(value, environment);
    if (!rows ||
        !execute(formatv("CREATE TEMP TABLE {0} AS {1}", table, *rows)))
      continue;
    environment.stored[value] = {table};
    shared.push_back(value);
  }
}

tl::expected<tl::expected<Rows, std::string>, std::string>
Store::evaluate(pre::QueryOp op) {
  return sql::emitQuery(op, environment).map([&](const std::string &statement) {
    return query(statement);
  });
}

} // namespace asap::tables
