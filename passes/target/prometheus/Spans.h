// Where each op of a PromQL query stands in its text, so that an export can
// replace one part and keep the comments, layout and variables of the rest.

#ifndef ASAP_PASSES_TARGET_PROMETHEUS_SPANS_H
#define ASAP_PASSES_TARGET_PROMETHEUS_SPANS_H

#include "dialects/pre/Ops.h"

#include <map>

namespace asap::prometheus {

/// Bytes of the query's text.
struct Span {
  size_t begin, end;
};

class Spans {
public:
  /// `query` must be as the frontend lowered it, before equal ops are merged.
  explicit Spans(pre::QueryOp query);

  /// The text that `op`, an op of that query, can stand in for. Nothing if that
  /// text can mean something else: it has a variable outside a matcher, or a
  /// subquery whose step is left to the server.
  std::optional<Span> of(mlir::Operation *op) const;

private:
  mlir::FileLineColLoc start;
  std::vector<size_t> lineStarts = {0};
  /// By the position of the token that stands for the op.
  std::map<size_t, Span> spans;
};

} // namespace asap::prometheus

#endif // ASAP_PASSES_TARGET_PROMETHEUS_SPANS_H
