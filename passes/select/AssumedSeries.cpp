#include "passes/select/AssumedSeries.h"

#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"

using namespace mlir;

namespace asap {

bool hasMatchersOf(pre::ExprAttr narrow, pre::ExprAttr wide) {
  auto terms = pre::conjunctsOf(narrow);
  return llvm::all_of(pre::conjunctsOf(wide), [&](pre::ExprAttr term) {
    return llvm::is_contained(terms, term);
  });
}

AssumedSeries::AssumedSeries(ModuleOp module) {
  for (auto scan : module.getOps<pre::ScanOp>())
    if (!scan.getTable())
      metrics[scan.getSource().value_or("")].selectors.insert(
          scan.getPredicateAttr());
  for (auto source : module.getOps<pre::SourceOp>()) {
    auto found = metrics.find(source.getSymName());
    if (found == metrics.end())
      continue;
    if (source.getDistinct() || source.getMaxDistinct())
      metrics.erase(found);
    else
      found->second.statedSeries = source.getSeries();
  }
  for (auto rule : module.getOps<pre::QueryOp>())
    if (rule.getInput() && rule.getRecords())
      metrics.erase(*rule.getRecords());
}

ArrayRef<pre::ExprAttr> AssumedSeries::selectorsOf(StringRef metric) const {
  auto found = metrics.find(metric);
  return found == metrics.end() ? ArrayRef<pre::ExprAttr>()
                                : found->second.selectors.getArrayRef();
}

double AssumedSeries::ownSeriesOf(StringRef metric) const {
  const Metric &facts = metrics.at(metric);
  return facts.statedSeries
             ? double(*facts.statedSeries) / double(facts.selectors.size())
             : pre::defaultSeries;
}

std::optional<double> AssumedSeries::pickedBy(pre::ScanOp scan) {
  StringRef name = scan.getSource().value_or("");
  auto found = metrics.find(name);
  if (scan.getTable() || found == metrics.end())
    return std::nullopt;
  pre::ExprAttr condition = scan.getPredicateAttr();
  auto [entry, isNew] = found->second.picked.try_emplace(condition);
  if (isNew)
    entry->second =
        ownSeriesOf(name) *
        double(llvm::count_if(selectorsOf(name), [&](pre::ExprAttr other) {
          return hasMatchersOf(other, condition);
        }));
  return entry->second;
}

} // namespace asap
