#include "rules/engine/Memo.h"

#include "dialects/asap/coverage/SameRows.h"
#include "rules/engine/Normalizer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace asap {

using pre::AccuracyAttr;

AccuracyAttr Memo::budgetOf(Operation *root) const {
  return budgets.lookup_or(root, AccuracyAttr::getExact(root->getContext()));
}

void Memo::shareBudget(Operation *root, Operation *part, double share) {
  if (AccuracyAttr whole = budgets.lookup(root))
    budgets[part] = AccuracyAttr::get(
        root->getContext(), whole.getMetric(), whole.getError(),
        whole.getFailure() * share, whole.getScope(), whole.getEvidence(),
        whole.getTolerant());
}

ChoiceOp Memo::newChoiceFor(Value root) {
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  auto choice = ChoiceOp::create(builder, root.getLoc(), root, ValueRange(root),
                                 builder.getStrArrayAttr({""}),
                                 budgets.lookup(root.getDefiningOp()));
  pending.insert(choice);
  return choice;
}

std::optional<std::string> Memo::whyLessAccurate(Value root,
                                                 Value state) const {
  FamilyAttr family = familyOf(root);
  for (Operation *reader : root.getUsers()) {
    auto estimate = dyn_cast<SummaryEstimateOp>(reader);
    if (!estimate)
      continue;
    auto boundOver = [&](Value input) {
      constexpr double anyFailure = 0.01;
      return family.getFamily().bound(
          family.getParams().vec(),
          accuracy.ask(input, estimate.getStatistic()), anyFailure);
    };
    ErrorBound before = boundOver(root), after = boundOver(state);
    if (after.unknown != before.unknown || after.error > before.error ||
        after.evidence > before.evidence)
      return llvm::formatv("{0} loses accuracy when merged", family.getName());
  }
  return std::nullopt;
}

std::optional<std::string> whyNotInterchangeable(Value root, Value value) {
  if (value.getType() != root.getType())
    return llvm::formatv("it has the type {0}, and must have {1}",
                         value.getType(), root.getType());
  if (std::optional<std::string> why = whyOtherRows(root, value))
    return "it covers other rows: " + *why;
  return std::nullopt;
}

/// Whether `reader` may read a choice in place of its input. A shift is part of
/// the subquery that it reads: it moves the times of the steps.
static bool takesChoices(Operation *reader) {
  return !isa<ChoiceOp, MaterializeOp, UpstreamOp, pre::TimeShiftOp>(reader);
}

/// Gives the answer that `value` reads from a state the name of `root`'s.
static void nameAfter(Value root, Value value) {
  Operation *read = value.getDefiningOp();
  // A population's top-k is some of its rows, under their own names.
  auto population = dyn_cast<EvaluatePopulationOp>(read);
  bool addsColumn = population ? !population.getStatistic().isTopK()
                               : bool(statisticOf(read));
  if (!addsColumn || !pre::isRelation(root) ||
      pre::schemaOf(root).getFields().empty())
    return;
  read->setAttr("alias", pre::schemaOf(root).getFields().back().getColumn());
  inferAgain(read);
}

/// Whether `value` is `root` itself, stored or computed elsewhere.
static bool onlyPlaces(Value value, Value root) {
  Operation *op = value.getDefiningOp();
  return isa<MaterializeOp, UpstreamOp>(op) &&
         (op->getOperand(0) == root || onlyPlaces(op->getOperand(0), root));
}

tl::expected<void, std::string>
Memo::offer(Value root, Value value, StringRef rule,
            function_ref<void(const std::string &)> prune) {
  if (value.use_empty())
    nameAfter(root, value);
  bool isRootStored = onlyPlaces(value, root);
  if (pre::schemaOf(root).getKind() == pre::ResultKind::Samples)
    return tl::unexpected<std::string>("a metric's samples have no candidates");
  if (!isRootStored)
    if (std::optional<std::string> why = whyNotInterchangeable(root, value))
      return tl::unexpected(*why);

  auto admits = [&](AccuracyAttr budget) {
    if (isRootStored)
      return true;
    std::optional<std::string> why;
    if (familyOf(root)) {
      why = whyLessAccurate(root, value);
    } else if (auto verdict = accuracy.judge(value, budget);
               verdict.outcome == GuaranteeAnalysis::Verdict::Misses) {
      why = verdict.reason;
    }
    if (why)
      prune(*why);
    return !why;
  };

  // The offer joins every choice that lists `root`. If something else reads
  // `root` too, it needs a choice of its own.
  llvm::SmallSetVector<Operation *, 2> choices;
  bool hasPlainReader = false, hasOwnChoice = false;
  for (OpOperand &use : root.getUses()) {
    auto choice = dyn_cast<ChoiceOp>(use.getOwner());
    if (choice && use.getOperandNumber() > 0)
      choices.insert(choice);
    else if (choice)
      hasOwnChoice |= pending.contains(choice);
    else
      hasPlainReader |= use.getOwner() != value.getDefiningOp() &&
                        takesChoices(use.getOwner());
  }
  if (hasPlainReader && !hasOwnChoice && admits(budgetOf(root.getDefiningOp())))
    choices.insert(newChoiceFor(root));

  for (Operation *op : choices) {
    auto choice = cast<ChoiceOp>(op);
    if (!admits(choice.getBudget().value_or(
            AccuracyAttr::getExact(module.getContext()))))
      continue;
    SmallVector<Attribute> rules(choice.getRules().getValue());
    rules.push_back(StringAttr::get(module.getContext(), rule));
    choice.setRulesAttr(ArrayAttr::get(module.getContext(), rules));
    choice.getCandidatesMutable().append(value);
  }
  return {};
}

void Memo::forget(Operation *op) {
  pending.erase(op);
  budgets.erase(op);
}

void Memo::dropRepeatedCandidates(ChoiceOp choice) {
  llvm::SmallSetVector<Value, 8> candidates;
  SmallVector<Attribute> rules;
  for (auto [candidate, rule] :
       llvm::zip(choice.getCandidates(), choice.getRules()))
    if (candidates.insert(candidate))
      rules.push_back(rule);
  if (rules.size() == choice.getRules().size())
    return;
  choice.getCandidatesMutable().assign(candidates.getArrayRef());
  choice.setRulesAttr(ArrayAttr::get(choice.getContext(), rules));
}

void Memo::finish() {
  for (ChoiceOp choice : module.getOps<ChoiceOp>()) {
    if (!pending.contains(choice))
      continue;
    if (llvm::all_of(choice.getCandidates(), isExact))
      choice.removeBudgetAttr();

    // What the candidates read keeps reading the root, so there is no cycle.
    Value root = choice.getInput();
    llvm::SmallPtrSet<Operation *, 16> inside = {root.getDefiningOp()};
    visitInputsFirst(
        choice, [&](Operation *op) { return inside.contains(op); },
        [&](Operation *op) { inside.insert(op); });
    // A union's part may be a slice of the union, so it reads raw rows.
    bool onlyStores =
        llvm::all_of(choice.getCandidates(), [&](Value candidate) {
          return asWritten(candidate) == asWritten(root);
        });
    root.replaceUsesWithIf(choice, [&](OpOperand &use) {
      bool isUnion = isa<SummaryMergeOp>(use.getOwner()) &&
                     use.getOwner()->getNumOperands() > 1;
      return !inside.contains(use.getOwner()) && (onlyStores || !isUnion) &&
             takesChoices(use.getOwner());
    });
  }
  pending.clear();
}

} // namespace asap
