#include "passes/target/prometheus/Names.h"

#include "dialects/pre/Duration.h"
#include "passes/target/prometheus/Printer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace asap::prometheus {

std::string asNamePart(StringRef text) {
  constexpr size_t longest = 80;
  std::string part;
  for (char c : text.take_front(longest))
    part += llvm::isAlnum(c) ? c : '_';
  return part;
}

static std::string levelOf(pre::ReductionAttr kept) {
  if (kept.getKind() != pre::ReductionKind::By)
    return "series";
  auto labels = llvm::map_to_vector(
      kept.getKeys(), [](pre::ColumnAttr key) { return key.getName(); });
  std::string level = asNamePart(llvm::join(labels, "_"));
  return level.empty() ? "all" : (llvm::isDigit(level[0]) ? "_" : "") + level;
}

NewMetric NewMetric::of(Value value, pre::ReductionAttr labels,
                        StringRef operations) {
  // The first operands lead to the metric, past the operations, newest first.
  StringRef metric = "constant";
  SmallVector<std::string> applied;
  for (Operation *op = value.getDefiningOp();; op = firstInputOf(op)) {
    if (auto aggregate = dyn_cast<pre::AggregateOp>(op))
      applied.push_back(aggregate.getMeasure().getName().str());
    else if (auto binary = dyn_cast<pre::BinaryOp>(op))
      applied.push_back(binary.getKind() == pre::BinaryOperator::Div
                            ? "ratio"
                            : pre::stringifyEnum(binary.getKind()).str());
    else if (auto range = dyn_cast<pre::TimeRangeOp>(op);
             range && range.getKind() == pre::RangeKind::Range)
      applied.back() += formatDuration(range.getLength());
    else if (auto scan = dyn_cast<pre::ScanOp>(op))
      metric = *scan.getSource();
    if (op->getNumOperands() == 0)
      break;
  }
  // The convention leaves out a sum among other operations, and a rate's
  // _total.
  llvm::erase(applied, "sum");
  if (!applied.empty() && (applied.back().starts_with("rate") ||
                           applied.back().starts_with("increase")))
    metric.consume_back("_total");
  std::string done = applied.empty() ? "sum" : llvm::join(applied, "_");
  return {levelOf(labels) + ":" + asNamePart(metric) + ":" +
              asNamePart(operations.empty() ? done : operations) + "_",
          labels};
}

const std::string *
NewMetric::findMatchIn(const OpenSelectors &selectors) const {
  // A pattern may tell digits from letters. `Names::take` passes over the
  // hashes that a choosier one matches.
  for (char digit : {'0', 'f'})
    if (const std::string *origin = selectors.findMatch(
            stem + std::string(Names::hashDigits, digit), labels))
      return origin;
  return nullptr;
}

Names::Names(ModuleOp module, const OpenSelectors &selectors)
    : selectors(selectors) {
  for (auto source : module.getOps<pre::SourceOp>())
    taken.insert(source.getSymName());
  for (auto query : module.getOps<pre::QueryOp>())
    if (query.getRecords())
      taken.insert(*query.getRecords());
}

std::string Names::take(const NewMetric &metric, StringRef identity) {
  // It is odd, so every hash is reached, and it changes every digit.
  constexpr uint32_t stride = 0x9E3779B1;
  for (uint32_t hash = llvm::xxh3_64bits(identity);; hash += stride) {
    std::string name =
        metric.stem + llvm::utohexstr(hash, /*LowerCase=*/true, hashDigits);
    if (!selectors.findMatch(name, metric.labels) && taken.insert(name).second)
      return name;
  }
}

} // namespace asap::prometheus
