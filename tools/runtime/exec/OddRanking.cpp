#include "tools/runtime/exec/OddRanking.h"

#include "tools/runtime/exec/Items.h"
#include "tools/runtime/exec/Ranking.h"
#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/storage/StateKeys.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

namespace asap::runtime {

/// The best `k` items of each group, and `more`, which is lowered to what the
/// family keeps.
static Estimates readLeaders(const States &rows, double k, size_t &more) {
  Estimates leaders;
  for (;; --more) {
    double count = k + double(more);
    auto done = rows.states.estimate(
        {"topk", {&count, 1}, {rows.start, rows.end, 0, 1}}, leaders);
    if (done || more == 0) {
      check(done);
      return leaders;
    }
  }
}

Vector rankWithOddWeights(LabelTable &table, const States &rows, double k) {
  // By group, and then by the labels of the result.
  llvm::MapVector<LabelId, llvm::MapVector<LabelId, double>> scores;
  // An item that has a native histogram has no total that can be ranked.
  llvm::DenseSet<LabelId> unranked;
  for (const OddWeight &odd : rows.oddWeights) {
    LabelId labels = withItem(table, odd.group, odd.item);
    scores[odd.group][labels] += odd.weight;
    if (isHistogramMarker(odd.weight))
      unranked.insert(labels);
  }

  // Each of those items may fall out of the best k, and another take its place.
  size_t more = 0;
  for (const auto &[group, items] : scores)
    more = std::max<size_t>(more, items.size());
  Estimates leaders = readLeaders(rows, k, more);
  struct Places {
    size_t taken = 0, inDoubt = 0;
  };
  llvm::DenseMap<LabelId, Places> places;
  for (auto [row, slot] : llvm::enumerate(leaders.positions)) {
    bool namesGroup = leaders.items.size() > 1;
    LabelId group =
        namesGroup ? itemOf(table, leaders.items[0], row) : rows.labels[slot];
    auto [score, isNew] = scores[group].try_emplace(
        withItem(table, group, itemOf(table, leaders.items.back(), row)));
    Places &own = places[group];
    ++own.taken;
    own.inDoubt += !isNew && !(score->second > 0);
    score->second += leaders.values[row];
    if (double(own.taken) >= k + double(more) && own.inDoubt > more)
      throw EvaluationError(
          "a weight that is NaN, -Inf or negative holds a place in a top-k's "
          "sketch, and ranking the other items needs raw data");
  }

  Vector result;
  for (auto &[group, items] : scores) {
    auto ranked = items.takeVector();
    llvm::erase_if(ranked,
                   [&](auto item) { return unranked.contains(item.first); });
    std::ranges::sort(ranked, [&](auto a, auto b) {
      std::weak_ordering order =
          compareValues(a.second, b.second, /*descending=*/true);
      return std::is_eq(order) ? table[a.first] < table[b.first]
                               : std::is_lt(order);
    });
    ranked.truncate(size_t(std::clamp(k, 0.0, double(ranked.size()))));
    for (auto [labels, score] : ranked)
      result.add(labels, score);
  }
  return result;
}

} // namespace asap::runtime
