#include "passes/select/Capabilities.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/pre/Facts.h"
#include "dialects/pre/SqlFailures.h"
#include "passes/frontend/sql/Constructs.h"
#include "passes/target/sql/Emitter.h"
#include "rules/engine/Readers.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace asap {

std::optional<std::string> whyRefused(Operation *op) {
  if (isa<SummaryDeleteOp, SummaryJoinOp, ExtensionOp>(op))
    return "the embedded target cannot run " +
           op->getName().getStringRef().str();
  if (auto stored = dyn_cast<MaterializeOp>(op);
      stored && stored.getTiming() == Timing::Ingestion && !panesOf(stored))
    return "the embedded target can store only panes with asap.materialize at "
           "ingestion time";
  return std::nullopt;
}

std::optional<std::string> whyRefusedUpstream(Value value) {
  std::optional<std::string> why;
  llvm::SmallPtrSet<Operation *, 16> seen;
  visitInputsFirst(
      value.getDefiningOp(),
      [&](Operation *op) { return why || seen.contains(op); },
      [&](Operation *op) {
        seen.insert(op);
        if (!why)
          why = whyRefused(op);
      });
  return why;
}

/// Whether `op` is in a form that an export knows how to keep up and read.
static bool isExportable(Operation *op, bool canStore) {
  auto hasOnly = [&](ArrayRef<StringRef> known) {
    return llvm::all_of(op->getName().getAttributeNames(),
                        [&](StringAttr name) {
                          return !op->getAttr(name) ||
                                 llvm::is_contained(known, name.getValue());
                        });
  };
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<SummaryAggOp, SummaryEstimateOp, FinalizeOp, SummaryMergeOp,
            SummarySliceOp, CoarsenOp>([](auto) { return true; })
      .Case([&](PanesOp) {
        return hasOnly({"width", "family", "update", "reduction"});
      })
      .Case(
          [&](WindowMergeOp) { return hasOnly({"length", "offset", "ends"}); })
      .Case([&](MaterializeOp stored) {
        return canStore && stored.getTiming() == Timing::Ingestion &&
               panesOf(stored) && hasOnly({"timing", "retention"});
      })
      .Default(isa<pre::PreDialect>(op->getDialect()));
}

/// Whether filling `panes` evaluates something that a row can make fail. An
/// engine fills them from rows that no query reads, even inside an insert.
static bool canFailToFill(PanesOp panes) {
  bool fails = false;
  for (Operation *op = panes; op; op = op->getNumOperands()
                                           ? op->getOperand(0).getDefiningOp()
                                           : nullptr) {
    pre::SchemaType row = pre::schemaOf(
        op->getNumOperands() ? op->getOperand(0) : op->getResult(0));
    op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](pre::ExprAttr expr) {
      fails |= pre::canFail(expr, row);
      return WalkResult::skip();
    });
  }
  return fails;
}

/// Why an engine cannot keep what `op` stores right, and safely.
static std::optional<std::string> whyNotStorable(Operation *op,
                                                 const SymbolTable &sources) {
  if (!isa<MaterializeOp>(op))
    return std::nullopt;
  PanesOp panes = finestPanesOf(op->getResult(0));
  StringRef table = *scanOf(panes).getSource();
  if (!sources.lookup<pre::SourceOp>(table).getAppendOnly())
    return ("'" + table + "' is not append_only").str();
  if (canFailToFill(panes))
    return "an expression in it can fail";
  return std::nullopt;
}

/// Why the engine's answer to the text of `query` may not be the frontend's.
static std::optional<std::string>
whyReadDifferently(pre::QueryOp query, const sql::Profile &profile) {
  llvm::SetVector<Operation *> written;
  written.insert(asWritten(query.getInput()).getDefiningOp());
  for (size_t i = 0; i < written.size(); ++i)
    for (Value input : written[i]->getOperands())
      written.insert(asWritten(input).getDefiningOp());
  for (const std::string &construct :
       sql::constructsOf(query.getText().value_or(""), written.getArrayRef()))
    if (profile.has("differs." + construct))
      return (profile.name + " " +
              profile.spellings.lookup("differs." + construct))
          .str();
  return std::nullopt;
}

