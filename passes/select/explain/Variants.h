// Lists the variants of one computation. A candidate holds further choices
// (where its state comes from, how that is stored), so a variant is a path
// through nested choices.

#ifndef ASAP_PASSES_SELECT_EXPLAIN_VARIANTS_H
#define ASAP_PASSES_SELECT_EXPLAIN_VARIANTS_H

#include "passes/select/objective/Problem.h"

namespace asap {

struct Variant {
  struct Step {
    solver::NodeId choice;
    mlir::Value candidate;
    llvm::StringRef rule;
    /// `noNode` if the candidate was refused before it had one.
    solver::NodeId child = solver::noNode;
  };
  llvm::SmallVector<Step, 4> steps;
  /// Why it cannot be used, or empty.
  std::string refusal;
};

class Variants {
public:
  Variants(const SelectionInput &input, const Problem &problem,
           const GuaranteeAnalysis &accuracy)
      : space(input.space), problem(problem), accuracy(accuracy),
        feasible(solver::feasibleNodes(problem.graph())) {}

  /// `choice` is the node of an `asap.choice`, or an Or that has a label.
  std::vector<Variant> of(solver::NodeId choice) const;

  struct Description {
    std::string text;
    /// The same for variants that differ only in their sizes and panes.
    std::string kind;
  };
  Description describe(const Variant &variant) const;

private:
  void extend(Variant path, solver::NodeId choice,
              std::vector<Variant> &all) const;
  solver::NodeId stateChoiceBeneath(solver::NodeId id) const;
  std::string whyInfeasible(solver::NodeId id) const;

  const SearchSpace &space;
  const Problem &problem;
  const GuaranteeAnalysis &accuracy;
  std::vector<bool> feasible;
};

} // namespace asap

#endif // ASAP_PASSES_SELECT_EXPLAIN_VARIANTS_H
