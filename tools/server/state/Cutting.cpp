#include "tools/server/state/Cutting.h"

#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/pre/Facts.h"
#include "mlir/IR/IRMapping.h"
#include "passes/target/prometheus/Printer.h"
#include "passes/target/serve/Follows.h"
#include "tools/runtime/compile/Compile.h"
#include "tools/runtime/math/EvaluationError.h"

#include <set>

using namespace mlir;

namespace asap::server {

OwningOpRef<ModuleOp> emptyModuleLike(ModuleOp like) {
  OwningOpRef<ModuleOp> module =
      ModuleOp::create(UnknownLoc::get(like.getContext()));
  module->push_back((*like.getOps<pre::DeploymentOp>().begin())->clone());
  return module;
}

pre::QueryOp addQuery(ModuleOp module) {
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  return pre::QueryOp::create(
      builder, module.getLoc(), TypeRange(), ValueRange(),
      builder.getNamedAttr("query_name", builder.getStringAttr("request")));
}

namespace {

bool isInstant(Value value) {
  return pre::schemaOf(value).getKind() == pre::ResultKind::Instant;
}

bool keepsSteps(Operation *op) {
  auto stored = dyn_cast<MaterializeOp>(op);
  return stored && !panesOf(stored);
}

bool picksRows(Operation *op) {
  auto aggregate = dyn_cast<pre::AggregateOp>(op);
  return aggregate && aggregate.getMeasure().picksRows();
}

int64_t totalReachOf(Operation *op) {
  int64_t reach = 0;
  for (Value input : op->getOperands())
    reach = std::max(reach, totalReachOf(input.getDefiningOp()));
  return std::min(reach + serve::reachOf(op), maxDuration);
}

class Cutter {
public:
  Cutter(Value whole, const Placement &placement)
      : plan(whole.getDefiningOp()->getParentOfType<ModuleOp>()),
        placement(placement) {}

  /// Throws `ReplayError` if it cannot.
  PiecePtr cut(Value value, bool isWhole) {
    Operation *op = value.getDefiningOp();
    Piece piece{.reach = totalReachOf(op)};
    llvm::append_range(piece.feeds, feedsOf(value));
    piece.asksUpstream = anyUpstream(value, llvm::IsaPred<UpstreamOp>);
    if (isa<UpstreamOp>(op))
      piece.kind = Asked{isWhole ? placement.text : spell(op->getOperand(0))};
    else if (keepsSteps(op))
      piece.kind = Kept{describe(op->getOperand(0), placement.followed),
                        cut(op->getOperand(0), isWhole)};
    else
      piece.kind = compile(value);
    return std::make_shared<const Piece>(std::move(piece));
  }

private:
  std::set<size_t> feedsOf(Value value) const {
    std::set<size_t> feeds;
    for (auto [scan, reach] : serve::localScansOf(value))
      feeds.insert(placement.feeds.at(keyOf(scan)));
    return feeds;
  }

  static pre::ExprAttr conditionOf(pre::ScanOp scan, const Binding &binding) {
    auto bound = binding.find(keyOf(scan));
    if (bound == binding.end())
      throw runtime::ReplayError("the plan reads a scan that its query lacks");
    return bound->second;
  }

  /// All that decides what `value` computes, as text.
  std::string describe(Value value, const Binding &binding) const {
    Operation *op = value.getDefiningOp();
    std::string text;
    llvm::raw_string_ostream os(text);
    os << op->getName() << '(';
    if (auto scan = dyn_cast<pre::ScanOp>(op))
      os << scan.getSourceAttr() << conditionOf(scan, binding);
    else if (!isa<MaterializeOp>(op))
      os << op->getPropertiesAsAttribute();
    for (Value input : op->getOperands())
      os << describe(input, isa<UpstreamOp>(op) ? placement.asked : binding);
    os << ')';
    return text;
  }

  /// Copies `op` to the end of `into`, with `copyInput` of each of its inputs.
  static Value copy(Operation *op, ModuleOp into, const Binding &binding,
                    function_ref<Value(Value)> copyInput) {
    auto inputs = llvm::map_to_vector(op->getOperands(), copyInput);
    Operation *copied = OpBuilder::atBlockEnd(into.getBody()).clone(*op);
    copied->setOperands(inputs);
    if (auto scan = dyn_cast<pre::ScanOp>(copied))
      scan.setPredicateAttr(conditionOf(scan, binding));
    return copied->getResult(0);
  }

