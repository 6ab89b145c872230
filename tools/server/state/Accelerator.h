// The part of `asap serve` that answers from a plan. It follows the upstream's
// samples into state, and tells the HTTP side what to send or why to forward.

#ifndef ASAP_TOOLS_SERVER_STATE_ACCELERATOR_H
#define ASAP_TOOLS_SERVER_STATE_ACCELERATOR_H

#include "tools/server/state/Status.h"
#include "tools/upstream/Reply.h"

#include <chrono>
#include <functional>
#include <memory>
#include <tl/expected.hpp>

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace asap {
class Planner;
namespace upstream {
class Api;
} // namespace upstream
} // namespace asap

namespace asap::server {

/// A call of `query` or `query_range`. Times are Unix milliseconds.
struct QueryRequest {
  std::string text;
  /// An instant query's time, or a range's first step. Without one, an instant
  /// query is evaluated at the upstream's present.
  std::optional<int64_t> start;
  /// `step` is 0 for an instant query, which ignores `end`.
  int64_t end = 0, step = 0;
};

struct QueryAnswer {
  /// A matrix is sorted by labels. It holds no native histogram.
  upstream::Reply reply;
  /// Whether the upstream computed a part of it for this request.
  bool isMixed = false;
};

/// Why a request must be forwarded.
struct Forward {
  /// One of a fixed few, so it can label a metric: `starting`, `unplanned`,
  /// `cheaper`, `filling`, `uncovered`, `histograms`, `memory`, `audit`,
  /// `warnings`, `failed` or `upstream`.
  std::string_view reason;
};

struct AcceleratorOptions {
  /// Where followed samples are saved. If empty, nothing is.
  std::string stateFolder;
  /// Names the upstream and the tenant, with no secret. State that was saved
  /// under another identity is not loaded.
  std::string identity;
  uint64_t memoryBytes = 2'000'000'000;
  /// In ms. By default a minute, plus what the upstream's configuration adds.
  std::optional<int64_t> lateness;
  /// The audit may spend this share of what the queries cost as written.
  double auditShare = 1.0 / 500;
  /// If set, it also plans the queries that it sees, this often in ms.
  std::optional<int64_t> replanEvery;
  /// The most points in an answer. A larger one is forwarded.
  size_t maxPoints = 5'000'000;
  /// Takes a line for the operator, from any thread.
  std::function<void(bool isWarning, const std::string &)> log;
  /// Milliseconds that never go back. Only tests set it.
  std::function<int64_t()> steadyClock;
};

class Accelerator {
public:
  /// `workload` was read for the `serve` target and is not lowered, since the
  /// upstream's version decides what a query means. It is copied. From here on
  /// only the accelerator may use `planner`, which must outlive it, as must
  /// `upstream`. Nothing is asked of the upstream before `maintain`.
  static std::unique_ptr<Accelerator> create(Planner &planner,
                                             mlir::ModuleOp workload,
                                             upstream::Api &upstream,
                                             AcceleratorOptions options);
  virtual ~Accelerator() = default;

  /// Any thread may call these three.
  virtual tl::expected<QueryAnswer, Forward>
  answer(const QueryRequest &request) = 0;
  virtual Status status() = 0;
  /// Makes the next `maintain` measure the upstream and plan again.
  virtual void requestPlan() = 0;

  /// Does the next short piece of background work: planning, filling,
  /// following, auditing or saving. Returns how long to rest before the next.
  /// One thread calls it in a loop.
  virtual std::chrono::milliseconds maintain() = 0;
  /// Saves what is not saved yet. Call after the last `maintain`.
  virtual void save() = 0;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_ACCELERATOR_H
