#include "tools/runtime/replay/LabelTemplate.h"

#include "dialects/support/Number.h"
#include "tools/runtime/storage/Labels.h"

#include <algorithm>
#include <re2/re2.h>

namespace asap::runtime {

std::optional<LabelTemplate::Operand>
LabelTemplate::parseOperand(const std::string &text) {
  using enum Operand::Kind;
  // Go cannot compare the value with a number that has no point or exponent.
  static const RE2 field(R"((?:\$labels|\.Labels)\.(\w+))"),
      index(R"re(index\s+(?:\$labels|\.Labels)\s+"([^"\\]*)")re"),
      quoted(R"re("([^"\\]*)")re"),
      real(R"((-?\d+(?:\.\d*)?e-?\d+|-?\d+\.\d*))");
  if (text == "$value" || text == ".Value")
    return Operand{Value};
  if (std::string name;
      RE2::FullMatch(text, field, &name) || RE2::FullMatch(text, index, &name))
    return Operand{Label, name};
  if (std::string content; RE2::FullMatch(text, quoted, &content))
    return Operand{Text, content};
  if (double number = 0; RE2::FullMatch(text, real, &number))
    return Operand{Number, "", number};
  return std::nullopt;
}

std::optional<LabelTemplate::Part>
LabelTemplate::parseCondition(Part::Kind kind, const std::string &text) {
  // An operand alone is true unless it is empty or 0.
  if (std::optional<Operand> alone = parseOperand(text))
    return Part{
        kind,
        *alone,
        {alone->isNumber() ? Operand::Kind::Number : Operand::Kind::Text},
        "ne"};
  static const RE2 compares(
      R"((eq|ne|lt|le|gt|ge)\s+("[^"]*"|\S+)\s+("[^"]*"|\S+))");
  std::string comparison, first, second;
  if (!RE2::FullMatch(text, compares, &comparison, &first, &second))
    return std::nullopt;
  std::optional<Operand> left = parseOperand(first),
                         right = parseOperand(second);
  if (!left || !right || left->isNumber() != right->isNumber())
    return std::nullopt;
  return Part{kind, *left, *right, comparison};
}

std::optional<LabelTemplate::Part>
LabelTemplate::parseAction(const std::string &text) {
  using enum Part::Kind;
  static const RE2 branch(R"((else\s+)?if\s+(.*))");
  if (text == "end")
    return Part{End};
  // Its condition, that two empty texts are equal, always holds.
  if (text == "else")
    return Part{ElseIf};
  if (std::string otherwise, condition;
      RE2::FullMatch(text, branch, &otherwise, &condition))
    return parseCondition(otherwise.empty() ? If : ElseIf, condition);
  if (std::optional<Operand> inserted = parseOperand(text))
    return Part{Insert, *inserted};
  return std::nullopt;
}

LabelTemplate::LabelTemplate(const std::string &text) {
  using enum Part::Kind;
  // `{{- ` and ` -}}` also take the blanks beside them.
  static const RE2 nextAction(
      R"((?s)(.*?)(?:\s*\{\{-\s|\{\{)\s*(.*?)\s*(?:\s-\}\}\s*|\}\}))");
  auto addText = [&](std::string plain) {
    parts.push_back({Insert, {.text = std::move(plain)}});
  };
  re2::StringPiece rest(text);
  int depth = 0;
  for (std::string before, action;
       RE2::Consume(&rest, nextAction, &before, &action);) {
    std::optional<Part> part = parseAction(action);
    if (!part || (depth == 0 && (part->kind == ElseIf || part->kind == End))) {
      supported = false;
      break;
    }
    depth += int(part->kind == If) - int(part->kind == End);
    addText(before);
    parts.push_back(*part);
  }
  supported &= depth == 0;
  if (!supported)
    parts.clear();
  addText(supported ? std::string(rest) : text);
}

bool LabelTemplate::readsValue() const {
  return std::ranges::any_of(parts, [](const Part &part) {
    return part.left.kind == Operand::Kind::Value ||
           part.right.kind == Operand::Kind::Value;
  });
}

/// Go defines `gt` as not `le`, and `ge` as not `lt`, so NaN passes both.
static bool holds(const std::string &comparison, std::partial_ordering order) {
  if (comparison == "eq" || comparison == "ne")
    return std::is_eq(order) == (comparison == "eq");
  if (comparison == "lt" || comparison == "ge")
    return std::is_lt(order) == (comparison == "lt");
  return std::is_lteq(order) == (comparison == "le");
}

std::string LabelTemplate::expand(const LabelSet &series, double value) const {
  auto numberOf = [&](const Operand &operand) {
    return operand.kind == Operand::Kind::Value ? value : operand.number;
  };
  auto textOf = [&](const Operand &operand) {
    if (operand.kind == Operand::Kind::Label)
      return std::string(labelValue(series, operand.text));
    return operand.isNumber() ? formatAsGo(numberOf(operand)) : operand.text;
  };
  // For the whole text, and then for each `if` that is open.
  enum class Branch { Sought, Taken, Past };
  std::vector<Branch> branches = {Branch::Taken};
  std::string text;
  for (const auto &[kind, left, right, comparison] : parts) {
    bool isTaken = branches.back() == Branch::Taken;
    if (kind == Part::Kind::Insert) {
      text += isTaken ? textOf(left) : "";
    } else if (kind == Part::Kind::End) {
      branches.pop_back();
    } else {
      if (kind == Part::Kind::If)
        branches.push_back(isTaken ? Branch::Sought : Branch::Past);
      if (branches.back() != Branch::Sought)
        branches.back() = Branch::Past;
      else if (holds(comparison, left.isNumber()
                                     ? numberOf(left) <=> numberOf(right)
                                     : textOf(left) <=> textOf(right)))
        branches.back() = Branch::Taken;
    }
  }
  return text;
}

} // namespace asap::runtime
