#include "passes/target/prometheus/Values.h"

#include "dialects/catalog/Measures.h"
#include "passes/frontend/promql/AST.h"
#include "passes/target/prometheus/Printer.h"
#include "rules/engine/RecordedPanes.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace asap::prometheus {

SmallVector<Value, 2> inputsOf(Value value) {
  return llvm::map_to_vector<2>(value.getDefiningOp()->getOperands(),
                                asWritten);
}

pre::ReductionAttr labelsOf(Value value) {
  pre::SchemaType schema = pre::schemaOf(value);
  MLIRContext *context = value.getContext();
  return schema.getClosed()
             ? pre::ReductionAttr::get(context, pre::ReductionKind::By,
                                       schema.getLabels())
             : pre::ReductionAttr::get(context, pre::ReductionKind::Without);
}

static bool isName(pre::ColumnAttr label) {
  return label.getName() == StringRef(promql::nameLabel);
}

bool mayHaveName(Value value) {
  Operation *op = asWritten(value).getDefiningOp();
  auto inherited = [&] { return llvm::any_of(op->getOperands(), mayHaveName); };
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case([](pre::ScanOp) { return true; })
      .Case<pre::ProjectOp, pre::VectorFromScalarOp, pre::AbsentOp>(
          [](auto) { return false; })
      .Case([&](pre::AggregateOp aggregate) {
        pre::MeasureAttr measure = aggregate.getMeasure();
        if (catalog::measure(measure.getName())
                .is(catalog::Measure::KeepsName) ||
            measure.picksRows())
          return mayHaveName(aggregate.getInput());
        return llvm::any_of(pre::schemaOf(aggregate).getLabels(), isName);
      })
      .Case([&](pre::BinaryOp binary) {
        // Prometheus 2 keeps the name through `atan2`.
        bool drops = binary.getKind() < pre::BinaryOperator::Atan2 ||
                     binary.getReturnBool();
        ArrayAttr copied = binary.getCopiedAttr();
        if (copied &&
            llvm::any_of(copied.getAsRange<pre::ColumnAttr>(), isName))
          return true;
        return !drops && inherited();
      })
      .Case([&](pre::RelabelOp relabel) {
        return isName(relabel.getLabel()) || inherited();
      })
      .Default([&](Operation *) { return inherited(); });
}

Values::Values(ModuleOp memo, const Estimates &estimates)
    : estimates(estimates), sources(memo) {
  for (Operation &op : memo.getOps()) {
    if (op.getNumResults() != 1)
      continue;
    Value value = op.getResult(0);
    if (auto choice = dyn_cast<ChoiceOp>(op)) {
      for (Value candidate : llvm::map_range(choice.getCandidates(), asWritten))
        addCandidate(asWritten(value), candidate);
      continue;
    }

    Facts found;
    found.isPrintable =
        printOp(&op, std::vector<Printed>(op.getNumOperands())).has_value();
    found.isNameless =
        pre::schemaOf(value).getKind() == pre::ResultKind::Instant &&
        !mayHaveName(value);
    found.selectors = isa<pre::ScanOp>(op) ? 1 : 0;
    if (auto scan = dyn_cast<pre::ScanOp>(op); scan && scan.getSource())
      found.metrics.push_back(*scan.getSource());
    for (Value input : inputsOf(value)) {
      const Facts &beneath = facts[input];
      found.isPrintable &= beneath.isPrintable;
      found.selectors += beneath.selectors;
      llvm::append_range(found.metrics, beneath.metrics);
    }
    llvm::sort(found.metrics);
    found.metrics.erase(llvm::unique(found.metrics), found.metrics.end());
    facts[value] = std::move(found);
  }
}

void Values::addCandidate(Value root, Value candidate) {
  Facts &known = facts[root];
  if (candidate.getDefiningOp()->hasAttr(recordedPanesAttrName)) {
    // Wider panes are fewer to read, and have the same upkeep beneath them.
    std::optional<SummedWindow> window = SummedWindow::of(candidate, sources);
    if (window &&
        (!known.window || window->paneWidth > known.window->paneWidth))
      known.window = window;
  } else if (candidate != root) {
    known.candidates.push_back(candidate);
  }
}

double Values::samplesOf(Value value) const {
  // An estimate has at least one row, even of a metric with no series.
  const Estimate &estimate = estimates.of(value);
  return value.getDefiningOp<pre::TimeRangeOp>() && estimate.rowsPerMs > 0
             ? estimate.rows()
             : 0;
}

double Values::stepsOf(Value value) const {
  return value.getDefiningOp<pre::SubqueryOp>() ? estimates.of(value).rowsEach
                                                : 1;
}

bool Values::hasOnlyFloats(Value value) const {
  if (value.getDefiningOp<pre::FilterOp>())
    return hasOnlyFloats(inputsOf(value)[0]);
  if (auto aggregate = value.getDefiningOp<pre::AggregateOp>();
      aggregate && aggregate.getMeasure().getName() == "count")
    return true;
  return llvm::all_of(of(value).metrics, [&](StringRef metric) {
    return isCounter(metric, sources) ||
           sources.lookup<pre::SourceOp>(metric).getMetricType() ==
               pre::MetricType::Gauge;
  });
}

bool Values::hasSummedWindow(Value root) const {
  return of(root).window || llvm::any_of(inputsOf(root), [&](Value input) {
           return hasSummedWindow(input);
         });
}

std::optional<std::string> Values::whyNoPanes(Value root) const {
  if (const std::optional<SummedWindow> &window = of(root).window) {
    if (window->isOfCounter(sources))
      return std::nullopt;
    return "'" + of(root).metrics[0].str() +
           "' is not named like a counter; if it is one, declare its type";
  }
  if (root.getDefiningOp<pre::SubqueryOp>() && hasSummedWindow(root))
    return "a long window is inside a subquery";
  if (auto range = root.getDefiningOp<pre::TimeRangeOp>();
      range && range.getKind() == pre::RangeKind::Range &&
      range.getLength() >= longWindow)
    return "it has another long window that panes cannot give, and the two "
           "would end at different times";
  for (Value input : inputsOf(root))
    if (std::optional<std::string> why = whyNoPanes(input))
      return why;
  return std::nullopt;
}

} // namespace asap::prometheus
