// Splits a query into tokens and works out the values of its literals. Keywords
// are left to the parser, since most of them are also valid names.

#ifndef ASAP_PASSES_FRONTEND_PROMQL_LEXER_H
#define ASAP_PASSES_FRONTEND_PROMQL_LEXER_H

#include "passes/frontend/promql/Error.h"

#include <cstdint>
#include <tl/expected.hpp>
#include <vector>

namespace asap::promql {

struct Token {
  enum Kind { Word, Symbol, Number, Duration, String, End };

  Kind kind;
  size_t position;
  /// As written.
  std::string_view text;
  /// The value of a number, or of a duration in seconds.
  double number = 0;
  int64_t milliseconds = 0;
  /// The part of a MetricsQL duration that counts query steps: 2 for `2i`.
  double steps = 0;
  /// Of a string or a word, with its escapes resolved.
  std::string string;

  bool isNumeric() const { return kind == Number || kind == Duration; }
  /// Whether it is this symbol, or this word in any case.
  bool is(std::string_view spelling) const;
};

/// MetricsQL has dots and escapes in names, and other numbers and durations.
enum class Syntax { PromQL, MetricsQL };

/// The tokens point into `text`, and the last is `End`.
tl::expected<std::vector<Token>, Error>
tokenize(std::string_view text, Syntax syntax = Syntax::PromQL);

} // namespace asap::promql

#endif // ASAP_PASSES_FRONTEND_PROMQL_LEXER_H
