#include "tools/traffic/Shape.h"

#include "passes/frontend/promql/AST.h"
#include "passes/frontend/promql/Lexer.h"

#include <llvm/ADT/STLExtras.h>

namespace asap::traffic {

using promql::Token;

static bool isComparison(const Token &token) {
  return token.kind == Token::Symbol &&
         llvm::is_contained<std::initializer_list<std::string_view>>(
             {"=", "!=", "=~", "!~"}, token.text);
}

static bool startsLabelList(const Token &token) {
  return token.is("by") || token.is("without") || token.is("on") ||
         token.is("ignoring") || token.is("group_left") ||
         token.is("group_right");
}

static std::string findMetric(const std::vector<Token> &tokens) {
  // The last token is `End`.
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    std::string_view closer = tokens[i].is("{")            ? "}"
                              : startsLabelList(tokens[i]) ? ")"
                                                           : "";
    if (closer.empty() && tokens[i].kind == Token::Word &&
        !tokens[i + 1].is("(") && !startsLabelList(tokens[i + 1]))
      return std::string(tokens[i].text);
    while (!closer.empty() && i + 1 < tokens.size() && !tokens[i].is(closer))
      ++i;
  }
  return "";
}

std::optional<Shape> Shape::of(std::string_view query) {
  auto read = promql::tokenize(query);
  if (!read)
    return std::nullopt;
  const std::vector<Token> &tokens = *read;
  Shape shape{.metric = findMetric(tokens)};
  bool inBraces = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token &token = tokens[i];
    if (token.kind == Token::Symbol && (token.is("{") || token.is("}")))
      inBraces = token.is("{");
    if (inBraces && i >= 2 && token.kind == Token::String &&
        isComparison(tokens[i - 1]) &&
        tokens[i - 2].string != promql::nameLabel)
      shape.slots.push_back(
          {tokens[i - 2].string, token.position + 1, token.text.size() - 2});
    else
      shape.key += token.text;
    shape.key += ' ';
  }
  return shape;
}

} // namespace asap::traffic
