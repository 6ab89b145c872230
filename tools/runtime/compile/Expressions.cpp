#include "tools/runtime/compile/Expressions.h"

#include "dialects/catalog/Functions.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Parameters.h"
#include "dialects/support/Number.h"
#include "tools/runtime/math/Accumulators.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/math/ScalarFunctions.h"
#include "tools/runtime/templates/Replacement.h"
#include <llvm/ADT/StringSet.h>

namespace asap::runtime {

using pre::BinaryOperator;
using pre::ExprAttr;
using pre::ExprKind;

static std::shared_ptr<RE2> compilePattern(llvm::StringRef pattern) {
  RE2::Options options(RE2::Quiet);
  options.set_dot_nl(true);
  return std::make_shared<RE2>(pattern.str(), options);
}

static bool isText(ExprAttr expr) {
  if (expr.getKind() == ExprKind::Call)
    return catalog::function(expr.getFunction()).result == 's';
  return expr.asText() || (expr.asColumn() && expr.asColumn().isLabel());
}

LabelText compileText(ExprAttr text) {
  if (mlir::StringAttr constant = text.asText())
    return [value = constant.str()](const LabelSet &) { return value; };
  if (pre::ColumnAttr label = text.asColumn())
    return [name = label.getName().str()](const LabelSet &labels) {
      return std::string(labelValue(labels, name));
    };
  auto parts = llvm::map_to_vector<0>(text.getOperands(), compileText);
  if (text.getFunction() == "join")
    return [parts](const LabelSet &labels) {
      std::string joined;
      for (size_t i = 1; i < parts.size(); ++i)
        joined += (i > 1 ? parts[0](labels) : "") + parts[i](labels);
      return joined;
    };
  if (text.getFunction() == "openmetrics_float")
    return [number = parts[0]](const LabelSet &labels) {
      return catalog::formatOpenMetrics(
          parseDouble(number(labels)).value_or(NAN));
    };
  if (text.getFunction() != "regex_replace")
    throw ReplayError("the runtime has no function " +
                      text.getFunction().str());
  return [parts, pattern = compilePattern(text.getOperands()[1].asText())](
             const LabelSet &labels) {
    std::string subject = parts[0](labels);
    std::vector<re2::StringPiece> groups(pattern->NumberOfCapturingGroups() +
                                         1);
    if (!pattern->Match(subject, 0, subject.size(), RE2::ANCHOR_BOTH,
                        groups.data(), int(groups.size())))
      return parts[3](labels);
    return fillReplacement(parts[2](labels), *pattern, groups.data());
  };
}

/// A condition on labels may still compare constant numbers.
static LabelTest compileConstantTest(ExprAttr condition) {
  Graph graph;
  bool readsRange = false;
  bool holds =
      evaluateOnce(compileFormula(condition, {nullptr, readsRange})(graph),
                   {}) != 0;
  return [holds](const LabelSet &) { return holds; };
}

LabelTest compileTest(ExprAttr condition) {
  if (!condition)
    return [](const LabelSet &) { return true; };
  llvm::ArrayRef<ExprAttr> operands = condition.getOperands();
  ExprKind kind = condition.getKind();
  if (pre::isParameter(condition))
    return compileTest(pre::boundCondition(condition));
  if (kind == ExprKind::Not)
    return std::not_fn(compileTest(operands[0]));
  if (kind == ExprKind::And || kind == ExprKind::Or)
    return [terms = llvm::map_to_vector<0>(operands, compileTest),
            decisive = kind == ExprKind::Or](const LabelSet &labels) {
      return llvm::any_of(terms, [&](const LabelTest &term) {
               return term(labels) == decisive;
             }) == decisive;
    };
  if (operands.empty() || !isText(operands[0]))
    return compileConstantTest(condition);

  LabelText tested = compileText(operands[0]);
  if (kind == ExprKind::Matches)
    return [tested, pattern = compilePattern(condition.getPattern())](
               const LabelSet &labels) {
      return RE2::FullMatch(tested(labels), *pattern);
    };
  if (kind == ExprKind::In) {
    llvm::StringSet<> values;
    for (ExprAttr value : operands.drop_front())
      values.insert(value.asText().getValue());
    return [tested, values](const LabelSet &labels) {
      return values.contains(tested(labels));
    };
  }
  return [tested, other = compileText(operands[1]),
          equal = condition.getOperator() ==
                  BinaryOperator::Eq](const LabelSet &labels) {
    return (tested(labels) == other(labels)) == equal;
  };
}

bool readsValue(ExprAttr expr) {
  return pre::anyPart(expr, [](ExprAttr part) {
    return part.asColumn() == pre::ColumnAttr::getValue(part.getContext());
  });
}

std::vector<std::pair<BinaryOperator, ExprAttr>> scalingsOf(ExprAttr expr) {
  using enum BinaryOperator;
  ExprAttr one = pre::makeNumber(expr.getContext(), 1);
  std::vector<std::pair<BinaryOperator, ExprAttr>> scalings;
  if (expr.asColumn())
    scalings.emplace_back(Mul, one);
  while (!expr.asColumn()) {
    llvm::ArrayRef<ExprAttr> operands = expr.getOperands();
    bool isBinary = expr.getKind() == ExprKind::Binary;
    bool isSwapped =
        isBinary && expr.getOperator() == Mul && !readsValue(operands[0]);
    if (expr.getKind() == ExprKind::Negate)
      scalings.emplace_back(Mul, pre::makeNegate(one));
    else if (isBinary &&
             (expr.getOperator() == Mul || expr.getOperator() == Div) &&
             !readsValue(operands[!isSwapped]))
      scalings.emplace_back(expr.getOperator(), operands[!isSwapped]);
    else
      return {};
    expr = operands[isSwapped];
  }
  std::ranges::reverse(scalings);
  return scalings;
}

/// The same number for every row.
template <typename Function>
static Formula uniform(Function function) {
  return [function](const Vector &rows, const Moment &at, double *results) {
    std::fill_n(results, rows.size(), function(at));
  };
}

/// The recipe of a formula that has no cache, and reads no node.
static Recipe<Formula> always(Formula formula) {
  return [formula = std::move(formula)](Graph &) { return formula; };
}

/// Applies a function of one argument, or folds one of two from the left.
static Formula fold(ColumnFunction function, std::vector<Formula> arguments) {
  return [function, arguments = std::move(arguments)](
             const Vector &rows, const Moment &at, double *results) {
    arguments[0](rows, at, results);
    if (arguments.size() == 1)
      return function(results, nullptr, rows.size());
    std::vector<double> others(rows.size());
    for (const Formula &argument : llvm::drop_begin(arguments)) {
      argument(rows, at, others.data());
      function(results, others.data(), rows.size());
    }
  };
}

static Recipe<Formula> applyFunction(llvm::StringRef name,
                                     std::vector<Recipe<Formula>> arguments) {
  ColumnFunction function = findColumnFunction(name);
  if (!function)
    throw ReplayError("the runtime has no function " + name.str());
  return defer(fold, function, std::move(arguments));
}

static Formula choose(std::vector<Formula> arguments) {
  return [arguments = std::move(arguments)](const Vector &rows,
                                            const Moment &at, double *results) {
    std::vector<double> holds(rows.size()), otherwise(rows.size());
    arguments[0](rows, at, holds.data());
    arguments[1](rows, at, results);
    arguments[2](rows, at, otherwise.data());
    for (size_t row = 0; row < rows.size(); ++row)
      if (holds[row] == 0)
        results[row] = otherwise[row];
  };
}

static Recipe<Formula> compileCall(llvm::StringRef name,
                                   std::vector<Recipe<Formula>> arguments,
                                   const FormulaScope &scope) {
  if (name == "if")
    return defer(choose, std::move(arguments));
  // The timestamp column is already read in seconds.
  if (name == "seconds")
    return std::move(arguments[0]);
  if (!arguments.empty())
    return applyFunction(name, std::move(arguments));
  scope.readsRange |= name != "time";
  if (name == "range")
    return always(uniform(
        [](const Moment &at) { return double(at.end - at.start) / 1000; }));
  using Part = std::pair<llvm::StringRef, int64_t Moment::*>;
  for (const Part &part :
       {Part{"time", &Moment::time}, Part{"start", &Moment::start},
        Part{"end", &Moment::end}, Part{"step", &Moment::step}})
    if (part.first == name)
      return always(uniform([field = part.second](const Moment &at) {
        return double(at.*field) / 1000;
      }));
  throw ReplayError("the runtime has no function " + name.str());
}

static void readValues(const Vector &rows, const Moment &, double *results) {
  llvm::copy(rows.values, results);
}

static void readTimes(const Vector &rows, const Moment &at, double *results) {
  for (size_t row = 0; row < rows.size(); ++row)
    results[row] =
        double(rows.times.empty() ? at.time : rows.times[row]) / 1000;
}

static Formula testLabels(Context &context, const LabelTest &test) {
  return [passes = LabelMemo<uint8_t>(context.labels, test)](
             const Vector &rows, const Moment &, double *results) mutable {
    llvm::copy(passes(rows.labels), results);
  };
}

static Formula readScalar(VectorNode &node) {
  return uniform([&node](const Moment &at) {
    Shared<Vector> rows = floatsOf(node.at(at));
    return rows->size() == 1 ? rows->values[0] : notANumber;
  });
}

Recipe<Formula> compileFormula(ExprAttr expr, const FormulaScope &scope) {
  if (pre::isParameter(expr))
    return compileFormula(pre::boundCondition(expr), scope);
  llvm::ArrayRef<ExprAttr> operands = expr.getOperands();
  if (!operands.empty() && isText(operands[0]))
    return defer(testLabels, ContextRef(), compileTest(expr));
  std::vector<Recipe<Formula>> arguments;
  for (ExprAttr operand : operands)
    arguments.push_back(compileFormula(operand, scope));

  switch (expr.getKind()) {
  case ExprKind::Column:
    return always(expr.asColumn() ==
                          pre::ColumnAttr::getValue(expr.getContext())
                      ? readValues
                      : readTimes);
  case ExprKind::Literal: {
    double value =
        expr.asNumber()
            ? *expr.asNumber()
            : llvm::cast<mlir::BoolAttr>(expr.getPayload()).getValue();
    return always(uniform([value](const Moment &) { return value; }));
  }
  case ExprKind::Scalar:
    return defer(readScalar, scope.readScalar(expr.getScalarIndex()));
  case ExprKind::Negate:
    return applyFunction("neg", std::move(arguments));
  case ExprKind::Not:
    return applyFunction("not", std::move(arguments));
  case ExprKind::And:
    return applyFunction("and", std::move(arguments));
  case ExprKind::Or:
    return applyFunction("or", std::move(arguments));
  case ExprKind::Binary:
    return applyFunction(pre::stringifyBinaryOperator(expr.getOperator()),
                         std::move(arguments));
  case ExprKind::In: {
    std::vector<Recipe<Formula>> tests;
    for (const Recipe<Formula> &value : llvm::drop_begin(arguments))
      tests.push_back(applyFunction("eq", {arguments[0], value}));
    return applyFunction("or", std::move(tests));
  }
  case ExprKind::Call:
    return compileCall(expr.getFunction(), std::move(arguments), scope);
  default:
    llvm_unreachable("the other kinds are over text or relations");
  }
}

} // namespace asap::runtime
