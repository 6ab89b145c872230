// Lowers the functions of MetricsQL that combine or pick series.

#include "passes/frontend/metricsql/Lowering.h"
#include "passes/frontend/promql/TypeChecker.h"

#include <cmath>

using namespace mlir;
using namespace asap::pre;
using asap::promql::nameLabel;

namespace asap::metricsql {

/// Whether VictoriaMetrics aggregates it while it reads the samples. Only then
/// does a group exist whose series are all gaps.
static bool isStreamed(const Expr &call) {
  if (call.operands.size() != 1 ||
      !llvm::is_contained({"sum", "min", "max", "avg", "count", "group"},
                          call.function->name))
    return false;
  const Expr *inner = call.operands.data();
  if (inner->function && inner->function->isRollup())
    inner = &inner->operands[inner->function->signature.find('r')];
  if (inner->kind == Expr::Window && !inner->isSubquery)
    inner = inner->operands.data();
  return inner->kind == Expr::Selector;
}

/// The series of all its `v` arguments, which `hiddenArgument` keeps apart.
Lowering::Result Lowering::gatherArguments(const Expr &call, bool readsName) {
  std::string types = call.function->parameters(call.operands.size());
  bool hasSeveral = llvm::count(types, 'v') > 1;
  SmallVector<Result, 1> parts;
  for (auto [index, operand] : llvm::enumerate(call.operands)) {
    if (types[index] != 'v')
      continue;
    Result part = lowerSeries(operand);
    if (hasSeveral)
      changeBoth(part, [&, number = std::to_string(index)](Value input) {
        return relabel(call, input, hiddenArgument, text(number));
      });
    parts.push_back(readsName || hasSeveral ? settle(call, part) : part);
  }
  return hasSeveral ? combine(call, parts) : parts[0];
}

Lowering::Result Lowering::lowerAggregation(const Expr &call) {
  const FunctionInfo &function = *call.function;
  bool by = call.grouping != Expr::Grouping::AllBut;
  bool picks = function.kind == FunctionInfo::Top ||
               function.kind == FunctionInfo::TopOfGraph;
  std::vector<std::string> names = call.labels;
  // `without` leaves out the name anyway.
  if (!by)
    std::erase(names, nameLabel);
  if (!by && function.signature == "v*v" && call.operands.size() > 1)
    names.emplace_back(hiddenArgument);
  bool readsName = by && llvm::is_contained(names, nameLabel);
  ReductionAttr keys = grouping(by, names);
  Result input = gatherArguments(call, readsName);
  auto groupsOf = [&](Value rows) {
    return aggregate(call, rows, {}, keys, "group", sampleValue());
  };

  bool streams = isStreamed(call);
  if (call.limit != 0) {
    // Which groups is left open, but they are the same at every step.
    Value kept = create<SeriesSampleOp>(
        call, everSeen(call, groupsOf(input.rows)), Reads(),
        grouping(/*by=*/true, {}), SampleKind::LimitK, number(call.limit));
    input = withRows(input, match(call, Operator::And, input.rows, kept, keys));
  }
  if (picks)
    return lowerTop(call, input, keys);

  Reads reads;
  SmallVector<ExprAttr> arguments = {sampleValue()};
  StringRef measure = function.measure;
  Result result{.carriesName = readsName && input.keepsName,
                .keepsName = readsName && input.keepsName,
                .isBare = (by && names.empty()) || input.isBare,
                .mayBeInfinite = input.mayBeInfinite};
  if (function.kind == FunctionInfo::Distinct) {
    input.rows = aggregate(call, input.rows, {}, keys, "count_values",
                           {sampleValue(), text(hiddenValue)});
    if (!by)
      names.emplace_back(hiddenValue);
    keys = grouping(by, names);
    measure = "count";
  } else if (measure == "count_values") {
    arguments.push_back(text(call.operands[0].name));
    if (call.operands[0].name == nameLabel ||
        (!by && llvm::is_contained(names, call.operands[0].name)))
      reject(call.position, "not supported: 'count_values' into '__name__', or "
                            "into a label that it leaves out");
    result.isBare = false;
  } else if (measure == "quantile") {
    arguments.push_back(function.name == "median"
                            ? number(0.5)
                            : lowerParameter(call.operands[0], reads));
    result.mayBeInfinite |=
        !(std::abs(arguments[1].asNumber().value_or(NAN) - 0.5) <= 0.5);
  }
  if (llvm::is_contained({"count", "count_values", "group"}, measure))
    result.mayBeInfinite = false;
  result.mayBeNaN =
      result.mayBeInfinite && measure != "min" && measure != "max";
  result.rows = aggregate(call, input.rows, reads, keys, measure, arguments);
  result.all = streams ? groupsOf(input.all) : result.rows;
  return result;
}

Lowering::Result Lowering::lowerTop(const Expr &call, Result input,
                                    ReductionAttr keys) {
  const FunctionInfo &function = *call.function;
  bool ranksGraphs =
      function.kind == FunctionInfo::TopOfGraph && !frame.isInstant;
  if (ranksGraphs && frame.isSubquery)
    reject(call.position,
           "not supported: " + quote(function.name) + " in a subquery");

  Value scores = input.rows;
  if (ranksGraphs && function.measure == "quantile")
    scores = overGraph(call, scores, function.measure, number(0.5));
  else if (ranksGraphs)
    scores = overGraph(call, scores, function.measure);
  Reads reads;
  ExprAttr count = lowerParameter(call.operands[0], reads);
  Value best = aggregate(call, scores, reads, keys,
                         StringRef(function.name).split('_').first,
                         {sampleValue(), count});
  auto rowsIn = [&](Operator op) {
    return matchWhole(call, op, input.rows, best,
                      input.carriesName && input.metric.empty());
  };
  Result result = withRows(input, ranksGraphs ? rowsIn(Operator::And) : best);
  if (call.operands.size() < 3 || call.operands[2].name.empty())
    return result;

  // `name=value`, or one word for both, labels the sum of the others.
  StringRef tag = call.operands[2].name;
  auto [name, value] = tag.contains('=') ? tag.split('=') : std::pair(tag, tag);
  if (!promql::checkLabelName(name) || name == StringRef(nameLabel)) {
    reject(call.operands[2].position,
           "expected a label for the remaining series, as in \"job=other\"");
    return result;
  }
  Value others =
      aggregate(call, rowsIn(Operator::Unless), {}, keys, "sum", sampleValue());
  Result rest = withRows({}, relabel(call, others, name, text(value)));
  rest.keepsName = rest.carriesName =
      llvm::is_contained(keys.getKeys(), label(nameLabel));
  rest.mayBeNaN = rest.mayBeInfinite = input.mayBeInfinite;
  return combine(call, {rest, settle(call, result)});
}

} // namespace asap::metricsql
