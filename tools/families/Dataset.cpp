#include "tools/families/Dataset.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <set>
#include <unordered_map>

namespace asap::trials {

void Dataset::add(const Row &row) {
  times.push_back(row.time);
  values.push_back(row.value);
  items.push_back(row.item);
  weights.push_back(row.weight);
  groups.push_back(row.group);
  if (names)
    texts.push_back({(*names)[row.item].data(), (*names)[row.item].size()});
}

Dataset Dataset::slice(size_t begin, size_t end) const {
  Dataset part{.names = names};
  for (size_t i = begin; i < end; ++i)
    part.add((*this)[i]);
  return part;
}

AsapColumn Dataset::itemColumn(size_t row) const {
  if (names)
    return {AsapTypeBytes, texts.data() + row};
  return {AsapTypeInt64, items.data() + row};
}

std::vector<std::pair<int64_t, double>> weighItems(const Dataset &data) {
  std::unordered_map<int64_t, double> totals;
  for (size_t i = 0; i < data.size(); ++i)
    totals[data.items[i]] += data.weights[i];
  std::vector<std::pair<int64_t, double>> result(totals.begin(), totals.end());
  std::ranges::sort(result, {}, [](const auto &entry) {
    return std::pair(-entry.second, entry.first);
  });
  return result;
}

Norms normsOf(const std::vector<std::pair<int64_t, double>> &weights) {
  double sum = 0, squares = 0;
  for (auto [item, weight] : weights) {
    sum += std::abs(weight);
    squares += weight * weight;
  }
  return {sum, std::sqrt(squares)};
}

Promises promisesOf(const Dataset &data, const Family &family) {
  const std::vector<double> &read =
      family.takesItems() ? data.weights : data.values;
  Promises promises;
  promises.minValue = std::ranges::min(read);
  promises.maxValue = std::ranges::max(read);
  promises.nonNegativeWeights = promises.minValue >= 0;
  if (family.takesItems())
    promises.maxDistinct = double(weighItems(data).size());
  if (!family.holdsAllGroups())
    return promises;

  // One item in two groups counts as two.
  std::set<int64_t> groups(data.groups.begin(), data.groups.end());
  promises.maxGroups = double(groups.size());
  promises.maxDistinct *= promises.maxGroups;
  Norms all, least{INFINITY, INFINITY};
  for (int64_t group : groups) {
    Norms own = normsOf(weighItems(
        data.filter([&](size_t i) { return data.groups[i] == group; })));
    all = {all.l1 + own.l1, std::hypot(all.l2, own.l2)};
    least = {std::min(least.l1, own.l1), std::min(least.l2, own.l2)};
  }
  promises.minGroupShare = std::min(least.l1 / all.l1, least.l2 / all.l2);
  return promises;
}

std::string nameOf(Shape shape) {
  constexpr std::array names = {"uniform", "skewed", "sorted", "signed",
                                "short"};
  return names[static_cast<size_t>(shape)];
}

Dataset generate(Shape shape, size_t rows, const Family &family,
                 uint64_t seed) {
  // The standard distributions differ between libraries, and this engine not.
  std::mt19937_64 random(seed);
  auto uniform = [&] { return (double(random() >> 12) + 0.5) * 0x1p-52; };
  auto lognormal = [&] {
    double radius = std::sqrt(-2 * std::log(uniform()));
    return 20 * std::exp(radius * std::cos(2 * std::numbers::pi * uniform()));
  };
  // About Zipf's law, from 0 to below `rows`.
  auto zipf = [&] { return int64_t(std::pow(double(rows), uniform())) - 1; };

  Dataset data;
  if (shape == Shape::Skewed) {
    std::vector<std::string> names(rows);
    for (size_t i = 0; i < rows; ++i)
      names[i] = "/api/item/" + std::to_string(i);
    data.names = std::make_shared<std::vector<std::string>>(std::move(names));
  }
  if (shape == Shape::Short)
    rows = 1 + random() % 8;
  bool falls = random() % 2;
  for (size_t i = 0; i < rows; ++i) {
    Row row{.time = int64_t(1000 * i + random() % 100),
            .value = 1 + 999 * uniform(),
            .item = int64_t(random() % (4 * rows)),
            .weight = 1,
            .group = int64_t(std::pow(uniform(), 2) * generatedGroups)};
    if (shape == Shape::Skewed) {
      // Whole numbers, so that many are equal.
      row.value = std::ceil(lognormal());
      row.item = zipf();
      row.weight = double(1 + random() % 4);
    } else if (shape == Shape::Sorted) {
      double place = (double(falls ? rows - 1 - i : i) + uniform());
      row.value = 1 + 999 * place / double(rows);
      // Each item's rows are together, and the runs grow or shrink.
      row.item = int64_t(place * place / double(2 * rows));
    } else if (shape == Shape::Signed) {
      row.value = random() % 2 ? lognormal() : -lognormal();
      row.item = random() % 2 ? zipf() : -1 - zipf();
      // An item keeps its sign, so that none cancels out and ceases to count.
      bool negative = row.item < 0 && !family.needsNonNegativeWeights();
      row.weight = double(1 + random() % 4) * (negative ? -1 : 1);
    }
    data.add(row);
  }
  return data;
}

} // namespace asap::trials
