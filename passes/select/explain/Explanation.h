// Why a query has its plan: the candidates for each of its computations, and
// what became of each. Selection leaves it on the queries that ask for it.

#ifndef ASAP_PASSES_SELECT_EXPLAIN_EXPLANATION_H
#define ASAP_PASSES_SELECT_EXPLAIN_EXPLANATION_H

#include "dialects/pre/Ops.h"

namespace asap {

/// The best of a group of variants that differ only in sketch size and panes.
struct Candidate {
  /// In the order in which they are listed.
  enum Fate : uint8_t { Chosen, Beaten, OverLimit, Refused } fate;
  std::string what, rules;
  /// Why it is over a limit or refused.
  std::string reason;
  int64_t variants = 1;
  /// The rise in the workload's cost, and the query's latency, if only this
  /// choice changed. Both are 0 for a refused candidate.
  double extraCost = 0, latencyMs = 0;
};

struct Alternatives {
  std::string computation;
  std::vector<Candidate> candidates;
};

using Explanation = std::vector<Alternatives>;

void requestExplanation(pre::QueryOp query);
bool wantsExplanation(pre::QueryOp query);
void setExplanation(pre::QueryOp query, const Explanation &explanation);
Explanation explanationOf(pre::QueryOp query);

} // namespace asap

#endif // ASAP_PASSES_SELECT_EXPLAIN_EXPLANATION_H
