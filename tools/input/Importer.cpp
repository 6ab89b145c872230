#include "tools/input/Importer.h"

#include "dialects/asap/accuracy/AccuracyModel.h"
#include "passes/frontend/Origin.h"
#include "passes/frontend/sql/Schema.h"
#include "tools/input/Merge.h"

#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap {
namespace {

constexpr double defaultFailure = 0.01;

ErrorMetric convert(input::Metric metric) {
  return *parseErrorMetric(input::spell(metric));
}

tl::expected<Measurement, std::string>
convert(const input::Measurement &measured, MLIRContext *context) {
  const Family *family = familiesOf(context).find(measured.family);
  if (!family)
    return tl::unexpected("no family '" + measured.family + "' is loaded");
  const Family::Statistic *statistic =
      family->findStatistic(measured.statistic);
  if (!statistic || statistic->metric != convert(measured.metric))
    return tl::unexpected(measured.family + " does not answer '" +
                          measured.statistic + "' with " +
                          input::spell(measured.metric).str() + " error");
  Params params;
  SmallVector<StringRef> names;
  for (const Family::Parameter &parameter : family->parameters()) {
    names.push_back(parameter.name);
    if (auto given = measured.params.find(parameter.name);
        given != measured.params.end())
      params.push_back(given->second);
  }
  if (params.size() != names.size() || measured.params.size() != names.size())
    return tl::unexpected("the params of " + measured.family + " are {" +
                          llvm::join(names, ", ") + "}");
  return family->validate(params).map([&] {
    return Measurement{
        FamilyAttr::get(context, *family, params),
        StringAttr::get(context, measured.statistic),
        pre::AccuracyAttr::get(context, statistic->metric, measured.error,
                               measured.failure, pre::Scope::Value,
                               Evidence::Measured, /*tolerant=*/false)};
  });
}

/// The dialect spells its enumerations as workload files do.
template <typename To, typename From>
std::optional<To> respell(std::optional<From> value) {
  return value ? pre::symbolizeEnum<To>(input::spell(*value)) : std::nullopt;
}

class Importer {
public:
  explicit Importer(ModuleOp module)
      : builder(OpBuilder::atBlockEnd(module.getBody())) {}

  LogicalResult add(const input::Deployment &deployment) {
    if (!deployment.position)
      return success();
    auto op = create<pre::DeploymentOp>(*deployment.position);
    op.setArrival(respell<pre::Arrival>(deployment.arrival));
    // The session replaces the name with the profile.
    if (deployment.target && *deployment.target != "embedded")
      op.setTargetAttr(builder.getDictionaryAttr(
          builder.getNamedAttr("name", getAttr(*deployment.target))));
    op.setFamiliesAttr(getAttr(deployment.families));
    op.setWindowsAttr(getAttr(deployment.windows));
    op.setNoRawData(deployment.rawData == false);
    op.setNoQueryState(deployment.keepsQueryState == false);
    op.setLookbackAttr(getAttr(deployment.lookback));
    op.setSubqueryStepAttr(getAttr(deployment.subqueryStep));
    op.setPrometheusVersionAttr(getAttr(deployment.prometheusVersion));
    op.setCpuSecondAttr(getAttr(deployment.cpuSecond));
    op.setIngestCpuSecondAttr(getAttr(deployment.ingestCpuSecond));
    op.setMemoryGbSecondAttr(getAttr(deployment.memoryGbSecond));
    op.setCalibrationAttr(getAttr(deployment.calibration));
    op.setHorizonAttr(getAttr(deployment.horizon));
    op.setDiskGbSecondAttr(getAttr(deployment.diskGbSecond));
    op.setScannedGbAttr(getAttr(deployment.scannedGb));
    op.setModel(respell<pre::CostModelKind>(deployment.model));
    op.setObjective(respell<pre::Objective>(deployment.objective));
    op.setMaxCoresAttr(getAttr(deployment.maxCores));
    op.setMaxMemoryGbAttr(getAttr(deployment.maxMemoryGb));
    op.setMaxDiskGbAttr(getAttr(deployment.maxDiskGb));

    SmallVector<Attribute> model;
    for (const input::Measurement &measured : deployment.measurements) {
      auto entry = convert(measured, builder.getContext());
      if (!entry)
        return emitError(locate(measured.position), entry.error());
      model.push_back(entry->toAttribute());
    }
    if (!model.empty())
      op->setAttr(accuracyModelAttrName, builder.getArrayAttr(model));
    return success();
  }

  void add(StringRef name, const input::Source &source) {
    auto op = create<pre::SourceOp>(source.position);
    op.setSymName(name);
    if (source.table) {
      pre::SchemaType schema = sql::toSchema(
          builder.getContext(), *source.table, source.time.value_or(""));
      op.setTable(schema);
      op.setGuessedTime(schema.getTime() && !source.time);
      sql::noteColumnTypes(op, *source.table);
      if (auto key = source.sortKey.value_or(source.table->sortKey);
          !key.empty())
        op.setSortKeyAttr(getAttr(key));
      if (auto key = source.partitionKey.value_or(source.table->partitionKey);
          !key.empty())
        op.setPartitionKeyAttr(getAttr(key));
      op.setPartitionWidthAttr(getAttr(source.partitionWidth
                                           ? source.partitionWidth
                                           : source.table->partitionWidth));
    }
    op.setRowsAttr(getAttr(source.rows));
    op.setRowsPerSecondAttr(getAttr(source.rowsPerSecond));
    op.setAppendOnly(source.appendOnly.value_or(false));
    op.setMetricType(respell<pre::MetricType>(source.type));
    op.setSeriesAttr(getAttr(source.series));
    op.setIntervalAttr(getAttr(source.interval));
    op.setSteady(source.steady.value_or(false));
    op.setDistinctAttr(getAttr(source.distinct));
    op.setMaxDistinctAttr(getAttr(source.maxDistinct));
    op.setRangeAttr(getAttr(source.range));
  }

