// The scratch space in which one thread evaluates a program over a snapshot.
// Evaluating changes neither of them, so any number of evaluators may run.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_EVALUATOR_H
#define ASAP_TOOLS_RUNTIME_EXEC_EVALUATOR_H

#include "tools/runtime/exec/Program.h"

namespace asap::runtime {

/// It serves one request at a time. Keep it for the next, since it remembers
/// how the label sets of its operators map and pair.
///
/// A scan reads the stored one with its key, or else any that includes it. A
/// window merges any stored panes that compute what it does, or raw samples.
class Evaluator {
public:
  explicit Evaluator(std::shared_ptr<const Program> compiled);
  Evaluator(const Evaluator &) = delete;
  Evaluator &operator=(const Evaluator &) = delete;

  /// Starts a request, and forgets the results of the last. `inputs` gives the
  /// values of `asap.input`.
  void begin(Snapshot snapshot, InputSupplier inputs = nullptr);
  /// Evaluates `Program::queries[index]` at any moment. A rule gives the result
  /// of its expression. An error in the query is a result of kind `Error`.
  /// Throws `NotCovered` if it reads times that the snapshot does not cover,
  /// and `ReplayError` if a kernel fails or the data breaks a promise.
  Evaluation evaluate(size_t index, const Moment &at);
  /// Ends the request, so that the snapshot's memory can be freed.
  void end();

  // The rest is for a driver that works on label ids, as the replay does.

  Context &context() { return graph.context; }
  /// The query's rows. Throws `EvaluationError` too.
  Shared<Vector> rowsOf(size_t query, const Moment &at);
  void addElements(const Vector &rows, Evaluation &result) const;
  /// Forgets all results, or those that depend on the scan with this key.
  void invalidate();
  void invalidate(std::string_view scan);
  /// The nodes that cache steps, each with its operator.
  const std::vector<std::pair<OperatorId, KeptSteps *>> &keptSteps() const {
    return graph.keptSteps;
  }

private:
  void addWindows(const Matrix &matrix, Evaluation &result);

  std::shared_ptr<const Program> program;
  Graph graph;
  std::multimap<std::string_view, Node *> scanReaders;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_EVALUATOR_H
