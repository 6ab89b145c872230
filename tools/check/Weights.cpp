#include "tools/check/Weights.h"

#include "tools/runtime/data/SeriesText.h"

#include <algorithm>
#include <cmath>

namespace asap::runtime {
namespace {
struct Group {
  double norm = 0;
  size_t items = 0, returned = 0;
  const Weighed *heaviestLeftOut = nullptr;
};

/// How far `high` is above `low`, as a share of `norm`.
double excess(double high, double low, double norm) {
  if (high < low || equalUpToRounding(high, low))
    return 0;
  double share = (high - low) / norm;
  return std::isnan(share) ? INFINITY : share;
}

double distance(const Weighed &a, const Weighed &b, double norm) {
  return std::max(excess(a.weight, b.weight, norm),
                  excess(b.weight, a.weight, norm));
}

/// The weight by which an item is ranked.
double rankOf(const Weighed &item) {
  if (!std::isnan(item.weight))
    return item.weight;
  return item.isNaNFirst ? HUGE_VAL : -HUGE_VAL;
}

std::string describe(const Weighed &estimate, const Weighed &exact) {
  return exact.name + ": expected " + formatSampleValue(exact.weight) +
         ", found " + formatSampleValue(estimate.weight);
}

void sortByName(std::vector<Weighed> &rows) {
  std::ranges::sort(rows, [](const Weighed &a, const Weighed &b) {
    return a.name != b.name ? a.name < b.name
                            : std::strong_order(a.weight, b.weight) > 0;
  });
}
} // namespace

Comparison compareTopK(std::vector<Weighed> found, std::vector<Weighed> all,
                       size_t k, const Guarantee &guarantee, bool hasScores) {
  Comparison total{.values = found.size()};
  auto miss = [&](const std::string &what, uint64_t unmatched) {
    if (total.misses == 0)
      total.firstMiss = what;
    total.misses += std::max<uint64_t>(unmatched, 1);
    total.unmatched += unmatched;
  };
  sortByName(found);
  sortByName(all);

  std::map<std::string_view, Group> groups;
  std::vector<std::pair<const Weighed *, const Weighed *>> pairs;
  auto have = found.begin();
  for (const Weighed &item : all) {
    Group &group = groups[item.group];
    ++group.items;
    // A weight that is not finite is ranked exactly, and excuses no error.
    if (std::isfinite(item.weight))
      group.norm = guarantee.metric == ErrorMetric::L1
                       ? group.norm + std::abs(item.weight)
                       : std::hypot(group.norm, item.weight);
    for (; have != found.end() && have->name < item.name; ++have)
      miss("there is no item " + have->name, 1);
    if (have != found.end() && have->name == item.name) {
      ++group.returned;
      pairs.emplace_back(&*have++, &item);
    } else if (!group.heaviestLeftOut ||
               rankOf(item) > rankOf(*group.heaviestLeftOut)) {
      group.heaviestLeftOut = &item;
    }
  }
  for (; have != found.end(); ++have)
    miss("there is no item " + have->name, 1);

  for (const auto &[name, group] : groups) {
    size_t due = std::min(k, group.items);
    if (group.returned == due)
      continue;
    total.values += due - std::min(due, group.returned);
    miss("expected " + std::to_string(due) + " items of the group " +
             std::string(name) + ", found " + std::to_string(group.returned),
         std::max(due, group.returned) - std::min(due, group.returned));
  }

  for (auto [estimate, item] : pairs) {
    const Group &group = groups[item->group];
    const Weighed *rival = group.heaviestLeftOut;
    double score = hasScores ? distance(*estimate, *item, group.norm) : 0;
    double membership =
        rival ? excess(rankOf(*rival), rankOf(*item), group.norm) / 2 : 0;
    total.worstError = std::max({total.worstError, score, membership});
    if (!guarantee.allows(score))
      miss(describe(*estimate, *item), 0);
    else if (!guarantee.allows(membership))
      miss(rival->name + " weighs " + formatSampleValue(rival->weight) +
               " and was left out for " + item->name + ", which weighs " +
               formatSampleValue(item->weight),
           0);
  }
  return total;
}

Comparison compareFrequencies(std::vector<Weighed> found,
                              std::vector<Weighed> exact,
                              const Guarantee &guarantee) {
  sortByName(found);
  sortByName(exact);
  uint64_t values = std::max(found.size(), exact.size());
  if (!std::ranges::equal(found, exact, {}, &Weighed::name, &Weighed::name))
    return {values, values, values, 0, "the groups differ"};
  Comparison total{.values = values};
  for (size_t i = 0; i < values; ++i) {
    double error = distance(found[i], exact[i], exact[i].norm);
    total.worstError = std::max(total.worstError, error);
    if (!guarantee.allows(error) && total.misses++ == 0)
      total.firstMiss = describe(found[i], exact[i]);
  }
  return total;
}

} // namespace asap::runtime
