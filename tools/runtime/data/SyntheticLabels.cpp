#include "tools/runtime/data/SyntheticLabels.h"

#include "tools/runtime/data/RegexExamples.h"
#include "tools/runtime/data/SeriesText.h"

#include <algorithm>
#include <set>

namespace asap {
namespace {
constexpr const char *bucketLabel = "le";
constexpr int64_t defaultBucketCount = 10;

/// What the matchers ask for, most needed first.
struct Wanted {
  std::vector<std::string> values;
  /// This many satisfy every matcher once. The rest add variety.
  size_t needed = 0;
};

Wanted wantedValues(const LabelSpec &label) {
  Wanted wanted;
  std::set<std::string> seen{""};
  auto add = [&](const std::string &value) {
    if (seen.insert(value).second)
      wanted.values.push_back(value);
  };
  std::ranges::for_each(label.values, add);
  std::vector<std::string> others;
  for (const std::string &regex : label.regexes) {
    std::vector<std::string> examples = regexExamples(regex);
    if (!examples.empty())
      add(examples.front());
    others.insert(others.end(), examples.begin(), examples.end());
  }
  wanted.needed = wanted.values.size();
  std::ranges::for_each(others, add);
  return wanted;
}

std::vector<std::string> chooseValues(const std::string &name,
                                      const LabelSpec &label, int64_t targets) {
  auto [values, needed] = wantedValues(label);
  int64_t unstated = std::max<int64_t>(std::ssize(values) + 1, 2);
  size_t count =
      std::min(label.distinct > 0 ? label.distinct : unstated, targets);
  // Where there is room, one value is left for a matcher to reject.
  values.resize(std::min({values.size(), count, std::max(needed, count - 1)}));
  std::set<std::string> taken(values.begin(), values.end());
  for (size_t i = 0; values.size() < count; ++i)
    if (std::string value = name + '-' + std::to_string(i);
        !taken.contains(value))
      values.push_back(value);
  return values;
}

std::vector<std::string> chooseBounds(const LabelSpec &label, int64_t series) {
  std::vector<std::string> wanted = wantedValues(label).values;
  int64_t unstated = std::max(std::ssize(wanted) + 1, defaultBucketCount);
  size_t count =
      std::min(label.distinct > 0 ? label.distinct : unstated, series);
  std::map<double, std::string> bounds{{INFINITY, "+Inf"}};
  for (const std::string &text : wanted)
    if (std::optional<double> bound = parseSampleValue(text);
        bound && !std::isnan(*bound) && bounds.size() < count)
      bounds.emplace(*bound, text);
  for (size_t i = 1; bounds.size() < count; ++i) {
    double bound = double(i * i) / 20;
    bounds.emplace(bound, formatSampleValue(bound));
  }
  std::vector<std::string> texts;
  texts.reserve(bounds.size());
  for (const auto &[bound, text] : bounds)
    texts.push_back(text);
  return texts;
}

std::vector<std::string> candidatesFor(const std::string &name,
                                       const LabelSpec &label,
                                       std::vector<std::string> values) {
  std::vector<std::string> more = wantedValues(label).values;
  more.insert(more.end(), {name + "-0", ""});
  for (const std::string &value : more)
    if (std::ranges::find(values, value) == values.end())
      values.push_back(value);
  return values;
}

/// The candidate that `fits` for this target. The empty one, which is last, is
/// taken only if no other does.
std::optional<size_t> rotate(size_t candidates, int64_t target, auto fits) {
  std::vector<size_t> fitting;
  for (size_t i = 0; i < candidates; ++i)
    if (fits(i) && (fitting.empty() || i + 1 < candidates))
      fitting.push_back(i);
  if (fitting.empty())
    return std::nullopt;
  return fitting[mixBits(candidates, target) % fitting.size()];
}
} // namespace

SyntheticLabels::SyntheticLabels(const MetricSpec &metric)
    : metricName(metric.name) {
  std::map<std::string, LabelSpec> labels = metric.labels;
  labels.erase(std::string(metricNameLabel));
  if (labels.contains(bucketLabel) || metric.name.ends_with("_bucket"))
    bounds = chooseBounds(labels[bucketLabel], metric.series);
  labels.erase(bucketLabel);

  targets = metric.series / static_cast<int64_t>(bucketCount());
  for (const auto &[name, label] : labels) {
    std::vector<std::string> values = chooseValues(name, label, targets);
    dimensions.push_back({name, values, candidatesFor(name, label, values)});
  }
  while (labels.contains(identity))
    identity += "_id";
  for (const SelectorSpec &spec : metric.selectors)
    selectors.push_back(describe(spec));
  if (selectors.empty())
    selectors.push_back(describe({}));
}

SyntheticLabels::Selector
SyntheticLabels::describe(const SelectorSpec &spec) const {
  auto passes = [&](const std::string &label, const std::string &value) {
    auto test = spec.tests.find(label);
    return test == spec.tests.end() || test->second(value);
  };
  Selector selector{.rivals = spec.rivals};
  for (const Dimension &dimension : dimensions) {
    std::vector<bool> &passing = selector.passes.emplace_back();
    for (const std::string &value : dimension.candidates)
      passing.push_back(passes(dimension.name, value));
  }
  for (size_t bucket = 0; bucket < bounds.size(); ++bucket)
    if (passes(bucketLabel, bounds[bucket]))
      selector.buckets.push_back(bucket);
  if (selector.buckets.empty())
    selector.buckets = {0};
  return selector;
}

bool SyntheticLabels::Selector::picks(const Values &values) const {
  for (size_t i = 0; i < values.size(); ++i)
    if (!passes[i][values[i]])
      return false;
  return true;
}

/// Labels take every combination while there are targets enough. After that,
/// each run of targets takes all of a label's values in a rotation of its own.
SyntheticLabels::Values SyntheticLabels::usualValues(int64_t target) const {
  Values values;
  int64_t combinations = 1;
  // Where a label stands among all of a series' labels seeds its rotation.
  uint64_t place = bounds.empty() ? 2 : 3;
  for (const Dimension &dimension : dimensions) {
    int64_t count = std::ssize(dimension.values);
    uint64_t index = 0;
    if (combinations * count <= targets) {
      index = target / combinations;
      combinations *= count;
    } else {
      int64_t run = target / count;
      index = target + (run == 0 ? 0 : mixBits(place, run) % count);
    }
    values.push_back(index % count);
    ++place;
  }
  return values;
}

SyntheticLabels::Values SyntheticLabels::valuesFor(const Selector &selector,
                                                   int64_t target) const {
  Values values = usualValues(target);
  for (size_t i = 0; i < values.size(); ++i)
    if (const std::vector<bool> &own = selector.passes[i]; !own[values[i]])
      values[i] = rotate(own.size(), target, [&](size_t value) {
                    return own[value];
                  }).value_or(values[i]);
  for (size_t other : selector.rivals) {
    const Selector &rival = selectors[other];
    for (size_t i = 0; i < values.size() && rival.picks(values); ++i)
      values[i] = rotate(rival.passes[i].size(), target, [&](size_t value) {
                    return selector.passes[i][value] && !rival.passes[i][value];
                  }).value_or(values[i]);
  }
  return values;
}

uint64_t SyntheticLabels::variantOf(size_t selector, int64_t target) const {
  Values values = valuesFor(selectors[selector], target);
  uint64_t variant = 0;
  if (values != usualValues(target))
    for (size_t value : values)
      variant = mixBits(variant, value);
  return variant;
}

LabelSet SyntheticLabels::labelsOf(size_t selector, int64_t target,
                                   size_t bucket, bool isReplacement) const {
  LabelSet labels;
  labels.reserve(dimensions.size() + (bounds.empty() ? 2 : 3));
  labels.emplace_back(metricNameLabel, metricName);
  labels.emplace_back(identity, "host-" + std::to_string(target) +
                                    (isReplacement ? "b" : ""));
  if (!bounds.empty())
    labels.emplace_back(bucketLabel, bounds[bucket]);
  Values values = valuesFor(selectors[selector], target);
  for (size_t i = 0; i < values.size(); ++i)
    if (const std::string &value = dimensions[i].candidates[values[i]];
        !value.empty())
      labels.emplace_back(dimensions[i].name, value);
  std::ranges::sort(labels);
  return labels;
}

} // namespace asap