  Value copyAsked(Value value, ModuleOp into) const {
    return copy(value.getDefiningOp(), into, placement.asked,
                [&](Value input) { return copyAsked(input, into); });
  }

  std::string spell(Value value) const {
    OwningOpRef<ModuleOp> scratch = emptyModuleLike(plan);
    auto printed = prometheus::print(copyAsked(value, *scratch));
    if (!printed)
      throw runtime::ReplayError("a part of the query cannot be spelled");
    return printed->text;
  }

  /// The feed that `value` reads with no instant vector in between.
  std::optional<size_t> ownFeedOf(Value value) const {
    if (auto scan = value.getDefiningOp<pre::ScanOp>())
      return placement.feeds.at(keyOf(scan));
    for (Value input : value.getDefiningOp()->getOperands())
      if (auto feed = isInstant(input) ? std::nullopt : ownFeedOf(input))
        return feed;
    return std::nullopt;
  }

  /// One program that is being put together.
  struct Draft {
    OwningOpRef<ModuleOp> module;
    Computed computed;
    /// The values that are read at the program's own times, so that each is
    /// computed once.
    DenseMap<Value, Value> copies;
  };

  bool isOtherPiece(Value value, const Draft &draft) const {
    Operation *op = value.getDefiningOp();
    return isInstant(value) && (isa<UpstreamOp>(op) || keepsSteps(op) ||
                                picksRows(op) || draft.computed.picksRows ||
                                llvm::any_of(feedsOf(value), [&](size_t feed) {
                                  return feed != draft.computed.feed;
                                }));
  }

  Value addInput(Value value, Draft &draft, std::vector<TimeChange> path) {
    std::vector<Computed::Input> &inputs = draft.computed.inputs;
    inputs.push_back({cut(value, /*isWhole=*/false), std::move(path)});
    auto builder = OpBuilder::atBlockEnd(draft.module->getBody());
    return InputOp::create(builder, value.getLoc(),
                           builder.getI64IntegerAttr(inputs.size() - 1),
                           TypeAttr::get(value.getType()));
  }

  Value addOp(Operation *op, Draft &draft, std::vector<TimeChange> path) {
    if (auto shift = dyn_cast<pre::TimeShiftOp>(op))
      path.push_back({.offset = shift.getOffset().value_or(0)});
    if (auto subquery = dyn_cast<pre::SubqueryOp>(op))
      path.push_back(
          {0, int64_t(subquery.getLength()), int64_t(subquery.getStep())});
    if (auto scan = dyn_cast<pre::ScanOp>(op)) {
      if (placement.feeds.at(keyOf(scan)) != draft.computed.feed)
        throw runtime::ReplayError("an operator reads two feeds");
      // Its promises are checked as the samples are stored.
      if (!draft.module->lookupSymbol(scan.getSourceAttr()))
        draft.module->push_back(
            plan.lookupSymbol(scan.getSourceAttr())->clone());
    }
    return copy(op, *draft.module, placement.followed, [&](Value input) {
      if (Value known = path.empty() ? draft.copies.lookup(input) : Value())
        return known;
      Value added = isOtherPiece(input, draft)
                        ? addInput(input, draft, path)
                        : addOp(input.getDefiningOp(), draft, path);
      if (path.empty())
        draft.copies[input] = added;
      return added;
    });
  }

  Computed compile(Value root) {
    Draft draft;
    draft.module = emptyModuleLike(plan);
    std::set<size_t> feeds = feedsOf(root);
    draft.computed.feed = feeds.size() == 1 ? *feeds.begin() : ownFeedOf(root);
    draft.computed.picksRows = picksRows(root.getDefiningOp());
    Value result = addOp(root.getDefiningOp(), draft, {});
    addQuery(*draft.module).getInputMutable().assign(result);
    draft.computed.program = runtime::compile(*draft.module);
    return std::move(draft.computed);
  }

  ModuleOp plan;
  const Placement &placement;
};

} // namespace

PiecePtr cutIntoPieces(Value planned, const Placement &placement) try {
  return Cutter(planned, placement).cut(planned, /*isWhole=*/true);
} catch (const runtime::ReplayError &) {
  return nullptr;
}

} // namespace asap::server
