// The rows of a component's integer program.
//
// Each node and each alternative has a variable. An And is at most each of its
// children, an Or is the sum of its alternatives, and a node is at least the
// sum of one choice's alternatives that need it (Needs.h).
//
// Each limit is one more row. A limit on one root counts only the nodes that
// this root reaches. A node that other roots can reach too therefore gets a
// second variable, which says whether this root reaches it.

#ifndef ASAP_PASSES_SELECT_SOLVER_FORMULATION_H
#define ASAP_PASSES_SELECT_SOLVER_FORMULATION_H

#include "passes/select/solver/Needs.h"

namespace asap::solver {

struct Formulation {
  /// `graph` is that of a `Component`.
  explicit Formulation(const Graph &graph);

  Needs needs;
  /// A node's column is its number. These are the columns of an Or's edges.
  std::vector<std::vector<int>> edgeColumns;
  /// By column: 1, or 0 if it alone would exceed a limit.
  std::vector<double> columnUpper;
  /// Only this many leading columns need be declared integer; the rest follow.
  int integerColumns = 0;

  /// The matrix, an element at a time.
  std::vector<int> rows, columns;
  std::vector<double> elements;
  std::vector<double> rowLower, rowUpper;

  /// By limit: its row, scaled so that the limit is 1, and the row's range in
  /// `elements`. The row has some slack, so a solution must be checked again.
  struct LimitRow {
    int row;
    size_t begin, end;
  };
  std::vector<LimitRow> limitRows;
};

} // namespace asap::solver

#endif // ASAP_PASSES_SELECT_SOLVER_FORMULATION_H
