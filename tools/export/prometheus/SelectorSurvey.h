// Finds the selectors that name no one metric, wherever the inputs hold PromQL.

#ifndef ASAP_TOOLS_EXPORT_PROMETHEUS_SELECTORSURVEY_H
#define ASAP_TOOLS_EXPORT_PROMETHEUS_SELECTORSURVEY_H

#include "passes/target/prometheus/OpenSelectors.h"
#include "tools/input/Yaml.h"

namespace asap::prometheus {

/// Besides the queries, planned or rejected, these are alerts' templates, and
/// dashboards' variables, annotations and hidden targets.
OpenSelectors
surveySelectors(mlir::ModuleOp module,
                llvm::ArrayRef<std::unique_ptr<input::YamlFile>> files);

} // namespace asap::prometheus

#endif // ASAP_TOOLS_EXPORT_PROMETHEUS_SELECTORSURVEY_H
