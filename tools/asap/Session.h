// What the commands that take a workload have in common: their flags, loading
// the inputs as IR, and reporting the queries that cannot be planned.

#ifndef ASAP_TOOLS_ASAP_SESSION_H
#define ASAP_TOOLS_ASAP_SESSION_H

#include "passes/Planner.h"
#include "passes/target/TargetKind.h"
#include "tools/asap/Command.h"
#include "tools/asap/TableFiles.h"
#include "tools/export/prometheus/PrometheusExport.h"
#include "tools/input/Reader.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/StringSet.h"

namespace asap {

/// A planner that prints its diagnostics, with the installed families and rules
/// plus those given. Null after a printed error.
std::unique_ptr<Planner>
createPlanner(const std::vector<std::string> &familyPlugins = {},
              RuleOptions rules = {});

/// Every method that can fail has printed why by the time it returns.
class Session {
public:
  void addFlags(Flags &flags);
  /// Adds the flags that only `planForPrometheus` reads.
  void addPrometheusFlags(Flags &flags);
  /// For a command that has just one target.
  void fixTarget(llvm::StringRef name) { askedTarget = name; }
  Usage checkUsage() const;
  bool hasInputs() const {
    return !inputs.paths.empty() || !inputs.texts.empty();
  }

  /// Loads the families and rules, and makes the context. `read` calls it.
  mlir::LogicalResult start() {
    planner = createPlanner(familyPlugins, ruleOptions);
    return mlir::success(planner != nullptr);
  }
  /// Reads the inputs. Queries that came as text are still text.
  mlir::LogicalResult read();
  /// Runs the frontend on what was read, and reports the queries it rejects.
  mlir::LogicalResult lower();
  mlir::LogicalResult load() {
    return mlir::failed(read()) ? mlir::failure() : lower();
  }

  /// The workload, once it is loaded.
  mlir::ModuleOp getModule() { return *module; }
  mlir::MLIRContext &getContext() { return planner->getContext(); }
  Planner &getPlanner() const { return *planner; }
  TargetKind getTarget() const { return targetKindOf(*module); }
  llvm::ArrayRef<std::unique_ptr<input::YamlFile>> getFiles() const {
    return files;
  }
  bool hasTableFiles() const { return !tableFiles.empty(); }
  TableFiles &getTableFiles() { return tableFiles; }

  /// As `--append-only` does, for tables that are replayed from files.
  void promiseAppendOnly() { appendOnly = true; }

  /// Turns the workload into a plan, and reports the queries that have none.
  mlir::LogicalResult plan(solver::Search search = solver::Search::Optimal);

  /// The same where the target is Prometheus, whose plan is not made of ops.
  mlir::FailureOr<prometheus::Outcome>
  planForPrometheus(solver::Search search = solver::Search::Optimal);

  /// Reports each rejected query that has not been reported yet.
  void reportRejections();

  /// The workload as asap-opt reads it, with the locations in the user's files.
  std::string printModule();

  /// Call once the result is written. It fails if no query is left, or if
  /// anything was rejected or skipped under `--strict`.
  mlir::LogicalResult finish();

private:
  void warnOfUnknownFamilies();

  input::Inputs inputs;
  /// The YAML and JSON files that the workload came from.
  std::vector<std::unique_ptr<input::YamlFile>> files;
  TableFiles tableFiles;
  std::vector<std::string> familyPlugins;
  RuleOptions ruleOptions;
  std::string forcedFamily;
  std::string askedTarget;
  std::string prometheusVersion;
  prometheus::Options prometheusOptions;
  /// The last flag given that only Prometheus takes.
  std::string prometheusFlag;
  bool appendOnly = false;
  bool strict = false;
  bool skippedInput = false;
  /// The names of the rejected queries, each of which is reported once.
  llvm::StringSet<> rejected;

  std::unique_ptr<Planner> planner;
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

} // namespace asap

#endif // ASAP_TOOLS_ASAP_SESSION_H
