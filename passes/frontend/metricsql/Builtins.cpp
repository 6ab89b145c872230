#include "passes/frontend/metricsql/Builtins.h"

#include "dialects/catalog/Functions.h"
#include "dialects/catalog/Measures.h"

#include <llvm/ADT/StringRef.h>

namespace asap::metricsql {
namespace {
using catalog::Function, catalog::Measure;
using enum FunctionInfo::Kind;
constexpr bool keepsName = true;

constexpr OperatorInfo operatorTable[] = {
    {"if", OperatorInfo::Set, 0, "and"},
    {"ifnot", OperatorInfo::Set, 0, "unless"},
    {"default", OperatorInfo::Set, -1, "or"},
};

std::vector<FunctionInfo> listFunctions() {
  // Each of these is a shorthand, or has a lowering of its own.
  std::vector<FunctionInfo> table = {
      {"rollup_rate", RollupRate, "r"},
      {"median_over_time", PlainRollup, "r", "quantile", keepsName},
      {"avg", Aggregate, "v*v", "avg"},
      {"count", Aggregate, "v*v", "count"},
      {"group", Aggregate, "v*v", "group"},
      {"max", Aggregate, "v*v", "max"},
      {"min", Aggregate, "v*v", "min"},
      {"stddev", Aggregate, "v*v", "stddev"},
      {"stdvar", Aggregate, "v*v", "stdvar"},
      {"sum", Aggregate, "v*v", "sum"},
      {"median", Aggregate, "v*v", "quantile"},
      {"quantile", Aggregate, "nv", "quantile"},
      {"count_values", Aggregate, "lv", "count_values"},
      {"distinct", Distinct, "v*v"},
      {"topk", Top, "nv", "topk"},
      {"bottomk", Top, "nv", "bottomk"},
      {"topk_avg", TopOfGraph, "nv?s", "avg"},
      {"topk_last", TopOfGraph, "nv?s", "last"},
      {"topk_max", TopOfGraph, "nv?s", "max"},
      {"topk_median", TopOfGraph, "nv?s", "quantile"},
      {"topk_min", TopOfGraph, "nv?s", "min"},
      {"bottomk_avg", TopOfGraph, "nv?s", "avg"},
      {"bottomk_last", TopOfGraph, "nv?s", "last"},
      {"bottomk_max", TopOfGraph, "nv?s", "max"},
      {"bottomk_median", TopOfGraph, "nv?s", "quantile"},
      {"bottomk_min", TopOfGraph, "nv?s", "min"},

      {"clamp", Total, "vnn", "", keepsName},
      {"round", Partial, "v?n", "", keepsName},
      {"absent", Absent, "v"},
      {"absent_over_time", Absent, "r"},
      {"histogram_quantile", Histogram, "nv"},
      {"histogram_share", Histogram, "nv"},
      {"alias", Labels, "vs"},
      {"label_copy", Labels, "v*ll"},
      {"label_del", Labels, "v*l"},
      {"label_join", Labels, "vls*l"},
      {"label_replace", Labels, "vlssp"},
      {"label_set", Labels, "v*ls"},
      {"end", Nullary, ""},
      {"pi", Nullary, ""},
      {"start", Nullary, ""},
      {"step", Nullary, ""},
      {"time", Nullary, ""},
      {"scalar", Scalar, "v"},
      {"sort", Sort, "v"},
      {"sort_desc", Sort, "v"},
      {"union", Union, "v*v"},
      {"vector", Union, "v"},
  };
  for (const Function &row : catalog::functions()) {
    if (!row.is(Function::InMetricsQL))
      continue;
    if (row.is(Function::OfDate))
      table.push_back({row.name, Date, "?v"});
    else
      table.push_back({row.name,
                       row.is(Function::StaysFinite) ? Total : Partial,
                       "v" + std::string(row.parameters.substr(1)), "",
                       row.is(Function::KeepsNameInMetricsQL)});
  }
  for (const Measure &row : catalog::measures()) {
    if (row.metricsql.empty())
      continue;
    // What follows the value, the steps and the window.
    std::string numbers(row.signature.substr(5));
    for (llvm::StringRef name : llvm::split(row.metricsql, ' '))
      table.push_back(
          {name, row.is(Measure::AsInPromQL) ? PlainRollup : Rollup,
           row.is(Measure::WindowLast) ? numbers + "r" : "r" + numbers,
           llvm::StringRef(row.name).split('_').second,
           row.is(Measure::KeepsNameInMetricsQL)});
  }
  return table;
}
} // namespace

const OperatorInfo *findOperator(std::string_view name) {
  for (const OperatorInfo &op : operatorTable)
    if (llvm::StringRef(name).equals_insensitive(op.name))
      return &op;
  const OperatorInfo *op = promql::findOperator(name);
  return op && op->kind != OperatorInfo::Trim ? op : nullptr;
}

std::string FunctionInfo::parameters(size_t count) const {
  size_t mark = std::min(signature.find_first_of("?*"), signature.size());
  std::string letters = signature.substr(0, mark);
  while (mark < signature.size() && letters.size() < count) {
    letters += signature.substr(mark + 1);
    if (signature[mark] == '?')
      break;
  }
  return letters;
}

std::span<const FunctionInfo> functions() {
  static const std::vector<FunctionInfo> table = listFunctions();
  return table;
}

const FunctionInfo *findFunction(std::string_view name) {
  for (const FunctionInfo &function : functions())
    if (llvm::StringRef(name).equals_insensitive(function.name))
      return &function;
  return nullptr;
}

} // namespace asap::metricsql
