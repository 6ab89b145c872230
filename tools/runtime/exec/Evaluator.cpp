#include "tools/runtime/exec/Evaluator.h"

#include "tools/runtime/math/EvaluationError.h"

namespace asap::runtime {

Evaluator::Evaluator(std::shared_ptr<const Program> compiled)
    : program(std::move(compiled)) {
  graph.context.semantics = program->semantics;
  for (const Operator &op : program->operators) {
    std::unique_ptr<Node> node = op.make(graph);
    node->remembers = op.uses > 1;
    node->readsRange = op.readsRange;
    for (OperatorId input : op.inputs)
      graph.nodes[input]->readers.push_back(node.get());
    if (op.scan)
      scanReaders.emplace(op.scan->key, node.get());
    graph.nodes.push_back(std::move(node));
  }
}

void Evaluator::begin(Snapshot snapshot, InputSupplier inputs) {
  invalidate();
  // Most label sets are then of series that are gone, or derived from those.
  LabelTable &labels = graph.context.labels;
  if (labels.size() > 8 * snapshot.series->size() + 4096)
    labels.keepOnly({});
  graph.context.snapshot = std::move(snapshot);
  graph.context.inputs = std::move(inputs);
}

void Evaluator::end() {
  invalidate();
  graph.context.snapshot = {};
  graph.context.inputs = nullptr;
}

void Evaluator::invalidate() {
  for (const std::unique_ptr<Node> &node : graph.nodes)
    node->invalidate();
}

void Evaluator::invalidate(std::string_view scan) {
  for (auto [at, last] = scanReaders.equal_range(scan); at != last; ++at)
    at->second->invalidate();
}

Shared<Vector> Evaluator::rowsOf(size_t query, const Moment &at) {
  return resolve(graph, NodeRef<Vector>{*program->queries[query].root}).at(at);
}

void Evaluator::addElements(const Vector &rows, Evaluation &result) const {
  result.elements.reserve(rows.size());
  for (size_t row = 0; row < rows.size(); ++row)
    result.elements.push_back({graph.context.labels.share(rows.labels[row]),
                               rows.values[row], rows.histogramAt(row)});
}

void Evaluator::addWindows(const Matrix &matrix, Evaluation &result) {
  SampleBuffer room;
  for (size_t row = 0; row < matrix.labels.size(); ++row) {
    auto [times, values, histograms] = matrix.read(row, room);
    result.windows.push_back({graph.context.labels.share(matrix.labels[row]),
                              {times.begin(), times.end()},
                              {values.begin(), values.end()},
                              {histograms.begin(), histograms.end()}});
  }
  std::ranges::sort(result.windows, [](const auto &a, const auto &b) {
    return *a.labels < *b.labels;
  });
}

Evaluation Evaluator::evaluate(size_t index, const Moment &at) {
  const Query &query = program->queries[index];
  Evaluation result{query.index, at.end, at.time, query.kind};
  try {
    if (!query.root)
      result.text = query.text;
    else if (query.kind == Evaluation::Kind::Matrix)
      addWindows(*resolve(graph, NodeRef<Matrix>{*query.root}).at(at), result);
    else
      addElements(*rowsOf(index, at), result);
  } catch (const EvaluationError &error) {
    result.kind = Evaluation::Kind::Error;
    result.text = error.what();
  }
  return result;
}

} // namespace asap::runtime
