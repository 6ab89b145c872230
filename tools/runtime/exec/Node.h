// The values that operators compute, and the graph that the interpreter walks:
// a node is a function of the evaluation time that remembers shared results.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_NODE_H
#define ASAP_TOOLS_RUNTIME_EXEC_NODE_H

#include "tools/runtime/Runtime.h"
#include "tools/runtime/storage/Snapshot.h"

namespace asap::runtime {

/// An instant vector, or a scalar as one row with no labels.
struct Vector {
  LabelColumn labels;
  std::vector<double> values;
  /// Sample times, set only by selectors. Empty means the evaluation time.
  std::vector<int64_t> times;
  /// Empty, or with an entry for each row, which is null for a float.
  std::vector<HistogramPtr> histograms;
  /// Of a sum: the groups that have no row, since their values do not add up.
  LabelColumn unsummable;

  size_t size() const { return labels.size(); }
  bool isHistogram(size_t row) const {
    return !histograms.empty() && histograms[row];
  }
  HistogramPtr histogramAt(size_t row) const {
    return histograms.empty() ? nullptr : histograms[row];
  }
  void add(LabelId id, double value, HistogramPtr histogram = nullptr) {
    if (histogram || !histograms.empty()) {
      histograms.resize(size());
      histograms.push_back(std::move(histogram));
    }
    labels.push_back(id);
    values.push_back(value);
  }
  void add(LabelId id, SampleValue sample) {
    add(id, sample.value, std::move(sample.histogram));
  }
  void addRow(const Vector &from, size_t row) {
    add(from.labels[row], from.values[row], from.histogramAt(row));
  }
};

/// A range vector from `start` to `end`. Each series has at least one sample.
struct Matrix {
  int64_t start, end;
  LabelColumn labels;
  /// The samples are a selector's, still compressed in `snapshot`, or else they
  /// are `owned`.
  const Snapshot *snapshot = nullptr;
  std::vector<std::pair<SeriesSlot, Positions>> stored;
  std::vector<SampleBuffer> owned;

  /// Valid until `room` is next used.
  Samples read(size_t row, SampleBuffer &room) const {
    return snapshot
               ? (*snapshot)[stored[row].first].read(stored[row].second, room)
               : owned[row].view();
  }
};

/// A state over (start, end] for each series or group. Some may be empty.
struct States {
  int64_t start, end;
  bool perSeries;
  LabelColumn labels;
  StateArray states;
  std::vector<OddWeight> oddWeights;
};

/// An evaluation time, and the range of the query that asks.
struct Moment {
  int64_t time, start, end, step;
  auto operator<=>(const Moment &) const = default;
};

/// A superset of the moments at which a node is evaluated.
struct Demand {
  TimeSet times, starts, ends;

  void add(const Demand &other) {
    times.add(other.times);
    starts.add(other.starts);
    ends.add(other.ends);
  }
};

/// For an operator that reads at other times than its own, such as `offset`.
/// Given its demand, it notes what it reads of the stores, and returns the
/// demand of its inputs.
using Pass = std::function<Demand(const Demand &, Needs &)>;

/// Gives the rows of the `asap.input` with this index.
using InputSupplier =
    std::function<std::vector<Evaluation::Element>(size_t, const Moment &)>;

/// What all the nodes of one evaluator share.
struct Context {
  LabelTable labels;
  Semantics semantics;
  Statistics statistics;
  Snapshot snapshot;
  InputSupplier inputs;
  /// By slot: the serial of a stored series, and the id of its labels.
  PerGeneration<std::vector<std::pair<uint64_t, LabelId>>> seriesLabels;
  /// For a node to decode samples into, while it evaluates no other.
  SampleBuffer room;
  /// The memory of the windows' states that nodes keep between evaluations.
  size_t keptBytes = 0;
};

template <typename T>
using Shared = std::shared_ptr<const T>;
template <typename T>
Shared<T> share(T value) {
  return std::make_shared<const T>(std::move(value));
}

/// `rows` without its native histograms, as most operators take it.
inline Shared<Vector> floatsOf(Shared<Vector> rows) {
  if (rows->histograms.empty())
    return rows;
  Vector floats;
  for (size_t row = 0; row < rows->size(); ++row)
    if (!rows->histograms[row])
      floats.addRow(*rows, row);
  return share(std::move(floats));
}

/// Computes a value from the nodes that it holds references to.
template <typename T>
using Compute = std::function<Shared<T>(const Moment &)>;

class Node {
public:
  virtual ~Node() = default;

  std::vector<Node *> readers;
  /// Whether it keeps its results, because it has several readers.
  bool remembers = false;
  /// Whether the result depends on the query's start, end or step.
  bool readsRange = false;

  /// Drops what this node, and every node that depends on it, remembers.
  void invalidate() {
    if (!std::exchange(evaluated, false))
      return;
    forget();
    for (Node *reader : readers)
      reader->invalidate();
  }

protected:
  virtual void forget() = 0;
  /// Whether the node was evaluated since it was last invalidated.
  bool evaluated = false;
};

template <typename T>
class NodeOf final : public Node {
public:
  explicit NodeOf(Compute<T> compute) : compute(std::move(compute)) {}

  /// May overwrite the table's scratch index, and throw `EvaluationError`.
  Shared<T> at(const Moment &moment) {
    evaluated = true;
    if (!remembers)
      return compute(moment);
    Shared<T> &known = memo[readsRange ? moment : Moment{moment.time}];
    if (!known)
      known = compute(moment);
    return known;
  }

private:
  void forget() override { memo.clear(); }

  Compute<T> compute;
  std::map<Moment, Shared<T>> memo;
};

using VectorNode = NodeOf<Vector>;
using MatrixNode = NodeOf<Matrix>;
using StatesNode = NodeOf<States>;

/// A scalar expression: writes a number for each row, or 1 or 0 for a
/// condition. It may evaluate nodes.
using Formula =
    std::function<void(const Vector &rows, const Moment &, double *results)>;

/// The value of a formula that reads no column.
inline double evaluateOnce(const Formula &formula, const Moment &moment) {
  static const Vector oneRow{{LabelTable::empty}, {0}};
  double result;
  formula(oneRow, moment, &result);
  return result;
}

inline std::vector<double> evaluateEach(const std::vector<Formula> &formulas,
                                        const Moment &moment) {
  std::vector<double> values;
  values.reserve(formulas.size());
  for (const Formula &formula : formulas)
    values.push_back(evaluateOnce(formula, moment));
  return values;
}

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_NODE_H
