#include "rules/engine/Driver.h"

#include "mlir/Rewrite/PatternApplicator.h"
#include "rules/engine/Match.h"
#include "rules/engine/Outline.h"

using namespace mlir;

namespace asap {
namespace {

/// These stop a rule that feeds on its own results for ever. The bundled rules
/// need a round for each level of panes.
constexpr unsigned maxRounds = 32;
constexpr unsigned maxCandidates = 10'000;
constexpr size_t maxNewOps = 2'000'000;

/// Starts to load the op some way past `ops[i]`, with its result and operands.
void prefetchAhead(ArrayRef<Operation *> ops, size_t i) {
  constexpr size_t distance = 24;
  if (i + distance < ops.size())
    for (int offset : {-16, 48, 112, 176})
      __builtin_prefetch(reinterpret_cast<char *>(ops[i + distance]) + offset);
}

/// Steps through every combination of the answers of a rule's slots.
class Odometer {
public:
  Attribute read(function_ref<SmallVector<Attribute>()> answers) {
    // A slot's answers may depend on those before it, and on nothing after.
    if (position == wheels.size())
      wheels.push_back({answers()});
    const Wheel &wheel = wheels[position++];
    return wheel.answers.empty() ? nullptr : wheel.answers[wheel.current];
  }

  /// False once every combination has been seen.
  bool advance() {
    position = 0;
    while (!wheels.empty() &&
           ++wheels.back().current >= wheels.back().answers.size())
      wheels.pop_back();
    return !wheels.empty();
  }

private:
  struct Wheel {
    SmallVector<Attribute> answers;
    size_t current = 0;
  };
  SmallVector<Wheel> wheels;
  size_t position = 0;
};

class Driver final : public Match, public RewriterBase::Listener {
public:
  Driver(ModuleOp module, Budgets budgets)
      : Match(module.getContext()), module(module),
        facts(pre::Deployment::of(module)),
        choices(module, std::move(budgets)) {
    setListener(this);
  }

  LogicalResult run(ArrayRef<const Rule *> replacing,
                    ArrayRef<const Rule *> offering) {
    if (failed(tidy(replacing)))
      return failure();
    for (const Rule *rule : offering) {
      visited.clear();
      for (unsigned round = 0; applyEverywhere(*rule, /*onlyNew=*/true);
           ++round) {
        if (round == maxRounds)
          stopRunaway(module.getLoc());
        if (broken || failed(tidy(replacing)))
          return failure();
      }
    }
    choices.finish();
    Outline(module).sortAndSweep(*this);
    return failure(broken);
  }

  const pre::Deployment &deployment() const override { return facts; }
  const Memo &memo() const override { return choices; }
  Index &index() override { return lookups; }

  Attribute slot(function_ref<SmallVector<Attribute>()> answers) override {
    return odometer.read(answers);
  }

  void offer(Operation *root, Value value) override {
    for (Operation *op : built) {
      op->remove();
      module.push_back(op);
      if (!verify(op))
        return;
    }
    built.clear();
    broken |= failed(
        choices.offer(root->getResult(0), value, current->name,
                      [&](const std::string &why) { prune(root, why); }));
    bool isRunaway = newOps > maxNewOps;
    for (Operation *choice : value.getUsers()) {
      outline.noteChanged(choice);
      isRunaway |= choice->getNumOperands() > maxCandidates;
    }
    if (isRunaway)
      stopRunaway(root->getLoc());
  }

  void shareBudget(Operation *root, Operation *part, double share) override {
    choices.shareBudget(root, part, share);
  }

  void prune(Operation *root, const std::string &reason) override {
    for (pre::QueryOp query : index().readers().of(root))
      query.addNote(reason);
  }

private:
  bool verify(Operation *op) {
    if (!broken && failed(op->getName().verifyInvariants(op))) {
      emitError(op->getLoc(), "rule '") << current->name << "' built that op";
      broken = true;
    }
    return !broken;
  }

  void stopRunaway(Location location) {
    if (!broken)
      emitError(location, "rule '")
          << current->name << "' does not stop: the limits are " << maxRounds
          << " rounds, " << maxCandidates << " candidates in a choice and "
          << maxNewOps << " new ops";
    broken = true;
  }

  /// Whether the rule fired, if only as far as erasing an op.
  bool applyEverywhere(const Rule &rule, bool onlyNew) {
    SmallVector<Operation *> ops;
    for (Outline::Id id : outline.live())
      if (const Outline::Entry &entry = outline[id];
          entry.isOperator && (!rule.root || entry.name == *rule.root) &&
          (!onlyNew || visited.insert(entry.op).second))
        ops.push_back(entry.op);

    current = &rule;
    lookups.startRule();
    erased.clear();
    PatternApplicator applicator(rule.pattern);
    applicator.applyDefaultCostModel();
    uint64_t before = rule.firings;
    for (auto [i, op] : llvm::enumerate(ops)) {
      prefetchAhead(ops, i);
      odometer = {};
      while (!broken && !erased.contains(op)) {
        rule.firings += succeeded(applicator.matchAndRewrite(op, *this));
        for (Operation *unchecked : std::exchange(built, {}))
          verify(unchecked);
        if (!odometer.advance())
          break;
      }
    }
    return rule.firings > before || !erased.empty();
  }

  LogicalResult tidy(ArrayRef<const Rule *> replacing) {
    auto sweep = [&] {
      outline.sortAndSweep(*this, choices.newChoices());
      lookups.reset();
    };
    sweep();
    for (const Rule *rule : replacing) {
      bool fired = applyEverywhere(*rule, /*onlyNew=*/false);
      if (broken)
        return failure();
      if (fired)
        sweep();
    }
    for (ChoiceOp choice : outline.getOps<ChoiceOp>())
      Memo::dropRepeatedCandidates(choice);
    return failure(broken);
  }

  void notifyOperationInserted(Operation *op, InsertPoint) override {
    built.push_back(op);
    outline.noteChanged(op);
    ++newOps;
  }

  void notifyOperationModified(Operation *op) override {
    outline.noteChanged(op);
  }

  void notifyOperationReplaced(Operation *op, ValueRange values) override {
    if (values.getTypes() != op->getResultTypes()) {
      emitError(op->getLoc(), "rule '")
          << current->name << "' changed the type of the op that it replaced";
      broken = true;
    } else if (visited.contains(op)) {
      visited.insert(values[0].getDefiningOp());
    }
  }

  void notifyOperationErased(Operation *op) override {
    erased.insert(op);
    visited.erase(op);
    llvm::erase(built, op);
    choices.forget(op);
    outline.noteErased(op);
  }

  ModuleOp module;
  pre::Deployment facts;
  Memo choices;
  /// Both as of the last sweep, which follows every round in which a rule
  /// fired.
  Outline outline{module};
  Index lookups{outline};
  Odometer odometer;

  const Rule *current = nullptr;
  /// By the current offering rule.
  DenseSet<Operation *> visited;
  DenseSet<Operation *> erased;
  /// By the current rewrite, and not yet verified.
  SmallVector<Operation *> built;
  size_t newOps = 0;
  bool broken = false;
};

} // namespace

LogicalResult applyRules(ModuleOp module, const RuleSet &rules,
                         ArrayRef<Stage> stages, Budgets budgets) {
  SmallVector<const Rule *> replacing, offering;
  for (Stage stage : stages)
    for (const Rule &rule : rules.rules())
      if (rule.stage == stage)
        (rule.replaces ? replacing : offering).push_back(&rule);
  return Driver(module, std::move(budgets)).run(replacing, offering);
}

} // namespace asap