/// Gives `query` its own copy of the ops as written. It fails on a summary
/// that is no mere candidate.
static LogicalResult leaveAsWritten(pre::QueryOp query) {
  OpBuilder builder(query);
  IRMapping copies;
  SmallVector<Value> waiting = {query.getInput()};
  while (!waiting.empty()) {
    Value value = waiting.back();
    Operation *op = value.getDefiningOp();
    auto choice = dyn_cast<ChoiceOp>(op);
    if (!choice && !isa<pre::PreDialect>(op->getDialect()))
      return failure();
    ValueRange inputs =
        op->getOperands().take_front(choice ? 1 : op->getNumOperands());
    auto missing = llvm::find_if_not(
        inputs, [&](Value input) { return copies.contains(input); });
    if (missing != inputs.end()) {
      waiting.push_back(*missing);
      continue;
    }
    waiting.pop_back();
    if (choice)
      copies.map(value, copies.lookup(choice.getInput()));
    else
      builder.clone(*op, copies);
  }
  query.getInputMutable().assign(copies.lookup(query.getInput()));
  return success();
}

using Refusals = DenseMap<Operation *, std::string>;

static void dropRefused(ChoiceOp choice, const Refusals &refusals,
                        const Readers &readers) {
  SmallVector<Value> candidates;
  SmallVector<Attribute> rules;
  for (auto [candidate, rule] :
       llvm::zip(choice.getCandidates(), choice.getRules())) {
    auto refusal = refusals.find(candidate.getDefiningOp());
    if (refusal == refusals.end()) {
      candidates.push_back(candidate);
      rules.push_back(rule);
    } else if (isa<SummaryEstimateOp>(candidate.getDefiningOp())) {
      for (pre::QueryOp query : readers.of(choice))
        query.addNote(refusal->second);
    }
  }
  if (candidates.empty()) {
    candidates = {choice.getInput()};
    rules = {StringAttr::get(choice.getContext())};
  }
  choice.getCandidatesMutable().assign(candidates);
  choice.setRulesAttr(ArrayAttr::get(choice.getContext(), rules));
}

LogicalResult restrictToTarget(ModuleOp memo) {
  DictionaryAttr target = pre::Deployment::of(memo).target;
  if (!target)
    return success();
  sql::Profile profile = sql::Profile::of(target);
  if (profile.spellings.empty())
    return emitError((*memo.getOps<pre::DeploymentOp>().begin()).getLoc(),
                     "the target has no profile: 'asap import' puts it in");

  Readers readers(memo);
  SymbolTable sources(memo);
  Refusals refusals;
  for (Operation &op : llvm::make_early_inc_range(*memo.getBody())) {
    auto choice = dyn_cast<ChoiceOp>(op);
    auto query = dyn_cast<pre::QueryOp>(op);
    if (query ? !query.getInput() : op.getNumResults() == 0)
      continue;
    if (query && !sql::isRelational(query)) {
      query.reject(profile.name + " runs SQL, and this query is " +
                   (query.getLanguage() == pre::QueryLanguage::MetricsQL
                        ? "MetricsQL"
                        : "PromQL"));
      continue;
    }

    std::optional<std::string> why;
    for (Value input :
         op.getOperands().take_front(choice ? 1 : op.getNumOperands()))
      if (auto refusal = refusals.find(input.getDefiningOp());
          !why && refusal != refusals.end())
        why = refusal->second;
    if (!why && !choice)
      why = isExportable(&op, target.contains("scripts"))
                ? sql::whyUnwritable(&op, profile)
                : (profile.name + " cannot run this " +
                   op.getName().getStringRef())
                      .str();

    if (!why)
      why = query ? whyReadDifferently(query, profile)
                  : whyNotStorable(&op, sources);

    if (!why && choice)
      dropRefused(choice, refusals, readers);
    else if (why && !query)
      refusals[&op] = *why;
    else if (why && failed(leaveAsWritten(query)))
      query.reject(*why);
    else if (why)
      query.addNote("it is left as written: " + *why);
  }
  return success();
}

} // namespace asap
