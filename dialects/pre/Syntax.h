// Parses and prints attributes without `#pre.name<...>` around them ("bare"),
// as they appear inside ops and in messages.

#ifndef ASAP_DIALECTS_PRE_SYNTAX_H
#define ASAP_DIALECTS_PRE_SYNTAX_H

#include "dialects/pre/Attributes.h"

namespace asap::pre {

/// The shortest text that reads back as `value`: `1.0`, `1.0e-09`, `nan`.
std::string formatNumber(double value);
/// The nearest double.
double toDouble(const llvm::APInt &integer);
/// In double quotes, with MLIR's escapes.
std::string quote(llvm::StringRef text);
/// Whether MLIR reads `text` as one keyword.
bool isKeyword(llvm::StringRef text);

/// MLIR wants `<` and `>` balanced inside `#pre.name<...>`, so comparisons
/// there are words.
enum class Comparisons { Symbols, Words };

mlir::ParseResult parseNumber(mlir::AsmParser &parser, double &value);
mlir::ParseResult parseDuration(mlir::AsmParser &parser, int64_t &ms);

mlir::ParseResult parseBare(mlir::AsmParser &parser, ColumnAttr &column);
mlir::ParseResult parseBare(mlir::AsmParser &parser, FieldAttr &field);
mlir::ParseResult parseBare(mlir::AsmParser &parser, ExprAttr &expr,
                            Comparisons style = Comparisons::Symbols);
mlir::ParseResult parseBare(mlir::AsmParser &parser, MeasureAttr &measure,
                            Comparisons style = Comparisons::Symbols);
mlir::ParseResult parseBare(mlir::AsmParser &parser, ReductionAttr &reduction);
mlir::ParseResult parseBare(mlir::AsmParser &parser, SortKeyAttr &key);
mlir::ParseResult parseBare(mlir::AsmParser &parser, AccuracyAttr &accuracy);

/// A column's type, without `!pre.`: `text`, `i64`, `decimal<12, 2>`.
mlir::ParseResult parseDataType(mlir::AsmParser &parser, mlir::Type &type);
std::string spellType(mlir::Type type);

/// Finishes a column whose first keyword has been read.
mlir::ParseResult parseColumnAfter(mlir::AsmParser &parser,
                                   llvm::StringRef keyword, ColumnAttr &column);

std::string toString(ColumnAttr column);
std::string toString(FieldAttr field);
std::string toString(ExprAttr expr, Comparisons style = Comparisons::Symbols);
std::string toString(MeasureAttr measure,
                     Comparisons style = Comparisons::Symbols);
std::string toString(ReductionAttr reduction);
std::string toString(SortKeyAttr key);
std::string toString(AccuracyAttr accuracy);

/// For a report: ` by [job]` and ` offset 1h`, or "" if there is none.
std::string groupingSuffix(ReductionAttr reduction);
std::string offsetSuffix(int64_t offset);

template <typename Enum>
mlir::ParseResult parseEnum(mlir::AsmParser &parser, Enum &value,
                            llvm::StringRef what) {
  llvm::SMLoc location = parser.getCurrentLocation();
  llvm::StringRef word;
  if (mlir::succeeded(parser.parseOptionalKeyword(&word)))
    if (std::optional<Enum> found = symbolizeEnum<Enum>(word)) {
      value = *found;
      return mlir::success();
    }
  return parser.emitError(location) << "expected " << what;
}

template <typename Attr>
mlir::ParseResult parseList(mlir::AsmParser &parser,
                            mlir::AsmParser::Delimiter delimiter,
                            llvm::SmallVectorImpl<Attr> &list) {
  return parser.parseCommaSeparatedList(
      delimiter, [&] { return parseBare(parser, list.emplace_back()); });
}

template <typename Range>
void printList(llvm::raw_ostream &os, const Range &list) {
  llvm::interleaveComma(list, os, [&](auto attr) { os << toString(attr); });
}

/// `[a, b]`.
template <typename Attr>
mlir::ParseResult parseArray(mlir::AsmParser &parser, mlir::ArrayAttr &array) {
  llvm::SmallVector<Attr> list;
  if (parseList(parser, mlir::AsmParser::Delimiter::Square, list))
    return mlir::failure();
  array = mlir::ArrayAttr::get(
      parser.getContext(),
      llvm::SmallVector<mlir::Attribute>(list.begin(), list.end()));
  return mlir::success();
}

template <typename Attr>
void printArray(llvm::raw_ostream &os, mlir::ArrayAttr array) {
  os << '[';
  printList(os, array.getAsRange<Attr>());
  os << ']';
}

template <typename Attr>
mlir::Attribute parseBracketed(mlir::AsmParser &parser) {
  Attr attr;
  auto parseInside = [&] {
    if constexpr (requires { parseBare(parser, attr, Comparisons::Words); })
      return parseBare(parser, attr, Comparisons::Words);
    else
      return parseBare(parser, attr);
  };
  if (parser.parseLess() || parseInside() || parser.parseGreater())
    return {};
  return attr;
}

template <typename Attr>
std::string toBracketedString(Attr attr) {
  if constexpr (requires { toString(attr, Comparisons::Words); })
    return "<" + toString(attr, Comparisons::Words) + ">";
  else
    return "<" + toString(attr) + ">";
}

} // namespace asap::pre

/// Defines an attribute's own syntax as its bare one in angle brackets.
#define ASAP_DEFINE_BRACKETED_SYNTAX(Class)                                    \
  mlir::Attribute Class::parse(mlir::AsmParser &parser, mlir::Type) {          \
    return ::asap::pre::parseBracketed<Class>(parser);                         \
  }                                                                            \
  void Class::print(mlir::AsmPrinter &printer) const {                         \
    printer << ::asap::pre::toBracketedString(*this);                          \
  }

#endif // ASAP_DIALECTS_PRE_SYNTAX_H
