#include "test/tools/promql-test/Storage.h"

#include "dialects/support/Number.h"
#include "tools/runtime/storage/Labels.h"

#include "llvm/ADT/StringRef.h"

#include <cmath>

namespace asap::test {
namespace {
/// What the series of one classic histogram say at one time.
struct Classic {
  std::map<double, double> countUpTo;
  std::optional<double> count;
  double sum = 0;

  /// Null if the series contradict each other.
  HistogramPtr toNative() {
    if (!countUpTo.contains(HUGE_VAL))
      countUpTo[HUGE_VAL] =
          count.value_or(countUpTo.empty() ? 0 : countUpTo.rbegin()->second);
    Histogram native{.schema = Histogram::customSchema, .sum = sum};
    for (auto [bound, upTo] : countUpTo) {
      if (upTo < native.count)
        return nullptr;
      native.positive.push_back(
          {int32_t(native.bounds.size()), upTo - native.count});
      native.count = upTo;
      if (bound < HUGE_VAL)
        native.bounds.push_back(bound);
    }
    native.dropEmptyBuckets();
    return shareHistogram(std::move(native));
  }
};

using Classics = std::map<std::pair<LabelSet, int64_t>, Classic>;

void addToClassic(Classics &all, LabelSet labels, int64_t time, double value) {
  std::string name(runtime::labelValue(labels, metricNameLabel));
  auto [metric, part] = llvm::StringRef(name).rsplit('_');
  std::optional<double> bound = parseDouble(runtime::labelValue(labels, "le"));
  if (part == "bucket" ? !bound : part != "count" && part != "sum")
    return;
  runtime::setLabel(labels, metricNameLabel, metric);
  runtime::setLabel(labels, "le", "");
  Classic &classic = all[{labels, time}];
  if (part == "bucket")
    classic.countUpTo.try_emplace(*bound, value);
  else if (part == "count")
    classic.count = value;
  else
    classic.sum = value;
}
} // namespace

void Storage::load(const Load &command) {
  Classics classics;
  for (const SeriesLine &line : command.series) {
    for (int64_t i = 0; i < std::ssize(line.slots); ++i) {
      const Slot &slot = line.slots[i];
      if (slot.isMissing)
        continue;
      int64_t time = i * command.interval;
      if (line.startTimes) {
        all[line.labels][time].hasStartTime = true;
        continue;
      }
      add(line.labels, time, slot);
      if (command.withNativeCopy && !slot.histogram)
        addToClassic(classics, line.labels, time, slot.value);
    }
  }
  for (auto &[place, classic] : classics)
    if (HistogramPtr native = classic.toNative())
      add(place.first, place.second, {.histogram = native});
}

void Storage::add(const LabelSet &labels, int64_t time, const Slot &slot) {
  all[labels][time].isStale = isStaleMarker(slot.value);
  samples.add(samples.addSeries(labels), time, slot.value, slot.histogram);
}

} // namespace asap::test
