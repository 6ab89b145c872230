#include "tools/runtime/storage/Scan.h"

#include "tools/runtime/math/EvaluationError.h"

namespace asap::runtime {

void Scan::add(Member member) {
  series.push_back(member);
  ++changes;
}

void Scan::removeIf(const std::function<bool(LabelId)> &isGone) {
  std::erase_if(series, [&](Member member) { return isGone(member.labels); });
  std::erase_if(column, isGone);
  ++changes;
}

const std::vector<Scan::Member> &Scan::members() {
  if (column.size() == series.size())
    return series;
  auto before = [&](Member a, Member b) {
    return table[a.labels] < table[b.labels];
  };
  // Placing each newcomer by binary search keeps churn from comparing the
  // labels of every series.
  std::sort(series.begin() + column.size(), series.end(), before);
  std::vector<Member> merged;
  merged.reserve(series.size());
  auto next = series.begin(), added = next + column.size();
  for (Member member : std::span(added, series.end())) {
    auto place = std::upper_bound(next, added, member, before);
    merged.insert(merged.end(), next, place);
    merged.push_back(member);
    next = place;
  }
  merged.insert(merged.end(), next, added);
  series = std::move(merged);
  column.clear();
  for (Member member : series)
    column.push_back(member.labels);
  return series;
}

const LabelColumn &Scan::labels() {
  members();
  return column;
}

const LabelIndex &Scan::indexRows() {
  members();
  LabelIndex &rows = table.scratchIndex();
  for (uint32_t row = 0; row < column.size(); ++row)
    rows.insert(column[row], row);
  return rows;
}

void Scan::setPresent(int64_t now, int64_t loaded) {
  keptAfter = rawReads.earliest(now);
  loadedUpTo = loaded;
}

void Scan::requireLoaded(int64_t end) const {
  if (end > loadedUpTo)
    throw ReplayError("internal error: samples up to " + std::to_string(end) +
                      " ms were read before they were loaded");
}

void Scan::requireRaw(int64_t start, int64_t end) const {
  requireLoaded(end);
  if (start < keptAfter)
    throw ReplayError("internal error: samples after " + std::to_string(start) +
                      " ms were read after they were dropped");
}

} // namespace asap::runtime
