// Registers the dialect, and holds its generated ops with their syntax.

#include "dialects/pre/Directives.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Estimator.h"

using namespace mlir;

namespace asap::pre {

ParseResult parseDuration(OpAsmParser &parser, IntegerAttr &duration) {
  int64_t ms = 0;
  if (parseDuration(parser, ms))
    return failure();
  duration = parser.getBuilder().getI64IntegerAttr(ms);
  return success();
}

void printDuration(OpAsmPrinter &printer, Operation *, IntegerAttr duration) {
  printer << formatDuration(duration.getInt());
}

ParseResult parseNumber(OpAsmParser &parser, FloatAttr &number) {
  double value = 0;
  if (parseNumber(parser, value))
    return failure();
  number = parser.getBuilder().getF64FloatAttr(value);
  return success();
}

void printNumber(OpAsmPrinter &printer, Operation *, FloatAttr number) {
  printer << formatNumber(number.getValueAsDouble());
}

namespace {

/// `[name = ..., name = ...]`.
ParseResult parseFacts(OpAsmParser &parser, DictionaryAttr &facts,
                       function_ref<ParseResult(Attribute &)> parseValue) {
  NamedAttrList list;
  auto parseOne = [&]() -> ParseResult {
    SMLoc location = parser.getCurrentLocation();
    std::string name;
    Attribute value;
    if (parser.parseKeywordOrString(&name) || parser.parseEqual() ||
        parseValue(value))
      return failure();
    if (name.empty() || list.set(name, value))
      return parser.emitError(location, "expected a new column's name");
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseOne))
    return failure();
  facts = list.getDictionary(parser.getContext());
  return success();
}

void printFacts(OpAsmPrinter &printer, DictionaryAttr facts,
                function_ref<void(Attribute)> printValue) {
  printer << '[';
  llvm::interleaveComma(facts, printer, [&](NamedAttribute fact) {
    printer.printKeywordOrString(fact.getName());
    printer << " = ";
    printValue(fact.getValue());
  });
  printer << ']';
}

ParseResult parseCounts(OpAsmParser &parser, DictionaryAttr &counts) {
  return parseFacts(parser, counts, [&](Attribute &value) {
    int64_t count = 0;
    ParseResult result = parser.parseInteger(count);
    value = parser.getBuilder().getI64IntegerAttr(count);
    return result;
  });
}

void printCounts(OpAsmPrinter &printer, Operation *, DictionaryAttr counts) {
  printFacts(printer, counts, [&](Attribute count) {
    printer << cast<IntegerAttr>(count).getInt();
  });
}

ParseResult parseRanges(OpAsmParser &parser, DictionaryAttr &ranges) {
  return parseFacts(parser, ranges, [&](Attribute &value) {
    double low = 0, high = 0;
    bool bad = parser.parseLSquare() || parseNumber(parser, low) ||
               parser.parseComma() || parseNumber(parser, high) ||
               parser.parseRSquare();
    value = parser.getBuilder().getDenseF64ArrayAttr({low, high});
    return failure(bad);
  });
}

void printRanges(OpAsmPrinter &printer, Operation *, DictionaryAttr ranges) {
  printFacts(printer, ranges, [&](Attribute value) {
    auto range = cast<DenseF64ArrayAttr>(value);
    printer << '[' << formatNumber(range[0]) << ", " << formatNumber(range[1])
            << ']';
  });
}

ParseResult parseQueryName(OpAsmParser &parser, StringAttr &name) {
  return parser.parseSymbolName(name);
}

void printQueryName(OpAsmPrinter &printer, Operation *, StringAttr name) {
  printer.printSymbolName(name);
}

ParseResult parseQueryText(OpAsmParser &parser, QueryLanguageAttr &language,
                           StringAttr &text) {
  QueryLanguage value;
  std::string string;
  if (parseEnum(parser, value, "'promql', 'metricsql' or 'sql'") ||
      parser.parseString(&string))
    return failure();
  language = QueryLanguageAttr::get(parser.getContext(), value);
  text = parser.getBuilder().getStringAttr(string);
  return success();
}

void printQueryText(OpAsmPrinter &printer, Operation *,
                    QueryLanguageAttr language, StringAttr text) {
  printer << stringifyEnum(language.getValue()) << ' ' << quote(text);
}

OptionalParseResult parseSource(OpAsmParser &parser,
                                FlatSymbolRefAttr &source) {
  StringAttr name;
  if (failed(parser.parseOptionalSymbolName(name)))
    return std::nullopt;
  source = FlatSymbolRefAttr::get(name);
  return success();
}

void printSource(OpAsmPrinter &printer, Operation *, FlatSymbolRefAttr source) {
  printer.printSymbolName(source.getValue());
}

ParseResult parseAssignments(OpAsmParser &parser, ArrayAttr &columns,
                             ArrayAttr &exprs) {
  SmallVector<Attribute> columnList, exprList;
  auto parseOne = [&] {
    ColumnAttr column;
    ExprAttr expr;
    bool bad = parseBare(parser, column) || parser.parseEqual() ||
               parseBare(parser, expr);
    columnList.push_back(column);
    exprList.push_back(expr);
    return failure(bad);
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseOne))
    return failure();
  columns = parser.getBuilder().getArrayAttr(columnList);
  exprs = parser.getBuilder().getArrayAttr(exprList);
  return success();
}

