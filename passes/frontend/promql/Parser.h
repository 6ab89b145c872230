// Parses and checks a query in the PromQL of Prometheus 3.

#ifndef ASAP_PASSES_FRONTEND_PROMQL_PARSER_H
#define ASAP_PASSES_FRONTEND_PROMQL_PARSER_H

#include "passes/frontend/promql/AST.h"
#include "passes/frontend/promql/Error.h"

#include <tl/expected.hpp>

namespace asap::promql {

inline constexpr size_t maxQueryBytes = 1 << 20;

/// Bounds both nesting and the tree's height, to which each operator of a chain
/// such as `a + b + c` adds one. Whatever reads the tree can then recurse.
inline constexpr unsigned maxDepth = 500;

/// What `range()` and `step()` stand for in a duration, in milliseconds. Both
/// are 0 for an instant query.
struct Graph {
  int64_t range = 0, step = 0;
};

/// Returns the typed tree, or the first mistake. A query with no mistake that
/// uses a `Feature` gets that feature's `unsupportedMessage`.
tl::expected<Expr, Error> parse(std::string_view text, Graph graph = {});

} // namespace asap::promql

#endif // ASAP_PASSES_FRONTEND_PROMQL_PARSER_H
