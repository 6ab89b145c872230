#include "passes/select/explain/Describe.h"

#include "dialects/pre/Duration.h"
#include "dialects/pre/Expr.h"
#include "passes/frontend/PromQLSpelling.h"
#include "llvm/ADT/StringExtras.h"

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
    return scan.describe();
  auto matchers =
      llvm::map_to_vector(pre::conjunctsOf(scan.getPredicateAttr()), matcher);
  return scan.getSource().value_or("").str() +
         (matchers.empty() ? "" : "{" + llvm::join(matchers, ", ") + "}");
}

std::string operation(Operation *op) {
  if (auto scan = dyn_cast<pre::ScanOp>(op))
    return selector(scan);
  if (auto described = dyn_cast<DescribedOpInterface>(op))
    return described.describe();
  std::string name = op->getName().stripDialect().str();
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string computation(Value value) {
  std::string text;
  for (int step = 0;; ++step) {
    value = asWritten(value);
    Operation *op = value.getDefiningOp();
    if (auto window = relativeWindowOf(value))
      return text + selector(window->scan) + "[" +
             formatDuration(window->length) + "]" +
             pre::offsetSuffix(window->offset);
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
