// Decides whether a plan kept its guarantees. `asap run --compare` and the test
// tools give the same verdict, from here.

#ifndef ASAP_TOOLS_CHECK_VERDICT_H
#define ASAP_TOOLS_CHECK_VERDICT_H

#include "tools/check/Comparison.h"

namespace asap::runtime {

/// One query of a plan, compared over all of its evaluations.
struct QueryCheck {
  /// What the user asked for, and what the plan promises.
  Guarantee target, guarantee;
  Comparison comparison;
  uint64_t evaluations = 0;

  void add(const Comparison &evaluation) {
    comparison += evaluation;
    ++evaluations;
  }
};

/// How many values missed a guarantee, and how many misses chance explains.
struct MissCount {
  uint64_t values = 0, misses = 0;
  double expected = 0, variance = 0;

  MissCount &operator+=(const MissCount &other);
  /// Three standard deviations above the most that is expected.
  double allowed() const;
};

class Verdict {
public:
  using Status = tl::expected<void, std::string>;

  /// Fails if the query is wrong more often than its target allows. The caller
  /// puts the query's name in front of the message.
  Status add(const QueryCheck &query);

  /// Fails if the queries together missed too often, or if nothing was
  /// compared.
  Status finish() const;

  uint64_t exactValues = 0;
  MissCount approximate;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_CHECK_VERDICT_H
