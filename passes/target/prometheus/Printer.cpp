#include "passes/target/prometheus/Printer.h"

#include "dialects/asap/Ops.h"
#include "dialects/catalog/Measures.h"
#include "dialects/catalog/Semantics.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"
#include "passes/frontend/PromQLSpelling.h"
#include "passes/frontend/promql/AST.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace asap::prometheus {
namespace {

using pre::ExprAttr, pre::ExprKind;
using Result = std::optional<Printed>;

std::string asOperand(const Printed &printed) {
  return printed.isOperation ? "(" + printed.text + ")" : printed.text;
}

Printed call(const Twine &function, ArrayRef<std::string> arguments) {
  return {(function + "(" + llvm::join(arguments, ", ") + ")").str()};
}

Printed operation(const Printed &lhs, pre::BinaryOperator kind,
                  StringRef modifiers, const Printed &rhs) {
  auto info = std::ranges::find(promql::operators(),
                                std::string_view(pre::stringifyEnum(kind)),
                                &promql::OperatorInfo::mnemonic);
  return {asOperand(lhs) + " " + std::string(info->name) + modifiers.str() +
              " " + asOperand(rhs),
          /*isOperation=*/true};
}

size_t countColumns(ExprAttr expr) {
  size_t count = expr.asColumn() ? 1 : 0;
  for (ExprAttr operand : expr.getOperands())
    count += countColumns(operand);
  return count;
}

bool isSelector(Value value) {
  return isa<pre::TimeRangeOp>(asWritten(value).getDefiningOp());
}

/// Prints one op. Where an expression reads `value`, the input stands.
class OpPrinter {
public:
  explicit OpPrinter(ArrayRef<Printed> inputs, size_t firstScalar)
      : inputs(inputs), scalars(inputs.drop_front(firstScalar)) {}

  Result print(pre::ScanOp scan) {
    std::optional<std::string> selector = spellSelector(scan);
    return selector ? Result({*selector}) : std::nullopt;
  }

  /// Over a selector, the modifiers wait for the range that precedes them.
  Result print(pre::TimeShiftOp shift) {
    if (shift.getAnchor())
      return std::nullopt;
    bool waits = pre::schemaOf(shift).getKind() == pre::ResultKind::Samples;
    return Printed{inputs[0].text + (waits ? "" : modifiersOf(shift))};
  }

  Result print(pre::TimeRangeOp window) {
    std::string text = inputs[0].text;
    if (window.getKind() == pre::RangeKind::Range)
      text += "[" + spellDuration(window.getLength()) + "]";
    if (auto shift = window.getInput().getDefiningOp<pre::TimeShiftOp>())
      text += modifiersOf(shift);
    return Printed{text};
  }

  Result print(pre::SubqueryOp subquery) {
    return Printed{"(" + inputs[0].text + ")[" +
                   spellDuration(subquery.getLength()) + ":" +
                   spellDuration(subquery.getStep()) + "]"};
  }

  Result print(pre::AggregateOp aggregate) {
    StringRef name = aggregate.getMeasure().getName();
    std::vector<std::string> arguments;
    for (ExprAttr argument : aggregate.getMeasure().getArguments()) {
      if (argument.asColumn())
        continue;
      Result parameter = print(argument);
      if (!parameter)
        return std::nullopt;
      arguments.push_back(parameter->text);
    }
    pre::ReductionAttr grouping = aggregate.getReduction();
    if (grouping.getKind() != pre::ReductionKind::PerEntity &&
        promql::findAggregator(name)) {
      arguments.push_back(inputs[0].text);
      return Printed{
          spellAggregation(name, grouping, llvm::join(arguments, ", "))};
    }

    const promql::FunctionInfo *function =
        promql::findFunction(catalog::measure(name).promql);
    if (!function)
      return std::nullopt;
    arguments.insert(arguments.begin() +
                         function->parameters.find_first_of("rv"),
                     inputs[0].text);
    bool hasOldName = name == "double_exponential_smoothing" &&
                      Semantics::of(pre::Deployment::of(
                                        aggregate->getParentOfType<ModuleOp>())
                                        .prometheusVersion)
                          .hasHoltWinters();
    return call(hasOldName ? "holt_winters" : StringRef(function->name),
                arguments);
  }

  Result print(pre::FilterOp filter) {
    ExprAttr test = filter.getPredicate();
    if (test.getKind() != ExprKind::Binary || countColumns(test) != 1)
      return std::nullopt;
    return printOperation(test, "");
  }

  Result print(pre::ProjectOp project) {
    auto expr = cast<ExprAttr>(project.getExprs()[0]);
    if (expr.getKind() == ExprKind::Call &&
        expr.getFunction() ==
            (isSelector(project.getInput()) ? "seconds" : "time"))
      return call("timestamp", inputs[0].text);
    return countColumns(expr) == 1 && !expr.asColumn() ? print(expr)
                                                       : std::nullopt;
  }

  Result print(pre::BinaryOp binary) {
    if (binary.getGuard())
      return std::nullopt;
    std::string modifiers = binary.getReturnBool() ? " bool" : "";
    pre::ReductionAttr matching = binary.getMatching();
    bool on = matching.getKind() == pre::ReductionKind::By;
    if (on || !matching.getKeys().empty() || binary.getMany())
      modifiers +=
          (on ? " on " : " ignoring ") + spellLabels(matching.getKeys());
    if (binary.getMany()) {
      SmallVector<pre::ColumnAttr> copied;
      if (ArrayAttr labels = binary.getCopiedAttr())
        llvm::append_range(copied, labels.getAsRange<pre::ColumnAttr>());
      modifiers += " " + pre::stringifyEnum(*binary.getMany()).str() + " " +
                   spellLabels(copied);
    }
    return operation(inputs[0], binary.getKind(), modifiers, inputs[1]);
  }

