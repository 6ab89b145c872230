#include "tools/run/Summary.h"

#include "dialects/support/Text.h"
#include "dialects/support/Time.h"
#include "tools/run/Results.h"
#include <cmath>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

namespace asap::run {

namespace {
using runtime::Statistics;
using Table = std::vector<std::vector<std::string>>;

double cpuOf(const Statistics &statistics) {
  return statistics.queryCpu + statistics.ingestionCpu;
}

std::string significant(double value) {
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format("%.3g", value);
  return text;
}

std::string formatSeconds(double seconds) {
  return llvm::formatv("{0:F3} s", seconds);
}

std::string formatBytes(double bytes) {
  for (const char *unit : {" B", " kB", " MB"}) {
    if (bytes < 999.5)
      return significant(bytes) + unit;
    bytes /= 1000;
  }
  return significant(bytes) + " GB";
}

std::string formatError(ErrorMetric metric, double error) {
  if (std::isinf(error))
    return "unbounded";
  return metric == ErrorMetric::Absolute ? significant(error)
                                         : significant(error * 100) + "%";
}

std::string describe(const runtime::Guarantee &guarantee) {
  std::string text(nameOf(guarantee.metric));
  if (guarantee.metric != ErrorMetric::Exact)
    text += " " + formatError(guarantee.metric, guarantee.error);
  if (guarantee.failure > 0)
    text += ", may miss " + significant(guarantee.failure * 100) + "%";
  return text;
}

std::string describeObserved(const QuerySummary &query) {
  double error = query.comparison.worstError;
  if (error == 0)
    return "none";
  // A rank error is known only to lie between two bounds.
  if (query.guarantee.metric == ErrorMetric::Rank)
    return (error > query.guarantee.error ? "over " : "at most ") +
           formatError(ErrorMetric::Rank,
                       std::min(error, query.guarantee.error));
  return formatError(query.guarantee.metric, error);
}

void printTable(llvm::raw_ostream &os, const Table &table,
                llvm::StringRef alignment) {
  os << llvm::join(alignColumns(table, alignment), "\n") << "\n\n";
}

runtime::Comparison totalOf(const std::vector<QuerySummary> &queries) {
  runtime::Comparison total;
  for (const QuerySummary &query : queries)
    total += query.comparison;
  return total;
}

void printJsonOf(llvm::json::OStream &json, const Statistics &statistics) {
  json.attribute("query_cpu_s", statistics.queryCpu);
  json.attribute("ingestion_cpu_s", statistics.ingestionCpu);
  json.attribute("backfill_cpu_s", statistics.backfillCpu);
  json.attribute("loading_cpu_s", statistics.loadingCpu);
  json.attribute("peak_bytes", statistics.peakBytes);
  json.attribute("peak_sample_bytes", statistics.peakSampleBytes);
  json.attribute("peak_state_bytes", statistics.peakStateBytes);
  json.attribute("peak_disk_bytes", statistics.peakDiskBytes);
  json.attribute("peak_series", statistics.peakSeries);
  json.attribute("samples_backfilled", statistics.samplesBackfilled);
  json.attribute("samples_ingested", statistics.samplesIngested);
  json.attribute("samples_read", statistics.samplesRead);
  json.attribute("panes_merged", statistics.panesMerged);
  json.attribute("evaluations", statistics.evaluations);
  json.attribute("failed_evaluations", statistics.failedEvaluations);
}

void printJsonOf(llvm::json::OStream &json, const QuerySummary &query) {
  json.attribute("name", jsonText(query.name));
  json.attributeObject("guarantee", [&] {
    json.attribute("metric", llvm::StringRef(nameOf(query.guarantee.metric)));
    if (query.guarantee.metric == ErrorMetric::Exact)
      return;
    json.attribute("error", query.guarantee.error);
    json.attribute("failure", query.guarantee.failure);
  });
  double error = query.comparison.worstError;
  json.attribute("observed_error",
                 std::isfinite(error) ? llvm::json::Value(error) : nullptr);
  json.attribute("values", query.comparison.values);
  json.attribute("outside_guarantee", query.comparison.misses);
  json.attribute("rounding_sensitive", query.roundingSensitive);
  if (query.comparison.misses > 0)
    json.attribute("first_miss", jsonText(query.comparison.firstMiss));
}

} // namespace

std::vector<std::string> Summary::findFaults() const {
  std::vector<std::string> faults;
  runtime::Verdict verdict;
  for (const QuerySummary &query : queries)
    if (auto status = verdict.add(query); !status)
      faults.push_back("the plan broke its guarantee for '" + query.name +
                       "': it " + status.error());
  if (auto status = verdict.finish(); !status && faults.empty())
    faults.push_back(status.error());
  return faults;
}

void Summary::printText(llvm::raw_ostream &os) const {
  os << "Compared " << planned.evaluations << " evaluations from "
     << formatTime(schedule.start) << " to " << formatTime(schedule.end)
     << ".\n\n";
  Table costs = {{"", "planned", "unplanned"}};
  auto add = [&](const char *what, auto measure, auto format) {
    costs.push_back({what, format(std::invoke(measure, planned)),
                     format(std::invoke(measure, unplanned))});
  };
  auto count = [](uint64_t number) {
    return llvm::formatv("{0:N}", number).str();
  };
  add("CPU", cpuOf, formatSeconds);
  add("  queries", &Statistics::queryCpu, formatSeconds);
  add("  ingestion", &Statistics::ingestionCpu, formatSeconds);
  add("Peak memory", &Statistics::peakBytes, formatBytes);
  add(hasSeries ? "  samples" : "  rows", &Statistics::peakSampleBytes,
      formatBytes);
  add("  state", &Statistics::peakStateBytes, formatBytes);
  if (planned.peakDiskBytes > 0)
    add("Peak disk", &Statistics::peakDiskBytes, formatBytes);
  if (hasSeries) {
    add("Samples read by queries", &Statistics::samplesRead, count);
    add("Stored states merged", &Statistics::panesMerged, count);
  }
  add("CPU for backfill, apart", &Statistics::backfillCpu, formatSeconds);
  add("CPU for loading, apart", &Statistics::loadingCpu, formatSeconds);
  printTable(os, costs, "lrr");

  Table errors = {{"Query", "Guarantee", "Worst error", "Values", "Outside"}};
  for (const QuerySummary &query : queries)
    errors.push_back({query.name, describe(query.guarantee),
                      describeObserved(query), count(query.comparison.values),
                      count(query.comparison.misses)});
  printTable(os, errors, "lllrr");

  for (const QuerySummary &query : queries) {
    if (query.comparison.misses > 0)
      os << query.name << " first missed: " << query.comparison.firstMiss
         << '\n';
    if (query.roundingSensitive > 0)
      os << query.name << " amplifies rounding, which explains "
         << count(query.roundingSensitive) << " of its values differing.\n";
  }
  if (planned.failedEvaluations > 0)
    os << count(planned.failedEvaluations)
       << " of the evaluations failed; a run without --compare shows why.\n";
  runtime::Comparison total = totalOf(queries);
  os << count(total.misses) << " of " << count(total.values)
     << " values are outside their guarantee.\n";
}

void Summary::printJson(llvm::raw_ostream &os) const {
  llvm::json::OStream json(os);
  runtime::Comparison total = totalOf(queries);
  json.object([&] {
    json.attributeObject("summary", [&] {
      json.attribute("planned_cpu_s", cpuOf(planned));
      json.attribute("unplanned_cpu_s", cpuOf(unplanned));
      json.attribute("values", total.values);
      json.attribute("outside_guarantee", total.misses);
      json.attributeObject("planned", [&] { printJsonOf(json, planned); });
      json.attributeObject("unplanned", [&] { printJsonOf(json, unplanned); });
      json.attributeArray("queries", [&] {
        for (const QuerySummary &query : queries)
          json.object([&] { printJsonOf(json, query); });
      });
    });
  });
  os << '\n';
}

} // namespace asap::run
