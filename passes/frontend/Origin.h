// What a `pre.query` remembers of the dashboard or rule file that it came from,
// in attributes that no pass after the frontend reads.

#ifndef ASAP_PASSES_FRONTEND_ORIGIN_H
#define ASAP_PASSES_FRONTEND_ORIGIN_H

#include "dialects/pre/Ops.h"
#include "passes/frontend/promql/Parser.h"
#include "passes/frontend/promql/Variables.h"

namespace asap {

/// A query's `text` is as saved, variables and all. These are their values.
promql::Bindings bindingsOf(pre::QueryOp query);
void setBindings(pre::QueryOp query, const promql::Bindings &bindings);

inline promql::Graph graphOf(pre::QueryOp query) {
  return {query.getRange().value_or(0), query.getStep().value_or(0)};
}

/// How long after each evaluation time a rule's group waits for late samples.
/// The query's `phase` already gives the evaluation times.
int64_t queryOffsetOf(pre::QueryOp query);
void setQueryOffset(pre::QueryOp query, int64_t offset);

/// The external labels of the server that evaluates an alert, for its
/// templates. Nothing if no input states them.
using ExternalLabels = std::optional<std::map<std::string, std::string>>;
ExternalLabels externalLabelsOf(pre::QueryOp query);
void setExternalLabels(pre::QueryOp query, const ExternalLabels &labels);

/// The mean time in seconds that its server took for one run, if an input says.
std::optional<double> measuredSecondsOf(pre::QueryOp query);
void setMeasuredSeconds(pre::QueryOp query, double seconds);

} // namespace asap

#endif // ASAP_PASSES_FRONTEND_ORIGIN_H
