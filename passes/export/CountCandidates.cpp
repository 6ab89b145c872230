#include "passes/export/CountCandidates.h"

#include "dialects/asap/Ops.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace asap {
namespace {

/// Counting is by enumeration, so it stops here.
constexpr uint64_t maxCount = 1'000'000;
constexpr uint64_t maxSteps = 50 * maxCount;

/// An exact accumulator stands for the aggregate as written too.
SmallVector<Value> distinctCandidates(ChoiceOp choice) {
  SmallVector<Value> candidates = choice.getCandidates();
  if (choice.getInput().getDefiningOp<pre::AggregateOp>() &&
      llvm::any_of(candidates,
                   [](Value v) { return v.getDefiningOp<FinalizeOp>(); }))
    llvm::erase(candidates, choice.getInput());
  // A distinct count of a table's groups is the same exact count.
  auto written = choice.getInput().getDefiningOp<pre::AggregateOp>();
  llvm::erase_if(candidates, [&](Value candidate) {
    auto other = candidate.getDefiningOp<pre::AggregateOp>();
    return written && other && other != written && pre::isRelation(candidate) &&
           written.getMeasures() == other.getMeasures() &&
           written.getMeasure().getName() == "cardinality";
  });
  return candidates;
}

/// Whether `candidate` is an estimate from a larger summary than another
/// candidate needs. Only sharing can make that worth building.
bool borrowsSize(ChoiceOp choice, Value candidate) {
  auto sizeOf = [](Value value) {
    auto estimate = asWritten(value).getDefiningOp<SummaryEstimateOp>();
    return estimate ? familyOf(estimate.getInput()) : nullptr;
  };
  FamilyAttr size = sizeOf(candidate);
  return size && llvm::any_of(choice.getCandidates(), [&](Value other) {
           FamilyAttr enough = sizeOf(other);
           return enough && enough != size &&
                  enough.getName() == size.getName() &&
                  size.getFamily().isAtLeastAsAccurate(
                      size.getParams().vec(), enough.getParams().vec());
         });
}

/// Enumerates the plans of some queries like an odometer, with a wheel for each
/// choice that the plan so far reaches.
class Counter {
public:
  Counter(ArrayRef<Value> roots, uint64_t &steps)
      : roots(roots), steps(steps) {}

  /// More than `maxCount` if it gave up.
  uint64_t count() {
    uint64_t plans = 0;
    do {
      if (plans > maxCount || steps > maxSteps)
        return maxCount + 1;
      walk();
      plans += isSizedForReaders();
      while (!wheels.empty() && ++wheels.back().second.current ==
                                    wheels.back().second.candidates.size())
        wheels.pop_back();
    } while (!wheels.empty());
    return plans;
  }

private:
  struct Wheel {
    SmallVector<Value> candidates;
    size_t current = 0;
  };

  Value pickOf(ChoiceOp choice) {
    Wheel &wheel = wheels[choice];
    if (wheel.candidates.empty())
      wheel.candidates = distinctCandidates(choice);
    return wheel.candidates[wheel.current];
  }

  void walk() {
    llvm::SmallSetVector<Value, 16> reached(roots.begin(), roots.end());
    for (size_t i = 0; i < reached.size(); ++i, ++steps) {
      Operation *op = reached[i].getDefiningOp();
      if (auto choice = dyn_cast<ChoiceOp>(op))
        reached.insert(pickOf(choice));
      else
        reached.insert_range(op->getOperands());
    }
  }

  /// The op that takes in the rows for `estimate`.
  Operation *buildBeneath(Value estimate) {
    Operation *op = estimate.getDefiningOp();
    while (!isa<BuildOpInterface>(op)) {
      auto choice = dyn_cast<ChoiceOp>(op);
      op = (choice ? pickOf(choice) : op->getOperand(firstStateOperand(op)))
               .getDefiningOp();
    }
    return op;
  }

  bool isSizedForReaders() {
    llvm::SmallDenseMap<Operation *, bool> hasOwner;
    for (auto &[choice, wheel] : wheels)
      if (Value pick = wheel.candidates[wheel.current];
          choice.getBudget() &&
          asWritten(pick).getDefiningOp<SummaryEstimateOp>())
        hasOwner[buildBeneath(pick)] |= !borrowsSize(choice, pick);
    return llvm::all_of(hasOwner, [](auto entry) { return entry.second; });
  }

  ArrayRef<Value> roots;
  uint64_t &steps;
  llvm::MapVector<ChoiceOp, Wheel> wheels;
};

} // namespace

LogicalResult countCandidates(ModuleOp memo, raw_ostream &os) {
  // Queries that share no op are counted apart, and their counts multiply.
  llvm::EquivalenceClasses<Operation *> connected;
  for (Operation &op : memo.getOps())
    for (Value input : op.getOperands())
      connected.unionSets(&op, input.getDefiningOp());
  llvm::MapVector<Operation *, SmallVector<Value>> groups;
  for (auto query : memo.getOps<pre::QueryOp>())
    if (query.getInput())
      groups[connected.getLeaderValue(query)].push_back(query.getInput());

  uint64_t total = 1, steps = 0;
  for (auto &[leader, roots] : groups)
    total = llvm::SaturatingMultiply(total, Counter(roots, steps).count());
  if (steps > maxSteps || total > maxCount)
    os << "too many candidates to count: the cap is " << maxCount << '\n';
  else
    os << total << " candidates\n";
  return success();
}

} // namespace asap
