#include "tools/server/state/SampleReader.h"

#include "passes/frontend/PromQLSpelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>

namespace asap::server {

using llvm::StringRef;
using prometheus::spellMatcher;

/// While a reply is parsed, a sample takes about this much memory, and a
/// series' labels as much as some samples.
constexpr double bytesInReply = 150, labelsInSamples = 10;
constexpr double maxReplySamples = 500'000;
/// Prometheus decodes whole chunks of this many samples.
constexpr double chunkSamples = 120;
constexpr int64_t maxPage = 6 * msPerHour;

std::string Selector::spell() const {
  return prometheus::spellSelector(metric, matchers);
}

Selector Selector::of(const LabelSet &series) {
  Selector selector;
  for (const auto &[name, value] : series) {
    if (name == metricNameLabel)
      selector.metric = value;
    else
      selector.matchers.push_back(spellMatcher(name, "=", value));
  }
  return selector;
}

std::string spellWindow(const Selector &selector, Span span,
                        const Setup &setup) {
  int64_t length = span.end - span.start - (setup.hasClosedRanges ? 1 : 0);
  return selector.spell() + "[" + std::to_string(std::max<int64_t>(length, 1)) +
         "ms]";
}

SampleReader::SampleReader(Link &link, Setup setup, Selector selector,
                           SelectorSize size)
    : link(link), setup(std::move(setup)), selector(std::move(selector)),
      size(size), replySamples(std::clamp(double(link.options.memoryBytes) /
                                              16 / bytesInReply,
                                          1e4, maxReplySamples)) {}

int64_t SampleReader::pageLength() const {
  double samplesEach =
      std::max(replySamples / std::max(size.series, 1.0) - labelsInSamples,
               std::clamp(replySamples / 100, 8.0, 2 * chunkSamples));
  return std::min(maxPage, int64_t(samplesEach * size.interval));
}

/// Counts the values by their last `length` characters, where those need no
/// escape in a pattern.
static std::map<StringRef, size_t>
countEndings(const std::vector<std::string> &values, size_t length) {
  std::map<StringRef, size_t> endings;
  for (StringRef value : values)
    if (StringRef ending = value.take_back(length);
        ending.size() == length && llvm::all_of(ending, [](char c) {
          return llvm::isAlnum(c) || StringRef("-_:/").contains(c);
        }))
      ++endings[ending];
  return endings;
}

Fetched<std::vector<Selector>> SampleReader::split(size_t count, Span span) {
  if (count == 1)
    return std::vector{selector};
  upstream::Parameters scope = {
      {"match[]", selector.spell()},
      {"start", std::to_string(span.start / msPerSecond)},
      {"end", std::to_string(span.end / msPerSecond + 1)}};
  auto labels = fetchList(link, "labels", scope);
  if (!labels)
    return tl::unexpected(labels.error());
  std::string label;
  std::vector<std::string> values;
  for (const std::string &name : *labels) {
    if (prometheus::spellLabel(name) != name)
      continue;
    auto listed = fetchList(link, "label/" + name + "/values", scope);
    if (!listed)
      return tl::unexpected(listed.error());
    if (listed->size() > values.size())
      std::tie(label, values) = std::pair(name, std::move(*listed));
  }

  // The ending of a value stands in for a hash of it, which PromQL lacks. The
  // last part takes all that the others do not, so new series have a place.
  constexpr size_t longestEnding = 12;
  std::map<StringRef, size_t> endings;
  for (size_t length = 1; length <= longestEnding && endings.size() < 4 * count;
       ++length)
    if (auto longer = countEndings(values, length);
        longer.size() > endings.size())
      endings = std::move(longer);
  std::vector<Selector> parts;
  std::vector<StringRef> part, taken;
  auto addPart = [&](StringRef comparison, llvm::ArrayRef<StringRef> listed) {
    Selector &added = parts.emplace_back(selector);
    if (!listed.empty())
      added.matchers.push_back(spellMatcher(
          label, comparison, ".*(?:" + llvm::join(listed, "|") + ")"));
  };
  size_t seen = 0;
  for (auto [ending, weight] : endings) {
    part.push_back(ending);
    seen += weight;
    if (parts.size() + 1 < count &&
        seen * count >= (parts.size() + 1) * values.size()) {
      addPart("=~", part);
      llvm::append_range(taken, std::exchange(part, {}));
    }
  }
  addPart("!~", taken);
  return parts;
}

Fetched<void> SampleReader::read(Span span, const Consumer &take) {
  double expected =
      size.series *
      (double(span.end - span.start) / size.interval + labelsInSamples);
  // A page's overlap with the one before should not double the requests.
  size_t count = std::bit_ceil(size_t(expected / (1.25 * replySamples)) + 1);
  if (!splits.contains(count)) {
    auto parts = split(count, span);
    if (!parts)
      return tl::unexpected(parts.error());
    splits[count] = std::move(*parts);
  }

  size_t series = 0, longest = 0;
  for (const Selector &part : splits[count]) {
    auto reply = link.query(spellWindow(part, span, setup), span.end,
                            upstream::ResultType::Matrix);
    if (!reply) {
      if (reply.error().kind == upstream::Failure::Kind::TooLarge) {
        replySamples = std::min(replySamples, std::max(expected, 256.0)) / 2;
        splits.clear();
      }
      return tl::unexpected(reply.error());
    }
    for (const upstream::Series &one : reply->series) {
      if (one.times.empty() || one.times.back() > span.end ||
          one.times.front() < span.start)
        return malformed("a range selector gave samples outside its range");
      longest = std::max(longest, one.times.size());
    }
    series += reply->series.size();
    if (auto taken = take(reply->series); !taken)
      return taken;
  }
  if (series > 0)
    size.series = double(series);
  // The survey saw nothing, or only the first minutes of new series.
  if (longest > 2)
    size.interval = std::clamp(double(span.end - span.start) / (longest - 1),
                               1.0, std::max(size.interval, 1.0));
  return {};
}

} // namespace asap::server
