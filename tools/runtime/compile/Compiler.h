// The state of one compilation. CompilePre.cpp lowers the ops of the `pre`
// dialect; CompileStates.cpp lowers those of `asap` and walks the queries,
// leaving window summaries and stores to CompileWindows.cpp, and what rules
// write to CompileRules.cpp.

#ifndef ASAP_TOOLS_RUNTIME_COMPILE_COMPILER_H
#define ASAP_TOOLS_RUNTIME_COMPILE_COMPILER_H

#include "dialects/asap/Ops.h"
#include "tools/runtime/exec/Rows.h"
#include "tools/runtime/exec/Windows.h"
#include "tools/runtime/replay/Program.h"

namespace asap::runtime {

/// Stops the replay with the op's place and the reason.
[[noreturn]] void refuse(mlir::Operation *op, const llvm::Twine &reason);

/// `takesFilter` is false where a kernel reads samples in place.
void checkUpdate(mlir::Operation *op, UpdateAttr update, bool takesFilter);

pre::ResultKind kindOf(mlir::Value value);
Grouping groupingOf(pre::ReductionAttr reduction);
std::vector<Label> labelsOf(mlir::DictionaryAttr dictionary);
bool keepsName(llvm::StringRef measure);

class Compiler {
public:
  explicit Compiler(Program &program)
      : program(program), context(program.context) {}

  void addQuery(pre::QueryOp op, size_t index);
  /// Finds the readers of each rule's outputs. Call after the last query.
  void linkRules();

private:
  static void describeRule(pre::QueryOp op, Query &query);
  void visit(mlir::Operation *op);

  // What the node that is being made reads.
  template <typename T>
  NodeOf<T> &read(mlir::Value value) {
    inputs.push_back(nodes.at(value));
    return *static_cast<NodeOf<T> *>(inputs.back());
  }
  template <typename T>
  std::vector<NodeOf<T> *> readAll(mlir::ValueRange values) {
    std::vector<NodeOf<T> *> all;
    for (mlir::Value value : values)
      all.push_back(&read<T>(value));
    return all;
  }
  Formula formula(pre::ExprAttr expr, mlir::ValueRange scalars);

  template <typename T>
  Node *add(Compute<T> compute);
  template <typename T>
  Node *add(Timed<T> timed) {
    Node *node = add(std::move(timed.compute));
    node->pass = std::move(timed.pass);
    return node;
  }
  template <typename T>
  Node *addShift(Node *input, pre::TimeShiftOp op);
  template <typename T>
  Node *addSelector(mlir::Value samples, Timed<T> timed);

  Scan &scanOf(mlir::Value samples);
  std::shared_ptr<Kernel> kernelOf(mlir::Value states);

  // Each gives the op's node, or null if its result is samples or panes.
  template <typename Op>
  Node *lower(Op op);
  Node *lowerPre(mlir::Operation *op);
  Node *lowerGathering(pre::AggregateOp op);
  Node *lower(PanesOp op);
  Node *lower(CoarsenOp op);
  Node *lower(RunningTotalsOp op);
  Node *lower(ExponentialHistogramOp op);
  Node *lower(WindowMergeOp op);
  Node *lower(MaterializeOp op);
  Node *keepSteps(MaterializeOp op);
  Node *lowerItems(SummaryAggOp op);
  Node *lowerRead(mlir::Operation *op);

  Program &program;
  Context &context;
  llvm::DenseMap<mlir::Value, Node *> nodes;
  llvm::DenseMap<mlir::Value, PaneLevel *> levels;
  llvm::DenseMap<std::pair<mlir::Attribute, mlir::Attribute>, Scan *> scans;
  llvm::DenseMap<FamilyAttr, std::shared_ptr<Kernel>> kernels;
  llvm::DenseMap<mlir::Operation *, unsigned> depths;

  std::vector<Node *> inputs;
  bool readsRange = false;
};

template <typename T>
Node *Compiler::add(Compute<T> compute) {
  Node *node =
      program.nodes
          .emplace_back(std::make_unique<NodeOf<T>>(std::move(compute)))
          .get();
  node->inputs = std::exchange(inputs, {});
  node->readsRange = std::exchange(readsRange, false);
  for (Node *input : node->inputs) {
    input->readers.push_back(node);
    node->readsRange |= input->readsRange;
  }
  return node;
}

template <typename T>
Node *Compiler::addShift(Node *input, pre::TimeShiftOp op) {
  Shift shift{.offset = op.getOffset().value_or(0)};
  if (op.getAt()) {
    shift.from = Shift::From::Fixed;
    shift.fixed = int64_t(*op.getAt());
    if (shift.fixed < -maxTime || shift.fixed > maxTime)
      refuse(op, "the time of this @ is too far from 1970");
  } else if (op.getAnchor()) {
    shift.from = *op.getAnchor() == pre::Anchor::Start ? Shift::From::Start
                                                       : Shift::From::End;
    readsRange = true;
  }
  inputs = {input};
  return add(shifted(*static_cast<NodeOf<T> *>(input), shift));
}

/// Shifting samples and then cutting a window is the same as shifting the cut.
template <typename T>
Node *Compiler::addSelector(mlir::Value samples, Timed<T> timed) {
  Node *node = add(std::move(timed));
  program.scanReaders[&scanOf(samples)].push_back(node);
  std::vector<pre::TimeShiftOp> shifts;
  while (auto shift = samples.getDefiningOp<pre::TimeShiftOp>()) {
    shifts.push_back(shift);
    samples = shift.getInput();
  }
  for (pre::TimeShiftOp shift : llvm::reverse(shifts))
    node = addShift<T>(node, shift);
  return node;
}

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_COMPILE_COMPILER_H
