// The series runtime: replays samples through a workload, unplanned or planned,
// and hands over the result of each evaluation.

#ifndef ASAP_TOOLS_RUNTIME_RUNTIME_H
#define ASAP_TOOLS_RUNTIME_RUNTIME_H

#include "tools/runtime/data/SampleSource.h"

#include <functional>
#include <map>
#include <optional>
#include <tl/expected.hpp>

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace asap::runtime {

/// When queries run, in Unix milliseconds. Those that are due together run in
/// module order.
struct Schedule {
  enum class Kind { Cadence, Instants, Range };

  /// Each query at the times of its own grid from `start` to `end`, both
  /// included. One that does not repeat runs at `end`.
  static Schedule onCadence(int64_t start, int64_t end);
  /// Every query at each of these times, on its grid or not.
  static Schedule atInstants(std::vector<int64_t> times);
  /// Every query as one range query, whatever range it has itself.
  static Schedule overRange(int64_t start, int64_t end, int64_t step);

  Kind kind;
  int64_t start, end;
  int64_t step = 0;
  /// Ascending.
  std::vector<int64_t> instants;
  /// Rules warm up before `start`, on their grids, as if they had run since
  /// this time. It defaults to that of the source's first sample.
  std::optional<int64_t> rulesSince;
};

/// The result of one query at one time. Copies are cheap and outlive the
/// replay.
struct Evaluation {
  enum class Kind { Vector, Scalar, String, Matrix, Error };
  struct Element {
    std::shared_ptr<const LabelSet> labels;
    double value;
    /// Null for a float.
    HistogramPtr histogram;
  };
  struct Window {
    std::shared_ptr<const LabelSet> labels;
    std::vector<int64_t> times;
    std::vector<double> values;
    /// Empty, or with an entry for each sample.
    std::vector<HistogramPtr> histograms;
  };
  struct Alert {
    /// With the rule's labels and `alertname`.
    std::shared_ptr<const LabelSet> labels;
    bool isFiring;
  };

  /// Its place among the module's `pre.query` ops, rejected ones included.
  size_t query;
  /// A query with a range of its own is evaluated at several times in one run.
  int64_t runTime, time;
  Kind kind;
  /// A vector in PromQL's order, or a scalar as one element with no labels. A
  /// recording rule's has the rule's name and labels.
  std::vector<Element> elements;
  /// A range vector, sorted by labels.
  std::vector<Window> windows;
  /// The string, or why the evaluation failed.
  std::string text;
  /// For an alerting rule, whose `elements` are its expression's: the alerts
  /// that are pending or firing.
  std::optional<std::vector<Alert>> alerts;
};

/// CPU times are the calling thread's, in seconds, and leave out the callback.
struct Statistics {
  /// Pulling samples from the source.
  double loadingCpu = 0;
  /// Storing samples and building panes, up to the first run and after it. The
  /// backfill includes the rules' warm-up, which no other figure counts.
  double backfillCpu = 0, ingestionCpu = 0;
  double queryCpu = 0;

  uint64_t samplesBackfilled = 0, samplesIngested = 0;
  /// Raw samples in the windows and pane edges that queries read.
  uint64_t samplesRead = 0;
  /// Stored states, of one series and pane each, that queries merged.
  uint64_t panesMerged = 0;
  uint64_t evaluations = 0, failedEvaluations = 0;

  /// The most that was held at one time: of each kind, and of both together.
  size_t peakSampleBytes = 0, peakStateBytes = 0, peakBytes = 0;
  size_t peakSeries = 0, peakDiskBytes = 0;
};

struct Observer {
  std::function<void(const Evaluation &)> onEvaluation;
  /// Optional. Takes the share of the backfill, and then of the runs, that is
  /// done.
  std::function<void(bool backfilling, double share)> onProgress;
};

/// Runs a verified module that has been through the frontend and holds no
/// `asap.choice` that a query reads. A query with no result is left out. An
/// evaluation that fails is a result like any other. The replay itself fails if
/// the module cannot run or the data breaks a source's promise.
tl::expected<Statistics, std::string> replay(mlir::ModuleOp module,
                                             const SampleSource &source,
                                             const Schedule &schedule,
                                             const Observer &observer);

/// The samples that a replay would need of each metric that it reads. The name
/// is empty for selectors that name no metric. Rules warm up only if the
/// schedule has `rulesSince`.
tl::expected<std::map<std::string, TimeSpan>, std::string>
findNeededSpans(mlir::ModuleOp module, const Schedule &schedule);

/// The same for each of the source's series, or nothing if no query selects it.
tl::expected<std::vector<std::optional<TimeSpan>>, std::string>
findNeededSpans(mlir::ModuleOp module, const SampleSource &source,
                const Schedule &schedule);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_RUNTIME_H
