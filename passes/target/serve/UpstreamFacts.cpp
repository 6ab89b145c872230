#include "passes/target/serve/UpstreamFacts.h"

#include "passes/frontend/PromQLSpelling.h"

using namespace mlir;

namespace asap::serve {

UpstreamFacts UpstreamFacts::of(ModuleOp module) {
  UpstreamFacts facts;
  DictionaryAttr target = pre::Deployment::of(module).target;
  if (!target)
    return facts;
  if (auto pushes = target.getAs<BoolAttr>("takes_pushes"))
    facts.takesPushes = pushes.getValue();
  if (auto lateness = target.getAs<IntegerAttr>("lateness"))
    facts.lateness = lateness.getValue().getSExtValue();
  auto selectors = target.getAs<DictionaryAttr>("selectors");
  for (NamedAttribute entry :
       selectors ? selectors.getValue() : ArrayRef<NamedAttribute>()) {
    auto stated = dyn_cast<DictionaryAttr>(entry.getValue());
    if (!stated)
      continue;
    SelectorFacts &selector = facts.selectors[entry.getName().str()];
    if (auto series = stated.getAs<FloatAttr>("series"))
      selector.series = series.getValueAsDouble();
    if (auto interval = stated.getAs<FloatAttr>("interval"))
      selector.interval = std::fmax(1, interval.getValueAsDouble());
    if (auto obstacle = stated.getAs<StringAttr>("obstacle"))
      selector.obstacle = obstacle.str();
    if (auto held = stated.getAs<IntegerAttr>("held"))
      selector.heldSpan = held.getValue().getSExtValue();
  }
  return facts;
}

void UpstreamFacts::writeTo(pre::DeploymentOp deployment) const {
  Builder builder(deployment);
  NamedAttrList listed;
  for (const auto &[text, selector] : selectors)
    listed.append(
        text, builder.getDictionaryAttr(
                  {{"series", builder.getF64FloatAttr(selector.series)},
                   {"interval", builder.getF64FloatAttr(selector.interval)},
                   {"held", builder.getI64IntegerAttr(selector.heldSpan)},
                   {"obstacle", builder.getStringAttr(selector.obstacle)}}));
  deployment.setTargetAttr(builder.getDictionaryAttr(
      {{"name", builder.getStringAttr(pre::serveTargetName)},
       {"takes_pushes", builder.getBoolAttr(takesPushes)},
       {"lateness", builder.getI64IntegerAttr(lateness)},
       {"selectors", listed.getDictionary(builder.getContext())}}));
}

std::optional<std::string> followedSelectorOf(pre::ScanOp scan) {
  auto matchers = prometheus::spellMatchers(
      pre::withoutParameters(scan.getPredicateAttr()));
  if (!scan.getSource() || scan.getTable() || !matchers)
    return std::nullopt;
  return prometheus::spellSelector(*scan.getSource(), *matchers);
}

} // namespace asap::serve