  Result print(pre::ScalarOp scalar) { return print(scalar.getExpr()); }

  Result print(pre::VectorFromScalarOp vector) {
    ExprAttr expr = vector.getExpr();
    // `hour()` is the hour of `time()`.
    if (expr.getKind() == ExprKind::Call)
      if (const auto *function = promql::findFunction(expr.getFunction());
          function && function->kind == promql::FunctionInfo::Date &&
          expr.getOperands()[0] == pre::makeCall(expr.getContext(), "time"))
        return call(expr.getFunction(), {});
    Result value = print(expr);
    return value ? Result(call("vector", value->text)) : std::nullopt;
  }

  Result print(pre::RelabelOp relabel) {
    ExprAttr expr = relabel.getExpr();
    auto write = [&](StringRef function, ArrayRef<StringRef> rest) {
      std::vector<std::string> arguments = {
          inputs[0].text, spellString(relabel.getLabel().getName())};
      llvm::append_range(arguments, llvm::map_range(rest, spellString));
      return call(function, arguments);
    };
    if (StringAttr text = expr.asText(); text && !text.strref().contains('$'))
      return write("label_replace", {text, "", ""});
    if (pre::ColumnAttr copied = expr.asColumn())
      return write("label_replace", {"$1", copied.getName(), "(.*)"});
    if (expr.getKind() != ExprKind::Call)
      return std::nullopt;

    SmallVector<StringRef> parts;
    for (ExprAttr part : expr.getOperands()) {
      if (!part.asColumn() && !part.asText())
        return std::nullopt;
      parts.push_back(part.asText() ? part.asText().strref()
                                    : part.asColumn().getName());
    }
    if (expr.getFunction() == "join")
      return write("label_join", parts);
    if (expr.getFunction() == "regex_replace")
      return write("label_replace", {parts[2], parts[0], parts[1]});
    return std::nullopt;
  }

private:
  static std::string modifiersOf(pre::TimeShiftOp shift) {
    std::string text;
    if (IntegerAttr at = shift.getAtAttr())
      text += " @ " + spellNumber(double(at.getInt()) / 1000);
    if (shift.getOffset())
      text += " offset " + spellDuration(*shift.getOffset());
    return text;
  }

  Result printOperation(ExprAttr binary, StringRef modifiers) {
    Result lhs = print(binary.getOperands()[0]);
    Result rhs = print(binary.getOperands()[1]);
    if (!lhs || !rhs)
      return std::nullopt;
    return operation(*lhs, binary.getOperator(), modifiers, *rhs);
  }

  Result printCall(ExprAttr expr) {
    ArrayRef<ExprAttr> operands = expr.getOperands();
    StringRef name = expr.getFunction();
    if (name == "if" && operands[0].getKind() == ExprKind::Binary &&
        operands[1].asNumber() == 1 && operands[2].asNumber() == 0)
      return printOperation(operands[0], " bool");
    const promql::FunctionInfo *function = promql::findFunction(name);
    if (!function || (operands.empty() && name != "time"))
      return std::nullopt;
    std::vector<std::string> arguments;
    for (auto [index, operand] : llvm::enumerate(operands)) {
      Result argument = print(operand);
      if (!argument ||
          (countColumns(operand) > 0) !=
              (function->parameter(index) == promql::ValueType::Instant))
        return std::nullopt;
      arguments.push_back(argument->text);
    }
    return call(name, arguments);
  }

  Result print(ExprAttr expr) {
    if (std::optional<double> number = expr.asNumber())
      return Printed{spellNumber(*number), std::signbit(*number)};
    if (StringAttr text = expr.asText())
      return Printed{spellString(text)};
    switch (expr.getKind()) {
    case ExprKind::Column:
      if (expr.asColumn() != pre::ColumnAttr::getValue(expr.getContext()))
        return std::nullopt;
      return inputs[0];
    case ExprKind::Scalar:
      return call("scalar", scalars[expr.getScalarIndex()].text);
    case ExprKind::Negate:
      if (Result operand = print(expr.getOperands()[0]))
        return Printed{"-" + asOperand(*operand), /*isOperation=*/true};
      return std::nullopt;
    case ExprKind::Binary:
      return printOperation(expr, "");
    case ExprKind::Call:
      return printCall(expr);
    default:
      return std::nullopt;
    }
  }

  ArrayRef<Printed> inputs, scalars;
};
} // namespace

Operation *firstInputOf(Operation *op) {
  return asWritten(op->getOperand(0)).getDefiningOp();
}

std::optional<Printed> printOp(Operation *op, ArrayRef<Printed> inputs) {
  if (pre::isRelation(op->getResult(0)))
    return std::nullopt;
  bool hasInput = !isa<pre::ScanOp, pre::ScalarOp, pre::VectorFromScalarOp>(op);
  OpPrinter printer(inputs, hasInput ? 1 : 0);
  return llvm::TypeSwitch<Operation *, Result>(op)
      .Case<pre::ScanOp, pre::TimeShiftOp, pre::TimeRangeOp, pre::SubqueryOp,
            pre::AggregateOp, pre::FilterOp, pre::ProjectOp, pre::BinaryOp,
            pre::ScalarOp, pre::VectorFromScalarOp, pre::RelabelOp>(
          [&](auto known) { return printer.print(known); })
      .Default(std::nullopt);
}

std::optional<Printed> print(Value value) {
  Operation *op = asWritten(value).getDefiningOp();
  std::vector<Printed> inputs;
  for (Value operand : op->getOperands()) {
    Result input = print(operand);
    if (!input)
      return std::nullopt;
    inputs.push_back(std::move(*input));
  }
  return printOp(op, inputs);
}

} // namespace asap::prometheus
