#include "passes/frontend/sql/Schema.h"

#include "dialects/pre/SqlUuid.h"
#include "mlir/IR/Operation.h"
#include "passes/frontend/sql/Table.h"

using namespace mlir;

namespace asap::sql {

static Type elementType(MLIRContext *context, const DataType &type) {
  using enum DataType::Kind;
  switch (type.kind) {
  case Boolean:
    return IntegerType::get(context, 1);
  case Integer:
    return IntegerType::get(context, 64);
  case HugeInteger:
    return IntegerType::get(context, 128);
  case Float:
    return Float32Type::get(context);
  case Double:
    return Float64Type::get(context);
  case Decimal:
    return pre::DecimalType::get(context, type.precision, type.scale);
  case Text:
    return pre::TextType::get(context);
  case Uuid:
    return pre::UuidType::get(context);
  case Date:
    return pre::DateType::get(context);
  case Timestamp:
    return pre::TimestampType::get(context);
  case Interval:
    return pre::IntervalType::get(context);
  }
  llvm_unreachable("every kind returns");
}

Type toType(MLIRContext *context, const DataType &type) {
  Type result = elementType(context, type);
  for (unsigned i = 0; i < type.dimensions; ++i)
    result = pre::ListType::get(context, result, /*nullable=*/true);
  return result;
}

pre::SchemaType toSchema(MLIRContext *context, const Table &table,
                         StringRef time) {
  SmallVector<pre::FieldAttr> fields;
  SmallVector<pre::ColumnAttr> times;
  for (const Table::Column &column : table.columns) {
    auto name = pre::ColumnAttr::get(context, "", column.name);
    fields.push_back(pre::FieldAttr::get(
        context, name, toType(context, column.type), column.nullable));
    if (time.empty() ? isa<pre::TimestampType>(fields.back().getType())
                     : time.equals_insensitive(column.name))
      times.push_back(name);
  }
  SmallVector<ArrayAttr> keys;
  for (const std::vector<unsigned> &key : table.keys)
    keys.push_back(ArrayAttr::get(
        context, llvm::map_to_vector(key, [&](unsigned index) -> Attribute {
          return fields[index].getColumn();
        })));
  return pre::SchemaType::getRelation(
      context, fields, times.size() == 1 ? times.front() : nullptr, keys);
}

void noteColumnTypes(Operation *source, const Table &table) {
  MLIRContext *context = source->getContext();
  NamedAttrList narrow, opaque;
  for (const auto &[name, type, nullable] : table.columns) {
    if (type.narrow && type.dimensions == 0)
      narrow.set(name, StringAttr::get(context, type.narrow->name));
    if (!type.opaque.empty())
      opaque.set(name, StringAttr::get(context, type.opaque));
  }
  if (!narrow.empty())
    source->setAttr(narrowAttrName, narrow.getDictionary(context));
  if (!opaque.empty())
    source->setAttr(opaqueAttrName, opaque.getDictionary(context));
}

} // namespace asap::sql
