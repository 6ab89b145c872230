#include "tools/asap/TableData.h"

#include "tools/asap/Command.h"
#include "tools/runtime/tables/Quote.h"
#include "tools/runtime/tables/SyntheticRows.h"

using namespace mlir;

namespace asap::run {

static SmallVector<pre::SourceOp> findScannedTables(ModuleOp module) {
  DenseSet<StringRef> scanned;
  for (auto scan : module.getOps<pre::ScanOp>())
    if (scan.getTable() && !scan->use_empty())
      scanned.insert(scan.getSourceAttr().getValue());
  return llvm::filter_to_vector(module.getOps<pre::SourceOp>(),
                                [&](pre::SourceOp source) {
                                  return scanned.contains(source.getSymName());
                                });
}

/// Whoever repeats a query may expect its table to grow between the runs.
static void noteGuessedTime(ModuleOp module, pre::SourceOp source) {
  if (!source.getGuessedTime() ||
      llvm::none_of(module.getOps<pre::QueryOp>(), [](pre::QueryOp query) {
        return sql::isRelational(query) && query.getEvery();
      }))
    return;
  llvm::errs() << llvm::formatv(
      "asap: note: every run sees all the rows of '{0}'; if they arrive at "
      "'{1}', state that as its source's 'time'\n",
      source.getSymName(),
      cast<pre::SchemaType>(*source.getTable()).getTime().getName());
}

LogicalResult loadTables(ModuleOp module, TableFiles &files,
                         std::optional<TimeSpan> &span) {
  for (pre::SourceOp source : findScannedTables(module)) {
    if (failed(files.load(source)))
      return failure();
    pre::ColumnAttr time =
        cast<pre::SchemaType>(source.getTableAttr().getValue()).getTime();
    noteGuessedTime(module, source);
    if (!time || source.getGuessedTime())
      continue;
    // Rounded up, so that an evaluation at the end sees the last row.
    auto ends = files.getDatabase()->query(llvm::formatv(
        "SELECT epoch_us(min({0})) // 1000, epoch_us(max({0})) // 1000 + "
        "CAST(epoch_us(max({0})) % 1000 > 0 AS INTEGER) "
        "FROM {1} WHERE isfinite({0})",
        tables::quoteName(time.getName()),
        tables::quoteName(source.getSymName())));
    if (!ends)
      return reportFailure(ends.error());
    const tables::Row &row = ends->rows[0];
    if (row[0].isNull())
      continue;
    TimeSpan own{static_cast<int64_t>(row[0].number),
                 static_cast<int64_t>(row[1].number)};
    span = {std::min(own.first, span.value_or(own).first),
            std::max(own.last, span.value_or(own).last)};
  }
  return success();
}

LogicalResult synthesizeTables(ModuleOp module,
                               const tables::Database &database,
                               const runtime::Schedule &schedule, uint64_t seed,
                               uint64_t mostRows) {
  for (pre::SourceOp source : findScannedTables(module)) {
    auto calledFor =
        tables::synthesize(database, source, schedule, seed, mostRows);
    if (!calledFor)
      return reportFailure(calledFor.error());
    noteGuessedTime(module, source);
    if (*calledFor > static_cast<double>(mostRows))
      llvm::errs() << llvm::formatv(
          "asap: note: '{0}' has {1:N} synthetic rows, where its facts call "
          "for {2:N}; "
          "--rows allows more\n",
          source.getSymName(), mostRows,
          static_cast<uint64_t>(std::min(*calledFor, 1e19)));
  }
  return success();
}

} // namespace asap::run
