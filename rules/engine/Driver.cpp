#include "rules/engine/Driver.h"

#include "rules/engine/OpGraphCache.h"
#include "rules/engine/RuleRunner.h"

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

class Driver final : public RuleRunner {
public:
  Driver(ModuleOp module, Budgets budgets)
      : RuleRunner(module), facts(pre::Deployment::of(module)),
        choices(module, std::move(budgets)) {}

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
    OpGraphCache(module).sortAndSweep(*this);
    return failure(broken);
  }

  const pre::Deployment &deployment() const override { return facts; }
  const Memo &memo() const override { return choices; }
  Index &index() override { return lookups; }

  Attribute slot(function_ref<SmallVector<Attribute>()> answers) override {
    return odometer.read(answers);
  }

  void offer(Operation *root, Value value) override {
    if (auto offered =
            choices.offer(root->getResult(0), value, current->name,
                          [&](const std::string &why) { prune(root, why); });
        !offered)
      return drop(offered.error());
    bool isRunaway = newOps > maxNewOps;
    for (Operation *choice : value.getUsers()) {
      opGraph.noteChanged(choice);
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
  void stopRunaway(Location location) {
    breakPass(location,
              llvm::formatv("does not stop: the limits are {0} rounds, {1} "
                            "candidates in a choice and {2} new ops",
                            maxRounds, maxCandidates, maxNewOps));
  }

  /// Whether the rule fired.
  bool applyEverywhere(const Rule &rule, bool onlyNew) {
    SmallVector<Operation *> ops;
    for (OpGraphCache::Id id : opGraph.live())
      if (const OpGraphCache::Entry &entry = opGraph[id];
          entry.isOperator && (!rule.root || entry.name == *rule.root) &&
          (!onlyNew || visited.insert(entry.op).second))
        ops.push_back(entry.op);

    lookups.startRule();
    erased.clear();
    PatternApplicator applicator(rule.pattern);
    applicator.applyDefaultCostModel();
    uint64_t before = rule.firings;
    for (auto [i, op] : llvm::enumerate(ops)) {
      prefetchAhead(ops, i);
      odometer = {};
      while (!broken && !erased.contains(op)) {
        apply(rule, applicator, op);
        if (!odometer.advance())
          break;
      }
    }
    return rule.firings > before;
  }

  LogicalResult tidy(ArrayRef<const Rule *> replacing) {
    auto sweep = [&] {
      opGraph.sortAndSweep(*this, choices.newChoices());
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
    for (ChoiceOp choice : opGraph.getOps<ChoiceOp>())
      Memo::dropRepeatedCandidates(choice);
    return failure(broken);
  }

  void notifyOperationInserted(Operation *op, InsertPoint place) override {
    RuleRunner::notifyOperationInserted(op, place);
    opGraph.noteChanged(op);
    ++newOps;
  }

  void notifyOperationModified(Operation *op) override {
    opGraph.noteChanged(op);
  }

  static std::optional<std::string> whyNotReplaced(Operation *op, Value value) {
    if (anyUpstream(value, [&](Operation *input) { return input == op; }))
      return "it reads the op that it would replace";
    if (isExact(op->getResult(0)) && !isExact(value))
      return "it is an estimate, which may only be offered";
    return whyNotInterchangeable(op->getResult(0), value);
  }

  using Match::replaceOp;
  void replaceOp(Operation *op, ValueRange values) override {
    if (!verifyBuilt())
      return;
    if (values.size() != 1 || !values[0] || values[0] == op->getResult(0))
      return drop("it is not one other value");
    Operation *replacement = values[0].getDefiningOp();
    if (!OperationEquivalence::isEquivalentTo(
            op, replacement, OperationEquivalence::IgnoreLocations))
      if (std::optional<std::string> why = whyNotReplaced(op, values[0]))
        return drop(*why);
    if (visited.contains(op))
      visited.insert(replacement);
    RuleRunner::replaceOp(op, values);
  }

  void notifyOperationErased(Operation *op) override {
    erased.insert(op);
    visited.erase(op);
    choices.forget(op);
    opGraph.noteErased(op);
  }

  pre::Deployment facts;
  Memo choices;
  /// Both as of the last sweep, which follows every round in which a rule
  /// fired.
  OpGraphCache opGraph{module};
  Index lookups{opGraph};
  Odometer odometer;

  /// By the current offering rule.
  DenseSet<Operation *> visited;
  DenseSet<Operation *> erased;
  size_t newOps = 0;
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
