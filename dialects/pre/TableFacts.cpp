#include "dialects/pre/TableFacts.h"

#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"
#include "dialects/pre/NarrowColumns.h"
#include "dialects/pre/SqlFailures.h"
#include "dialects/pre/SqlTypes.h"

using namespace mlir;

namespace asap::pre {

SourceOp tableOf(ScanOp scan) {
  return SymbolTable::lookupNearestSymbolFrom<SourceOp>(scan,
                                                        scan.getSourceAttr());
}

std::optional<double> statedRows(SourceOp table) {
  if (table.getRows())
    return double(*table.getRows());
  if (FloatAttr rate = table.getRowsPerSecondAttr())
    return rate.getValueAsDouble() * msPerDay / msPerSecond;
  return std::nullopt;
}

std::optional<double> statedValues(SourceOp table, ColumnAttr column) {
  for (DictionaryAttr counts :
       {table.getDistinctAttr(), table.getMaxDistinctAttr()})
    if (auto count =
            counts ? counts.getAs<IntegerAttr>(column.getName()) : nullptr)
      return double(count.getInt());
  auto schema = cast<SchemaType>(*table.getTable());
  if (schema.lookup(column).isInteger(1))
    return 2;
  bool isKey = llvm::any_of(schema.getKeys(), [&](ArrayAttr key) {
    return key.size() == 1 && key[0] == column;
  });
  return isKey ? statedRows(table) : std::nullopt;
}

std::optional<double> statedValues(Value rows, ColumnAttr column) {
  TableColumn origin = tableColumnOf(rows, column);
  return origin ? statedValues(tableOf(origin.scan), origin.column)
                : std::nullopt;
}

std::optional<double> joinableValues(Value rows, ColumnAttr column) {
  TableColumn origin = tableColumnOf(rows, column);
  if (!origin)
    return std::nullopt;
  SourceOp table = tableOf(origin.scan);
  std::optional<double> values = statedValues(table, origin.column);
  return values ? values : statedRows(table);
}

ColumnAttr findUncounted(Value rows, ExprAttr expr) {
  Type type = typeIn(expr, schemaOf(rows));
  if (!type || type.isInteger(1) || isa<DateType>(type) ||
      (expr.getKind() == ExprKind::Call &&
       llvm::is_contained({"time_bucket", "date_trunc", "date_part"},
                          expr.getFunction())))
    return {};
  if (ColumnAttr column = expr.asColumn()) {
    if (auto scan = rows.getDefiningOp<ScanOp>())
      return statedValues(tableOf(scan), column) ? nullptr : column;
    std::optional<Definition> definition = definitionOf(rows, column);
    return definition ? findUncounted(definition->rows, definition->expr)
                      : column;
  }
  for (ExprAttr operand : expr.getOperands())
    if (ColumnAttr found = findUncounted(rows, operand))
      return found;
  return {};
}

bool fitsDouble(Value rows, ExprAttr expr) {
  constexpr unsigned mostDigits = 15;
  auto [whole, scale] = digitsOf(typeIn(expr, schemaOf(rows)));
  if (whole + scale <= mostDigits)
    return true;
  TableColumn origin = tableColumnOf(rows, expr.asColumn());
  if (!origin)
    return false;
  SourceOp table = tableOf(origin.scan);
  StringRef name = origin.column.getName();
  if (auto range = promisedRange(table, name))
    if (std::max(-range->first, range->second) <
        std::pow(10.0, int(mostDigits) - int(scale)))
      return true;
  auto narrow = table->getAttrOfType<DictionaryAttr>(narrowAttrName);
  return narrow && narrow.contains(name) &&
         origin.scan.getType().lookup(origin.column).isInteger(64);
}

} // namespace asap::pre
