#include "passes/Pipeline.h"

#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/Pass/PassManager.h"
#include "passes/export/CountCandidates.h"
#include "passes/export/PlanJson.h"
#include "passes/export/PrintCoverage.h"
#include "passes/frontend/Frontend.h"
#include "passes/pass1/Pass1.h"
#include "passes/select/Fallback.h"
#include "passes/select/Select.h"
#include "passes/timing/AssignTiming.h"
#include "rules/engine/Driver.h"
#include "rules/engine/Normalizer.h"
#include "rules/engine/OpGraphCache.h"

using namespace mlir;

namespace asap {

// These two stages are nothing but their rules.

static LogicalResult runPass2(ModuleOp module, const RuleSet &rules) {
  return applyRules(module, rules, Stage::Pass2);
}

static LogicalResult runMaterialize(ModuleOp module, const RuleSet &rules) {
  return applyRules(module, rules, Stage::Materialize);
}

static LogicalResult lowerQueries(ModuleOp module) {
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  passes.addPass(createFrontendPass());
  return passes.run(module);
}

/// Lowers afresh each query that normalizing has made invalid. A rewrite is
/// verified when it is made, but the ops above it only now.
static LogicalResult undoInvalidRewrites(ModuleOp module) {
  QueryFaults faults = findInvalidQueries(module);
  for (QueryFault &fault : faults) {
    if (!fault.query.getText())
      return reportFault(fault);
    warnOfFallback(fault);
    fault.query.getInputMutable().clear();
  }
  if (faults.empty())
    return success();
  IRRewriter rewriter(module.getContext());
  OpGraphCache(module).sortAndSweep(rewriter);
  return lowerQueries(module);
}

LogicalResult runFrontend(ModuleOp module, const RuleSet &rules) {
  if (failed(lowerQueries(module)))
    return failure();
  FailureOr<bool> changed = normalize(module, rules);
  if (failed(changed))
    return failure();
  return *changed ? undoInvalidRewrites(module) : success();
}

LogicalResult buildMemo(ModuleOp module, const RuleSet &rules) {
  return failure(failed(runPass1(module, rules)) ||
                 failed(runPass2(module, rules)) ||
                 failed(runMaterialize(module, rules)) ||
                 failed(verifyOrFallBack(module)));
}

namespace {

template <typename Derived>
struct ModulePass : PassWrapper<Derived, OperationPass<ModuleOp>> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry
        .insert<AsapDialect, pdl::PDLDialect, pdl_interp::PDLInterpDialect>();
  }
};

struct NormalizingFrontendPass : ModulePass<NormalizingFrontendPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(NormalizingFrontendPass)

  explicit NormalizingFrontendPass(const RuleOptions &options)
      : options(options) {}
  NormalizingFrontendPass(const NormalizingFrontendPass &other)
      : ModulePass(other), options(other.options), rules(other.rules) {}

  StringRef getArgument() const override { return "frontend"; }
  StringRef getDescription() const override {
    return "Stage 0: turn the text of each query into normalized operators";
  }
  LogicalResult initialize(MLIRContext *context) override {
    rules = RuleSet::load(*context, options);
    return rules;
  }
  void runOnOperation() override {
    if (failed(asWritten ? lowerQueries(getOperation())
                         : runFrontend(getOperation(), *rules)))
      signalPassFailure();
  }

  const RuleOptions &options;
  FailureOr<RuleSet> rules;
  Option<bool> asWritten{*this, "as-written",
                         llvm::cl::desc("Run no normalizing rule")};
};

/// What the passes after the frontend have in common.
template <typename Derived>
struct StagePass : ModulePass<Derived> {
  void runOnOperation() final {
    ModuleOp module = this->getOperation();
    for (auto query : module.getOps<pre::QueryOp>())
      if (!query.getInput() && !query.getRejected()) {
        emitError(query.getLoc(), "'")
            << query.getQueryName() << "' is still text: run --frontend first";
        return this->signalPassFailure();
      }
    if (failed(static_cast<Derived *>(this)->run(module)))
      this->signalPassFailure();
  }
};

