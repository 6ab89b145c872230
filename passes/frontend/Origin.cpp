#include "passes/frontend/Origin.h"

using namespace mlir;

namespace asap {

/// Each reference to a string, or to a unit if it has no value.
static constexpr StringLiteral variablesName = "pre.variables";
static constexpr StringLiteral offsetName = "pre.query_offset";
static constexpr StringLiteral externalName = "pre.external_labels";
static constexpr StringLiteral measuredName = "pre.measured_seconds";

promql::Bindings bindingsOf(pre::QueryOp query) {
  promql::Bindings bindings;
  if (auto variables = query->getAttrOfType<DictionaryAttr>(variablesName))
    for (NamedAttribute variable : variables) {
      std::optional<std::string> &value = bindings[variable.getName().str()];
      if (auto text = dyn_cast<StringAttr>(variable.getValue()))
        value = text.str();
    }
  return bindings;
}

void setBindings(pre::QueryOp query, const promql::Bindings &bindings) {
  Builder builder(query.getContext());
  NamedAttrList variables;
  for (const auto &[reference, value] : bindings)
    variables.append(reference, value ? Attribute(builder.getStringAttr(*value))
                                      : builder.getUnitAttr());
  if (bindings.empty())
    query->removeAttr(variablesName);
  else
    query->setAttr(variablesName, builder.getDictionaryAttr(variables));
}

int64_t queryOffsetOf(pre::QueryOp query) {
  auto offset = query->getAttrOfType<IntegerAttr>(offsetName);
  return offset ? int64_t(offset.getValue().getLimitedValue(INT64_MAX)) : 0;
}

void setQueryOffset(pre::QueryOp query, int64_t offset) {
  if (offset != 0)
    query->setAttr(offsetName,
                   Builder(query.getContext()).getI64IntegerAttr(offset));
}

ExternalLabels externalLabelsOf(pre::QueryOp query) {
  auto stated = query->getAttrOfType<DictionaryAttr>(externalName);
  if (!stated)
    return std::nullopt;
  ExternalLabels labels(std::in_place);
  for (NamedAttribute label : stated)
    if (auto value = dyn_cast<StringAttr>(label.getValue()))
      labels->emplace(label.getName().str(), value.str());
  return labels;
}

void setExternalLabels(pre::QueryOp query, const ExternalLabels &labels) {
  if (!labels)
    return;
  Builder builder(query.getContext());
  NamedAttrList stated;
  for (const auto &[name, value] : *labels)
    stated.append(name, builder.getStringAttr(value));
  query->setAttr(externalName, builder.getDictionaryAttr(stated));
}

std::optional<double> measuredSecondsOf(pre::QueryOp query) {
  auto seconds = query->getAttrOfType<FloatAttr>(measuredName);
  return seconds ? std::optional(seconds.getValueAsDouble()) : std::nullopt;
}

void setMeasuredSeconds(pre::QueryOp query, double seconds) {
  query->setAttr(measuredName,
                 Builder(query.getContext()).getF64FloatAttr(seconds));
}

} // namespace asap
