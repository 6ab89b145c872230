// Reads and writes the types of columns.

#include "dialects/pre/SqlTypes.h"
#include "dialects/pre/SqlUuid.h"
#include "dialects/pre/Syntax.h"
#include "mlir/IR/BuiltinDialect.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace asap::pre {

static ParseResult parseElement(AsmParser &parser, Type &type, bool &nullable) {
  ParseResult result = parseDataType(parser, type);
  nullable = succeeded(result) && succeeded(parser.parseOptionalQuestion());
  return result;
}

Type DecimalType::parse(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  unsigned precision = 0, scale = 0;
  if (parser.parseLess() || parser.parseInteger(precision) ||
      parser.parseComma() || parser.parseInteger(scale) ||
      parser.parseGreater())
    return {};
  if (precision >= 1 && precision <= maxDecimalDigits && scale <= precision)
    return get(parser.getContext(), precision, scale);
  parser.emitError(location)
      << "a decimal has 1 to " << maxDecimalDigits
      << " digits, and no more than that after the point";
  return {};
}

Type ListType::parse(AsmParser &parser) {
  Type element;
  bool nullable = false;
  if (parser.parseLess() || parseElement(parser, element, nullable) ||
      parser.parseGreater())
    return {};
  return get(parser.getContext(), element, nullable);
}

Type StructType::parse(AsmParser &parser) {
  SmallVector<FieldAttr> fields;
  if (parseList(parser, AsmParser::Delimiter::LessGreater, fields))
    return {};
  return get(parser.getContext(), fields);
}

Type MapType::parse(AsmParser &parser) {
  Type key, value;
  bool nullable = false;
  if (parser.parseLess() || parseDataType(parser, key) || parser.parseComma() ||
      parseElement(parser, value, nullable) || parser.parseGreater())
    return {};
  return get(parser.getContext(), key, value, nullable);
}

static std::string spellElement(Type type, bool nullable) {
  return spellType(type) + (nullable ? "?" : "");
}

static std::string spellParameters(Type type) {
  return llvm::TypeSwitch<Type, std::string>(type)
      .Case([](DecimalType decimal) {
        return llvm::formatv("<{0}, {1}>", decimal.getPrecision(),
                             decimal.getScale())
            .str();
      })
      .Case([](ListType list) {
        return "<" + spellElement(list.getElement(), list.getNullable()) + ">";
      })
      .Case([](StructType record) {
        std::string text = "<";
        llvm::raw_string_ostream os(text);
        printList(os, record.getFields());
        return text + ">";
      })
      .Case([](MapType map) {
        return "<" + spellType(map.getKey()) + ", " +
               spellElement(map.getValue(), map.getNullable()) + ">";
      })
      .Default(std::string());
}

void DecimalType::print(AsmPrinter &printer) const {
  printer << spellParameters(*this);
}
void ListType::print(AsmPrinter &printer) const {
  printer << spellParameters(*this);
}
void StructType::print(AsmPrinter &printer) const {
  printer << spellParameters(*this);
}
void MapType::print(AsmPrinter &printer) const {
  printer << spellParameters(*this);
}

/// Reads whichever of `Types` the next keyword names.
template <typename... Types>
static bool parseNamed(AsmParser &parser, Type &type) {
  auto tryOne = [&]<typename T>(T) {
    if (failed(parser.parseOptionalKeyword(T::getMnemonic())))
      return false;
    if constexpr (requires { T::parse(parser); })
      type = T::parse(parser);
    else
      type = T::get(parser.getContext());
    return true;
  };
  return (tryOne(Types()) || ...);
}

ParseResult parseDataType(AsmParser &parser, Type &type) {
  if (parseNamed<TextType, UuidType, TimestampType, DateType, IntervalType,
                 NullType, DecimalType, ListType, StructType, MapType>(parser,
                                                                       type))
    return failure(!type);
  SMLoc location = parser.getCurrentLocation();
  if (parser.parseType(type))
    return failure();
  if (isa<BuiltinDialect>(type.getDialect()) && !type.isSignlessInteger(1) &&
      !isNumeric(type))
    return parser.emitError(
        location,
        "of MLIR's own types a column may have i1, i64, i128, f32 or f64");
  if (!isa<BuiltinDialect, PreDialect>(type.getDialect()) ||
      isa<SchemaType>(type))
    return parser.emitError(location, "expected the type of a value, found ")
           << type;
  return success();
}

std::string spellType(Type type) {
  if (isa<PreDialect>(type.getDialect()) && !isa<SchemaType>(type))
    return type.getAbstractType().getName().split('.').second.str() +
           spellParameters(type);
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

} // namespace asap::pre