struct SelectPass : StagePass<SelectPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SelectPass)

  SelectPass() = default;
  SelectPass(const SelectPass &other) : StagePass(other) {}

  StringRef getArgument() const override { return "select"; }
  StringRef getDescription() const override {
    return "Stage 3: pick the cheapest valid plan";
  }
  LogicalResult run(ModuleOp module) {
    return runSelect(module, exhaustive ? solver::Search::Exhaustive
                                        : solver::Search::Optimal);
  }

  Option<bool> exhaustive{
      *this, "exhaustive",
      llvm::cl::desc("Try every plan, to check the solver")};
};

struct AssignTimingPass : StagePass<AssignTimingPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AssignTimingPass)

  StringRef getArgument() const override { return "assign-timing"; }
  StringRef getDescription() const override {
    return "Time and check a plan that was materialized by hand";
  }
  static LogicalResult run(ModuleOp module) { return assignTiming(module); }
};

/// `stage` is a template argument so that each flag has a pass type of its own.
template <LogicalResult (*stage)(ModuleOp, const RuleSet &)>
struct RulePass : StagePass<RulePass<stage>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RulePass)

  RulePass(StringRef flag, StringRef help, const RuleOptions &options)
      : flag(flag), help(help), options(options) {}

  StringRef getArgument() const override { return flag; }
  StringRef getDescription() const override { return help; }
  LogicalResult initialize(MLIRContext *context) override {
    rules = RuleSet::load(*context, options);
    return rules;
  }
  LogicalResult run(ModuleOp module) {
    return failure(failed(stage(module, *rules)) ||
                   failed(verifyOrFallBack(module)));
  }

  StringRef flag, help;
  const RuleOptions &options;
  FailureOr<RuleSet> rules;
};

template <LogicalResult (*write)(ModuleOp, raw_ostream &)>
struct ExportPass : StagePass<ExportPass<write>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExportPass)

  ExportPass(StringRef flag, StringRef help, raw_ostream &os)
      : flag(flag), help(help), os(os) {}

  StringRef getArgument() const override { return flag; }
  StringRef getDescription() const override { return help; }
  LogicalResult run(ModuleOp module) { return write(module, os); }

  StringRef flag, help;
  raw_ostream &os;
};

template <auto stage>
void registerRulePass(StringRef flag, StringRef help,
                      const RuleOptions &options) {
  registerPass([=, &options] {
    return std::make_unique<RulePass<stage>>(flag, help, options);
  });
}

template <auto write>
void registerExportPass(StringRef flag, StringRef help, raw_ostream &os) {
  registerPass(
      [=, &os] { return std::make_unique<ExportPass<write>>(flag, help, os); });
}

} // namespace

void registerPasses(const RuleOptions &options, raw_ostream &exports) {
  registerPass(
      [&] { return std::make_unique<NormalizingFrontendPass>(options); });
  registerRulePass<runPass1>(
      "pass1", "Stage 1: offer each computation's own candidates", options);
  registerRulePass<runPass2>(
      "pass2", "Stage 1: offer candidates that share work", options);
  registerRulePass<runMaterialize>("materialize",
                                   "Stage 2: offer to store values", options);
  PassRegistration<SelectPass>();
  PassRegistration<AssignTimingPass>();
  PassPipelineRegistration<>("plan", "Every stage, from query text to one plan",
                             [](OpPassManager &passes) {
                               (void)parsePassPipeline(
                                   "frontend,pass1,pass2,materialize,select",
                                   passes);
                             });

  registerExportPass<countCandidates>(
      "count-candidates", "Print how many whole-workload plans the memo holds",
      exports);
  registerExportPass<printCoverage>(
      "print-coverage", "Print what each state summarizes", exports);
  registerExportPass<exportJson>("export-json", "Print a finished plan as JSON",
                                 exports);
}

} // namespace asap
