#include "tools/families/Probe.h"

#include "dialects/catalog/Measures.h"
#include "dialects/support/Number.h"
#include "tools/runtime/math/RangeFunctions.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace asap::trials {
namespace {

constexpr double rounding = 1e-9;

std::string withArguments(const std::string &name,
                          const std::vector<double> &arguments) {
  return arguments.empty() ? name
                           : name + "(" + formatNumber(arguments[0]) + ")";
}

/// A field as text, so that fields of any type compare.
std::string fieldAt(const ItemColumn &column, size_t row) {
  if (column.type == AsapTypeBytes)
    return column.texts[row];
  return column.type == AsapTypeInt64 ? std::to_string(column.integers[row])
                                      : formatDecimal(column.reals[row]);
}

} // namespace

Oracle::Oracle(const Dataset &all, std::optional<int64_t> group)
    : data(all.filter(
          [&](size_t i) { return !group || all.groups[i] == *group; })),
      group(group),
      window{all.times.front() - 400, all.times.back() + 300, 0, 1} {
  for (double value : data.values)
    largest = std::max(largest, std::abs(value));
}

const std::vector<std::pair<int64_t, double>> &Oracle::weights() const {
  if (weightCache.empty()) {
    weightCache = weighItems(data);
    norms = normsOf(weightCache);
  }
  return weightCache;
}

const std::vector<double> &Oracle::sorted() const {
  if (sortedCache.empty()) {
    sortedCache = data.values;
    std::ranges::sort(sortedCache);
  }
  return sortedCache;
}

std::vector<Probe> Oracle::probes(const Family &family,
                                  const Family::Statistic &statistic) const {
  if (data.size() == 0)
    return {};
  std::vector<Probe> result =
      family.takesItems() ? itemProbes(statistic) : valueProbes(statistic);
  std::erase_if(result, [&](const Probe &probe) {
    return probe.arguments.size() != statistic.argumentCount;
  });
  for (Probe &probe : result) {
    probe.statistic = statistic.name;
    probe.label = withArguments(statistic.name, probe.arguments) + probe.label;
  }
  return result;
}

std::vector<Probe>
Oracle::itemProbes(const Family::Statistic &statistic) const {
  const auto &items = weights();
  const std::string &name = statistic.name;
  if (name == "topk")
    return {{.arguments = {1}}, {.arguments = {10}}};
  if (name == "cardinality")
    return {{.truth = double(items.size())}};
  if (name == "l2")
    return {{.truth = norms.l2}};
  if (name == "frequency") {
    auto ask = [&](const char *label, size_t rank) {
      auto row = std::ranges::find(data.items, items[rank].first);
      return Probe{.label = label,
                   .itemRow = size_t(row - data.items.begin()),
                   .truth = items[rank].second};
    };
    return {ask("(heaviest)", 0), ask("(median)", items.size() / 2),
            ask("(lightest)", items.size() - 1)};
  }
  double total = 0, bits = 0;
  for (auto [item, weight] : items) {
    total += weight;
    bits -= weight / norms.l1 * std::log2(std::abs(weight) / norms.l1);
  }
  if (name == "total")
    return {{.truth = total}};
  if (name == "entropy" && items.back().second > 0)
    return {{.truth = bits}};
  return {};
}

std::vector<Probe>
Oracle::valueProbes(const Family::Statistic &statistic) const {
  std::vector<Probe> result;
  if (statistic.name == "quantile") {
    const std::vector<double> &values = sorted();
    for (double q : {0.0, 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 0.999, 1.0}) {
      double rank = q * double(values.size() - 1);
      auto lower = size_t(rank), upper = std::min(lower + 1, values.size() - 1);
      result.push_back({.arguments = {q},
                        .truth = std::lerp(values[lower], values[upper],
                                           rank - double(lower))});
    }
    return result;
  }
  if (statistic.name == "quantile_disc") {
    const std::vector<double> &values = sorted();
    for (size_t percent : {0, 7, 50, 95, 100}) {
      size_t place = (percent * values.size() + 99) / 100;
      result.push_back({.arguments = {double(percent) / 100},
                        .truth = values[std::max<size_t>(place, 1) - 1]});
    }
    return result;
  }
  // The others mean what they do when the runtime reads raw samples.
  runtime::RangeFunction function = runtime::findRangeFunction(statistic.name);
  if (!function)
    return {};
  std::vector<double> arguments;
  if (statistic.name == "predict_linear")
    arguments = {600};
  else if (statistic.name == "double_exponential_smoothing")
    arguments = {0.5, 0.5};
  return {
      {.arguments = arguments,
       .truth = function({data.times, data.values},
                         {window.start, window.end, window.end, arguments})}};
}

EstimateRequest Oracle::request(const Probe &probe,
                                AsapColumn &itemStorage) const {
  EstimateRequest result{probe.statistic, probe.arguments, window};
  if (probe.itemRow) {
    itemStorage = data.itemColumn(*probe.itemRow);
    result.item = {&itemStorage, 1};
  }
  return result;
}

