#include "passes/target/prometheus/OpenSelectors.h"

#include "passes/frontend/promql/Lexer.h"
#include "passes/frontend/promql/Parser.h"

using namespace mlir;

namespace asap::prometheus {

using promql::Matcher, promql::Token;

/// Stands for a variable whose value is the viewer's to pick.
constexpr StringLiteral anyValue = "__any_value__";

static std::string withoutVariables(StringRef text,
                                    const promql::Bindings &bindings) {
  std::string filled;
  size_t copied = 0;
  for (const promql::Reference &variable : promql::findReferences(text)) {
    filled += text.slice(copied, variable.position);
    // Outside a string, a variable's value may itself hold a selector.
    auto bound = bindings.find(variable.written);
    filled +=
        variable.place == promql::Reference::Code && bound != bindings.end()
            ? bound->second.value_or(anyValue.str())
            : anyValue.str();
    copied = variable.position + variable.written.size();
  }
  return filled + text.substr(copied).str();
}

/// Whether `token`, which precedes a brace, is the name of a metric.
static bool isMetricName(const Token &token) {
  static constexpr std::string_view operatorWords[] = {
      "and",        "or",          "unless", "atan2", "bool",
      "group_left", "group_right", "if",     "ifnot", "default"};
  return token.kind == Token::Word &&
         llvm::none_of(operatorWords,
                       [&](std::string_view word) { return token.is(word); });
}

/// What is known of the matchers in `braces`. Nothing if it is no selector.
static std::optional<std::vector<Matcher>> knownMatchers(StringRef braces) {
  auto parsed = promql::parse(braces);
  if (parsed) {
    std::vector<Matcher> matchers = parsed->as<promql::Selector>()->matchers;
    std::erase_if(matchers, [](const Matcher &matcher) {
      return StringRef(matcher.label + matcher.value).contains(anyValue);
    });
    return matchers;
  }
  // A variable may hold whole matchers, and MetricsQL has `{a="1" or b="2"}`.
  if (braces.contains(anyValue) || braces.contains_insensitive(" or "))
    return std::vector<Matcher>();
  return std::nullopt;
}

void OpenSelectors::addAllIn(StringRef text, StringRef origin, Reader reader,
                             const promql::Bindings &bindings) {
  std::string filled = withoutVariables(text, bindings);
  auto tokens = promql::tokenize(filled).or_else([&](const promql::Error &) {
    return promql::tokenize(filled, promql::Syntax::MetricsQL);
  });
  if (!tokens)
    return;
  std::optional<size_t> start;
  for (auto [index, token] : llvm::enumerate(*tokens)) {
    if (token.is("{") && (index == 0 || !isMetricName((*tokens)[index - 1])))
      start = token.position;
    if (!token.is("}") || !start)
      continue;
    std::string braces = filled.substr(*start, token.position + 1 - *start);
    if (auto matchers = knownMatchers(braces))
      selectors.push_back({std::move(*matchers), braces, origin.str(), reader});
    start.reset();
  }
}

ArrayAttr OpenSelectors::toAttr(Builder &builder) const {
  return builder.getArrayAttr(llvm::map_to_vector(
      selectors, [&](const Selector &selector) -> Attribute {
        return builder.getStrArrayAttr(
            {selector.braces, selector.origin,
             selector.reader == Reader::Rule ? "rule" : "other"});
      }));
}

std::optional<OpenSelectors> OpenSelectors::fromAttr(ArrayAttr all) {
  if (!all)
    return std::nullopt;
  OpenSelectors found;
  for (Attribute each : all) {
    auto parts = dyn_cast<ArrayAttr>(each);
    if (!parts || parts.size() != 3 ||
        !llvm::all_of(parts, llvm::IsaPred<StringAttr>))
      return std::nullopt;
    auto text = llvm::to_vector(parts.getAsValueRange<StringAttr>());
    found.addAllIn(text[0], text[1],
                   text[2] == "rule" ? Reader::Rule : Reader::Other);
  }
  return found;
}

/// Whether no series that `labels` describes has `label`. Any of them may have
/// one of the export's own.
static bool lacks(pre::ReductionAttr labels, StringRef label) {
  return labels.getKind() == pre::ReductionKind::By &&
         !label.starts_with("asap_") &&
         llvm::none_of(labels.getKeys(), [&](pre::ColumnAttr key) {
           return key.getName() == label;
         });
}

const std::string *OpenSelectors::findMatch(StringRef name,
                                            pre::ReductionAttr labels) const {
  for (const Selector &selector : selectors)
    if (llvm::all_of(selector.matchers, [&](const Matcher &matcher) {
          if (matcher.label == promql::nameLabel)
            return matcher.matches(name);
          return selector.reader != Reader::Rule ||
                 !lacks(labels, matcher.label) || matcher.matches("");
        }))
      return &selector.origin;
  return nullptr;
}

} // namespace asap::prometheus
