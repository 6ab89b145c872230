// The ground truth for a family's trials: which statistics to read from a
// state, their true values, and an estimate's error in each metric.

#ifndef ASAP_TOOLS_FAMILIES_PROBE_H
#define ASAP_TOOLS_FAMILIES_PROBE_H

#include "plugins/host/StateArray.h"
#include "tools/families/Dataset.h"

namespace asap::trials {

/// One read of a state.
struct Probe {
  /// Such as `quantile(0.5)`.
  std::string label;
  std::string statistic;
  std::vector<double> arguments;
  /// For `frequency`, a row that has the item.
  std::optional<size_t> itemRow;
  /// None if the true answer is no row, or is a ranking.
  std::optional<double> truth;
};

/// The true answers over a dataset, which must have rows.
class Oracle {
public:
  /// With `group`, the truth is that of one group's rows, for a family whose
  /// one state holds all groups.
  explicit Oracle(const Dataset &all, std::optional<int64_t> group = {});

  /// Empty for a statistic that the oracle cannot compute on these rows.
  std::vector<Probe> probes(const Family &family,
                            const Family::Statistic &statistic) const;

  EstimateRequest request(const Probe &probe, AsapColumn &itemStorage) const;

  /// Infinite for an answer that is missing or malformed. A difference that
  /// rounding explains is 0. In the exact metric, any other is relative.
  double error(const Probe &probe, const Estimates &answer,
               ErrorMetric metric) const;

private:
  std::vector<Probe> itemProbes(const Family::Statistic &statistic) const;
  std::vector<Probe> valueProbes(const Family::Statistic &statistic) const;
  double scale(double difference, double truth, ErrorMetric metric) const;
  double rankError(double q, double estimate) const;
  double rankingError(size_t k, const Estimates &answer,
                      const std::vector<size_t> &rows,
                      ErrorMetric metric) const;
  const std::vector<std::pair<int64_t, double>> &weights() const;
  const std::vector<double> &sorted() const;

  Dataset data;
  std::optional<int64_t> group;
  AsapWindow window;
  double largest = 0;
  // Made on first use, since most families need only one of them.
  mutable std::vector<std::pair<int64_t, double>> weightCache;
  mutable Norms norms;
  mutable std::vector<double> sortedCache;
};

/// Whether an error of that statistic can be stated in that metric.
bool isMeasurable(std::string_view statistic, ErrorMetric metric);

/// Whether two answers have the same rows, but for order and rounding.
bool agree(const Estimates &a, const Estimates &b);

} // namespace asap::trials

#endif // ASAP_TOOLS_FAMILIES_PROBE_H
