// Lays out parts of a plan's graph with Graphviz's `dot`, all in one run of it.
// It is told only the boxes' sizes, and parts of one shape share a layout.

#ifndef ASAP_TOOLS_REPORT_LAYOUTS_H
#define ASAP_TOOLS_REPORT_LAYOUTS_H

#include "tools/report/PlanGraph.h"

#include "llvm/Support/JSON.h"
#include <tl/expected.hpp>

namespace asap {

/// `dot` takes seconds on a larger part, and nobody can read it.
inline constexpr size_t maxDrawnBoxes = 400;

class Layouts {
public:
  explicit Layouts(const PlanGraph &graph) : graph(graph) {}

  /// Queues the boxes `part` for layout, and returns its index in the result of
  /// `run`. `part` must be sorted, and include each box's inputs.
  size_t add(llvm::ArrayRef<unsigned> part);

  /// In pixels, each layout has a `width` and `height`, the centre and size of
  /// its `boxes` in the part's order, and its `arrows` as SVG paths.
  tl::expected<llvm::json::Array, std::string> run() const;

private:
  const PlanGraph &graph;
  llvm::StringMap<size_t> known;
  std::string input;
};

} // namespace asap

#endif // ASAP_TOOLS_REPORT_LAYOUTS_H
