#include "passes/select/explain/Describe.h"

#include "dialects/pre/Duration.h"
#include "dialects/pre/Expr.h"
#include "passes/export/PromQLSpelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace asap::words {

using pre::ExprAttr;

constexpr int maxSteps = 3;

static std::string matcher(ExprAttr term) {
  auto spelled = prometheus::spellMatchers(term);
  return spelled ? llvm::join(*spelled, ", ") : pre::toString(term);
}

std::string selector(pre::ScanOp scan) {
  if (scan.getTable())
    return scan.getSource()->str() +
           (scan.getPredicate()
                ? " where " + pre::toString(scan.getPredicateAttr())
                : "");
  auto matchers =
      llvm::map_to_vector(pre::conjunctsOf(scan.getPredicateAttr()), matcher);
  return scan.getSource().value_or("").str() +
         (matchers.empty() ? "" : "{" + llvm::join(matchers, ", ") + "}");
}

std::string storage(MaterializeOp stored) {
  std::string when = stored.getTiming() == Timing::Ingestion
                         ? "stored at ingestion"
                     : stored.getKept() ? "kept between runs"
                                        : "shared by queries due together";
  return when + (stored.getDisk() ? ", on disk" : "");
}

std::string grouping(pre::ReductionAttr reduction) {
  bool hasKeys =
      reduction && (!reduction.getKeys().empty() ||
                    reduction.getKind() == pre::ReductionKind::Without);
  return hasKeys ? " " + pre::toString(reduction) : "";
}

static std::string measures(pre::AggregateOp aggregate) {
  SmallVector<std::string> names;
  for (auto measure : aggregate.getMeasures().getAsRange<pre::MeasureAttr>())
    names.push_back(!pre::isRelation(aggregate) &&
                            measure.getArguments().size() < 2
                        ? measure.getName().str()
                        : pre::toString(measure));
  return names.empty() ? "groups" : llvm::join(names, ", ");
}

static std::string shifted(int64_t offset) {
  return offset ? " offset " + formatDuration(offset) : "";
}

std::string operation(Operation *op) {
  std::string name = op->getName().stripDialect().str();
  std::ranges::replace(name, '_', ' ');
  return llvm::TypeSwitch<Operation *, std::string>(op)
      .Case(selector)
      .Case([](pre::TimeRangeOp range) {
        return range.getKind() == pre::RangeKind::Instant
                   ? "latest sample"
                   : "last " + formatDuration(range.getLength()) +
                         shifted(range.getOffset());
      })
      .Case([](pre::TimeShiftOp shift) {
        return (shift.isPinned() ? "at a fixed time" : "time") +
               shifted(shift.getOffset().value_or(0));
      })
      .Case([](pre::SubqueryOp subquery) {
        return "each " + formatDuration(subquery.getStep()) + " over " +
               formatDuration(subquery.getLength());
      })
      .Case([](pre::AggregateOp aggregate) {
        return measures(aggregate) + grouping(aggregate.getReduction());
      })
      .Case([](pre::FilterOp filter) {
        return "where " + pre::toString(filter.getPredicate());
      })
      .Case([](pre::ProjectOp project) {
        return project.getExprs().size() == 1
                   ? pre::toString(cast<ExprAttr>(project.getExprs()[0]))
                   : std::to_string(project.getExprs().size()) + " columns";
      })
      .Case<pre::BinaryOp, pre::SetOp>(
          [](auto pair) { return stringifyEnum(pair.getKind()).str(); })
      .Case([](pre::JoinOp join) {
        return stringifyEnum(join.getKind()).str() + " join";
      })
      .Case([](SummaryAggOp build) {
        return toString(build.getFamily()) + grouping(build.getReduction());
      })
      .Case([](SummaryEstimateOp read) {
        return "estimate " + toString(read.getStatistic());
      })
      .Case<FinalizeOp, EvaluatePopulationOp>(
          [](auto read) { return toString(read.getStatistic()); })
      .Case([](SummarySliceOp slice) {
        return "slice where " + pre::toString(slice.getPredicate());
      })
      .Case([](SummaryMergeOp merge) {
        return merge.getRollup() ? "roll up" + grouping(merge.getRollupAttr())
                                 : "merge";
      })
      .Case([](PanesOp panes) {
        std::string width = formatDuration(panes.getWidth());
        return (panes.getLength() ? formatDuration(*panes.getLength()) +
                                        " windows each " + width
                                  : width + " panes") +
               " of " + toString(panes.getFamily()) +
               grouping(panes.getReduction());
      })
      .Case([](CoarsenOp coarsen) {
        return formatDuration(coarsen.getWidth()) + " panes";
      })
      .Case([](WindowMergeOp window) {
        return "merge last " + formatDuration(window.getLength()) +
               shifted(window.getOffset()) +
               (window.getOmitsAttr() ? ", whole buckets only" : "");
      })
      .Case(storage)
      .Default(name);
}

std::string computation(Value value) {
  std::string text;
  for (int step = 0;; ++step) {
    value = asWritten(value);
    Operation *op = value.getDefiningOp();
    if (auto window = relativeWindowOf(value))
      return text + selector(window->scan) + "[" +
             formatDuration(window->length) + "]" + shifted(window->offset);
    if (auto range = dyn_cast<pre::TimeRangeOp>(op);
        range && range.getKind() == pre::RangeKind::Instant) {
      value = range.getInput();
      --step;
      continue;
    }
    if (step == maxSteps && op->getNumOperands() > 0)
      return text + "...";
    text += operation(op);
    if (op->getNumOperands() == 0)
      return text;
    text += " of ";
    value = op->getOperand(0);
  }
}

} // namespace asap::words
