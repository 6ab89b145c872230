#include "tools/run/StaleMarkers.h"

#include "dialects/pre/Ops.h"
#include "tools/facts/Sampling.h"
#include "tools/run/WantedLabels.h"
#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/storage/Labels.h"

#include "llvm/Support/FormatVariadic.h"

namespace asap::run {

tl::expected<void, std::string> NaNChoices::add(llvm::StringRef text) {
  size_t equals = text.rfind('=');
  bool isNamed = equals != llvm::StringRef::npos;
  llvm::StringRef word = isNamed ? text.substr(equals + 1) : text;
  if (word != "stale" && word != "value")
    return tl::unexpected("expected stale or value, found '" + word.str() +
                          "'");
  Meaning meaning = word == "stale" ? Meaning::Stale : Meaning::Value;
  if (byMetric
          .try_emplace(isNamed ? text.take_front(equals).str() : "", meaning)
          .first->second != meaning)
    return tl::unexpected("'" + text.str() + "' contradicts an earlier choice");
  return {};
}

std::optional<NaNChoices::Meaning> NaNChoices::find(const std::string &metric,
                                                    bool isCounter) const {
  if (auto named = byMetric.find(metric); named != byMetric.end())
    return named->second;
  if (isCounter)
    return Meaning::Stale;
  auto rest = byMetric.find("");
  return rest == byMetric.end() ? std::nullopt : std::optional(rest->second);
}

/// The first of these decides: the workload's `type`, a `# TYPE` line, and then
/// the metric's name or its being read by a function for counters.
static bool isCounter(const std::string &metric, pre::SourceOp source,
                      const facts::Declarations &declarations,
                      const Wants &wants) {
  if (source && source.getMetricType())
    return source.getMetricType() == pre::MetricType::Counter;
  if (llvm::StringRef type = facts::declaredType(metric, declarations);
      !type.empty())
    return type == "counter";
  return facts::isNamedAsCounter(metric) ||
         wants.contains({Want::Kind::Counter});
}

tl::expected<void, std::string> markStale(LoadedData &data,
                                          const NaNChoices &choices,
                                          mlir::ModuleOp module,
                                          const runtime::Schedule &schedule) {
  if (data.nans.empty())
    return {};
  auto needed = runtime::findNeededSpans(module, *data.source, schedule);
  if (!needed)
    return tl::unexpected("asap: error: " + needed.error());
  mlir::SymbolTable sources(module);
  std::map<std::string, Wants> wants = findWants(module);
  std::map<std::string, std::optional<NaNChoices::Meaning>> meanings;
  for (const LoadedData::NaN &nan : data.nans) {
    const LabelSet &series = data.source->series()[nan.series];
    auto [entry, isNew] = meanings.try_emplace(
        std::string(runtime::labelValue(series, metricNameLabel)));
    auto &[metric, meaning] = *entry;
    if (isNew)
      meaning = choices.find(
          metric, isCounter(metric, sources.lookup<pre::SourceOp>(metric),
                            data.types, wants[metric]));
    std::optional<TimeSpan> read = (*needed)[nan.series];
    if (meaning == NaNChoices::Meaning::Stale)
      data.source->add(nan.series, nan.time, staleMarker());
    else if (!meaning && read && nan.time >= read->first &&
             nan.time <= read->last)
      return tl::unexpected(
          llvm::formatv("{0}:{1}: error: this NaN of {2} may be a value or a "
                        "stale marker, which promtool writes alike: give "
                        "--nan stale or --nan value, or settle just this "
                        "metric, as in --nan {3}=stale",
                        data.files[nan.file], nan.line, formatSeries(series),
                        metric)
              .str());
  }
  return {};
}

} // namespace asap::run
