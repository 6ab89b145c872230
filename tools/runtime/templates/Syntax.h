// Parses the part of Go's text/template that an alert's labels use: pipelines,
// variables, `if` and `with`.

#ifndef ASAP_TOOLS_RUNTIME_TEMPLATES_SYNTAX_H
#define ASAP_TOOLS_RUNTIME_TEMPLATES_SYNTAX_H

#include "tools/runtime/templates/Functions.h"

namespace asap::runtime::templates {

struct Term;
/// A function and its arguments, or one term alone.
using Command = std::vector<Term>;

struct Pipeline {
  /// The result of each is the last argument of the next.
  std::vector<Command> commands;
  /// The variable that takes the result, or empty.
  std::string variable;
  /// Whether that is with `:=`, and not `=`.
  bool declares = false;
};

struct Term {
  enum Kind { Constant, Function, Variable, Dot, Nested };

  Kind kind;
  Value constant;
  /// Of a function, or of a variable with its `$`.
  std::string name;
  Pipeline nested;
  /// What is then looked up, as in `$labels.job`.
  std::vector<std::string> fields;
};

struct Part {
  enum Kind { Text, Action, If, With };

  Kind kind;
  std::string text;
  Pipeline pipeline;
  std::vector<Part> body, otherwise;
};

/// Throws a `TemplateError` at anything else.
std::vector<Part> parse(llvm::StringRef text);

} // namespace asap::runtime::templates

#endif // ASAP_TOOLS_RUNTIME_TEMPLATES_SYNTAX_H
