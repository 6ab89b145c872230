// The checks of deployments, sources and queries.

#include "dialects/catalog/Semantics.h"
#include "dialects/pre/Ops.h"
#include <cmath>

using namespace mlir;
using namespace asap::pre;

static bool isNonNegative(FloatAttr number) {
  return !number || (std::isfinite(number.getValueAsDouble()) &&
                     number.getValueAsDouble() >= 0);
}

LogicalResult DeploymentOp::verify() {
  if (*(*this)->getBlock()->getOps<DeploymentOp>().begin() != *this)
    return emitOpError("may appear only once in a workload");
  if (!llvm::all_of(ArrayRef{getCpuSecondAttr(), getIngestCpuSecondAttr(),
                             getMemoryGbSecondAttr(), getDiskGbSecondAttr(),
                             getScannedGbAttr(), getMaxCoresAttr(),
                             getMaxMemoryGbAttr(), getMaxDiskGbAttr()},
                    isNonNegative))
    return emitOpError(
        "needs prices and limits that are finite and at least 0");
  if (getPrometheusVersion())
    if (auto known = Semantics::parse(*getPrometheusVersion()); !known)
      return emitOpError("has a wrong prometheus_version: ") << known.error();
  if (getWindows())
    for (StringRef window : getWindows()->getAsValueRange<StringAttr>())
      if (!llvm::is_contained({"tumbling", "sliding", "exponential", "counter"},
                              window))
        return emitOpError("allows the windows tumbling, sliding, "
                           "exponential and counter, found '")
               << window << "'";
  return success();
}

LogicalResult SourceOp::verify() {
  if (getSymName().empty())
    return emitOpError("needs a name");
  if (getTable()) {
    if (cast<SchemaType>(*getTable()).getKind() != ResultKind::Relation)
      return emitOpError("needs a relation as its table");
    if (getMetricType() || getSeries() || getInterval())
      return emitOpError("is a table, so it has no type, series or interval");
  } else if (getRows() || getRowsPerSecondAttr()) {
    return emitOpError("is a metric, so it has series and not rows");
  }
  if (getSteady() && !getInterval())
    return emitOpError("can be steady only as a metric with an interval");
  if (!isNonNegative(getRowsPerSecondAttr()))
    return emitOpError("needs rows_per_second to be finite and at least 0");

  for (DictionaryAttr counts : {getDistinctAttr(), getMaxDistinctAttr()})
    for (NamedAttribute fact :
         counts ? counts.getValue() : ArrayRef<NamedAttribute>()) {
      auto count = dyn_cast<IntegerAttr>(fact.getValue());
      if (!count || !count.getType().isSignlessInteger(64) ||
          count.getInt() < 1)
        return emitOpError("needs a distinct count of at least 1 for ")
               << fact.getName();
    }
  if (getRange())
    for (NamedAttribute fact : getRangeAttr()) {
      auto range = dyn_cast<DenseF64ArrayAttr>(fact.getValue());
      if (!range || range.size() != 2 || !(range[0] <= range[1]))
        return emitOpError("needs a least and then a greatest value for ")
               << fact.getName();
    }
  return success();
}

LogicalResult QueryOp::verify() {
  if (getQueryName().empty())
    return emitOpError("needs a name");
  if (getText().has_value() != getLanguage().has_value())
    return emitOpError("needs its text and its language together");
  if (getInput() ? getRejected().has_value() : !getText() && !getRejected())
    return emitOpError("needs a result or text, and no result if rejected");
  if (getRange().has_value() != getStep().has_value())
    return emitOpError("needs 'range' and 'step' together");
  if (getPhase() && !(*getPhase() >= 0 && *getPhase() < getEvery().value_or(0)))
    return emitOpError("needs a phase of at least 0 and less than 'every'");
  if (getPredictable() && getUnpredictable())
    return emitOpError("cannot be both predictable and unpredictable");
  if (getRecords() && (getAlert() || getRecords()->empty()))
    return emitOpError("either records a named metric or is an alert");
  bool isRule = getRecords() || getAlert();
  if (isRule && getRange())
    return emitOpError("is a rule, so it has no range");
  if (getLabels())
    for (NamedAttribute label : getLabelsAttr())
      if (!isa<StringAttr>(label.getValue()))
        return emitOpError("needs a string for the label ") << label.getName();
  if (!getInput())
    return success();

  using enum ResultKind;
  if (getColumns() &&
      getColumns()->size() != schemaOf(getInput()).getFields().size())
    return emitOpError(
        "needs a name in 'columns' for each column of its result");
  if (isRule || getRange())
    return expectKind(*this, getInput(), {Instant, Scalar});
  return expectKind(*this, getInput(), {Instant, Range, Scalar, Relation});
}

AccuracyAttr QueryOp::getTarget() {
  return getAccuracy().value_or(AccuracyAttr::getExact(getContext()));
}

void QueryOp::addNote(const Twine &note) {
  SmallVector<Attribute> notes;
  if (getNotes())
    llvm::append_range(notes, getNotesAttr());
  Attribute added = StringAttr::get(getContext(), note);
  if (llvm::is_contained(notes, added))
    return;
  notes.push_back(added);
  setNotesAttr(ArrayAttr::get(getContext(), notes));
}

void QueryOp::reject(const Twine &reason) {
  getInputMutable().clear();
  setRejectedAttr(StringAttr::get(getContext(), reason));
}
