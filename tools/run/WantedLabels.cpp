#include "tools/run/WantedLabels.h"

#include "dialects/asap/Ops.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/Expr.h"
#include "tools/runtime/data/RegexExamples.h"
#include "tools/runtime/data/SampleSource.h"

namespace asap::run {

namespace {
using mlir::Operation;
using pre::ExprAttr;
using pre::ExprKind;
using enum Want::Kind;

constexpr const char *bucketLabel = "le";

void addTerm(Wants &wants, ExprAttr term, bool negated) {
  llvm::ArrayRef<ExprAttr> operands = term.getOperands();
  pre::ColumnAttr column = operands.empty() ? nullptr : operands[0].asColumn();
  if (!column || !column.isLabel()) {
    for (ExprAttr operand : operands)
      addTerm(wants, operand, negated != (term.getKind() == ExprKind::Not));
    return;
  }
  std::string label = column.getName().str();
  if (term.getKind() == ExprKind::Binary)
    negated ^= term.getOperator() == pre::BinaryOperator::Ne;
  if (negated || term.getKind() == ExprKind::Call)
    wants.insert({Label, label});
  if (negated)
    return;
  if (term.getKind() == ExprKind::Matches)
    wants.insert({Pattern, label, term.getPattern().str()});
  // `label = ""` is best met by there being no such label.
  else if (term.getKind() != ExprKind::Call)
    for (ExprAttr value : operands.drop_front())
      if (value.asText() && !value.asText().empty())
        wants.insert({Value, label, value.asText().str()});
}

Wants wantsOf(ExprAttr expr) {
  Wants wants;
  if (expr)
    addTerm(wants, expr, false);
  return wants;
}

pre::ReductionAttr groupingOf(Operation *op) {
  if (auto binary = llvm::dyn_cast<pre::BinaryOp>(op))
    return binary.getMatching();
  return op->getAttrOfType<pre::ReductionAttr>("reduction");
}

/// Those that concern labels which `op` groups or matches by.
Wants surviving(Wants wants, Operation *op) {
  pre::ReductionAttr grouping = groupingOf(op);
  std::erase_if(wants, [&](const Want &want) {
    if (want.label == bucketLabel || want.label == metricNameLabel)
      return true;
    return grouping && llvm::is_contained(grouping.getKeys(),
                                          pre::ColumnAttr::getLabel(
                                              op->getContext(), want.label)) !=
                           (grouping.getKind() == pre::ReductionKind::By);
  });
  return wants;
}

llvm::StringRef measureOf(Operation *op) {
  if (auto aggregate = llvm::dyn_cast<pre::AggregateOp>(op))
    return aggregate.getMeasure().getName();
  if (auto window = llvm::dyn_cast<CounterWindowOp>(op))
    return window.getMeasure().getName();
  StatisticAttr statistic = statisticOf(op);
  return statistic ? statistic.getName() : "";
}

/// Turns what is wanted of an op's result into what is wanted of its inputs.
void passDown(Operation *op, Wants &wants) {
  const catalog::Measure &measure = catalog::measure(measureOf(op));
  if (measure.is(catalog::Measure::OfCounter))
    wants.insert({Counter});
  if (pre::ReductionAttr grouping = groupingOf(op))
    if (grouping.getKind() == pre::ReductionKind::By ||
        measure.is(catalog::Measure::OfBuckets))
      for (pre::ColumnAttr key : grouping.getKeys())
        wants.insert({Label, key.getName().str()});
  if (auto relabel = llvm::dyn_cast<pre::RelabelOp>(op)) {
    wants.merge(wantsOf(relabel.getExpr()));
    std::erase_if(wants, [&](const Want &want) {
      return want.label == relabel.getLabel().getName();
    });
  }
}

/// The side of a join that matches once gives only its keys and what is copied.
Wants wantedOf(mlir::OpOperand &input, const Wants &wants) {
  auto join = llvm::dyn_cast<pre::BinaryOp>(input.getOwner());
  if (!join || !join.getMany() ||
      (*join.getMany() == pre::ManySide::Left) ==
          (input.getOperandNumber() == 0))
    return wants;
  Wants keys = surviving(wants, join);
  if (join.getCopied())
    for (auto label : join.getCopiedAttr().getAsRange<pre::ColumnAttr>())
      keys.insert({Label, label.getName().str()});
  return keys;
}

/// Takes what concerns the metric's name out of `wants`.
std::vector<std::string> takeMetrics(pre::ScanOp scan, Wants &wants) {
  std::vector<std::string> names;
  std::erase_if(wants, [&](const Want &want) {
    if (want.label != metricNameLabel)
      return false;
    if (want.kind == Value)
      names.push_back(want.text);
    else if (want.kind == Pattern)
      llvm::append_range(names, regexExamples(want.text));
    return true;
  });
  if (scan.getSource())
    return {scan.getSource()->str()};
  return names.empty() ? std::vector<std::string>{"synthetic"} : names;
}

} // namespace

std::map<std::string, Wants> findWants(mlir::ModuleOp module) {
  // What the matchers beneath each op say of its result. The two sides of an
  // operator pair up only if both have that.
  std::map<Operation *, Wants> matched, wanted;
  for (Operation &op : *module.getBody()) {
    auto scan = llvm::dyn_cast<pre::ScanOp>(op);
    Wants below = wantsOf(scan ? scan.getPredicateAttr() : nullptr);
    if (scan)
      wanted[&op] = below;
    for (mlir::Value input : op.getOperands())
      below.merge(Wants(matched[input.getDefiningOp()]));
    matched[&op] = surviving(std::move(below), &op);
  }

  // What is wanted of a recorded metric is wanted of its rule, which may come
  // later in the module.
  std::map<std::string, Wants> metrics, before;
  do {
    before = metrics;
    for (Operation &op : llvm::reverse(*module.getBody())) {
      Wants wants = wanted[&op];
      if (auto scan = llvm::dyn_cast<pre::ScanOp>(op);
          scan && !scan->use_empty())
        for (const std::string &name : takeMetrics(scan, wants))
          metrics[name].merge(Wants(wants));
      if (auto rule = llvm::dyn_cast<pre::QueryOp>(op);
          rule && rule.getRecords() && rule.getInput())
        for (const Want &want : metrics[rule.getRecords()->str()])
          if (want.kind != Counter &&
              !(rule.getLabels() && rule.getLabelsAttr().contains(want.label)))
            wants.insert(want);
      if (llvm::isa<pre::BinaryOp>(op))
        wants.merge(Wants(matched[&op]));
      passDown(&op, wants);
      for (mlir::OpOperand &input : op.getOpOperands())
        wanted[input.get().getDefiningOp()].merge(wantedOf(input, wants));
    }
  } while (metrics != before);

  for (auto rule : module.getOps<pre::QueryOp>())
    if (rule.getRecords() && rule.getInput())
      metrics.erase(rule.getRecords()->str());
  return metrics;
}

} // namespace asap::run
