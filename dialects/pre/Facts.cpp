#include "dialects/pre/Facts.h"

using namespace mlir;

namespace asap::pre {

Deployment Deployment::of(ModuleOp module) {
  Deployment result;
  auto ops = module.getOps<DeploymentOp>();
  if (ops.empty())
    return result;
  DeploymentOp op = *ops.begin();
  auto price = [](FloatAttr given, double &value) {
    value = given ? given.getValueAsDouble() : value;
  };
  result.arrival = op.getArrival().value_or(result.arrival);
  result.families = op.getFamiliesAttr();
  result.windows = op.getWindowsAttr();
  result.rawData = !op.getNoRawData();
  result.keepsQueryState = !op.getNoQueryState();
  result.lookback = op.getLookback().value_or(result.lookback);
  result.subqueryStep = op.getSubqueryStep().value_or(result.subqueryStep);
  result.prometheusVersion = op.getPrometheusVersion().value_or("");
  result.horizon = op.getHorizon().value_or(result.horizon);
  price(op.getCpuSecondAttr(), result.cpuSecond);
  // Unless it has a price of its own, ingestion runs on the same CPUs.
  result.ingestCpuSecond = result.cpuSecond;
  price(op.getIngestCpuSecondAttr(), result.ingestCpuSecond);
  price(op.getMemoryGbSecondAttr(), result.memoryGbSecond);
  price(op.getDiskGbSecondAttr(), result.diskGbSecond);
  price(op.getScannedGbAttr(), result.scannedGb);
  price(op.getMaxCoresAttr(), result.maxCores);
  price(op.getMaxMemoryGbAttr(), result.maxMemoryGb);
  price(op.getMaxDiskGbAttr(), result.maxDiskGb);
  result.model = op.getModel().value_or(result.model);
  result.objective = op.getObjective().value_or(result.objective);
  result.calibration = op.getCalibrationAttr();
  result.target = op.getTargetAttr();
  return result;
}

static bool allows(ArrayAttr list, StringRef name) {
  return !list || llvm::is_contained(list.getAsValueRange<StringAttr>(), name);
}

bool Deployment::allowsFamily(StringRef name) const {
  return allows(families, name);
}

bool Deployment::allowsWindow(StringRef name) const {
  return allows(windows, name);
}

std::optional<int64_t> declaredDistinct(SourceOp source, StringRef label) {
  for (DictionaryAttr counts :
       {source.getDistinctAttr(), source.getMaxDistinctAttr()})
    if (auto count = counts ? counts.getAs<IntegerAttr>(label) : nullptr)
      return count.getInt();
  return std::nullopt;
}

std::optional<std::pair<double, double>> promisedRange(SourceOp source,
                                                       StringRef column) {
  DictionaryAttr ranges = source.getRangeAttr();
  if (auto range = ranges ? ranges.getAs<DenseF64ArrayAttr>(column) : nullptr)
    return std::pair(range[0], range[1]);
  return std::nullopt;
}

} // namespace asap::pre
