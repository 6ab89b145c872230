// A workload in the form in which it runs, with nothing of MLIR left in it.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_PROGRAM_H
#define ASAP_TOOLS_RUNTIME_REPLAY_PROGRAM_H

#include "tools/runtime/exec/KeptSteps.h"
#include "tools/runtime/storage/Store.h"

namespace asap::runtime {

struct AlertingRule {
  std::string name;
  int64_t pendingFor = 0, keepFiringFor = 0;
  /// How long after each evaluation time the rule really runs.
  int64_t queryOffset = 0;
};

/// A metric that a rule writes.
struct RuleOutput {
  /// The name and the labels that all of its series have.
  LabelSet labels;
  /// The scans that may select some of them.
  std::vector<const Scan *> readers;
};

struct Query {
  /// Its place among the module's queries.
  size_t index;
  Evaluation::Kind kind;
  /// The node that gives the result. `kind` says which of the two is set.
  VectorNode *vector = nullptr;
  MatrixNode *matrix = nullptr;
  std::string text;

  /// Each is 0 if the query does not set it.
  int64_t every = 0, phase = 0, range = 0, step = 0;
  size_t limit = 0;
  /// A rule either records a metric or is an alert, and sets these labels.
  std::string records;
  std::optional<AlertingRule> alert;
  std::vector<Label> labels;
  /// The recorded metric, or `ALERTS` and then `ALERTS_FOR_STATE`.
  std::vector<RuleOutput> outputs;
};

struct Program {
  Store store;
  Context context{store.labels};
  /// Inputs come before their readers.
  std::vector<std::unique_ptr<Node>> nodes;
  /// The nodes that cache results from run to run.
  std::vector<KeptSteps *> keptSteps;
  /// The nodes that read each scan.
  llvm::DenseMap<const Scan *, std::vector<Node *>> scanReaders;
  std::vector<Query> queries;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_PROGRAM_H
