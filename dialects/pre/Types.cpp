#include "dialects/pre/Attributes.h"
#include "dialects/pre/SqlUuid.h"
#include "dialects/pre/Syntax.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace asap::pre;

#define GET_TYPEDEF_CLASSES
#include "dialects/pre/Types.cpp.inc"

void PreDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialects/pre/Types.cpp.inc"
      >();
  addTypes<UuidType>();
}

static SchemaType getSeries(MLIRContext *context, ResultKind kind,
                            ArrayRef<ColumnAttr> labels, bool closed) {
  SmallVector<FieldAttr> fields;
  auto add = [&](ColumnAttr column, Type type) {
    fields.push_back(FieldAttr::get(context, column, type, false));
  };
  for (ColumnAttr label : labels)
    add(label, TextType::get(context));
  add(ColumnAttr::getTimestamp(context), TimestampType::get(context));
  add(ColumnAttr::getValue(context), Float64Type::get(context));

  SmallVector<ArrayAttr> keys;
  if (closed)
    keys.push_back(ArrayAttr::get(context, SmallVector<Attribute>(labels)));
  return SchemaType::get(context, kind, fields,
                         ColumnAttr::getTimestamp(context), keys, closed);
}

SchemaType SchemaType::getOpenSeries(MLIRContext *context, ResultKind kind) {
  return getSeries(context, kind, {}, /*closed=*/false);
}

SchemaType SchemaType::getClosedSeries(MLIRContext *context,
                                       ArrayRef<ColumnAttr> labels) {
  SmallVector<ColumnAttr> sorted = sortedColumns(labels);
  // An op that names another column as a label is about to fail to verify.
  llvm::erase_if(sorted, [](ColumnAttr column) { return !column.isLabel(); });
  return getSeries(context, ResultKind::Instant, sorted, /*closed=*/true);
}

SchemaType SchemaType::getRelation(MLIRContext *context,
                                   ArrayRef<FieldAttr> fields, ColumnAttr time,
                                   ArrayRef<ArrayAttr> keys) {
  llvm::SmallDenseMap<Attribute, Type, 16> types;
  SmallVector<FieldAttr> unique;
  for (FieldAttr field : fields)
    if (types.try_emplace(field.getColumn(), field.getType()).second)
      unique.push_back(field);

  llvm::SmallSetVector<ArrayAttr, 2> kept;
  for (ArrayAttr key : keys)
    if (llvm::all_of(
            key, [&](Attribute column) { return types.contains(column); })) {
      auto sorted =
          sortedColumns(llvm::to_vector(key.getAsRange<ColumnAttr>()));
      kept.insert(ArrayAttr::get(
          context, SmallVector<Attribute>(sorted.begin(), sorted.end())));
    }
  bool hasTime =
      llvm::isa_and_present<TimestampType, DateType>(types.lookup(time));
  return get(context, ResultKind::Relation, unique, hasTime ? time : nullptr,
             kept.getArrayRef(), /*closed=*/true);
}

SchemaType SchemaType::getScalar(Type valueType) {
  MLIRContext *context = valueType.getContext();
  auto field =
      FieldAttr::get(context, ColumnAttr::getValue(context), valueType, false);
  return get(context, ResultKind::Scalar, field, {}, {}, /*closed=*/true);
}

SchemaType SchemaType::withValue(ResultKind kind, Type valueType) const {
  ColumnAttr value = ColumnAttr::getValue(getContext());
  SmallVector<FieldAttr> fields(getFields());
  for (FieldAttr &field : fields)
    if (field.getColumn() == value)
      field = FieldAttr::get(getContext(), value, valueType, false);
  return get(getContext(), kind, fields, getTime(), getKeys(), getClosed());
}

SchemaType SchemaType::withKind(ResultKind kind) const {
  return get(getContext(), kind, getFields(), getTime(), getKeys(),
             getClosed());
}

FieldAttr SchemaType::getField(ColumnAttr column) const {
  for (FieldAttr field : getFields())
    if (field.getColumn() == column)
      return field;
  return {};
}

SmallVector<ColumnAttr> SchemaType::getColumns() const {
  return llvm::map_to_vector(getFields(),
                             [](FieldAttr field) { return field.getColumn(); });
}

Type SchemaType::lookup(ColumnAttr column) const {
  if (FieldAttr field = getField(column))
    return field.getType();
  // A series has every label: those that it lacks are empty.
  return isSeries() && column.isLabel() ? TextType::get(getContext()) : Type();
}

Type SchemaType::getValueType() const {
  return lookup(ColumnAttr::getValue(getContext()));
}

SmallVector<ColumnAttr> SchemaType::getLabels() const {
  SmallVector<ColumnAttr> labels;
  for (FieldAttr field : getFields())
    if (field.getColumn().isLabel())
      labels.push_back(field.getColumn());
  return labels;
}

LogicalResult SchemaType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ResultKind, ArrayRef<FieldAttr> fields,
                                 ColumnAttr time, ArrayRef<ArrayAttr> keys,
                                 bool) {
  llvm::SmallDenseMap<Attribute, Type> types;
  for (FieldAttr field : fields)
    if (!types.try_emplace(field.getColumn(), field.getType()).second)
      return emitError() << "column '" << toString(field.getColumn())
                         << "' is listed twice";
  if (time &&
      !llvm::isa_and_present<TimestampType, DateType>(types.lookup(time)))
    return emitError() << "time column '" << toString(time)
                       << "' must be a listed timestamp or date";
  for (ArrayAttr key : keys)
    for (auto column : key.getAsRange<ColumnAttr>())
      if (!types.contains(column))
        return emitError() << "key column '" << toString(column)
                           << "' is not listed";
  return success();
}

/// Only a schema of state has a column whose type is another dialect's. If a
/// table could, ops that read state would find none that built it.
static ParseResult parseStateField(AsmParser &parser, FieldAttr &field) {
  ColumnAttr column;
  Type type;
  if (parseBare(parser, column) || parser.parseColon() ||
      (*parser.getCurrentLocation().getPointer() == '!'
           ? parser.parseType(type)
           : parseDataType(parser, type)))
    return failure();
  field = FieldAttr::get(parser.getContext(), column, type,
                         succeeded(parser.parseOptionalQuestion()));
  return success();
}

Type SchemaType::parse(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  ResultKind kind;
  SmallVector<FieldAttr> fields;
  if (parser.parseLess() || parseEnum(parser, kind, "a kind of result") ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
        FieldAttr &field = fields.emplace_back();
        return kind == ResultKind::State ? parseStateField(parser, field)
                                         : parseBare(parser, field);
      }))
    return {};

  ColumnAttr time;
  if (succeeded(parser.parseOptionalKeyword("time")) && parseBare(parser, time))
    return {};
  SmallVector<ArrayAttr> keys;
  while (succeeded(parser.parseOptionalKeyword("key")))
    if (parseArray<ColumnAttr>(parser, keys.emplace_back()))
      return {};
  bool closed = failed(parser.parseOptionalKeyword("open"));
  if (parser.parseGreater())
    return {};
  return parser.getChecked<SchemaType>(location, parser.getContext(), kind,
                                       ArrayRef(fields), time, ArrayRef(keys),
                                       closed);
}

void SchemaType::print(AsmPrinter &printer) const {
  raw_ostream &os = printer.getStream();
  os << '<' << stringifyEnum(getKind()) << " (";
  printList(os, getFields());
  os << ')';
  if (getTime())
    os << " time " << toString(getTime());
  for (ArrayAttr key : getKeys()) {
    os << " key ";
    printArray<ColumnAttr>(os, key);
  }
  os << (getClosed() ? ">" : " open>");
}
