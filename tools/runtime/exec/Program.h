// A workload in the form in which it runs, with nothing of MLIR left in it. It
// is immutable, and threads share it.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_PROGRAM_H
#define ASAP_TOOLS_RUNTIME_EXEC_PROGRAM_H

#include "tools/runtime/exec/Recipe.h"

namespace asap::runtime {

struct Operator {
  /// Makes the node that runs this operator in one evaluator.
  Recipe<std::unique_ptr<Node>> make;
  /// One entry for each use, so an operator may be listed twice.
  std::vector<OperatorId> inputs;
  /// How many operators and queries read it.
  unsigned uses = 0;
  /// Whether the result depends on the query's start, end or step.
  bool readsRange = false;
  /// Null if it reads no store, and its inputs get its own demand.
  Pass pass;
  /// The stores that it reads, if any.
  ScanPtr scan;
  std::vector<ChainPtr> chains;
};

struct AlertingRule {
  std::string name;
  int64_t pendingFor = 0, keepFiringFor = 0;
  /// How long after each evaluation time the rule really runs.
  int64_t queryOffset = 0;
  /// For its labels' templates. Absent if the server's are not known.
  std::optional<std::map<std::string, std::string>> externalLabels;
};

/// A metric that a rule writes.
struct RuleOutput {
  /// The name and the labels that all of its series have.
  LabelSet labels;
  /// The scans that may select some of them.
  std::vector<ScanPtr> readers;
};

struct Query {
  /// Its place among the module's queries.
  size_t index;
  Evaluation::Kind kind;
  /// The operator that gives the result, unless that is the string `text`.
  std::optional<OperatorId> root;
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
  /// Inputs come before their readers.
  std::vector<Operator> operators;
  std::vector<Query> queries;
  std::map<std::string, ValueRange, std::less<>> promises;
  int64_t lookback = 0;
  Semantics semantics;

  /// Adds to `needs` what the queries read, given the demand of each, which may
  /// be empty. Returns the demand of each operator.
  std::vector<Demand> addNeeds(std::span<const Demand> ofQueries,
                               Needs &needs) const;
  /// The same, if each query is evaluated at any time from its own range plus
  /// `history` ago up to the present.
  void addNeeds(int64_t history, Needs &needs) const;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_PROGRAM_H
