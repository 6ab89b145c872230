#include "passes/target/sql/SqlTarget.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"
#include "dialects/pre/PickedValues.h"
#include "dialects/pre/SqlFailures.h"
#include "dialects/pre/Syntax.h"
#include "passes/frontend/sql/Constructs.h"
#include "passes/target/sql/Emitter.h"
#include "plugins/host/Registry.h"
#include "rules/engine/Readers.h"

using namespace mlir;

namespace asap {

/// Whether `op` is in a form that an export knows how to keep up and read.
static bool isExportable(Operation *op, bool canStore, bool isAtRest) {
  auto hasOnly = [&](ArrayRef<StringRef> known) {
    return llvm::all_of(op->getName().getAttributeNames(),
                        [&](StringAttr name) {
                          return !op->getAttr(name) ||
                                 llvm::is_contained(known, name.getValue());
                        });
  };
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<SummaryAggOp, SummaryEstimateOp, FinalizeOp, SummaryMergeOp,
            SummarySliceOp, CoarsenOp, RangeMergeOp>([](auto) { return true; })
      .Case([&](PanesOp) {
        return hasOnly({"width", "family", "update", "reduction"});
      })
      .Case(
          [&](WindowMergeOp) { return hasOnly({"length", "offset", "ends"}); })
      .Case([&](MaterializeOp stored) {
        // Data at rest has no ingestion, so the scripts fill its panes once.
        return canStore && panesOf(stored) &&
               (stored.getTiming() == Timing::Ingestion ||
                (isAtRest && stored.getKept())) &&
               hasOnly({"timing", "retention", "kept"});
      })
      .Default(isa<pre::PreDialect>(op->getDialect()));
}

/// Whether filling `panes` can end in an error. An engine fills them from rows
/// that no query reads, even inside an insert.
static bool canFailToFill(PanesOp panes, const sql::Profile &profile) {
  sql::Rollup rollup = sql::Rollup::of(panes);
  return (rollup.condition &&
          sql::canFailOn(profile, rollup.condition, rollup.scan.getType())) ||
         (!profile.has("store.fails") &&
          !sql::failingIn(rollup, profile).empty());
}

/// Why an engine cannot keep what `op` stores right, and safely.
static std::optional<std::string> whyNotStorable(Operation *op,
                                                 const SymbolTable &sources,
                                                 const sql::Profile &profile) {
  if (!isa<MaterializeOp>(op))
    return std::nullopt;
  PanesOp panes = finestPanesOf(op->getResult(0));
  StringRef table = *scanOf(panes).getSource();
  if (!sources.lookup<pre::SourceOp>(table).getAppendOnly())
    return ("'" + table + "' is not append_only").str();
  if (canFailToFill(panes, profile))
    return "an expression in it can fail";
  // A store for each tenant would make every insert or refresh pay for them
  // all.
  constexpr size_t crowd = 8;
  pre::ScanOp scan = scanOf(panes);
  for (pre::ExprAttr term : pre::conjunctsOf(scan.getPredicateAttr()))
    if (pre::otherValuesPicked(term, scan, crowd) >= crowd)
      return "many queries differ in " + pre::toString(term) +
             ", and share one store or none";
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

/// The engine cannot run a summary that is no mere candidate.
static void leaveToEngine(pre::QueryOp query, const std::string &why) {
  leaveAsWritten(query);
  if (anyUpstream(query.getInput(), [](Operation *op) {
        return !isa<pre::PreDialect>(op->getDialect());
      }))
    query.reject(why);
  else
    query.addNote("it is left as written: " + why);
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

namespace {
class SqlTarget : public Target {
public:
  explicit SqlTarget(DictionaryAttr stated)
      : canStore(stated.contains("scripts")),
        profile(sql::Profile::of(stated)) {}

  LogicalResult restrict(ModuleOp memo) const override;

  /// An engine's clients keep a cadence, but not to the millisecond.
  bool keepsSchedule(pre::QueryOp query) const override {
    return !pre::isRelation(query.getInput());
  }

private:
  bool canStore;
  sql::Profile profile;
};
} // namespace

/// Drops every candidate that the profile cannot spell, and every store that a
/// changed row could make wrong or a strange row could make fail. A query that
/// cannot be spelled, or that the engine reads differently, keeps no candidate,
/// since the engine will run the user's own text.
LogicalResult SqlTarget::restrict(ModuleOp memo) const {
  if (profile.spellings.empty())
    return emitError((*memo.getOps<pre::DeploymentOp>().begin()).getLoc(),
                     "the target has no profile: 'asap import' puts it in");

  Readers readers(memo);
  SymbolTable sources(memo);
  Refusals refusals;
  bool isAtRest = pre::Deployment::of(memo).arrival == pre::Arrival::AtRest;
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
      why = isExportable(&op, canStore, isAtRest)
                ? sql::whyUnwritable(&op, profile)
                : (profile.name + " cannot run this " +
                   op.getName().getStringRef())
                      .str();

    if (!why)
      why = query ? whyReadDifferently(query, profile)
                  : whyNotStorable(&op, sources, profile);

    if (!why && choice)
      dropRefused(choice, refusals, readers);
    else if (why && !query)
      refusals[&op] = *why;
    else if (why)
      leaveToEngine(query, *why);
  }
  return success();
}

void inlineProfile(pre::DeploymentOp op, DictionaryAttr profile) {
  Builder builder(op);
  auto facts = pre::Deployment::of(op->getParentOfType<ModuleOp>());
  sql::Profile engine = sql::Profile::of(profile);
  SmallVector<StringRef> families;
  for (const Family *family : familiesOf(op.getContext()).families())
    if (!family->isExact() && facts.allowsFamily(family->name()) &&
        sql::isBuiltIn(family->name(), engine))
      families.emplace_back(family->name());
  op.setFamiliesAttr(builder.getStrArrayAttr(families));
  op.setWindowsAttr(facts.allowsWindow("tumbling")
                        ? builder.getStrArrayAttr({"tumbling"})
                        : builder.getArrayAttr({}));

  // What the workload itself states or has measured comes first.
  NamedAttrList entries(profile);
  NamedAttrList costs(cast<DictionaryAttr>(entries.erase("costs")));
  if (facts.calibration)
    for (NamedAttribute measured : facts.calibration)
      costs.set(measured.getName(), measured.getValue());
  if (!costs.empty())
    op.setCalibrationAttr(builder.getDictionaryAttr(costs));
  if (Attribute price = entries.erase("stored_gb_second");
      price && !op.getMemoryGbSecondAttr())
    op.setMemoryGbSecondAttr(cast<FloatAttr>(price));
  // For the rules, which run with no Target to ask.
  entries.set("unscheduled", builder.getUnitAttr());
  op.setTargetAttr(builder.getDictionaryAttr(entries));
}

std::unique_ptr<Target> createSqlTarget(DictionaryAttr stated) {
  return std::make_unique<SqlTarget>(stated);
}

} // namespace asap
