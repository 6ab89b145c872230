// The results of a workload as written, against which its plans are checked.

#ifndef ASAP_TOOLS_CHECK_REFERENCE_H
#define ASAP_TOOLS_CHECK_REFERENCE_H

#include "tools/check/Verdict.h"
#include "tools/runtime/storage/Labels.h"

#include "dialects/pre/Ops.h"
#include "mlir/IR/BuiltinOps.h"

namespace asap::runtime {

/// A check with the query's target and its guarantee in the plan. Each is exact
/// if the query has none.
QueryCheck startCheck(pre::QueryOp planned);

struct PlanCheck {
  /// One for each `pre.query`, in module order.
  std::vector<QueryCheck> queries;
  /// What the plan's replay cost.
  Statistics statistics;
};

class Reference {
public:
  /// Replays `written`, which has been lowered and no rule has touched, and
  /// keeps every result. `written` and `source` must outlive the reference.
  /// Either callback of an observer may be empty, here and in `check`.
  static tl::expected<Reference, std::string>
  record(mlir::ModuleOp written, const SampleSource &source,
         const Schedule &schedule, const Observer &observer = {});

  const Statistics &statistics() const { return measured; }

  /// Replays a plan with the same queries, and compares each result. Rejected
  /// queries are left out. Some guarantees need extra replays of the query as
  /// written: at other quantiles for a rank error, with no limit for a top-k.
  tl::expected<PlanCheck, std::string> check(mlir::ModuleOp plan,
                                             const Observer &observer = {});

private:
  /// One query's evaluations, by the time of the run and then their own.
  using Results = std::map<std::pair<int64_t, int64_t>, Evaluation>;
  /// A query's index, and the amount added to its quantile's q.
  using Shift = std::pair<size_t, double>;
  /// All that a query's top-k picks from.
  struct Unranked {
    size_t k;
    Grouping grouping;
    Results results;
  };

  Reference(mlir::ModuleOp written, const SampleSource &source,
            Schedule schedule)
      : written(written), source(&source), schedule(std::move(schedule)) {}

  tl::expected<Statistics, std::string> run(mlir::ModuleOp module,
                                            const Observer &observer,
                                            std::vector<Results> &kept) const;
  tl::expected<void, std::string> recordShifted(Shift shift,
                                                const Observer &observer);
  tl::expected<void, std::string> recordUnranked(size_t query,
                                                 const Observer &observer);
  /// Replays one query of `copy`, which is `written` with that one changed.
  tl::expected<Results, std::string> runOnly(size_t query, mlir::ModuleOp copy,
                                             const Observer &observer) const;
  Comparison compareOne(const Evaluation &result,
                        const Guarantee &guarantee) const;

  mlir::ModuleOp written;
  const SampleSource *source;
  Schedule schedule;
  Statistics measured;
  std::vector<Results> results;
  std::vector<SeriesOrder> orders;
  std::map<Shift, Results> shifted;
  std::map<size_t, Unranked> unranked;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_CHECK_REFERENCE_H
