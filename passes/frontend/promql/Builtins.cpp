#include "passes/frontend/promql/Builtins.h"

#include "dialects/catalog/Functions.h"
#include "dialects/catalog/Measures.h"

#include <llvm/ADT/StringRef.h>

namespace asap::promql {
namespace {
using catalog::Function, catalog::Measure;
using enum OperatorInfo::Kind;
using enum FunctionInfo::Kind;
constexpr ValueType scalar = ValueType::Scalar;
constexpr ValueType instant = ValueType::Instant;
constexpr size_t unbounded = FunctionInfo::unbounded;

constexpr OperatorInfo operatorTable[] = {
    {"^", Arithmetic, powerPrecedence, "pow"},
    {"*", Arithmetic, 5, "mul"},
    {"/", Arithmetic, 5, "div"},
    {"%", Arithmetic, 5, "mod"},
    {"atan2", Arithmetic, 5, "atan2"},
    {"+", Arithmetic, 4, "add"},
    {"-", Arithmetic, 4, "sub"},
    {"==", Comparison, 3, "eq"},
    {"!=", Comparison, 3, "ne"},
    {"<", Comparison, 3, "lt"},
    {"<=", Comparison, 3, "le"},
    {">", Comparison, 3, "gt"},
    {">=", Comparison, 3, "ge"},
    {"</", Trim, 3, "trim_upper"},
    {">/", Trim, 3, "trim_lower"},
    {"and", Set, 2, "and"},
    {"unless", Set, 2, "unless"},
    {"or", Set, 1, "or"},
};

std::vector<FunctionInfo> sorted(std::vector<FunctionInfo> table) {
  std::ranges::sort(table, {}, [](const FunctionInfo &function) {
    return std::pair(function.kind, function.name);
  });
  return table;
}

std::vector<FunctionInfo> listAggregators() {
  std::vector<FunctionInfo> table = {{"limit_ratio", Sample, "nv"},
                                     {"limitk", Sample, "nv"}};
  for (const Measure &row : catalog::measures())
    if (row.is(Measure::AcrossSeries) && !row.is(Measure::OfBuckets))
      table.push_back(
          {row.name, PerGroup, std::string(row.signature.substr(1)) + "v"});
  return sorted(table);
}

FunctionInfo functionFor(const Measure &row) {
  std::string numbers(std::ranges::count(row.signature, 'n'), 'n');
  std::string input = row.is(Measure::OverTime) ? "r" : "v";
  bool ofBuckets = row.is(Measure::OfBuckets);
  return {.name = row.promql,
          .kind = ofBuckets ? Buckets : PerSeries,
          .parameters = ofBuckets || row.is(Measure::WindowLast)
                            ? numbers + input
                            : input + numbers,
          .measure = row.name};
}

std::vector<FunctionInfo> listFunctions() {
  // Each of these has a lowering of its own.
  std::vector<FunctionInfo> table = {
      {"clamp", Clamp, "vnn"},
      {"round", Round, "vn", instant, 1},
      {"timestamp", Timestamp, "v"},
      {"start_timestamp", StartTimestamp, "v"},
      {"histogram_quantiles", BucketQuantiles, "vsnn", instant, 9},
      {"absent", Absent, "v"},
      {"absent_over_time", Absent, "r"},
      {"info", Info, "vv", instant, 1},
      {"label_join", LabelJoin, "vsss", instant, unbounded},
      {"label_replace", LabelReplace, "vssss"},
      {"sort", Sort, "v"},
      {"sort_desc", Sort, "v"},
      {"sort_by_label", SortByLabel, "vs", instant, unbounded},
      {"sort_by_label_desc", SortByLabel, "vs", instant, unbounded},
      {"vector", ToVector, "n"},
      {"scalar", ToScalar, "v", scalar},
      {"pi", Pi, "", scalar}};
  for (const Function &row : catalog::functions()) {
    std::string parameters(row.parameters);
    if (row.is(Function::OfScalars))
      table.push_back({row.name, Math, parameters, scalar});
    else if (row.is(Function::OfDate))
      table.push_back({row.name, Date, "v", instant, 1});
    else if (row.is(Function::InPromQL))
      table.push_back({row.name, Math, "v" + parameters.substr(1)});
  }
  for (const Measure &row : catalog::measures())
    if (!row.promql.empty())
      table.push_back(functionFor(row));
  return sorted(table);
}

constexpr FeatureInfo featureTable[] = {
    {Feature::Anchored, "the anchored modifier", "increase(m[5m] anchored)"},
    {Feature::Smoothed, "the smoothed modifier", "rate(m[5m] smoothed)"},
    {Feature::Fill, "fill modifiers", "a + fill(0) b"},
    {Feature::StartTimestamps, "start timestamps", "start_timestamp(m)"},
    {Feature::TypeAndUnitLabels, "type and unit labels",
     R"(m{__unit__="seconds"})"},
};

template <typename Entry>
const Entry *findKeyword(std::span<const Entry> table, llvm::StringRef name) {
  for (const Entry &entry : table)
    if (name.equals_insensitive(entry.name))
      return &entry;
  return nullptr;
}
} // namespace

std::string typeName(ValueType type) {
  switch (type) {
  case ValueType::Scalar:
    return "scalar";
  case ValueType::String:
    return "string";
  case ValueType::Instant:
    return "instant vector";
  case ValueType::Range:
    return "range vector";
  }
  return {};
}

std::span<const OperatorInfo> operators() { return operatorTable; }
std::span<const FeatureInfo> unsupportedFeatures() { return featureTable; }

std::span<const FunctionInfo> aggregators() {
  static const std::vector<FunctionInfo> table = listAggregators();
  return table;
}

std::span<const FunctionInfo> functions() {
  static const std::vector<FunctionInfo> table = listFunctions();
  return table;
}

const OperatorInfo *findOperator(std::string_view name) {
  return findKeyword(operators(), name);
}

const FunctionInfo *findAggregator(std::string_view name) {
  return findKeyword(aggregators(), name);
}

const FunctionInfo *findFunction(std::string_view name) {
  const FunctionInfo *function = findKeyword(functions(), name);
  return function && function->name == name ? function : nullptr;
}

std::string unsupportedMessage(Feature feature) {
  const auto *info =
      std::ranges::find(featureTable, feature, &FeatureInfo::feature);
  return "not supported: " + std::string(info->name);
}

} // namespace asap::promql
