#include "passes/frontend/PromQLSpelling.h"

#include "dialects/pre/Duration.h"
#include "dialects/pre/Parameters.h"
#include "dialects/support/Number.h"
#include "passes/frontend/promql/AST.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Unicode.h"

#include <cmath>

using namespace mlir;

namespace asap::prometheus {

using pre::ExprAttr, pre::ExprKind;

std::string spellString(StringRef text) {
  std::string spelled = "\"";
  while (!text.empty()) {
    const llvm::UTF8 *next = text.bytes_begin();
    llvm::UTF32 code = 0;
    // Prometheus's lexer takes U+FFFD for a mistake.
    bool isPlain = llvm::convertUTF8Sequence(&next, text.bytes_end(), &code,
                                             llvm::strictConversion) ==
                       llvm::conversionOK &&
                   llvm::sys::unicode::isPrintable(code) && code != 0xFFFD;
    StringRef taken = text.take_front(isPlain ? next - text.bytes_begin() : 1);
    if (taken == "\n")
      spelled += "\\n";
    else if (!isPlain)
      spelled += "\\x" + llvm::toHex(taken, /*LowerCase=*/true);
    else
      spelled += (taken == "\"" || taken == "\\" ? "\\" : "") + taken.str();
    text = text.drop_front(taken.size());
  }
  return spelled + "\"";
}

std::string spellNumber(double value) {
  if (value == INFINITY)
    return "Inf";
  // A long run of digits would be read as an integer, which may not fit.
  auto format = std::abs(value) < 1e15 && value == std::trunc(value)
                    ? std::chars_format::fixed
                    : std::chars_format::general;
  return formatShortest(value, format);
}

std::string spellDuration(int64_t ms) {
  if (ms % msPerSecond == 0 || ms < 0)
    return formatDuration(ms);
  std::string spelled;
  for (int64_t unit : {msPerDay, msPerHour, msPerMinute, msPerSecond}) {
    if (ms >= unit)
      spelled += formatDuration(ms - ms % unit);
    ms %= unit;
  }
  return spelled + formatDuration(ms);
}

static bool isWord(StringRef name, StringRef alsoAllowed) {
  return !name.empty() && !llvm::isDigit(name[0]) &&
         llvm::all_of(name, [&](char c) {
           return llvm::isAlnum(c) || alsoAllowed.contains(c);
         });
}

std::string spellLabel(StringRef name) {
  return isWord(name, "_") && !name.equals_insensitive("without")
             ? name.str()
             : spellString(name);
}

std::string spellLabels(ArrayRef<pre::ColumnAttr> labels) {
  auto names = llvm::map_to_vector(
      labels, [](pre::ColumnAttr key) { return spellLabel(key.getName()); });
  return "(" + llvm::join(names, ", ") + ")";
}

std::string spellAggregation(StringRef name, pre::ReductionAttr grouping,
                             StringRef arguments) {
  bool without = grouping.getKind() == pre::ReductionKind::Without;
  if (!without && grouping.getKeys().empty())
    return (name + "(" + arguments + ")").str();
  return (name + (without ? " without " : " by ") +
          spellLabels(grouping.getKeys()) + " (" + arguments + ")")
      .str();
}

std::string spellWithLabel(StringRef vector, StringRef label, StringRef value) {
  return "label_replace(" + vector.str() + ", " + spellString(label) + ", " +
         spellString(value) + R"(, "", ""))";
}

std::string spellFailingUnless(StringRef vector, StringRef condition,
                               StringRef message) {
  // PromQL has no assertion. `0 > 0` removes nothing, and a second series on
  // its right is an error, which prints the labels of both.
  return vector.str() + " unless vector(0) > on () (vector(0) or " +
         spellWithLabel("absent(" + condition.str() + ")", "error", message) +
         ")";
}

std::string patternOf(ExprAttr test) {
  if (test.getKind() == ExprKind::Matches)
    return test.getPattern().str();
  auto values =
      llvm::map_to_vector(test.getOperands().drop_front(), [](ExprAttr value) {
        return llvm::Regex::escape(value.asText());
      });
  return llvm::join(values, "|");
}

std::string spellMatcher(StringRef label, StringRef comparison,
                         StringRef value) {
  return (isWord(label, "_") ? label.str() : spellString(label)) +
         comparison.str() + spellString(value);
}

static std::optional<std::string> spellTerm(ExprAttr term) {
  if (pre::isParameter(term))
    return pre::writtenMatcher(term).str();
  bool negated = term.getKind() == ExprKind::Not;
  ExprAttr test = negated ? term.getOperands()[0] : term;
  ArrayRef<ExprAttr> operands = test.getOperands();
  if (operands.empty() || !operands[0].asColumn() ||
      !operands[0].asColumn().isLabel() ||
      !llvm::all_of(operands.drop_front(),
                    [](ExprAttr value) { return value.asText(); }))
    return std::nullopt;

  StringRef label = operands[0].asColumn().getName();
  if (test.getKind() == ExprKind::Binary) {
    bool equal = test.getOperator() == pre::BinaryOperator::Eq;
    if (!equal && test.getOperator() != pre::BinaryOperator::Ne)
      return std::nullopt;
    return spellMatcher(label,
                        equal != negated ? "=" : "!=", operands[1].asText());
  }
  if (test.getKind() != ExprKind::Matches && test.getKind() != ExprKind::In)
    return std::nullopt;
  return spellMatcher(label, negated ? "!~" : "=~", patternOf(test));
}

std::optional<std::vector<std::string>> spellMatchers(ExprAttr condition) {
  std::vector<std::string> matchers;
  for (ExprAttr term : pre::conjunctsOf(condition)) {
    std::optional<std::string> matcher = spellTerm(term);
    if (!matcher)
      return std::nullopt;
    matchers.push_back(std::move(*matcher));
  }
  return matchers;
}

static bool isKeyword(StringRef name) {
  static constexpr StringRef keywords[] = {
      "bool", "by",  "group_left", "group_right", "ignoring",
      "inf",  "nan", "offset",     "on",          "without"};
  return promql::findOperator(name) || promql::findAggregator(name) ||
         llvm::is_contained(keywords, name.lower());
}

std::string spellSelector(StringRef metric, ArrayRef<std::string> matchers) {
  std::string list = llvm::join(matchers, ", ");
  if (isWord(metric, "_:") && !isKeyword(metric))
    return metric.str() + (list.empty() ? "" : "{" + list + "}");
  return "{__name__=" + spellString(metric) + (list.empty() ? "" : ", ") +
         list + "}";
}

std::optional<std::string> spellSelector(pre::ScanOp scan) {
  auto matchers = spellMatchers(scan.getPredicateAttr());
  if (!scan.getSource() || scan.getTable() || !matchers ||
      pre::readsParameter(scan.getPredicateAttr()))
    return std::nullopt;
  return spellSelector(*scan.getSource(), *matchers);
}

} // namespace asap::prometheus
