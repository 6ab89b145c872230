// The values that operators compute, and the graph that the interpreter walks:
// a node is a function of the evaluation time that remembers shared results.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_NODE_H
#define ASAP_TOOLS_RUNTIME_EXEC_NODE_H

#include "plugins/host/StateArray.h"
#include "tools/runtime/Runtime.h"
#include "tools/runtime/storage/OddWeights.h"
#include "tools/runtime/storage/Scan.h"

namespace asap::runtime {

/// An instant vector, or a scalar as one row with no labels.
struct Vector {
  LabelColumn labels;
  std::vector<double> values;
  /// Sample times, set only by selectors. Empty means the evaluation time.
  std::vector<int64_t> times;

  size_t size() const { return labels.size(); }
  void add(LabelId id, double value) {
    labels.push_back(id);
    values.push_back(value);
  }
  void addRow(const Vector &from, size_t row) {
    add(from.labels[row], from.values[row]);
  }
};

/// A range vector over (start, end]. Each series has at least one sample.
struct Matrix {
  int64_t start, end;
  LabelColumn labels;
  /// Views of the store, or of what a subquery has put in `owned`.
  std::vector<Samples> samples;
  std::vector<std::pair<std::vector<int64_t>, std::vector<double>>> owned;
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

/// What all operators share.
struct Context {
  LabelTable &labels;
  Statistics statistics;
  /// No run is later than this.
  int64_t lastRun = 0;
};

template <typename T>
using Shared = std::shared_ptr<const T>;
template <typename T>
Shared<T> share(T value) {
  return std::make_shared<const T>(std::move(value));
}

/// Computes a value from the nodes that it holds references to.
template <typename T>
using Compute = std::function<Shared<T>(const Moment &)>;

/// An operator that reads at other times than its own, such as `offset`. Given
/// its demand, `pass` registers its reads of the store and returns its inputs'.
template <typename T>
struct Timed {
  Compute<T> compute;
  std::function<Demand(const Demand &)> pass;
};

class Node {
public:
  virtual ~Node() = default;

  /// One entry for each use, so a node may be listed twice.
  std::vector<Node *> inputs, readers;
  unsigned queries = 0;
  /// Whether the result depends on the query's start, end or step.
  bool readsRange = false;
  Demand demand;
  /// Null if the inputs get the node's own demand.
  std::function<Demand(const Demand &)> pass;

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
    if (readers.size() + queries < 2)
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

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_NODE_H
