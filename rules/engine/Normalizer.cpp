#include "rules/engine/Normalizer.h"

#include "rules/engine/OpGraphCache.h"
#include "rules/engine/RuleRunner.h"
#include <deque>

using namespace mlir;

namespace asap {
namespace {

/// These stop rules that undo each other. Moving a predicate down takes a
/// rewrite or two for each op that it passes.
constexpr size_t baseRewrites = 10'000;
constexpr size_t rewritesPerOp = 200;

bool haveSameColumns(Type before, Type after) {
  auto a = dyn_cast<pre::SchemaType>(before);
  auto b = dyn_cast<pre::SchemaType>(after);
  if (!a || !b || !a.isRelation() || !b.isRelation())
    return before == after;
  return std::ranges::equal(
      a.getFields(), b.getFields(), [](pre::FieldAttr x, pre::FieldAttr y) {
        return x.getColumn() == y.getColumn() && x.getType() == y.getType();
      });
}

/// The ops of every query that reads an op of the `asap` dialect.
DenseSet<Operation *> plannedOps(ModuleOp module) {
  DenseSet<Operation *> planned;
  for (Operation &op : module.getOps())
    if (isa<AsapDialect>(op.getDialect()) ||
        llvm::any_of(op.getOperands(), [&](Value input) {
          return planned.contains(input.getDefiningOp());
        }))
      planned.insert(&op);
  for (Operation &op : llvm::reverse(*module.getBody()))
    if (planned.contains(&op))
      for (Value input : op.getOperands())
        planned.insert(input.getDefiningOp());
  return planned;
}

class Normalizer final : public RuleRunner {
public:
  Normalizer(ModuleOp module, const RuleSet &ruleSet)
      : RuleRunner(module), facts(pre::Deployment::of(module)),
        choices(module, Budgets()), planned(plannedOps(module)),
        limit(baseRewrites +
              rewritesPerOp * module.getBody()->getOperations().size()) {
    for (const Rule &rule : ruleSet.rules())
      if (rule.stage == Stage::Normalize)
        rules.emplace_back(rule).applicator.applyDefaultCostModel();
  }

  FailureOr<bool> run() {
    // One sweep is enough, unless an op lost a reader after a rule had declined
    // to copy it.
    while (sweep() && !broken)
      OpGraphCache(module).sortAndSweep(*this);
    if (broken)
      return failure();
    return rewrites > 0;
  }

  const pre::Deployment &deployment() const override { return facts; }
  const Memo &memo() const override { return choices; }
  Index &index() override {
    return lookups ? *lookups : lookups.emplace(opGraph.emplace(module));
  }

  /// An op is replaced once, so only the first answer counts.
  Attribute slot(function_ref<SmallVector<Attribute>()> answers) override {
    SmallVector<Attribute> all = answers();
    return all.empty() ? nullptr : all.front();
  }

  void offer(Operation *root, Value) override {
    breakPass(root->getLoc(), "may replace its root or offer, but not both");
  }
  void shareBudget(Operation *, Operation *, double) override {}
  void prune(Operation *, const std::string &) override {}

private:
  struct Runner {
    explicit Runner(const Rule &rule) : rule(rule), applicator(rule.pattern) {}
    const Rule &rule;
    PatternApplicator applicator;
  };

  /// Whether a rule fired. The readers of a pending op are pending too, and lie
  /// deeper in the stack.
  bool sweep() {
    size_t before = rewrites;
    for (Operation &op : llvm::reverse(*module.getBody()))
      if (isOperator(&op) && !planned.contains(&op))
        pending.push_back(&op);
    while (!pending.empty() && !broken) {
      Operation *op = pending.pop_back_val();
      if (op->use_empty())
        continue;
      if (rewrites > 0)
        inferAgain(op);
      rewrite(op);
    }
    return rewrites > before;
  }

  void rewrite(Operation *op) {
    for (Runner &runner : rules) {
      if (runner.rule.root && *runner.rule.root != op->getName())
        continue;
      replacement = {};
      if (apply(runner.rule, runner.applicator, op) && replacement)
        return commit(op, replacement);
    }
  }

  void commit(Operation *root, Value value) {
    if (++rewrites > limit)
      return breakPass(root->getLoc(),
                       "does not stop: the limit is " + Twine(baseRewrites) +
                           " rewrites, and " + Twine(rewritesPerOp) +
                           " more for each op");
    for (Operation *op : built)
      op->setLoc(root->getLoc());
    root->getResult(0).replaceAllUsesWith(value);
    release(root);
    llvm::append_range(pending, llvm::reverse(built));
    lookups.reset();
  }

  /// Erases the ops that have lost their last reader, so that rules can count
  /// readers.
  static void release(Operation *root) {
    llvm::SmallSetVector<Value, 8> candidates;
    candidates.insert(root->getResult(0));
    while (!candidates.empty()) {
      Operation *op = candidates.pop_back_val().getDefiningOp();
      if (!op->use_empty())
        continue;
      candidates.insert_range(op->getOperands());
      op->erase();
    }
  }

  using Match::replaceOp;
  void replaceOp(Operation *op, ValueRange values) override {
    if (!verifyBuilt())
      return;
    Value root = op->getResult(0);
    if (values.size() != 1 || !values[0] || values[0] == root)
      return drop("it is not one other value");
    if (llvm::any_of(built, [&](Operation *made) {
          return llvm::is_contained(made->getOperands(), root);
        }))
      return drop("it reads the op that it would replace");
    if (!haveSameColumns(root.getType(), values[0].getType()))
      return drop("it has other columns than the op that it would replace");
    replacement = values[0];
  }

  pre::Deployment facts;
  Memo choices;
  std::optional<OpGraphCache> opGraph;
  std::optional<Index> lookups;
  DenseSet<Operation *> planned;
  std::deque<Runner> rules;

  SmallVector<Operation *> pending;
  Value replacement;
  size_t limit, rewrites = 0;
};

} // namespace

void inferAgain(Operation *op) {
  SmallVector<Type, 1> types;
  if (auto inferred = dyn_cast<InferTypeOpInterface>(op);
      inferred && succeeded(inferred.inferReturnTypes(
                      op->getContext(), op->getLoc(), op->getOperands(),
                      op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
                      op->getRegions(), types)))
    op->getResult(0).setType(types[0]);
}

FailureOr<bool> normalize(ModuleOp module, const RuleSet &rules) {
  return Normalizer(module, rules).run();
}

} // namespace asap
