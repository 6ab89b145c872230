#include "dialects/pre/Syntax.h"

#include "dialects/pre/Duration.h"
#include "dialects/support/Number.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include <cmath>

using namespace mlir;

namespace asap::pre {

std::string formatNumber(double value) {
  if (!std::isfinite(value))
    return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
  std::string text = formatShortest(value);
  // MLIR reads a number as a float only if it has a point.
  if (text.find('.') == std::string::npos)
    text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

std::string quote(StringRef text) {
  bool isUtf8 = llvm::json::isUTF8(text);
  std::string quoted = "\"";
  for (char c : text) {
    if (c == '"' || c == '\\')
      quoted += {'\\', c};
    else if (llvm::isPrint(c) || (isUtf8 && !llvm::isASCII(c)))
      quoted += c;
    else
      quoted += "\\" + llvm::toHex(StringRef(&c, 1));
  }
  return quoted + '"';
}

bool isKeyword(StringRef text) {
  return !text.empty() && (llvm::isAlpha(text[0]) || text[0] == '_') &&
         llvm::all_of(text, [](char c) {
           return llvm::isAlnum(c) || c == '_' || c == '.';
         });
}

double toDouble(const APInt &integer) {
  APFloat converted(0.0);
  converted.convertFromAPInt(integer, /*IsSigned=*/true,
                             APFloat::rmNearestTiesToEven);
  return converted.convertToDouble();
}

ParseResult parseNumber(AsmParser &parser, double &value) {
  bool negative = succeeded(parser.parseOptionalMinus());
  APInt whole;
  if (succeeded(parser.parseOptionalKeyword("nan")))
    value = NAN;
  else if (succeeded(parser.parseOptionalKeyword("inf")))
    value = INFINITY;
  else if (OptionalParseResult read = parser.parseOptionalInteger(whole);
           read.has_value()) {
    if (failed(*read))
      return failure();
    value = toDouble(whole);
  } else if (parser.parseFloat(value))
    return failure();
  value = negative ? -value : value;
  return success();
}

ParseResult parseDuration(AsmParser &parser, int64_t &ms) {
  // The lexer splits `1h30m` into the integer 1 and the keyword `h30m`.
  SMLoc location = parser.getCurrentLocation();
  bool negative = succeeded(parser.parseOptionalMinus());
  uint64_t count = 0;
  StringRef rest;
  if (parser.parseInteger(count))
    return failure();
  if (failed(parser.parseOptionalKeyword(&rest)))
    return parser.emitError(location, "expected a duration such as 5m");
  auto duration = asap::parseDuration(std::to_string(count) + rest.str());
  if (!duration)
    return parser.emitError(location, duration.error());
  ms = negative ? -*duration : *duration;
  return success();
}

ParseResult parseColumnAfter(AsmParser &parser, StringRef keyword,
                             ColumnAttr &column) {
  SmallVector<std::string, 2> parts;
  SMLoc location = parser.getCurrentLocation();
  if (keyword == "col") {
    if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
          return parser.parseString(&parts.emplace_back());
        }))
      return failure();
  } else {
    for (StringRef part : llvm::split(keyword, '.'))
      parts.emplace_back(part);
  }
  if (parts.empty() || parts.size() > 2)
    return parser.emitError(location,
                            "a column is a name, or a qualifier and a name");
  column = ColumnAttr::get(parser.getContext(),
                           parts.size() == 2 ? StringRef(parts[0]) : "",
                           parts.back());
  return success();
}

ParseResult parseBare(AsmParser &parser, ColumnAttr &column) {
  StringRef keyword;
  return failure(parser.parseKeyword(&keyword) ||
                 parseColumnAfter(parser, keyword, column));
}

std::string toString(ColumnAttr column) {
  auto isPlain = [](StringRef word) {
    return isKeyword(word) && !word.contains('.') &&
           !llvm::is_contained(
               {"col", "not", "true", "false", "nan", "inf", "null"}, word);
  };
  StringRef qualifier = column.getQualifier(), name = column.getName();
  if (qualifier.empty())
    return isPlain(name) ? name.str() : "col(" + quote(name) + ")";
  if (isPlain(qualifier) && isPlain(name))
    return (qualifier + "." + name).str();
  return "col(" + quote(qualifier) + ", " + quote(name) + ")";
}

ParseResult parseBare(AsmParser &parser, FieldAttr &field) {
  ColumnAttr column;
  Type type;
  if (parseBare(parser, column) || parser.parseColon() ||
      parseDataType(parser, type))
    return failure();
  field = FieldAttr::get(parser.getContext(), column, type,
                         succeeded(parser.parseOptionalQuestion()));
  return success();
}

std::string toString(FieldAttr field) {
  return toString(field.getColumn()) + ": " + spellType(field.getType()) +
         (field.getNullable() ? "?" : "");
}

