#include "tools/facts/Sampling.h"

#include <algorithm>

using llvm::StringRef;

namespace asap::facts {

static int64_t median(std::vector<int64_t> values) {
  auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

std::vector<std::string> familiesOf(StringRef metric) {
  auto [family, suffix] = metric.rsplit('_');
  if (llvm::is_contained({"total", "bucket", "count"}, suffix))
    return {metric.str(), family.str()};
  return {metric.str()};
}

bool isNamedAsCounter(StringRef metric) {
  return familiesOf(metric).size() > 1;
}

StringRef declaredType(StringRef metric, const Declarations &declarations) {
  auto typeOf = [&](const std::string &family) {
    auto found = declarations.find(family);
    return found == declarations.end() ? StringRef() : StringRef(found->second);
  };
  std::vector<std::string> families = familiesOf(metric);
  StringRef own = typeOf(families.front());
  if (own == "counter")
    return "counter";
  // A summary's own name is that of its quantiles.
  if (llvm::is_contained({"gauge", "summary", "info", "stateset"}, own))
    return "gauge";
  if (families.size() == 1)
    return "";
  StringRef family = typeOf(families.back());
  if (metric.ends_with("_total"))
    return family == "counter" ? "counter" : "";
  if (family == "histogram" || family == "summary")
    return "counter";
  return family == "gaugehistogram" ? "gauge" : "";
}

void Sampling::add(SampleRun samples) {
  std::vector<int64_t> gaps;
  std::optional<size_t> previous;
  for (auto [i, value] : llvm::enumerate(samples.values)) {
    if (isStaleMarker(value))
      continue;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
    if (previous) {
      gaps.push_back(samples.times[i] - samples.times[*previous]);
      rises += value > samples.values[*previous];
      falls += value < samples.values[*previous];
    }
    previous = i;
  }
  if (!gaps.empty())
    intervals.push_back(median(std::move(gaps)));
}

std::optional<int64_t> Sampling::interval() const {
  if (intervals.empty())
    return std::nullopt;
  // Scrapes jitter around a round interval.
  int64_t found = median(intervals);
  for (int64_t unit : {msPerMinute, msPerSecond, msPerSecond / 10}) {
    int64_t round = floorToMultiple(found + unit / 2, unit);
    if (std::abs(round - found) * 100 <= found)
      return round;
  }
  return found;
}

void Sampling::describe(Source &source,
                        const Declarations &declarations) const {
  source.interval = interval();
  // A guarantee may rest on a counter's rate not being negative. So samples can
  // refute that type, but only a declaration or a name can establish it.
  StringRef declared = declaredType(source.name, declarations);
  bool fallsOften = falls > 1 && falls * 10 > rises;
  if (least < 0 || declared == "gauge" || (declared.empty() && fallsOften))
    source.type = "gauge";
  else if (declared == "counter" ||
           (isNamedAsCounter(source.name) && rises > 0))
    source.type = "counter";
  else if (rises > 0)
    source.remarks.emplace_back(
        "It rises as a counter does, but nothing declares it one.");
}

} // namespace asap::facts