double Oracle::scale(double difference, double truth,
                     ErrorMetric metric) const {
  if (std::isnan(difference))
    return INFINITY;
  // The second term is for an answer in which large values cancel.
  if (difference <= rounding * std::abs(truth) + 1e-12 * largest)
    return 0;
  if (metric == ErrorMetric::Absolute)
    return difference;
  if (metric == ErrorMetric::L1 || metric == ErrorMetric::L2)
    return difference / (metric == ErrorMetric::L1 ? norms.l1 : norms.l2);
  return difference / std::abs(truth);
}

/// The least e for which the estimate lies between the true quantiles at q - e
/// and q + e.
double Oracle::rankError(double q, double estimate) const {
  const std::vector<double> &values = sorted();
  // Interpolating between equal values may miss them by a rounding step.
  double slack = 1e-12 * std::abs(estimate);
  if (!std::isfinite(estimate))
    return INFINITY;
  if (values.size() == 1)
    return std::abs(estimate - values[0]) > slack;
  auto quantileOf = [&](auto next, double value) {
    if (next == values.begin() || next == values.end())
      return double(next == values.end());
    return (double(next - values.begin()) -
            (*next - value) / (*next - next[-1])) /
           double(values.size() - 1);
  };
  double low = estimate - slack, high = estimate + slack;
  double error =
      std::max(quantileOf(std::ranges::lower_bound(values, low), low) - q,
               q - quantileOf(std::ranges::upper_bound(values, high), high));
  return error > rounding ? error : 0;
}

/// The worst score's error, or half the lead of an omitted item over one that
/// was returned.
double Oracle::rankingError(size_t k, const Estimates &answer,
                            const std::vector<size_t> &rows,
                            ErrorMetric metric) const {
  if (rows.size() != std::min(k, weights().size()) ||
      answer.items.size() != (group ? 2 : 1))
    return INFINITY;
  bool isText = answer.items.back().type == AsapTypeBytes;
  if (answer.items.back().type != data.itemColumn().type)
    return INFINITY;
  std::vector<size_t> unmatched = rows;
  std::optional<double> bestOmitted;
  double error = 0;
  for (auto [item, weight] : weights()) {
    auto found = std::ranges::find_if(unmatched, [&](size_t row) {
      return isText ? answer.items.back().texts[row] == (*data.names)[item]
                    : answer.items.back().integers[row] == item;
    });
    if (found == unmatched.end()) {
      bestOmitted = bestOmitted.value_or(weight);
      continue;
    }
    double off = std::max(std::abs(answer.values[*found] - weight),
                          (bestOmitted.value_or(weight) - weight) / 2);
    error = std::max(error, scale(off, weight, metric));
    unmatched.erase(found);
    if (unmatched.empty())
      return error;
  }
  return INFINITY; // An item that is in no row, or is named twice.
}

double Oracle::error(const Probe &probe, const Estimates &answer,
                     ErrorMetric metric) const {
  std::vector<size_t> rows;
  for (size_t row = 0; row < answer.values.size(); ++row)
    if (!answer.nulls[row] &&
        (!group || (!answer.items.empty() &&
                    fieldAt(answer.items[0], row) == std::to_string(*group))))
      rows.push_back(row);
  if (probe.statistic == "topk")
    return rankingError(size_t(probe.arguments[0]), answer, rows, metric);
  if (rows.size() != (probe.truth ? 1 : 0))
    return INFINITY;
  if (!probe.truth)
    return 0;
  double estimate = answer.values[rows[0]];
  if (metric == ErrorMetric::Rank)
    return rankError(probe.arguments[0], estimate);
  return scale(std::abs(estimate - *probe.truth), *probe.truth, metric);
}

bool isMeasurable(std::string_view statistic, ErrorMetric metric) {
  if (metric == ErrorMetric::Rank)
    return catalog::measure(statistic).is(catalog::Measure::HasRankError);
  if (metric == ErrorMetric::L1 || metric == ErrorMetric::L2)
    return catalog::measure(statistic).is(catalog::Measure::HasNormError);
  return true;
}

bool agree(const Estimates &a, const Estimates &b) {
  auto rowsOf = [](const Estimates &answer) {
    std::multimap<std::vector<std::string>, double> rows;
    for (size_t row = 0; row < answer.values.size(); ++row) {
      std::vector<std::string> key;
      key.reserve(answer.items.size());
      for (const ItemColumn &column : answer.items)
        key.push_back(fieldAt(column, row));
      rows.emplace(key, answer.nulls[row] ? NAN : answer.values[row]);
    }
    return rows;
  };
  return std::ranges::equal(rowsOf(a), rowsOf(b), [](auto &x, auto &y) {
    return x.first == y.first &&
           (x.second == y.second ||
            (std::isnan(x.second) && std::isnan(y.second)) ||
            std::abs(x.second - y.second) <=
                rounding * std::min(std::abs(x.second), std::abs(y.second)));
  });
}

} // namespace asap::trials
