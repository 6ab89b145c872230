#include "passes/timing/AssignTiming.h"

#include "dialects/asap/Windows.h"

using namespace mlir;

namespace asap {
namespace {

bool storesAtIngestion(Operation *op) {
  auto stored = dyn_cast<MaterializeOp>(op);
  return stored && stored.getTiming() == Timing::Ingestion;
}

/// Why `op` can run only at query time, or nothing if it can run at either.
std::optional<StringRef> whyAtQuery(Operation *op) {
  if (isa<SummaryEstimateOp, EvaluatePopulationOp>(op))
    return "it is an evaluation";
  if (isa<MaterializeOp>(op) && !storesAtIngestion(op))
    return "it is stored at query time";
  if (isa<SummaryAggOp, MaintainPopulationOp>(op) &&
      llvm::none_of(op->getUsers(), storesAtIngestion))
    return "its state is not stored at ingestion time";
  if (readsQueryRange(op))
    return "it reads the range of a query";
  return std::nullopt;
}

/// Visits readers before what they read, so each op knows when it is needed.
class Timer {
public:
  LogicalResult visit(Operation *op) {
    if (isa<ChoiceOp>(op))
      return emitError(op->getLoc(), "cannot time a plan that still has "
                                     "choices: run --select first");
    std::optional<Timing> fixed = timingOf(op);
    if (!fixed && op->hasAttr(timingAttrName))
      return emitError(op->getLoc())
             << timingAttrName << R"( must be "ingestion" or "query")";
    if (auto stored = dyn_cast<MaterializeOp>(op);
        stored && fixed && fixed != stored.getTiming())
      return conflict(op, *fixed, op);
    // Readers at either time take its stored output.
    if (storesAtIngestion(op))
      return runAtIngestion(op, op);

    Operation *cause = nullptr, *queryReader = nullptr;
    for (Operation *reader : op->getUsers()) {
      if (Operation *readerCause = causes.lookup(reader))
        cause = readerCause;
      else
        queryReader = reader;
    }
    if (fixed == Timing::Query && cause)
      return conflict(op, *fixed, cause);
    if (fixed == Timing::Ingestion && queryReader)
      return unstored(op, queryReader);
    if (!cause && fixed != Timing::Ingestion) {
      setTiming(op, Timing::Query);
      return success();
    }
    if (queryReader)
      splitForQueries(op);
    return runAtIngestion(op, cause ? cause : op);
  }

private:
  static void setTiming(Operation *op, Timing timing) {
    op->setAttr(timingAttrName,
                StringAttr::get(op->getContext(), stringifyEnum(timing)));
  }

  void splitForQueries(Operation *op) {
    OpBuilder builder(op->getContext());
    builder.setInsertionPointAfter(op);
    Operation *copy = builder.clone(*op);
    setTiming(copy, Timing::Query);
    op->getResult(0).replaceUsesWithIf(copy->getResult(0), [&](OpOperand &use) {
      return !causes.contains(use.getOwner());
    });
  }

  LogicalResult runAtIngestion(Operation *op, Operation *cause) {
    if (std::optional<StringRef> why = whyAtQuery(op)) {
      InFlightDiagnostic error = emitError(op->getLoc())
                                 << op->getName().getStringRef()
                                 << " cannot run at ingestion time: " << *why;
      if (cause != op)
        error.attachNote(cause->getLoc())
            << "it is upstream of this, which runs at ingestion time";
      return error;
    }
    causes[op] = cause;
    setTiming(op, Timing::Ingestion);
    return success();
  }

  static LogicalResult conflict(Operation *op, Timing fixed, Operation *cause) {
    InFlightDiagnostic error = emitError(op->getLoc())
                               << op->getName().getStringRef()
                               << " is fixed at " << stringifyEnum(fixed)
                               << " time, which conflicts with what is stored";
    if (cause != op)
      error.attachNote(cause->getLoc()) << "this needs it at ingestion time";
    return error;
  }

  static LogicalResult unstored(Operation *op, Operation *reader) {
    InFlightDiagnostic error =
        emitError(op->getLoc())
        << op->getName().getStringRef()
        << " runs at ingestion time, but its output is not stored there";
    error.attachNote(reader->getLoc()) << "this reads it at query time";
    return error;
  }

  /// For each op at ingestion time, the op that put it there.
  DenseMap<Operation *, Operation *> causes;
};

} // namespace

Operation *assignTiming(ArrayRef<Operation *> operators) {
  Timer timer;
  for (Operation *op : llvm::reverse(operators))
    if (failed(timer.visit(op)))
      return op;
  return nullptr;
}

LogicalResult assignTiming(ModuleOp plan) {
  SmallVector<Operation *> operators;
  for (Operation &op : plan.getOps())
    if (op.getNumResults() == 1)
      operators.push_back(&op);
  return success(!assignTiming(operators));
}

} // namespace asap
