#include "rules/engine/Validate.h"

#include "dialects/asap/Ops.h"
#include "rules/engine/Natives.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap {
namespace {

/// As PDLL spells it.
StringRef spell(Type type) {
  if (auto range = dyn_cast<pdl::RangeType>(type))
    return isa<pdl::ValueType>(range.getElementType()) ? "ValueRange"
                                                       : "TypeRange";
  if (isa<pdl::OperationType>(type))
    return "Op";
  if (isa<pdl::AttributeType>(type))
    return "Attr";
  return isa<pdl::ValueType>(type) ? "Value" : "Type";
}

std::string signatureOf(Operation *call) {
  auto list = [](TypeRange types) {
    return llvm::join(llvm::map_to_vector(types, spell), ", ");
  };
  std::string text = "(" + list(call->getOperandTypes()) + ")";
  return call->getNumResults() ? text + " -> " + list(call->getResultTypes())
                               : text;
}

class Validator {
public:
  explicit Validator(pdl::PatternOp pattern) : pattern(pattern) {}

  LogicalResult check(Operation *op) {
    if (auto call = dyn_cast<pdl::ApplyNativeConstraintOp>(op))
      return checkCall(op, call.getName(), Native::Constraint);
    if (auto call = dyn_cast<pdl::ApplyNativeRewriteOp>(op))
      return checkCall(op, call.getName(), Native::Rewrite);
    if (auto operation = dyn_cast<pdl::OperationOp>(op))
      return checkOperation(operation);
    if (auto index = op->getAttrOfType<IntegerAttr>("index");
        isa<pdl::ResultOp, pdl::ResultsOp>(op) && index && index.getInt() != 0)
      return error(op) << "takes result " << index.getInt()
                       << " of an op, which has only result 0";
    if (isa<pdl::EraseOp>(op))
      return error(op) << "erases an op, but a rule may only replace or offer";
    if (auto replace = dyn_cast<pdl::ReplaceOp>(op))
      if (replace.getOpValue() != pattern.getRewriter().getRoot())
        return error(op) << "replaces an op other than its root";
    if (auto rewrite = dyn_cast<pdl::RewriteOp>(op))
      if (rewrite.getName() || !rewrite.getRoot() ||
          !rewrite.getRoot().getDefiningOp<pdl::OperationOp>())
        return error(op) << "must name its root and build its own replacement";
    return success();
  }

private:
  InFlightDiagnostic error(Operation *op) {
    return emitError(op->getLoc(), "rule '") << *pattern.getSymName() << "' ";
  }

  LogicalResult checkCall(Operation *call, StringRef name, Native::Kind kind) {
    const Native *native = findNative(name);
    if (!native)
      return error(call) << "calls '" << name << "', which is not a native";
    if (native->kind != kind)
      return error(call) << "must call '" << name << "' as a "
                         << (native->kind == Native::Rewrite ? "Rewrite"
                                                             : "Constraint");
    if (signatureOf(call) != native->signature)
      return error(call) << "calls " << name << signatureOf(call)
                         << ", but the native is " << name << native->signature;
    return success();
  }

  LogicalResult checkOperation(pdl::OperationOp op) {
    if (!op.getOpName())
      return success();
    auto known =
        RegisteredOperationName::lookup(*op.getOpName(), op.getContext());
    if (!known || !known->hasTrait<trait::ReadsEarlierOps>() ||
        !known->hasTrait<OpTrait::OneResult>())
      return error(op) << "names '" << *op.getOpName()
                       << "', which is not an operator of pre or asap";
    for (Attribute name : op.getAttributeValueNames())
      if (!llvm::is_contained(known->getAttributeNames(), name))
        return error(op) << "names the attribute " << name << ", which '"
                         << *op.getOpName() << "' does not have";
    return success();
  }

  pdl::PatternOp pattern;
};

} // namespace

LogicalResult validateRule(pdl::PatternOp pattern) {
  if (!pattern.getSymName())
    return emitError(pattern.getLoc(), "a rule needs a name");
  Validator validator(pattern);
  return failure(
      pattern
          .walk([&](Operation *op) { return WalkResult(validator.check(op)); })
          .wasInterrupted());
}

} // namespace asap
