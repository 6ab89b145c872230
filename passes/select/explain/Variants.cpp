#include "passes/select/explain/Variants.h"

#include "dialects/asap/KeptWindow.h"
#include "dialects/asap/Windows.h"
#include "passes/select/explain/Describe.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap {

using solver::NodeId, solver::noNode;

/// Past this many, the choices further down are left to their cheapest.
constexpr size_t maxVariants = 5000;
constexpr int maxDescribedOps = 12;

/// The input through which `op` gets its state, or else its first.
static OpOperand &mainInputOf(Operation *op) {
  for (OpOperand &input : op->getOpOperands())
    if (familyOf(input.get()))
      return input;
  return op->getOpOperand(0);
}

NodeId Variants::stateChoiceBeneath(NodeId id) const {
  for (;;) {
    const SearchSpace::Node &node = problem.node(id);
    if (!node.op || node.op->getNumOperands() == 0)
      return noNode;
    if (node.isOr)
      return familyOf(node.op->getResult(0)) ? id : noNode;
    id = problem.graph().children(id)[mainInputOf(node.op).getOperandNumber()];
  }
}

std::string Variants::whyInfeasible(NodeId id) const {
  while (!problem.graph().children(id).empty())
    id = *llvm::find_if(problem.graph().children(id),
                        [&](NodeId child) { return !feasible[child]; });
  return space.refusals.lookup_or(problem.inSpace(id),
                                  "none of its inputs is accurate enough");
}

void Variants::extend(Variant path, NodeId choice,
                      std::vector<Variant> &all) const {
  auto op = cast<ChoiceOp>(problem.node(choice).op);
  // The children are in the candidates' order, less those that were dropped.
  ArrayRef<NodeId> children = problem.node(choice).children;
  path.steps.emplace_back();
  for (auto [candidate, rule] : llvm::zip(op.getCandidates(), op.getRules())) {
    Variant next = path;
    next.steps.back() = {choice, candidate, cast<StringAttr>(rule)};
    GuaranteeAnalysis::Verdict verdict = {GuaranteeAnalysis::Verdict::Meets};
    bool isChild = !children.empty() &&
                   space.nodes[children[0]].op == candidate.getDefiningOp();
    if (!isChild && op.getBudget())
      verdict = accuracy.judge(candidate, op.getBudgetAttr());

    if (isChild) {
      NodeId child = problem.fromSpace(children.consume_front());
      next.steps.back().child = child;
      if (NodeId inner = stateChoiceBeneath(child);
          inner != noNode && all.size() < maxVariants) {
        extend(std::move(next), inner, all);
        continue;
      }
    } else if (verdict.outcome != GuaranteeAnalysis::Verdict::Meets) {
      next.refusal = verdict.reason;
    } else if (panesOf(candidate) &&
               !candidate.getDefiningOp<MaterializeOp>()) {
      next.refusal = "never cheaper than building the window directly";
    } else if (!children.empty() && !space.nodes[children[0]].op) {
      next.refusal = whyInfeasible(problem.fromSpace(children.consume_front()));
    } else {
      next.refusal = "left out of the search";
    }
    for (const Variant::Step &step : llvm::reverse(next.steps))
      if (next.refusal.empty() && !feasible[step.child])
        next.refusal = whyInfeasible(step.child);
    all.push_back(std::move(next));
  }
}

std::vector<Variant> Variants::of(NodeId choice) const {
  std::vector<Variant> all;
  if (problem.node(choice).op)
    extend({}, choice, all);
  else
    for (NodeId child : problem.graph().children(choice))
      all.push_back({.steps = {{.choice = choice, .child = child}},
                     .refusal = feasible[child] ? "" : whyInfeasible(child)});
  return all;
}

/// `1m, 5m panes`, or the form that a window's one level has.
static Variants::Description describeLevels(ValueRange levels) {
  Operation *first = asWritten(levels[0]).getDefiningOp();
  std::string widths = llvm::join(
      llvm::map_range(levels,
                      [](Value level) {
                        return formatDuration(panesOf(level).getWidth());
                      }),
      ", ");
  if (auto panes = dyn_cast<PanesOp>(first); panes && panes.getLength())
    return {formatDuration(*panes.getLength()) + " sliding windows, one each " +
                widths,
            "sliding"};
  if (isa<PanesOp, CoarsenOp>(first))
    return {widths + " panes", "panes"};
  return {words::operation(first) + " of " + widths + " panes",
          words::operation(first)};
}

Variants::Description Variants::describe(const Variant &variant) const {
  ArrayRef<Variant::Step> steps = variant.steps;
  if (!steps[0].candidate) {
    const std::string &label = space.labels[problem.inSpace(steps[0].child)];
    return {label, label};
  }
  Value written = cast<ChoiceOp>(problem.node(steps[0].choice).op).getInput();
  Value value = steps.consume_front().candidate;
  SmallVector<std::string> parts, kinds;
  auto say = [&](const std::string &text, StringRef kind = "") {
    parts.push_back(text);
    kinds.emplace_back(kind.empty() ? StringRef(text) : kind);
  };
  bool namesRows = false;
  auto sayState = [&](auto build, const std::string &how, StringRef kind) {
    std::string rows =
        namesRows ? " of " + words::computation(build.getInput()) : "";
    say(toString(build.getFamily()) +
            pre::groupingSuffix(build.getReduction()) + rows + how,
        (build.getFamily().getName() + " " + kind).str());
  };

  for (int count = 0; count < maxDescribedOps; ++count) {
    Operation *op = value.getDefiningOp();
    if (isa<ChoiceOp>(op) && !familyOf(value)) {
      // That choice is explained by itself.
      if (value != written)
        say(words::computation(value), "input");
      else if (parts.empty())
        say("computed at each run");
      break;
    }
    if (auto choice = dyn_cast<ChoiceOp>(op)) {
      value =
          steps.empty() ? choice.getInput() : steps.consume_front().candidate;
      continue;
    }
    if (auto build = dyn_cast<SummaryAggOp>(op)) {
      sayState(build, ", built at each run", "built");
      break;
    }
    if (auto kept = dyn_cast<MaterializeOp>(op); kept && keepsWindow(kept)) {
      sayState(asWritten(kept).getDefiningOp<SummaryAggOp>(),
               ", kept between runs and slid forward", "slid");
      break;
    }
    if (isa<CounterWindowOp>(op)) {
      say("from the window's ends and resets");
      break;
    }
    if (op->hasTrait<trait::MergesPanes>()) {
      ValueRange levels = op->getOperands().drop_front();
      Value finest = steps.empty() ? levels[0] : steps[0].candidate;
      auto stored = finest.getDefiningOp<MaterializeOp>();
      std::string where = stored ? stored.describe() : "rebuilt at each run";
      auto [form, kind] = describeLevels(levels);
      if (omittedShareOf(value) > 0) {
        form += " with no raw edges";
        kind += " with no raw edges";
      }
      sayState(finestPanesOf(levels[0]), " from " + form + ", " + where,
               kind + where);
      break;
    }
    if (value == written || op->getNumOperands() == 0) {
      say(value == written ? "as written" : words::operation(op));
      break;
    }
    namesRows |= isa<SummarySliceOp, SummaryMergeOp>(op);
    if (isa<MaterializeOp>(op))
      say(words::operation(op));
    else if (!statisticOf(op) && !isa<pre::ProjectOp>(op))
      say(words::operation(op), op->getName().getStringRef());
    value = mainInputOf(op).get();
  }
  return {llvm::join(parts, ": "), llvm::join(kinds, ":")};
}

} // namespace asap
