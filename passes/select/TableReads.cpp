#include "passes/select/TableReads.h"

#include "dialects/asap/TimeRange.h"
#include "dialects/asap/Windows.h"
#include "dialects/pre/Facts.h"
#include "dialects/pre/TableFacts.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

/// An engine reads at least this many rows for each range of its sort key.
constexpr double rowsPerBlock = 8192;

/// What a scan's condition lets the engine skip.
class Pruning {
public:
  Pruning(ScanOp scan, SourceOp table) : scan(scan), table(table) {
    FieldAttr field = timeFieldOf(scan.getType());
    StringRef time = field ? field.getColumn().getName() : "";
    SmallVector<StringRef> sortKey = namesIn(table.getSortKeyAttr()),
                           partitionKey = namesIn(table.getPartitionKeyAttr());
    for (StringRef name : partitionKey)
      if (name != time)
        share *= shareOf(name).value_or(1);

    // With no sort key, rows lie in the order in which they arrived.
    isOrderedByTime = sortKey.empty();
    bool narrows = true;
    for (StringRef name : sortKey) {
      if (name == time) {
        isOrderedByTime = true;
        break;
      }
      if (llvm::is_contained(partitionKey, name))
        continue;
      std::optional<double> own = shareOf(name);
      // Past a column with many values, a block holds all of the next one's.
      narrows &= ranges <= mostRanges;
      share *= narrows ? own.value_or(1) : 1;
      ranges *= valuesOf(name) * own.value_or(1);
    }
    hasTimePartitions = llvm::is_contained(partitionKey, time);
  }

  double share = 1;
  /// How many runs of rows, each in time order, it reads.
  double ranges = 1;
  bool isOrderedByTime, hasTimePartitions;

private:
  static constexpr double mostRanges = 1000;

  static SmallVector<StringRef> namesIn(ArrayAttr list) {
    return list ? llvm::to_vector(list.getAsValueRange<StringAttr>())
                : SmallVector<StringRef>();
  }

  double valuesOf(StringRef name) const {
    return declaredDistinct(table, name).value_or(defaultDistinct);
  }

  /// The share that tests of the column for some values keep, if there are any.
  std::optional<double> shareOf(StringRef name) {
    for (ExprAttr term : conjunctsOf(scan.getPredicateAttr()))
      if ((term.getKind() == ExprKind::In || isEquality(term)) &&
          columnsReadBy(term).size() == 1)
        if (ColumnAttr column = term.getOperands()[0].asColumn();
            column && column.getName() == name)
          return std::min(1.0,
                          (term.getOperands().size() - 1) / valuesOf(name));
    return std::nullopt;
  }

  ScanOp scan;
  SourceOp table;
};

JoinOp asInnerJoin(Operation *op) {
  auto join = dyn_cast_if_present<JoinOp>(op);
  return join && (join.getKind() == JoinKind::Inner ||
                  join.getKind() == JoinKind::Cross)
             ? join
             : nullptr;
}

double largestJoined(Value input, const Estimator &rows, int depth = 0) {
  // Self-joins of a shared table could otherwise take exponential time.
  constexpr int mostDepth = 12;
  JoinOp join = asInnerJoin(asWritten(input).getDefiningOp());
  if (!join || depth == mostDepth)
    return rows.of(input).count;
  return std::max(largestJoined(join.getLhs(), rows, depth + 1),
                  largestJoined(join.getRhs(), rows, depth + 1));
}

} // namespace

double unskippedShare(ScanOp scan, const Estimator &rows) {
  return Pruning(scan, rows.of(scan).source).share;
}

double leastRowsRead(ScanOp scan, const Estimator &rows) {
  const Estimate &kept = rows.of(scan);
  SourceOp table = kept.source;
  if (!table.getSortKey())
    return 0;
  Pruning pruning(scan, table);
  double rate = kept.rowsPerMs * kept.readEach;
  double around = statedRows(table).value_or(rate * msPerDay);
  if (pruning.hasTimePartitions)
    around = std::min(around,
                      rate * table.getPartitionWidth().value_or(msPerDay) / 2);
  around *= pruning.share;
  return pruning.isOrderedByTime
             ? std::min(around, pruning.ranges * rowsPerBlock)
             : around;
}

double rowsReadFor(Value kept, const Estimator &rows) {
  const Estimate &own = rows.of(kept);
  double read = own.count * own.readEach;
  ScanOp scan = tableScanOf(kept);
  if (!scan)
    return read;
  return std::max(read * unskippedShare(scan, rows), leastRowsRead(scan, rows));
}

double tableRowsReadBy(Operation *op, const Estimator &rows) {
  if (op->getNumOperands() == 0 || isa<TimeRangeOp>(op) || buildsPanes(op))
    return 0;
  if (op->hasTrait<trait::MergesPanes>()) {
    ScanOp scan = tableScanOf(op->getOperand(0));
    return scan ? 2 * leastRowsRead(scan, rows) : 0;
  }
  double read = 0;
  for (Value input : op->getOperands())
    if (input.getDefiningOp<ScanOp>() && isRelation(input))
      read += rowsReadFor(input, rows);
  return read;
}

double rowsJoinedBy(JoinOp join, const Estimator &rows) {
  if (!asInnerJoin(join))
    return rows.totalCount(join->getOperands());
  JoinOp last = join;
  for (bool climbs = true; std::exchange(climbs, false);)
    for (Operation *user : last->getUsers())
      if (JoinOp next = asInnerJoin(user)) {
        std::tie(last, climbs) = std::pair(next, true);
        break;
      }
  double most = std::max(rows.of(last).count, largestJoined(last, rows));
  return std::min(rows.of(join.getLhs()).count, most) +
         std::min(rows.of(join.getRhs()).count, most);
}

} // namespace asap
