#include "tools/runtime/templates/LabelTemplate.h"

#include "dialects/support/Text.h"
#include "tools/runtime/templates/Syntax.h"

#include <llvm/ADT/STLExtras.h>

namespace asap::runtime {
namespace templates {
namespace {

class Expansion {
public:
  Expansion(const LabelSet &series, double value,
            const LabelTemplate::ExternalLabels &external)
      : value(value), external(external) {
    for (const auto &[name, text] : series)
      labels.emplace(name, text);
  }

  void run(llvm::ArrayRef<Part> parts, const Value &dot, std::string &text) {
    for (const Part &part : parts) {
      if (part.kind == Part::Text) {
        text += part.text;
        continue;
      }
      size_t outer = variables.size();
      Value result = evaluate(part.pipeline, dot);
      if (part.kind == Part::Action) {
        text += part.pipeline.variable.empty() ? print(result) : "";
        continue;
      }
      if (isTrue(result))
        run(part.body, part.kind == Part::With ? result : dot, text);
      else
        run(part.otherwise, dot, text);
      variables.resize(outer);
    }
  }

private:
  Value lookUp(const Value &owner, const std::string &field) const {
    if (std::holds_alternative<const Map *>(owner))
      return call("index", {owner, field});
    if (!std::holds_alternative<AlertData>(owner))
      throw TemplateError(quote(print(owner)) + " has no field " +
                          quote(field));
    if (field == "Labels")
      return &labels;
    if (field == "Value")
      return value;
    if (field != "ExternalLabels")
      throw TemplateError(quote(field) + " is not supported");
    if (!external)
      throw TemplateError("it reads external labels: give the server's "
                          "prometheus.yml as an input");
    return &*external;
  }

  /// The innermost one of that name that the template has declared, or null.
  Value *findVariable(const std::string &name) {
    for (auto &[declared, held] : llvm::reverse(variables))
      if (declared == name)
        return &held;
    return nullptr;
  }

  /// Prometheus declares `$labels` for `.Labels`, and so on.
  Value readVariable(const std::string &name) {
    if (const Value *declared = findVariable(name))
      return *declared;
    if (name == "$")
      return AlertData{};
    for (auto [variable, field] :
         {std::pair{"$labels", "Labels"}, std::pair{"$value", "Value"},
          std::pair{"$externalLabels", "ExternalLabels"}})
      if (name == variable)
        return lookUp(AlertData{}, field);
    throw TemplateError(quote(name) + " is not supported");
  }

  Value evaluate(const Term &term, const Value &dot) {
    Value result = term.kind == Term::Constant   ? term.constant
                   : term.kind == Term::Function ? apply(term, {}, dot)
                   : term.kind == Term::Variable ? readVariable(term.name)
                   : term.kind == Term::Nested   ? evaluate(term.nested, dot)
                                                 : dot;
    for (const std::string &field : term.fields)
      result = lookUp(result, field);
    return result;
  }

  Value apply(const Term &function, llvm::ArrayRef<Term> terms,
              const Value &dot, std::optional<Value> piped = {}) {
    if (function.kind != Term::Function)
      throw TemplateError("only a function takes arguments");
    bool isJunction = function.name == "and" || function.name == "or";
    std::vector<Value> arguments;
    for (const Term &term : terms) {
      arguments.push_back(evaluate(term, dot));
      if (isJunction && isTrue(arguments.back()) == (function.name == "or"))
        return arguments.back();
    }
    if (piped)
      arguments.push_back(std::move(*piped));
    if (!isJunction)
      return call(function.name, arguments);
    if (arguments.empty())
      throw TemplateError(quote(function.name) + " needs an argument");
    return arguments.back();
  }

  Value evaluate(const Pipeline &pipeline, const Value &dot) {
    std::optional<Value> result;
    for (llvm::ArrayRef<Term> command : pipeline.commands)
      result = command.size() == 1 && !result
                   ? evaluate(command[0], dot)
                   : apply(command[0], command.drop_front(), dot, result);
    if (pipeline.declares)
      variables.emplace_back(pipeline.variable, *result);
    else if (Value *assigned = findVariable(pipeline.variable))
      *assigned = *result;
    else if (!pipeline.variable.empty())
      throw TemplateError("assigning to " + quote(pipeline.variable) +
                          " is not supported");
    return *result;
  }

  Map labels;
  double value;
  const LabelTemplate::ExternalLabels &external;
  std::vector<std::pair<std::string, Value>> variables;
};
} // namespace
} // namespace templates

LabelTemplate::LabelTemplate(const std::string &text)
    : mentionsValue(llvm::StringRef(text).contains("$value") ||
                    llvm::StringRef(text).contains(".Value")) {
  try {
    parts =
        std::make_shared<std::vector<templates::Part>>(templates::parse(text));
  } catch (const templates::TemplateError &error) {
    parts = tl::unexpected<std::string>(error.what());
  }
}

tl::expected<std::string, std::string>
LabelTemplate::expand(const LabelSet &series, double value,
                      const ExternalLabels &external) const {
  if (!parts)
    return tl::unexpected(parts.error());
  try {
    std::string text;
    templates::Expansion(series, value, external)
        .run(**parts, templates::AlertData{}, text);
    return text;
  } catch (const templates::TemplateError &error) {
    return tl::unexpected<std::string>(error.what());
  }
}

} // namespace asap::runtime
