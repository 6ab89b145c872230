#include "tools/server/Metrics.h"

#include "dialects/support/Number.h"

#include <algorithm>
#include <ctime>
#include <fstream>
#include <unistd.h>

namespace asap::server {
namespace {

class Exposition {
public:
  /// Starts a metric. A name that ends in `_total` is a counter's.
  void declare(const std::string &metric, const char *help,
               const char *type = "gauge") {
    name = metric;
    text += "# HELP " + name + ' ' + help + "\n# TYPE " + name + ' ' +
            (name.ends_with("_total") ? "counter" : type) + '\n';
  }
  /// `rest` is what follows the metric's name: a suffix, and labels.
  void sample(const std::string &rest, double value) {
    text += name + rest + ' ' + formatNumber(value) + '\n';
  }
  void sample(const char *label, std::string_view text, double value) {
    sample('{' + std::string(label) + "=\"" + std::string(text) + "\"}", value);
  }
  void add(const std::string &metric, const char *help, double value) {
    declare(metric, help);
    sample("", value);
  }

  std::string text;

private:
  std::string name;
};

void addTraffic(Exposition &out, const Traffic &traffic) {
  out.declare("asap_request_duration_seconds",
              "Time to the start of a reply, by where it came from.",
              "histogram");
  for (const auto &[source, latencies] : traffic.sources) {
    std::string labels = "{source=\"" + std::string(source) + '"';
    for (size_t i = 0; i < latencyBounds.size(); ++i)
      out.sample("_bucket" + labels + ",le=\"" +
                     formatNumber(latencyBounds[i]) + "\"}",
                 latencies.within[i]);
    out.sample("_bucket" + labels + ",le=\"+Inf\"}", latencies.count);
    out.sample("_sum" + labels + '}', latencies.seconds);
    out.sample("_count" + labels + '}', latencies.count);
  }
  out.declare("asap_forwarded_requests_total",
              "Requests forwarded, by reason.");
  for (const auto &[reason, count] : traffic.reasons)
    out.sample("reason", reason, count);
  out.add("asap_forward_failures_total",
          "Forwarded requests that got no whole reply.",
          traffic.failedForwards);
  out.declare("asap_refused_requests_total", "Requests refused, by reason.");
  out.sample("reason", "write", traffic.forbidden);
  out.sample("reason", "limit", traffic.overLimit);
  out.add("asap_requests_in_flight", "Requests under way.", traffic.underWay);
}

void addPlan(Exposition &out, const Status &status) {
  out.add("asap_planned", "1 once there is a plan.", status.waitingFor.empty());
  out.declare("asap_queries",
              "The workload's queries, by where they are answered.");
  for (const char *source : {"plan", "mixed", "upstream"})
    out.sample(
        "source", source,
        std::ranges::count(status.queries, source, &QueryStatus::source));
  out.add("asap_as_written_seconds_total",
          "What the answers from the plan would have taken the upstream.",
          status.asWrittenSeconds);
  out.add("asap_spent_seconds_total",
          "Time spent on answering, following and auditing.",
          status.spentSeconds);
  out.add("asap_backfill_seconds_total", "Time spent on reading history.",
          status.fillingSeconds);
}

void addState(Exposition &out, const Status &status) {
  double series = 0, filled = status.waitingFor.empty(), troubled = 0;
  for (const FeedStatus &feed : status.feeds) {
    series += feed.series;
    filled = std::min(filled, feed.filled);
    troubled += !feed.problem.empty();
  }
  out.add("asap_series", "Series that are followed.", series);
  out.add("asap_backfill_ratio",
          "The share of its history that the least filled selector has.",
          filled);
  out.add("asap_selectors_failing", "Selectors that cannot be followed.",
          troubled);
  out.declare("asap_state_bytes", "Memory that state takes, by kind.");
  out.sample("kind", "samples", status.sampleBytes);
  out.sample("kind", "steps", status.keptStepBytes);
  out.add("asap_memory_limit_bytes", "The value of --memory.",
          status.memoryLimitBytes);
  out.add("asap_disk_bytes", "The size of the saved state.", status.diskBytes);
  out.add("asap_disk_failing", "1 while state cannot be saved.",
          !status.diskProblem.empty());
  out.add("asap_upstream_reads_total", "Our own requests to the upstream.",
          status.upstreamReads);
  out.add("asap_upstream_read_failures_total", "Those of them that failed.",
          status.failedUpstreamReads);
  out.add("asap_upstream_samples_total", "Samples read from the upstream.",
          status.samplesRead);
  out.declare("asap_audit_checks_total",
              "Checks against the upstream, by kind.");
  out.sample("kind", "answer", status.audit.answersChecked);
  out.sample("kind", "slice", status.audit.slicesChecked);
  out.add("asap_audit_mismatches_total", "Checks that found a difference.",
          status.audit.mismatches);
}

} // namespace

uint64_t residentBytes() {
  uint64_t mapped = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

std::string writeMetrics(const Status &status, const Traffic &traffic) {
  Exposition out;
  addTraffic(out, traffic);
  addPlan(out, status);
  addState(out, status);
  out.add("process_cpu_seconds_total", "CPU time of this process.",
          static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  out.add("process_resident_memory_bytes", "Memory that this process holds.",
          residentBytes());
  return out.text;
}

} // namespace asap::server
