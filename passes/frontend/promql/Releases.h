// Finds the queries that a release of Prometheus may answer otherwise than ASAP
// does, even under that release's `Semantics`.

#ifndef ASAP_PASSES_FRONTEND_PROMQL_RELEASES_H
#define ASAP_PASSES_FRONTEND_PROMQL_RELEASES_H

#include "dialects/catalog/Semantics.h"
#include "passes/frontend/promql/AST.h"

namespace asap::promql {

/// Names what in the query that release lacks, keeps behind a feature flag, or
/// gets wrong. Nothing if the two agree.
std::optional<std::string> differsIn(const Expr &query, Semantics release);

} // namespace asap::promql

#endif // ASAP_PASSES_FRONTEND_PROMQL_RELEASES_H
