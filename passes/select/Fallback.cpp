#include "passes/select/Fallback.h"

#include "dialects/asap/Ops.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Verifier.h"
#include "rules/engine/OpGraphCache.h"

using namespace mlir;

namespace asap {

std::optional<std::string> captureError(MLIRContext *context,
                                        function_ref<LogicalResult()> check) {
  std::string first;
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    if (first.empty())
      first = diagnostic.str();
  });
  return failed(check()) ? std::optional(first) : std::nullopt;
}

QueryFaults findInvalidQueries(ModuleOp module) {
  QueryFaults faults;
  if (!captureError(module.getContext(), [&] { return verify(module); }))
    return faults;
  // A verifier relies on its op's inputs, so their readers are not asked.
  DenseMap<Operation *, std::string> errors;
  SymbolTableCollection symbols;
  for (Operation &op : module.getOps()) {
    std::optional<std::string> error;
    for (Value input : op.getOperands())
      if (auto found = errors.find(input.getDefiningOp());
          found != errors.end())
        error = found->second;
    if (!error)
      error = captureError(module.getContext(), [&] {
        auto scan = dyn_cast<pre::ScanOp>(op);
        return failure(failed(verify(&op)) ||
                       (scan && failed(scan.verifySymbolUses(symbols))));
      });
    if (!error)
      continue;
    errors[&op] = *error;
    if (auto query = dyn_cast<pre::QueryOp>(op))
      faults.push_back({query, "has an invalid plan: " + *error});
  }
  return faults;
}

void warnOfFallback(const QueryFault &fault) {
  pre::QueryOp query = fault.query;
  std::string text = "runs as written, since it " + fault.what;
  emitWarning(query.getLoc(), "'") << query.getQueryName() << "' " << text;
  query.addNote("it " + text);
}

LogicalResult reportFault(const QueryFault &fault) {
  pre::QueryOp query = fault.query;
  return emitError(query.getLoc(), "'")
         << query.getQueryName() << "' " << fault.what;
}

bool leaveAsWritten(pre::QueryOp query) {
  OpBuilder builder(query);
  IRMapping copies;
  bool readsChoice = false;
  SmallVector<Value> waiting = {query.getInput()};
  while (!waiting.empty()) {
    Value value = waiting.back();
    Operation *op = value.getDefiningOp();
    // The first input of a choice is the computation as written.
    auto choice = dyn_cast<ChoiceOp>(op);
    ValueRange inputs =
        op->getOperands().take_front(choice ? 1 : op->getNumOperands());
    auto missing = llvm::find_if_not(
        inputs, [&](Value input) { return copies.contains(input); });
    if (missing != inputs.end()) {
      waiting.push_back(*missing);
      continue;
    }
    waiting.pop_back();
    readsChoice |= bool(choice);
    if (choice)
      copies.map(value, copies.lookup(choice.getInput()));
    else
      builder.clone(*op, copies);
  }
  query.getInputMutable().assign(copies.lookup(query.getInput()));
  return readsChoice;
}

LogicalResult fallBack(ModuleOp memo, const QueryFaults &faults) {
  for (const QueryFault &fault : faults) {
    if (!leaveAsWritten(fault.query))
      return reportFault(fault);
    warnOfFallback(fault);
  }
  IRRewriter rewriter(memo.getContext());
  OpGraphCache(memo).sortAndSweep(rewriter);
  return verify(memo);
}

LogicalResult verifyOrFallBack(ModuleOp memo) {
  QueryFaults faults = findInvalidQueries(memo);
  return faults.empty() ? success() : fallBack(memo, faults);
}

} // namespace asap
