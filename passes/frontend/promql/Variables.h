// Dashboard variables in a query's text: where they stand, and the text with
// their values in place.

#ifndef ASAP_PASSES_FRONTEND_PROMQL_VARIABLES_H
#define ASAP_PASSES_FRONTEND_PROMQL_VARIABLES_H

#include "passes/frontend/promql/AST.h"
#include "passes/frontend/promql/Error.h"

#include <map>
#include <tl/expected.hpp>

namespace asap::promql {

/// `$v`, `${v}`, `${v:format}`, `[[v]]` or `[[v:format]]`. A number, as in
/// `$1`, is not a variable.
struct Reference {
  /// Outside strings; in the value of `=` or `!=`; in that of `=~` or `!~`; in
  /// any other string, a metric's name included.
  enum Place { Code, Equality, Pattern, String };

  size_t position;
  std::string_view written, name, format;
  Place place = Code;

  bool isParameter() const { return place == Equality || place == Pattern; }
};

/// The reference that `text` starts with, if any.
std::optional<Reference> readReference(std::string_view text);

/// The references outside comments, in order. They point into `text`.
std::vector<Reference> findReferences(std::string_view text);

/// The value of each reference, keyed by its spelling. A reference with no
/// value must be a parameter (`isParameter`). An unlisted one stays as written.
using Bindings = std::map<std::string, std::optional<std::string>, std::less<>>;

class Interpolation {
public:
  /// `written` must outlive the result.
  static tl::expected<Interpolation, Error> of(std::string_view written,
                                               const Bindings &bindings);

  const std::string &getText() const { return text; }

  /// Maps a position in `getText()` to the written text. A position inside a
  /// substituted value maps to its reference.
  size_t toWritten(size_t position) const;
  /// Maps an error's position likewise, and names any value that it lies in.
  Error toWritten(Error error) const;

  /// Sets `parameter` on each matcher of a label whose value holds a variable.
  /// `root` is a tree of either language that was parsed from `getText()`, and
  /// an error's position is in that.
  template <typename Tree>
  tl::expected<void, Error> markParameters(Tree &root) const {
    for (Tree &operand : root.operands)
      if (auto marked = markParameters(operand); !marked)
        return marked;
    return markMatchers(matchersOf(root));
  }

private:
  struct Substitution {
    Reference reference;
    /// The value's bytes in `text`.
    size_t begin, end;
    bool hasValue;
  };

  tl::expected<void, Error> markMatchers(std::span<Matcher> matchers) const;
  /// The last substitution that begins at or before `position`, or null.
  const Substitution *findBefore(size_t position) const;

  std::string_view written;
  std::string text;
  std::vector<Substitution> substitutions;
};

} // namespace asap::promql

#endif // ASAP_PASSES_FRONTEND_PROMQL_VARIABLES_H
