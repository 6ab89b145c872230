#include "tools/check/AsWritten.h"

#include "dialects/asap/Ops.h"
#include "mlir/Pass/PassManager.h"
#include "passes/frontend/Frontend.h"

namespace asap::run {

static bool isPlanned(mlir::Operation &op) {
  return llvm::isa<AsapDialect>(op.getDialect());
}

bool holdsPlan(mlir::ModuleOp module) {
  return llvm::any_of(*module.getBody(), isPlanned);
}

tl::expected<mlir::OwningOpRef<mlir::ModuleOp>, std::string>
copyAsWritten(mlir::ModuleOp module) {
  mlir::OwningOpRef<mlir::ModuleOp> copy = module.clone();
  llvm::DenseSet<mlir::Value> planned;
  std::vector<pre::QueryOp> lowerAgain;
  for (mlir::Operation &op : *copy->getBody()) {
    bool readsPlan =
        isPlanned(op) || llvm::any_of(op.getOperands(), [&](mlir::Value input) {
          return planned.contains(input);
        });
    if (readsPlan)
      planned.insert_range(op.getResults());
    auto query = llvm::dyn_cast<pre::QueryOp>(op);
    if (query && query.getInput() && query.getText()) {
      query.getInputMutable().clear();
      lowerAgain.push_back(query);
    } else if (query && readsPlan) {
      return tl::unexpected("the plan does not give the text of '" +
                            query.getQueryName().str() +
                            "', so that query cannot run as written");
    }
  }
  for (mlir::Operation &op :
       llvm::make_early_inc_range(llvm::reverse(*copy->getBody())))
    if (op.getNumResults() == 1 && op.use_empty())
      op.erase();

  auto manager = mlir::PassManager::on<mlir::ModuleOp>(module.getContext());
  manager.addPass(createFrontendPass());
  if (mlir::failed(manager.run(*copy)))
    return tl::unexpected<std::string>(
        "cannot lower the text of the plan's queries");
  for (pre::QueryOp query : lowerAgain)
    if (query.getRejected())
      return tl::unexpected(("cannot run '" + query.getQueryName() +
                             "' as written: " + *query.getRejected())
                                .str());
  return copy;
}

} // namespace asap::run
