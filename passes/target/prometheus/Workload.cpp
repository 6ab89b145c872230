#include "passes/target/prometheus/Workload.h"

#include "dialects/pre/Facts.h"
#include "passes/target/prometheus/Values.h"

using namespace mlir;

namespace asap::prometheus {

constexpr StringLiteral siteAttrName = "prometheus.site";

void Workload::storeIn(ModuleOp module) const {
  DenseMap<pre::QueryOp, int64_t> positions;
  for (auto query : module.getOps<pre::QueryOp>())
    positions.try_emplace(query, positions.size());
  Builder b(module);
  auto scopeAttr = [&](const Scope &scope) -> Attribute {
    SmallVector<int64_t> members;
    SmallVector<bool> editable;
    for (Scope::Member member : scope.members) {
      members.push_back(positions.at(member.query));
      editable.push_back(member.isEditable);
    }
    return b.getDictionaryAttr(
        {{"kind", b.getI64IntegerAttr(scope.kind)},
         {"identity", b.getStringAttr(scope.identity)},
         {"members", b.getDenseI64ArrayAttr(members)},
         {"editable", b.getDenseBoolArrayAttr(editable)}});
  };
  pre::DeploymentOp deployment = *module.getOps<pre::DeploymentOp>().begin();
  NamedAttrList target;
  target.set("name", b.getStringAttr("prometheus"));
  target.set("scopes", b.getArrayAttr(llvm::map_to_vector(scopes, scopeAttr)));
  target.set("open_selectors", openSelectors.toAttr(b));
  if (options.observedIncrements)
    target.set("observed_increments", b.getUnitAttr());
  if (options.rewritesDashboards)
    target.set("rewrite_dashboards", b.getUnitAttr());
  deployment.setTargetAttr(target.getDictionary(b.getContext()));
}

static std::optional<Scope> readScope(Attribute attribute,
                                      ArrayRef<pre::QueryOp> queries) {
  auto parts = dyn_cast<DictionaryAttr>(attribute);
  if (!parts)
    return std::nullopt;
  auto kind = parts.getAs<IntegerAttr>("kind");
  auto identity = parts.getAs<StringAttr>("identity");
  auto members = parts.getAs<DenseI64ArrayAttr>("members");
  auto editable = parts.getAs<DenseBoolArrayAttr>("editable");
  if (!kind || !identity || !members || !editable)
    return std::nullopt;
  Scope scope = {
      Scope::Kind(kind.getValue().getLimitedValue(Scope::Unrecorded)),
      identity.str()};
  for (auto [position, isEditable] :
       llvm::zip(members.asArrayRef(), editable.asArrayRef())) {
    if (size_t(position) >= queries.size())
      return std::nullopt;
    scope.members.push_back({queries[position], isEditable});
  }
  return scope;
}

std::optional<Workload> Workload::of(ModuleOp module) {
  DictionaryAttr target = pre::Deployment::of(module).target;
  auto scopes = target.getAs<ArrayAttr>("scopes");
  std::optional<OpenSelectors> selectors =
      OpenSelectors::fromAttr(target.getAs<ArrayAttr>("open_selectors"));
  if (!scopes || !selectors)
    return std::nullopt;
  Workload workload = {.openSelectors = std::move(*selectors),
                       .options = {target.contains("observed_increments"),
                                   target.contains("rewrite_dashboards")}};
  auto queries = llvm::to_vector(module.getOps<pre::QueryOp>());
  for (Attribute attribute : scopes) {
    std::optional<Scope> scope = readScope(attribute, queries);
    if (!scope)
      return std::nullopt;
    workload.scopes.push_back(std::move(*scope));
  }
  return workload;
}

/// An op that has two readers has no one place in the text, and gets a unit.
static Attribute siteAttr(Operation *op, const Spans &spans) {
  Builder b(op);
  if (!op->hasOneUse())
    return b.getUnitAttr();
  NamedAttrList parts;
  parts.set("op", op->getName().getIdentifier());
  parts.set("attributes", op->getAttrDictionary());
  if (std::optional<Span> span = spans.of(op))
    parts.set("span", b.getDenseI64ArrayAttr(
                          {int64_t(span->begin), int64_t(span->end)}));
  parts.set("inputs", b.getArrayAttr(llvm::map_to_vector(
                          op->getOperands(), [&](Value input) {
                            return siteAttr(input.getDefiningOp(), spans);
                          })));
  return parts.getDictionary(b.getContext());
}

void Site::record(pre::QueryOp query) {
  query->setAttr(siteAttrName,
                 siteAttr(query.getInput().getDefiningOp(), Spans(query)));
}

Site Site::of(pre::QueryOp query) {
  return query.getText() ? Site(query->getAttr(siteAttrName)) : Site();
}

bool Site::matches(Value value) const {
  Operation *op = value.getDefiningOp();
  return parts && parts.get("op") == op->getName().getIdentifier() &&
         parts.get("attributes") == op->getAttrDictionary() &&
         !input(op->getNumOperands()) &&
         llvm::all_of(llvm::enumerate(inputsOf(value)), [&](auto operand) {
           return input(operand.index()).matches(operand.value());
         });
}

std::optional<Span> Site::span() const {
  auto ends = parts.getAs<DenseI64ArrayAttr>("span");
  if (!ends || ends.size() != 2)
    return std::nullopt;
  return Span{size_t(ends[0]), size_t(ends[1])};
}

Site Site::input(size_t index) const {
  ArrayAttr inputs = parts ? parts.getAs<ArrayAttr>("inputs") : nullptr;
  return inputs && index < inputs.size() ? Site(inputs[index]) : Site();
}

} // namespace asap::prometheus
