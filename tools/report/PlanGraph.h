// A plan as boxes and arrows: one box for each operator and each query. An
// `asap.materialize` is shown on its input's box, and equal scans are one box.

#ifndef ASAP_TOOLS_REPORT_PLANGRAPH_H
#define ASAP_TOOLS_REPORT_PLANGRAPH_H

#include "dialects/asap/Ops.h"

namespace asap {

struct PlanGraph {
  explicit PlanGraph(mlir::ModuleOp plan);

  /// When a box's work is done, which decides its colour.
  struct Kind {
    llvm::StringRef name, meaning, fill, stroke;
  };
  static llvm::ArrayRef<Kind> kinds();

  struct Box {
    const Kind *kind;
    /// `lines` are its text, wrapped and cut short.
    std::string text;
    llvm::SmallVector<std::string> lines;
    bool isStored = false;
    llvm::SmallVector<unsigned> inputs;
  };
  /// Inputs come before their readers.
  std::vector<Box> boxes;
  llvm::DenseMap<mlir::Operation *, unsigned> boxOf;

  /// The boxes that a planned query reads, and last its own.
  std::vector<unsigned> partOf(pre::QueryOp query) const;
};

/// In Graphviz's DOT language.
void printDot(const PlanGraph &graph, llvm::raw_ostream &os);

} // namespace asap

#endif // ASAP_TOOLS_REPORT_PLANGRAPH_H