  void add(const input::Query &query) {
    const input::Settings &settings = query.settings;
    auto op = create<pre::QueryOp>(query.position);
    op.setQueryName(query.name);
    op.setLanguage(respell<pre::QueryLanguage>(settings.language));
    op.setText(query.text);
    if (!query.parameters.empty())
      op.setParametersAttr(getAttr(query.parameters));
    setBindings(op, query.variables);
    if (query.measuredSeconds)
      setMeasuredSeconds(op, *query.measuredSeconds);
    op.setEveryAttr(getAttr(settings.every));
    if (settings.phase > 0)
      op.setPhaseAttr(getAttr(settings.phase));
    if (settings.range) {
      op.setRangeAttr(getAttr(settings.range->span));
      op.setStepAttr(getAttr(settings.range->step));
    }
    op.setPredictable(!settings.every && settings.predictable == true);
    op.setUnpredictable(settings.every && settings.predictable == false);
    op.setLatencyAttr(getAttr(settings.latency));
    if (!settings.isExact())
      op.setAccuracyAttr(getAccuracy(settings));

    if (query.rule) {
      op.setGroup(query.rule->group);
      setQueryOffset(op, query.rule->queryOffset);
      setExternalLabels(op, query.rule->externalLabels);
      if (query.rule->records.empty())
        op.setAlert(true);
      else
        op.setRecords(query.rule->records);
      if (op.getAlert() && query.rule->alertName != query.name)
        op.setAlertName(query.rule->alertName);
      if (query.rule->pendingFor > 0)
        op.setPendingForAttr(getAttr(query.rule->pendingFor));
      if (query.rule->keepFiringFor > 0)
        op.setKeepFiringForAttr(getAttr(query.rule->keepFiringFor));
      op.setLabelsAttr(getAttr(query.rule->labels));
      if (query.rule->limit > 0)
        op.setLimitAttr(getAttr(query.rule->limit));
    }
    if (!query.rejected.empty())
      op.reject(query.rejected);
  }

private:
  Location locate(const input::Position &at) {
    return FileLineColLoc::get(builder.getContext(), at.file, at.line,
                               at.column);
  }

  /// An op with nothing set yet.
  template <typename Op>
  Op create(const input::Position &position) {
    return cast<Op>(builder.create(
        OperationState(locate(position), Op::getOperationName())));
  }

  pre::AccuracyAttr getAccuracy(const input::Settings &settings) {
    std::optional<ErrorMetric> metric;
    if (settings.metric)
      metric = convert(*settings.metric);
    return pre::AccuracyAttr::get(
        builder.getContext(), metric, *settings.error,
        settings.failure.value_or(defaultFailure),
        respell<pre::Scope>(settings.scope).value_or(pre::Scope::Value),
        *parseEvidence(
            input::spell(settings.evidence.value_or(input::Evidence::Fitted))),
        settings.thresholds == input::Thresholds::Tolerant);
  }

  IntegerAttr getAttr(int64_t value) {
    return builder.getI64IntegerAttr(value);
  }
  FloatAttr getAttr(double value) { return builder.getF64FloatAttr(value); }
  StringAttr getAttr(const std::string &text) {
    return builder.getStringAttr(text);
  }
  DenseF64ArrayAttr getAttr(const std::pair<double, double> &bounds) {
    return builder.getDenseF64ArrayAttr({bounds.first, bounds.second});
  }
  ArrayAttr getAttr(const std::vector<std::string> &names) {
    return builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(names));
  }
  /// Null if it is empty.
  template <typename T>
  DictionaryAttr getAttr(const std::map<std::string, T> &map) {
    NamedAttrList entries;
    for (const auto &[name, value] : map)
      entries.append(name, getAttr(value));
    return map.empty() ? nullptr : entries.getDictionary(builder.getContext());
  }
  /// Null if it is absent.
  template <typename T>
  auto getAttr(const std::optional<T> &value) -> decltype(getAttr(*value)) {
    return value ? getAttr(*value) : nullptr;
  }

  OpBuilder builder;
};
} // namespace

OwningOpRef<ModuleOp> importWorkload(const input::Workload &workload,
                                     MLIRContext &context) {
  std::vector<OwningOpRef<ModuleOp>> modules;
  for (const input::IRFile &file : workload.irFiles) {
    modules.push_back(
        parseSourceString<ModuleOp>(file.text, &context, file.path));
    if (!modules.back())
      return nullptr;
  }

  modules.emplace_back(ModuleOp::create(UnknownLoc::get(&context)));
  Importer importer(*modules.back());
  if (failed(importer.add(workload.deployment)))
    return nullptr;
  for (const auto &[name, source] : workload.sources)
    importer.add(name, source);
  for (const input::Query &query : workload.queries)
    importer.add(query);

  OwningOpRef<ModuleOp> module = mergeModules(std::move(modules));
  if (!module)
    return nullptr;

  // The IR has no way to say `true` for these, so merging cannot see a clash.
  const input::Deployment &stated = workload.deployment;
  for (auto op : module->getOps<pre::DeploymentOp>()) {
    if ((op.getNoRawData() && stated.rawData == true) ||
        (op.getNoQueryState() && stated.keepsQueryState == true)) {
      op.emitError("this deployment rules out what the one at ")
          << stated.position->str() << " allows";
      return nullptr;
    }
  }
  return module;
}

} // namespace asap
