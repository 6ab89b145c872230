// The state of one compilation. CompilePre.cpp lowers the ops of the `pre`
// dialect; CompileStates.cpp lowers those of `asap` and walks the queries,
// leaving window summaries and stores to CompileWindows.cpp, reads of state to
// CompileReads.cpp, and what rules write to CompileRules.cpp.

#ifndef ASAP_TOOLS_RUNTIME_COMPILE_COMPILER_H
#define ASAP_TOOLS_RUNTIME_COMPILE_COMPILER_H

#include "dialects/asap/accuracy/Guarantee.h"
#include "tools/runtime/exec/Program.h"
#include "tools/runtime/exec/Rows.h"
#include "tools/runtime/exec/ScanWindow.h"
#include "tools/runtime/exec/Windows.h"

namespace asap::runtime {

/// Stops the replay with the op's place and the reason.
[[noreturn]] void refuse(mlir::Operation *op, const llvm::Twine &reason);

/// `takesFilter` is false where a kernel reads samples in place.
void checkUpdate(mlir::Operation *op, UpdateAttr update, bool takesFilter);

pre::ResultKind kindOf(mlir::Value value);
Grouping groupingOf(pre::ReductionAttr reduction);
std::vector<Label> labelsOf(mlir::DictionaryAttr dictionary);
bool keepsName(llvm::StringRef measure);

/// The operator that gives an op's result, unless that is samples or panes.
using Lowered = std::optional<OperatorId>;

class Compiler {
public:
  Compiler(Program &program, mlir::ModuleOp module);

  void addQuery(pre::QueryOp op, size_t index);
  /// Call after the last query.
  void finish();

private:
  static void describeRule(pre::QueryOp op, Query &query);
  /// Finds the readers of each rule's outputs.
  void linkRules();
  void visit(mlir::Operation *op);

  // What the operator that is being made reads.
  template <typename T>
  NodeRef<T> read(OperatorId id) {
    return {inputs.emplace_back(id)};
  }
  template <typename T>
  NodeRef<T> read(mlir::Value value) {
    return read<T>(*lowered.at(value));
  }
  template <typename T>
  std::vector<NodeRef<T>> readAll(mlir::ValueRange values) {
    std::vector<NodeRef<T>> all;
    for (mlir::Value value : values)
      all.push_back(read<T>(value));
    return all;
  }
  Recipe<Formula> formula(pre::ExprAttr expr, mlir::ValueRange scalars);

  /// Adds the operator whose node computes `make(arguments...)`. See `defer`.
  template <typename Make, typename... Arguments>
  OperatorId add(Make make, Arguments... arguments) {
    return addCompute(defer(make, std::move(arguments)...));
  }
  template <typename T>
  OperatorId addCompute(Recipe<Compute<T>> compute) {
    return addNode([compute = std::move(compute)](Graph &graph) {
      return std::make_unique<NodeOf<T>>(compute(graph));
    });
  }
  OperatorId addNode(Recipe<std::unique_ptr<Node>> make);
  template <typename T>
  OperatorId addShift(OperatorId input, pre::TimeShiftOp op);
  template <typename T>
  OperatorId addShift(OperatorId input, Shift shift);
  /// Notes that `selector` reads `samples` as `pass` says, and applies their
  /// shifts to its result.
  template <typename T>
  OperatorId asSelector(mlir::Value samples, OperatorId selector, Pass pass);
  OperatorId addInstant(mlir::Value samples, int64_t lookback);

  ScanPtr scanOf(mlir::Value samples);
  std::shared_ptr<Kernel> kernelOf(mlir::Value states);

  template <typename Op>
  Lowered lower(Op op);
  Lowered lowerPre(mlir::Operation *op);
  Lowered lowerGathering(pre::AggregateOp op);
  Lowered lower(PanesOp op);
  Lowered lower(CoarsenOp op);
  Lowered lower(RunningTotalsOp op);
  Lowered lower(ExponentialHistogramOp op);
  Lowered lower(WindowMergeOp op);
  Lowered lower(MaterializeOp op);
  Lowered keepSteps(MaterializeOp op);
  /// The states of `build`, which takes items, over the operator `rows`.
  OperatorId addItems(BuildOpInterface build, OperatorId rows,
                      bool overWindows);

  Lowered lower(CounterWindowOp op);
  Lowered lowerKeptWindow(MaterializeOp op);
  Lowered lowerRead(mlir::Operation *op);
  /// The statistic of the read `op` for each row of `state`: as the states give
  /// it, and with doubted series computed from their samples.
  Recipe<Compute<Vector>> answersOf(mlir::Operation *op, mlir::Value state,
                                    bool keepsName);
  OperatorId addCheckedRead(mlir::Operation *op, mlir::Value state);
  OperatorId checkWeights(WindowMergeOp op, OperatorId merged);
  ScanWindow scanWindowOf(RelativeWindow window);
  OperatorId addWindow(const ScanWindow &window);
  OperatorId addOverTime(OperatorId windows, llvm::StringRef measure,
                         llvm::ArrayRef<double> constants, bool keepsName);
  const GuaranteeAnalysis &accuracy() {
    return analysis ? *analysis : analysis.emplace(module);
  }

  struct Level {
    std::shared_ptr<ChainSpec> chain;
    size_t index;
    LevelSpec &spec() const { return chain->levels[index]; }
  };
  /// Adds the level that `op` merges from its input, as wide as that by
  /// default.
  LevelSpec &addLevel(mlir::Operation *op, LevelSpec::Form form);

  Program &program;
  mlir::ModuleOp module;
  bool hasRawData;
  std::optional<GuaranteeAnalysis> analysis;
  static constexpr ContextRef context{};
  llvm::DenseMap<mlir::Value, Lowered> lowered;
  llvm::DenseMap<mlir::Value, Level> levels;
  std::vector<std::shared_ptr<ChainSpec>> chains;
  llvm::DenseMap<std::pair<mlir::Attribute, mlir::Attribute>, ScanPtr> scans;
  llvm::DenseMap<FamilyAttr, std::shared_ptr<Kernel>> kernels;
  llvm::DenseMap<mlir::Operation *, unsigned> depths;

  std::vector<OperatorId> inputs;
  bool readsRange = false;
};

template <typename T>
OperatorId Compiler::addShift(OperatorId input, pre::TimeShiftOp op) {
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
  return addShift<T>(input, shift);
}

template <typename T>
OperatorId Compiler::addShift(OperatorId input, Shift shift) {
  OperatorId id = add(shifted<T>, read<T>(input), shift);
  program.operators[id].pass = [shift](const Demand &demand, Needs &) {
    return shift.apply(demand);
  };
  return id;
}

/// Shifting samples and then cutting a window is the same as shifting the cut.
template <typename T>
OperatorId Compiler::asSelector(mlir::Value samples, OperatorId selector,
                                Pass pass) {
  program.operators[selector].pass = std::move(pass);
  program.operators[selector].scan = scanOf(samples);
  std::vector<pre::TimeShiftOp> shifts;
  while (auto shift = samples.getDefiningOp<pre::TimeShiftOp>()) {
    shifts.push_back(shift);
    samples = shift.getInput();
  }
  for (pre::TimeShiftOp shift : llvm::reverse(shifts))
    selector = addShift<T>(selector, shift);
  return selector;
}

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_COMPILE_COMPILER_H
