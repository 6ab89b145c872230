#include "tools/runtime/exec/KeptSteps.h"

#include <llvm/ADT/STLExtras.h>

namespace asap::runtime {

static size_t bytesOf(const Vector &rows) {
  size_t histograms = 0;
  for (const HistogramPtr &histogram : rows.histograms)
    histograms += sizeof(HistogramPtr) + (histogram ? histogram->bytes() : 0);
  return sizeof(Vector) + histograms +
         rows.labels.capacity() * sizeof(LabelId) +
         (rows.values.capacity() + rows.times.capacity()) * sizeof(double);
}

Shared<Vector> KeptSteps::at(const Moment &moment) {
  evaluated = true;
  if (auto known = steps.find(moment.time); known != steps.end())
    return known->second;
  Shared<Vector> rows = input.at(moment);
  heldBytes += bytesOf(*rows);
  return steps[moment.time] = rows;
}

void KeptSteps::erase(Steps::iterator first, Steps::iterator last) {
  for (const auto &[time, rows] : llvm::make_range(first, last))
    heldBytes -= bytesOf(*rows);
  steps.erase(first, last);
}

void KeptSteps::beginRun(int64_t now, int64_t oldest) {
  unsettledFrom = now;
  erase(steps.begin(),
        steps.lower_bound(retention ? std::max(oldest, now - *retention)
                                    : oldest));
}

void KeptSteps::endRun() { ++unsettledFrom; }

void KeptSteps::forget() {
  erase(steps.lower_bound(unsettledFrom), steps.end());
}

void KeptSteps::listLabels(LabelColumn &live) const {
  const LabelColumn *previous = nullptr;
  for (const auto &[time, rows] : steps) {
    if (!previous || *previous != rows->labels)
      llvm::append_range(live, rows->labels);
    previous = &rows->labels;
  }
}

} // namespace asap::runtime
