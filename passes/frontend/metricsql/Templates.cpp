// Expands `WITH` templates, and joins strings.

#include "passes/frontend/metricsql/Parser.h"
#include "passes/frontend/promql/Parser.h"

#include <deque>
#include <llvm/Support/SaveAndRestore.h>

namespace asap::metricsql {
namespace {

/// A template sees only those before it, so none can reach itself.
struct Scope {
  const Scope *outer;
  std::string_view name;
  /// A template, or else an argument that is already expanded.
  const Expr *definition;
  bool isArgument;

  size_t arity() const { return isArgument ? 0 : definition->labels.size(); }
};

bool isBareName(const Expr &expr) {
  return expr.kind == Expr::Selector && expr.named && expr.matchers.size() == 1;
}

class Expander {
public:
  std::optional<promql::Error> error;

  Expr expand(const Expr &expr, const Scope *scope) {
    llvm::SaveAndRestore nested(depth, depth + 1);
    if (!spend(expr))
      return {};
    if (expr.kind == Expr::With) {
      std::deque<Scope> templates;
      for (const Expr &operand : expr.operands)
        if (operand.kind == Expr::Template)
          scope = &templates.emplace_back(scope, operand.name, &operand, false);
      return expand(expr.operands.back(), scope);
    }
    if (expr.kind == Expr::Selector && !expr.operands.empty())
      return expandSelector(expr, scope);

    std::vector<Expr> operands;
    operands.reserve(expr.operands.size());
    for (const Expr &operand : expr.operands)
      operands.push_back(expand(operand, scope));
    if (const Scope *found =
            expr.kind == Expr::Call ? find(expr.name, scope) : nullptr)
      return apply(*found, operands, expr);
    if (expr.kind == Expr::Binary && expr.op->name == "+" &&
        operands[0].kind == Expr::String && operands[1].kind == Expr::String)
      return {Expr::String, operands[0].position,
              operands[0].name + operands[1].name};

    return {.kind = expr.kind,
            .position = expr.position,
            .name = expr.name,
            .operands = std::move(operands),
            .number = expr.number,
            .span = expr.span,
            .matchers = expr.matchers,
            .named = expr.named,
            .window = expr.window,
            .step = expr.step,
            .offset = expr.offset,
            .isSubquery = expr.isSubquery,
            .op = expr.op,
            .grouping = expr.grouping,
            .labels = expandLabels(expr.labels, scope, expr.position),
            .copied = expandLabels(expr.copied, scope, expr.position),
            .group = expr.group,
            .returnsBool = expr.returnsBool,
            .keepsNames = expr.keepsNames,
            .limit = expr.limit};
  }

private:
  void fail(size_t position, std::string message) {
    if (!error)
      error = promql::Error{position, std::move(message)};
  }

  /// Every node that is visited counts, so that the limits bound the work.
  bool spend(const Expr &expr) {
    nodes += 1 + expr.matchers.size() + expr.labels.size() + expr.copied.size();
    bytes += expr.name.size();
    for (const promql::Matcher &matcher : expr.matchers)
      bytes += matcher.label.size() + matcher.value.size();
    for (const auto *labels : {&expr.labels, &expr.copied})
      for (const std::string &label : *labels)
        bytes += label.size();
    if (expr.kind == Expr::With)
      nodes += expr.operands.size();
    if (depth > promql::maxDepth || nodes > maxExpandedNodes ||
        bytes > promql::maxQueryBytes)
      fail(expr.position,
           "with its templates expanded, the query has more than " +
               std::to_string(maxExpandedNodes) + " parts, " +
               std::to_string(promql::maxDepth) + " levels or " +
               std::to_string(promql::maxQueryBytes) + " bytes");
    return !error;
  }

  static const Scope *find(std::string_view name, const Scope *scope) {
    while (scope && scope->name != name)
      scope = scope->outer;
    return scope;
  }

