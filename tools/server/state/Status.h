// What the accelerator tells the status page and `/metrics` about itself.

#ifndef ASAP_TOOLS_SERVER_STATE_STATUS_H
#define ASAP_TOOLS_SERVER_STATE_STATUS_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace asap::server {

struct QueryStatus {
  std::string name, text;
  /// Where a request for it is answered at present: `plan`, `mixed` or
  /// `upstream`. `why` is a sentence.
  std::string source, why;
  uint64_t answered = 0, forwarded = 0;
  /// Wall time: the upstream's for it as written, when its answer was last
  /// checked (0 before that), and ours for all that were `answered`.
  double asWrittenSeconds = 0, answeringSeconds = 0;
};

/// A selector whose samples are followed.
struct FeedStatus {
  std::string selector;
  /// How much history it keeps, in ms, and the share of that which is filled.
  int64_t span = 0;
  double filled = 0;
  uint64_t series = 0, memoryBytes = 0;
  /// Why it is not followed at present. Empty if it is.
  std::string problem;
};

struct AuditStatus {
  uint64_t answersChecked = 0, slicesChecked = 0, mismatches = 0;
  /// A sentence, or empty.
  std::string lastMismatch;
  /// How long the slices take to cover all state once, at the present pace.
  std::optional<double> sweepSeconds;
};

struct Status {
  /// Why there is no plan yet. Empty once there is one.
  std::string waitingFor;
  std::string upstreamVersion;
  /// In ms.
  int64_t lateness = 0;

  /// The plan's prediction, ours and the upstream's together.
  double predictedCores = 0, predictedAsWrittenCores = 0;
  /// The measured saving, in wall time: what the requests that were answered
  /// would have taken upstream, against all that was spent on answering,
  /// following and auditing. Filling is apart, since it happens once.
  double asWrittenSeconds = 0, spentSeconds = 0, fillingSeconds = 0;

  uint64_t memoryLimitBytes = 0, sampleBytes = 0, keptStepBytes = 0;
  uint64_t diskBytes = 0;
  /// Why state cannot be saved at present. Empty if it can.
  std::string diskProblem;

  uint64_t upstreamReads = 0, failedUpstreamReads = 0, samplesRead = 0;
  std::vector<QueryStatus> queries;
  std::vector<FeedStatus> feeds;
  AuditStatus audit;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_STATUS_H
