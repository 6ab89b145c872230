#include "tools/server/state/Frames.h"

#include "dialects/support/Number.h"
#include "dialects/support/Time.h"
#include "tools/runtime/data/SeriesText.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <map>

namespace asap::server {

using upstream::Reply, upstream::Series;

std::optional<size_t> Steps::find(int64_t time) const {
  if (time < start || (time - start) % step != 0 ||
      size_t((time - start) / step) >= count)
    return std::nullopt;
  return (time - start) / step;
}

std::optional<Frames> Frames::of(Reply reply, Steps steps) {
  Frames result;
  std::vector<Frame> frames(steps.count);
  for (Series &series : reply.series) {
    if (!series.histograms.empty())
      return std::nullopt;
    for (auto [time, value] : llvm::zip_equal(series.times, series.values)) {
      std::optional<size_t> index = steps.find(time);
      if (!index)
        return std::nullopt;
      frames[*index].series.push_back(result.series.size());
      frames[*index].values.push_back(value);
    }
    result.series.push_back(
        std::make_shared<const LabelSet>(std::move(series.labels)));
  }
  for (Frame &frame : frames)
    result.frames.push_back(std::make_shared<const Frame>(std::move(frame)));
  return result;
}

Reply Frames::toReply(Steps steps, upstream::ResultType type) const {
  Reply reply{.type = type};
  std::vector<uint32_t> counts(series.size()), places(series.size());
  std::vector<uint32_t> order;
  for (const auto &frame : frames)
    for (uint32_t id : frame->series)
      if (counts[id]++ == 0)
        order.push_back(id);
  if (type == upstream::ResultType::Matrix)
    llvm::sort(order,
               [&](uint32_t a, uint32_t b) { return *series[a] < *series[b]; });
  for (uint32_t id : order) {
    places[id] = reply.series.size();
    Series &added = reply.series.emplace_back();
    added.labels = *series[id];
    added.times.reserve(counts[id]);
    added.values.reserve(counts[id]);
  }
  for (auto [index, frame] : llvm::enumerate(frames))
    for (auto [id, value] : llvm::zip_equal(frame->series, frame->values)) {
      reply.series[places[id]].times.push_back(steps[index]);
      reply.series[places[id]].values.push_back(value);
    }
  return reply;
}

std::optional<uint32_t> SeriesList::find(const LabelSet &labels) const {
  auto found = places.find(&labels);
  return found == places.end() ? std::nullopt : std::optional(found->second);
}

uint32_t SeriesList::add(const SharedLabels &labels) {
  constexpr size_t entryBytes = 128;
  heldBytes += entryBytes;
  for (const auto &[name, value] : *labels)
    heldBytes += sizeof(Label) + name.size() + value.size();
  list.push_back(labels);
  return places[labels.get()] = list.size() - 1;
}

bool Tolerance::allows(double ours, double theirs) const {
  if (std::isinf(absolute))
    return true;
  if (!std::isfinite(ours) || !std::isfinite(theirs))
    return ours == theirs || (std::isnan(ours) && std::isnan(theirs));
  return std::abs(ours - theirs) <= relative * std::abs(theirs) + absolute;
}

std::optional<std::string>
findDifference(const Reply &ours, const Reply &theirs, Tolerance tolerance) {
  std::map<LabelSet, const Series *> unmatched;
  for (const Series &series : theirs.series)
    unmatched[series.labels] = &series;
  for (const Series &our : ours.series) {
    auto found = unmatched.extract(our.labels);
    if (!found)
      return "the upstream lacks " + formatSeries(our.labels);
    const Series &their = *found.mapped();
    if (our.times != their.times || !their.histograms.empty())
      return formatSeries(our.labels) + " has other samples upstream";
    for (auto [time, mine, other] :
         llvm::zip_equal(our.times, our.values, their.values))
      if (!tolerance.allows(mine, other))
        return formatSeries(our.labels) + " is " + formatNumber(mine) + " at " +
               formatTime(time) + ", and " + formatNumber(other) + " upstream";
  }
  if (!unmatched.empty())
    return "only the upstream has " + formatSeries(unmatched.begin()->first);
  return std::nullopt;
}

} // namespace asap::server