void printAssignments(OpAsmPrinter &printer, Operation *, ArrayAttr columns,
                      ArrayAttr exprs) {
  printer << '[';
  llvm::interleaveComma(llvm::zip(columns, exprs), printer, [&](auto pair) {
    printer << toString(cast<ColumnAttr>(std::get<0>(pair))) << " = "
            << toString(cast<ExprAttr>(std::get<1>(pair)));
  });
  printer << ']';
}

template <typename Attr>
void printArrayOf(OpAsmPrinter &printer, Operation *, ArrayAttr array) {
  printArray<Attr>(printer.getStream(), array);
}

ParseResult parseRows(OpAsmParser &parser, ArrayAttr &rows) {
  SmallVector<Attribute> list;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
        ArrayAttr row;
        ParseResult result = parseArray<ExprAttr>(parser, row);
        list.push_back(row);
        return result;
      }))
    return failure();
  rows = parser.getBuilder().getArrayAttr(list);
  return success();
}

void printRows(OpAsmPrinter &printer, Operation *, ArrayAttr rows) {
  printer << '[';
  llvm::interleaveComma(
      rows.getAsRange<ArrayAttr>(), printer,
      [&](ArrayAttr row) { printArray<ExprAttr>(printer.getStream(), row); });
  printer << ']';
}

constexpr auto parseColumns = parseArray<ColumnAttr>;
constexpr auto printColumns = printArrayOf<ColumnAttr>;
constexpr auto parseExprs = parseArray<ExprAttr>;
constexpr auto printExprs = printArrayOf<ExprAttr>;
constexpr auto parseMeasures = parseArray<MeasureAttr>;
constexpr auto printMeasures = printArrayOf<MeasureAttr>;
constexpr auto parseSortKeys = parseArray<SortKeyAttr>;
constexpr auto printSortKeys = printArrayOf<SortKeyAttr>;

/// Names each schema after its kind, so that ops stay on one line.
struct SchemaAliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::getAlias;
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Type type, raw_ostream &os) const override {
    auto schema = dyn_cast<SchemaType>(type);
    if (!schema || schema.getKind() == ResultKind::State)
      return AliasResult::NoAlias;
    os << stringifyEnum(schema.getKind());
    return AliasResult::FinalAlias;
  }
};

} // namespace

void PreDialect::initialize() {
  registerAttributes();
  registerTypes();
  addOperations<
#define GET_OP_LIST
#include "dialects/pre/Ops.cpp.inc"
      >();
  addInterfaces<SchemaAliases>();
}

} // namespace asap::pre

#include "dialects/pre/Dialect.cpp.inc"
#include "dialects/pre/Interfaces.cpp.inc"
#define GET_OP_CLASSES
#include "dialects/pre/Ops.cpp.inc"
