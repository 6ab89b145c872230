#include "passes/select/Availability.h"

#include "dialects/asap/Windows.h"

using namespace mlir;

namespace asap {

using Reason = std::optional<StringRef>;

static Reason whyNotKept(MaterializeOp stored, const Context &reader,
                         const pre::Deployment &facts) {
  if (!facts.keepsQueryState)
    return "it keeps state from one evaluation to the next, and the "
           "deployment has keeps_query_state: false";
  if (!reader.grid.every)
    return "a query that runs once has no later evaluation to keep state for";
  if (reader.detached)
    return "nothing is kept across evaluations under @ or a negative offset";
  if (!familyOf(stored) && reader.newEvaluations() >= reader.evaluations)
    return "no step of one run is a step of the next";
  return std::nullopt;
}

static Reason whyNotStored(MaterializeOp stored, const Context &reader,
                           const pre::Deployment &facts) {
  bool atIngestion = stored.getTiming() == Timing::Ingestion;
  if (stored.getKept())
    return whyNotKept(stored, reader, facts);
  if (!atIngestion)
    return panesOf(stored) && reader.detached
               ? Reason("panes are not shared under @ or a negative offset")
               : std::nullopt;
  if (facts.arrival == pre::Arrival::AtRest)
    return "nothing is stored at ingestion time for data at rest";
  if (!reader.grid.predictable)
    return "nothing is stored at ingestion time for an unpredictable query";
  if (reader.detached)
    return "nothing is stored at ingestion time under @ or a negative offset";
  return std::nullopt;
}

/// A memo may be written by hand, so its reader's steps may lie further back
/// than the rule allows for.
static bool omitsTooMuch(WindowMergeOp window, const Context &reader) {
  auto buckets =
      asWritten(window.getLevels()[0]).getDefiningOp<ExponentialHistogramOp>();
  // The narrowest buckets have the other half.
  return widenedShare(window.getLength(), window.getOffset() + reader.reach,
                      int64_t(buckets.getPerSize())) >
         omittedShareOf(window) / 2;
}

static Reason whyNotRead(WindowMergeOp window, const Context &reader) {
  Value level = window.getLevels()[0];
  WindowForm form = formOf(level);
  if (form == WindowForm::Sliding &&
      edgesOf(reader, window.getLength(), window.getOffset(),
              panesOf(level).getWidth())
              .total() > 0)
    return "the window does not end on its sliding windows' grid at every "
           "evaluation";
  if (window.getType().isSeries() &&
      window.getEnds() == pre::WindowEnds::Closed &&
      (window.getOmitsAttr() || readsWholeWindow(window)))
    return "a window that includes its start needs that raw sample merged in";
  if (window.getOmitsAttr() && omitsTooMuch(window, reader))
    return "at the oldest step, the buckets at the window's ends are too wide "
           "to leave out";
  return std::nullopt;
}

Reason whyUnavailable(Operation *op, const Context &context,
                      const pre::Deployment &facts) {
  if (auto stored = dyn_cast<MaterializeOp>(op))
    return whyNotStored(stored, context, facts);
  if (auto window = dyn_cast<WindowMergeOp>(op))
    return whyNotRead(window, context);
  if (buildsPanes(op) && !context.fillsPanes() &&
      llvm::is_contained({WindowForm::Sliding, WindowForm::Running},
                         formOf(op->getResult(0))))
    return "sliding windows and running totals that are not stored are the "
           "same as reading raw data";
  return std::nullopt;
}

} // namespace asap
