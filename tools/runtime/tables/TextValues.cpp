#include "tools/runtime/tables/TextValues.h"

#include "dialects/pre/SqlTypes.h"
#include "dialects/pre/Syntax.h"
#include "tools/runtime/tables/Quote.h"

using namespace mlir;
using llvm::formatv;

namespace asap::tables {

static std::string matches(const std::string &text, StringRef pattern) {
  return formatv("regexp_full_match({0}, '{1}')", text, pattern);
}

static std::string parseTimestamp(const std::string &text) {
  return formatv(
      "CASE WHEN {3} THEN NULL WHEN {1} THEN TRY_CAST({0} AS TIMESTAMP) "
      "WHEN {2} THEN CAST(try(CAST({0} AS TIMESTAMPTZ)) AS TIMESTAMP) END",
      text,
      matches(text,
              R"(\s*\d{4}[-/]\d\d?[-/]\d\d?([ T][\d:.]+(Z|\+00(:?00)?)?)?\s*)"),
      matches(text, R"(\s*\d{4}[-/]\d\d?[-/]\d\d?[ T].*)"),
      // The casts would drop what is finer than a microsecond.
      matches(text, R"([^.]*\.\d{6}0*[1-9].*)"));
}

/// The digits of a number from its first to its last that is not 0.
static std::string significantDigits(const std::string &text) {
  return formatv(R"(trim(regexp_replace({0}, '[eE].*|\D', '', 'g'), '0'))",
                 text);
}

static std::string parseList(pre::ListType type, const std::string &text) {
  std::string texts = formatv("TRY_CAST({0} AS VARCHAR[])", text);
  std::string values = formatv("list_transform({0}, lambda element: {1})",
                               texts, parseAs(type.getElement(), "element"));
  return formatv("CASE WHEN list_count({0}) = list_count({1}) THEN {0} END",
                 values, texts);
}

std::string parseAs(Type type, const std::string &text) {
  std::string name = typeName(type),
              value = formatv("TRY_CAST({0} AS {1})", text, name);
  if (isa<pre::TextType>(type))
    return text;
  if (isa<pre::TimestampType>(type))
    return parseTimestamp(text);
  if (isa<pre::DateType>(type))
    return formatv("CASE WHEN {0} = {1} THEN {0} END", value,
                   parseTimestamp(text));
  if (isa<FloatType>(type))
    return formatv("CASE WHEN NOT isinf({0}) OR {1} ILIKE '%inf%' THEN {0} END",
                   value, text);
  // Equal doubles prove the numbers equal only up to 15 digits.
  if (pre::isNumeric(type))
    return formatv("CASE WHEN CAST(CAST({0} AS VARCHAR) AS DOUBLE) = "
                   "TRY_CAST({1} AS DOUBLE) THEN CASE WHEN strlen({1}) <= 15 "
                   "THEN {0} WHEN CAST({0} AS VARCHAR) = {1} THEN {0} "
                   "WHEN {2} = {3} THEN {0} END END",
                   value, text, significantDigits(text),
                   significantDigits("CAST(" + value + " AS VARCHAR)"));
  if (auto list = dyn_cast<pre::ListType>(type))
    return parseList(list, text);
  return value;
}

std::string describeSpelling(Type type) {
  if (isa<pre::TimestampType>(type))
    return "a time such as 2024-05-31 12:00:00, with or without a zone, in "
           "whole microseconds";
  if (isa<pre::DateType>(type))
    return "a date such as 2024-05-31";
  if (isa<FloatType>(type))
    return "a number such as 1234.5";
  if (pre::isInteger(type))
    return formatv("a whole number of {0} bits, such as 1234",
                   type.getIntOrFloatBitWidth());
  return "a value of " + typeName(type);
}

SmallVector<Guess> guessesFor(MLIRContext *context, const std::string &text,
                              const std::string &token) {
  // A leading zero marks a code, and a double would lose the digits of a long
  // one.
  std::string whole = matches(token, R"(\s*[-+]?(0|[1-9]\d*)\s*)");
  std::string code = matches(token, R"(\s*[-+]?(0\d.*|\d{17,})\s*)");
  std::string isRounded =
      formatv("{0} AND TRY_CAST({1} AS HUGEINT) <> TRY_CAST(TRY_CAST({1} AS "
              "DOUBLE) AS HUGEINT)",
              whole, token);
  auto parses = [&](Type type, const std::string &from) {
    return "(" + parseAs(type, from) + ") IS NOT NULL";
  };
  return {
      {"boolean", matches(token, R"((?i)\s*(true|false)\s*)")},
      {"bigint",
       formatv("{0} AND TRY_CAST({1} AS BIGINT) IS NOT NULL", whole, token)},
      {"hugeint",
       formatv("{0} AND TRY_CAST({1} AS HUGEINT) IS NOT NULL", whole, token)},
      {"double precision",
       formatv("NOT {0} AND NOT ({1}) AND NOT contains({2}, '_') AND {3}", code,
               isRounded, token, parses(Float64Type::get(context), token))},
      {"date", formatv("NOT contains({0}, ':') AND {1}", text,
                       parses(pre::DateType::get(context), text))},
      {"timestamp", parses(pre::TimestampType::get(context), text)}};
}

std::string fitsThousandsPoints(const std::string &text) {
  return matches(text, R"(\s*[-+]?(0|[1-9]\d{0,2}(\.\d{3})?)\s*)");
}

std::string looksTyped(const std::string &text) {
  return matches(
      text,
      R"(\s*([-+−(]?\pS?\s?(\d+([,''’\pZ]\d{2,3})*([.,]\d+)?([eE][-+]?\d+)?)"
      R"(|\d{1,3}(\.\d{3})+,\d+)\s?[\pS%)-]?)"
      R"(|\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}([ T].*)?)"
      R"(|(\d\d? \pL{3,9}|\pL{3,9} \d\d?,) \d{4}.*)\s*)");
}

} // namespace asap::tables