ParseResult parseBare(AsmParser &parser, MeasureAttr &measure,
                      Comparisons style) {
  StringRef name;
  SmallVector<ExprAttr> arguments;
  if (parser.parseKeyword(&name) ||
      parseList(parser, AsmParser::Delimiter::Paren, arguments))
    return failure();
  bool distinct = succeeded(parser.parseOptionalKeyword("distinct"));
  ExprAttr filter;
  ColumnAttr alias;
  if ((succeeded(parser.parseOptionalKeyword("where")) &&
       parseBare(parser, filter, style)) ||
      (succeeded(parser.parseOptionalKeyword("as")) &&
       parseBare(parser, alias)))
    return failure();
  measure = MeasureAttr::get(parser.getContext(), name, arguments, distinct,
                             filter, alias);
  return success();
}

std::string toString(MeasureAttr measure, Comparisons style) {
  auto arguments = llvm::map_to_vector(
      measure.getArguments(), [&](ExprAttr e) { return toString(e, style); });
  std::string text =
      measure.getName().str() + "(" + llvm::join(arguments, ", ") + ")";
  if (measure.getDistinct())
    text += " distinct";
  if (measure.getFilter())
    text += " where " + toString(measure.getFilter(), style);
  return measure.getAlias() ? text + " as " + toString(measure.getAlias())
                            : text;
}

ParseResult parseBare(AsmParser &parser, ReductionAttr &reduction) {
  ReductionKind kind;
  SmallVector<ColumnAttr> keys;
  if (parseEnum(parser, kind, "'per_entity', 'by' or 'without'") ||
      (kind != ReductionKind::PerEntity &&
       parseList(parser, AsmParser::Delimiter::Square, keys)))
    return failure();
  reduction = ReductionAttr::get(parser.getContext(), kind, keys);
  return success();
}

std::string toString(ReductionAttr reduction) {
  std::string text = stringifyEnum(reduction.getKind()).str();
  if (reduction.getKind() == ReductionKind::PerEntity)
    return text;
  llvm::raw_string_ostream os(text);
  os << " [";
  printList(os, reduction.getKeys());
  return text + "]";
}

ParseResult parseBare(AsmParser &parser, SortKeyAttr &key) {
  ColumnAttr column;
  if (parseBare(parser, column))
    return failure();
  bool descending = succeeded(parser.parseOptionalKeyword("desc"));
  key = SortKeyAttr::get(parser.getContext(), column, descending,
                         succeeded(parser.parseOptionalKeyword("nulls_first")));
  return success();
}

std::string toString(SortKeyAttr key) {
  return toString(key.getColumn()) + (key.getDescending() ? " desc" : "") +
         (key.getNullsFirst() ? " nulls_first" : "");
}

ParseResult parseBare(AsmParser &parser, AccuracyAttr &accuracy) {
  SMLoc location = parser.getCurrentLocation();
  StringRef word;
  if (parser.parseKeyword(&word))
    return failure();
  std::optional<ErrorMetric> metric = parseErrorMetric(word);
  if (!metric && word != "any")
    return parser.emitError(location)
           << "expected exact, relative, absolute, rank, l1, l2 or any, found '"
           << word << "'";
  if (metric == ErrorMetric::Exact) {
    accuracy = AccuracyAttr::getExact(parser.getContext());
    return success();
  }

  double error = 0, failureChance = 0;
  if (parser.parseLess() || parseNumber(parser, error) || parser.parseComma() ||
      parseNumber(parser, failureChance))
    return failure();
  if (!(std::isfinite(error) && error >= 0 && failureChance >= 0 &&
        failureChance < 1))
    return parser.emitError(location, "the error must be finite and at least "
                                      "0, and the failure in [0, 1)");
  Scope scope = Scope::Value;
  Evidence evidence = Evidence::Fitted;
  bool tolerant = false;
  while (succeeded(parser.parseOptionalComma())) {
    location = parser.getCurrentLocation();
    if (parser.parseKeyword(&word))
      return failure();
    if (std::optional<Scope> given = symbolizeScope(word))
      scope = *given;
    else if (std::optional<Evidence> given = parseEvidence(word))
      evidence = *given;
    else if (word == "tolerant")
      tolerant = true;
    else
      return parser.emitError(location)
             << "expected a scope, a kind of evidence or 'tolerant', found '"
             << word << "'";
  }
  accuracy = AccuracyAttr::get(parser.getContext(), metric, error,
                               failureChance, scope, evidence, tolerant);
  return parser.parseGreater();
}

std::string toString(AccuracyAttr accuracy) {
  std::string text(accuracy.getMetric() ? nameOf(*accuracy.getMetric())
                                        : "any");
  if (accuracy.isExact())
    return text;
  llvm::raw_string_ostream os(text);
  os << '<' << formatNumber(accuracy.getError()) << ", "
     << formatNumber(accuracy.getFailure());
  if (accuracy.getScope() != Scope::Value)
    os << ", " << stringifyEnum(accuracy.getScope());
  if (accuracy.getEvidence() != Evidence::Fitted)
    os << ", " << nameOf(accuracy.getEvidence());
  return text + (accuracy.getTolerant() ? ", tolerant>" : ">");
}

std::string groupingSuffix(ReductionAttr reduction) {
  bool hasKeys = reduction && (!reduction.getKeys().empty() ||
                               reduction.getKind() == ReductionKind::Without);
  return hasKeys ? " " + toString(reduction) : "";
}

std::string offsetSuffix(int64_t offset) {
  return offset ? " offset " + formatDuration(offset) : "";
}

} // namespace asap::pre
