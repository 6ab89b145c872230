#include "test/tools/promql-test/Storage.h"

#include "tools/runtime/storage/Labels.h"

namespace asap::test {
namespace {
/// The native histogram that a series of classic buckets is converted to.
std::optional<LabelSet> nativeCopyOf(LabelSet labels) {
  constexpr std::string_view suffix = "_bucket";
  std::string name(runtime::labelValue(labels, metricNameLabel));
  if (!name.ends_with(suffix) || runtime::labelValue(labels, "le").empty())
    return std::nullopt;
  name.resize(name.size() - suffix.size());
  runtime::setLabel(labels, metricNameLabel, name);
  runtime::setLabel(labels, "le", "");
  return labels;
}
} // namespace

void Storage::load(const Load &command) {
  for (const SeriesLine &line : command.series) {
    std::optional<LabelSet> copy =
        command.withNativeCopy ? nativeCopyOf(line.labels) : std::nullopt;
    for (int64_t i = 0; i < std::ssize(line.slots); ++i) {
      auto [kind, value] = line.slots[i];
      if (kind == Slot::Kind::Missing)
        continue;
      int64_t time = i * command.interval;
      Sample &sample = all[line.labels][time];
      if (line.startTimes) {
        sample.hasStartTime = true;
        continue;
      }
      sample.isHistogram = kind == Slot::Kind::Histogram;
      sample.isStale = isStaleMarker(value);
      if (!sample.isHistogram)
        floats.add(floats.addSeries(line.labels), time, value);
      if (copy)
        all[*copy][time].isHistogram = true;
    }
  }
}

} // namespace asap::test
