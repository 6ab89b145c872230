#include "passes/target/serve/Follows.h"

#include "passes/target/serve/UpstreamFacts.h"

using namespace mlir;

namespace asap::serve {

int64_t reachOf(Operation *op) {
  int64_t reach = 0;
  // Every kind of window and shift calls them so.
  for (StringRef name : {"length", "offset"})
    if (auto ms = op->getAttrOfType<IntegerAttr>(name))
      reach += ms.getValue().getSExtValue();
  return reach;
}

llvm::MapVector<pre::ScanOp, int64_t> localScansOf(Value value) {
  llvm::MapVector<pre::ScanOp, int64_t> scans;
  DenseSet<std::pair<Operation *, int64_t>> seen;
  SmallVector<std::pair<Operation *, int64_t>> waiting = {
      {value.getDefiningOp(), 0}};
  while (!waiting.empty()) {
    auto [op, reach] = waiting.pop_back_val();
    if (isa<UpstreamOp>(op) || !seen.insert({op, reach}).second)
      continue;
    if (auto scan = dyn_cast<pre::ScanOp>(op))
      scans[scan] = std::max(scans[scan], reach);
    for (Value input : op->getOperands())
      waiting.emplace_back(input.getDefiningOp(),
                           std::min(reach + reachOf(op), maxDuration));
  }
  return scans;
}

static SmallVector<pre::ExprAttr> fixedTermsOf(pre::ScanOp scan) {
  return pre::conjunctsOf(pre::withoutParameters(scan.getPredicateAttr()));
}

bool includes(pre::ScanOp wide, pre::ScanOp narrow) {
  SmallVector<pre::ExprAttr> terms = fixedTermsOf(narrow);
  return wide.getSourceAttr() == narrow.getSourceAttr() &&
         llvm::all_of(fixedTermsOf(wide), [&](pre::ExprAttr term) {
           return llvm::is_contained(terms, term);
         });
}

std::vector<Follow> followsOf(ModuleOp plan) {
  struct Read {
    pre::ScanOp scan;
    int64_t span;
    pre::QueryOp query;
    size_t place;
  };
  std::vector<Read> reads;
  for (auto query : plan.getOps<pre::QueryOp>())
    if (query.getInput())
      for (auto [scan, reach] : localScansOf(query.getInput()))
        reads.push_back(
            {scan, reach + query.getRange().value_or(0), query, reads.size()});
  llvm::sort(reads, [](const Read &a, const Read &b) {
    return std::tuple(-a.span, fixedTermsOf(a.scan).size(), a.place) <
           std::tuple(-b.span, fixedTermsOf(b.scan).size(), b.place);
  });

  std::vector<Follow> follows;
  for (const Read &read : reads) {
    auto follow = llvm::find_if(follows, [&](const Follow &longer) {
      return includes(longer.scan, read.scan);
    });
    if (follow == follows.end())
      follow = follows.insert(
          follow, {read.scan, *followedSelectorOf(read.scan), read.span});
    if (!llvm::is_contained(follow->scans, read.scan))
      follow->scans.push_back(read.scan);
    if (!llvm::is_contained(follow->readers, read.query))
      follow->readers.push_back(read.query);
  }
  return follows;
}

} // namespace asap::serve
