#include "passes/pass1/Pass1.h"

#include "passes/pass1/Budgets.h"
#include "passes/pass1/Variety.h"
#include "rules/engine/Driver.h"

using namespace mlir;

LogicalResult asap::runPass1(ModuleOp module, const RuleSet &rules) {
  if (failed(AccuracyModel::verify(module)) || failed(checkVariety(module)))
    return failure();
  return applyRules(module, rules, Stage::Pass1, pushBudgets(module));
}
