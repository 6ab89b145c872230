#include "tools/traffic/Traffic.h"

#include "dialects/pre/Duration.h"
#include "passes/frontend/promql/Parser.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace asap::traffic {

/// Prometheus refuses a graph with more.
constexpr int64_t maxSteps = 11'000;

static bool isPossible(const Request &request) {
  auto isTime = [](int64_t time) {
    return time > -100 * maxDuration && time < 100 * maxDuration;
  };
  if (request.query.size() > promql::maxQueryBytes ||
      !isTime(request.askedAt) || !isTime(request.start) ||
      !isTime(request.end))
    return false;
  int64_t span = request.end - request.start;
  return span == 0 ||
         (span > 0 && span <= maxDuration && request.step > 0 &&
          request.step <= maxDuration && span / request.step <= maxSteps);
}

bool Traffic::isForgotten(const Entry &entry) const {
  return limits.memory && latest - entry.cadence.lastAsked() > *limits.memory;
}

void Traffic::advanceTo(int64_t now) { latest = std::max(latest, now); }

/// Frees a quarter at once, so that a flood costs one sort for many requests.
void Traffic::makeRoom(size_t wanted) {
  if (entries.size() < limits.queries && bytes + wanted <= limits.bytes)
    return;
  std::vector<decltype(entries)::iterator> leastFirst;
  for (auto entry = entries.begin(); entry != entries.end(); ++entry)
    leastFirst.push_back(entry);
  std::ranges::sort(leastFirst, {}, [&](auto entry) {
    const Entry &known = entry->second;
    return std::tuple(!isForgotten(known), known.cadence.requests(),
                      known.order);
  });
  for (auto entry : leastFirst) {
    if (entries.size() <= limits.queries / 4 * 3 &&
        bytes + wanted <= limits.bytes / 4 * 3)
      break;
    dropped +=
        isForgotten(entry->second) ? 0 : entry->second.cadence.requests();
    bytes -= entry->second.bytes;
    entries.erase(entry);
  }
}

bool Traffic::observe(const Request &request) {
  std::optional<Shape> shape =
      isPossible(request) ? Shape::of(request.query) : std::nullopt;
  if (!shape)
    return false;
  earliest = std::min(earliest, request.askedAt);
  advanceTo(request.askedAt);

  int64_t span = request.end - request.start, step = span ? request.step : 0;
  std::string key = std::to_string(step) + ' ' +
                    std::to_string(request.ruleGroup.size()) + ' ';
  key += request.ruleGroup;
  std::string tokens = std::exchange(shape->key, {});
  key += request.ruleGroup.empty() ? std::string_view(tokens) : request.query;
  auto found = entries.find(key);
  if (found != entries.end() && isForgotten(found->second)) {
    bytes -= found->second.bytes;
    entries.erase(std::exchange(found, entries.end()));
  }
  if (found == entries.end()) {
    // Labels are a part of the text, so it counts twice.
    size_t size = sizeof(Entry) + key.size() + request.ruleGroup.size() +
                  2 * request.query.size() +
                  shape->slots.size() * sizeof(Shape::Slot);
    if (size > limits.bytes)
      return false;
    makeRoom(size);
    bytes += size;
    Entry entry = {.text = std::string(request.query),
                   .ruleGroup = std::string(request.ruleGroup),
                   .shape = *shape,
                   .varies = std::vector<bool>(shape->slots.size()),
                   .step = step,
                   .order = added++,
                   .bytes = size,
                   .origin = request.origin};
    found = entries.emplace(std::move(key), std::move(entry)).first;
  }

  Entry &entry = found->second;
  for (size_t i = 0; i < shape->slots.size(); ++i)
    if (shape->slots[i].in(request.query) !=
        entry.shape.slots[i].in(entry.text))
      entry.varies[i] = true;
  entry.cadence.add(request.askedAt, request.end);
  if (limits.memory)
    entry.cadence.fade(*limits.memory);
  entry.span = std::max(entry.span, span);
  entry.seconds += request.seconds.value_or(0);
  entry.timedRequests += request.seconds.has_value();
  return true;
}

/// `${label}`, or `${label_2}` and so on if that is taken.
static std::string nameParameter(std::string label, std::string_view text,
                                 const promql::Bindings &taken) {
  // A quoted label may hold anything.
  llvm::erase_if(label, [](char c) { return !llvm::isAlnum(c) && c != '_'; });
  if (llvm::all_of(label, llvm::isDigit))
    label = "label";
  std::string name = "${" + label + "}";
  for (size_t n = std::max<size_t>(taken.size(), 1);
       taken.contains(name) || text.find(name) != std::string_view::npos;)
    name = "${" + label + "_" + std::to_string(++n) + "}";
  return name;
}

LearnedQuery Traffic::describe(const Entry &entry) const {
  int64_t since = limits.memory ? entry.cadence.firstAsked() : earliest;
  LearnedQuery query = {.schedule = entry.cadence.over(latest - since),
                        .span = entry.span,
                        .step = entry.step,
                        .requests = entry.cadence.requests(),
                        .metric = entry.shape.metric,
                        .ruleGroup = entry.ruleGroup,
                        .origin = entry.origin};
  if (entry.timedRequests > 0)
    query.seconds = entry.seconds / double(entry.timedRequests);
  size_t copied = 0;
  for (size_t i = 0; i < entry.varies.size(); ++i) {
    if (!entry.varies[i])
      continue;
    const Shape::Slot &slot = entry.shape.slots[i];
    std::string name = nameParameter(slot.label, entry.text, query.parameters);
    query.parameters[name] = slot.in(entry.text);
    query.text += entry.text.substr(copied, slot.begin - copied) + name;
    copied = slot.begin + slot.size;
  }
  query.text += entry.text.substr(copied);
  return query;
}

std::vector<LearnedQuery> Traffic::queries() const {
  std::vector<const Entry *> kept;
  for (const Entry &entry : llvm::make_second_range(entries))
    if (!isForgotten(entry))
      kept.push_back(&entry);
  std::ranges::sort(kept, {}, &Entry::order);
  std::vector<LearnedQuery> all;
  all.reserve(kept.size());
  for (const Entry *entry : kept)
    all.push_back(describe(*entry));
  return all;
}

} // namespace asap::traffic