  Expr apply(const Scope &found, const std::vector<Expr> &arguments,
             const Expr &use) {
    if (arguments.size() != found.arity())
      fail(use.position, "the template " + quote(found.name) + " takes " +
                             std::to_string(found.arity()) +
                             " arguments, found " +
                             std::to_string(arguments.size()));
    if (use.grouping != Expr::Grouping::None || use.keepsNames ||
        use.limit != 0)
      fail(use.position, "the template " + quote(found.name) +
                             " takes no modifier: put that inside it");
    if (error)
      return {};
    if (found.isArgument)
      return expand(*found.definition, nullptr);
    std::deque<Scope> bound;
    const Scope *scope = found.outer;
    for (size_t i = 0; i < arguments.size(); ++i)
      scope = &bound.emplace_back(scope, found.definition->labels[i],
                                  &arguments[i], true);
    return expand(found.definition->operands[0], scope);
  }

  /// Nothing unless `name` is a template with no parameters.
  std::optional<Expr> lookUp(std::string_view name, const Scope *scope,
                             size_t position) {
    const Scope *found = find(name, scope);
    if (!found || found->arity() != 0)
      return std::nullopt;
    return apply(*found, {}, {Expr::Call, position});
  }

  std::vector<std::string> expandLabels(const std::vector<std::string> &labels,
                                        const Scope *scope, size_t position) {
    std::vector<std::string> expanded;
    for (const std::string &label : labels) {
      std::optional<Expr> list = lookUp(label, scope, position);
      if (!list) {
        expanded.push_back(label);
        continue;
      }
      for (const Expr &item :
           list->kind == Expr::List ? list->operands : std::span(&*list, 1))
        if (isBareName(item))
          expanded.push_back(item.matchers[0].value);
        else
          fail(position,
               "the template " + quote(label) + " is not a list of labels");
    }
    return expanded;
  }

  std::string joinParts(const Expr &value, const Scope *scope) {
    std::string joined;
    for (const Expr &part : value.operands) {
      std::optional<Expr> text = part.kind == Expr::String
                                     ? expand(part, scope)
                                     : lookUp(part.name, scope, part.position);
      if (text && text->kind == Expr::String)
        joined += text->name;
      else
        fail(part.position,
             "expected a string in quotes, found " + quote(part.name));
    }
    return joined;
  }

  Expr expandSelector(const Expr &expr, const Scope *scope) {
    Expr own{.kind = Expr::Selector, .position = expr.position};
    for (size_t i = expr.named; i < expr.matchers.size(); ++i) {
      const promql::Matcher &matcher = expr.matchers[i];
      if (!expr.operands[i].operands.empty()) {
        own.matchers.push_back(matcher);
        own.matchers.back().value = joinParts(expr.operands[i], scope);
        continue;
      }
      std::optional<Expr> more = lookUp(matcher.label, scope, matcher.position);
      if (more && more->kind == Expr::Selector && !more->named)
        std::ranges::move(more->matchers, std::back_inserter(own.matchers));
      else
        fail(matcher.position, quote(matcher.label) +
                                   " needs a value, or must name a template "
                                   "of matchers in braces");
    }
    if (!expr.named)
      return own;

    const Expr &name = expr.operands[0];
    spend(name);
    std::optional<Expr> base = lookUp(name.name, scope, expr.position);
    if (!base) {
      own.named = true;
      own.matchers.insert(own.matchers.begin(), expr.matchers[0])->value =
          name.name;
      return own;
    }
    Expr &selector = base->kind == Expr::Window ? base->operands[0] : *base;
    if (selector.kind != Expr::Selector && !own.matchers.empty())
      fail(expr.position, "the template " + quote(name.name) +
                              " is not a selector, so it takes no matchers");
    std::ranges::move(own.matchers, std::back_inserter(selector.matchers));
    return std::move(*base);
  }

  unsigned depth = 0;
  size_t nodes = 0, bytes = 0;
};
} // namespace

tl::expected<Expr, promql::Error> expandTemplates(const Expr &root) {
  Expander expander;
  Expr expanded = expander.expand(root, nullptr);
  if (expander.error)
    return tl::unexpected(*expander.error);
  return expanded;
}

} // namespace asap::metricsql
