// The parametric family: quantiles of the normal or the lognormal law, fitted
// from moments, whichever makes the values more likely.

#include "plugins/families/common/Bounds.h"
#include "plugins/families/common/Moments.h"
#include "plugins/sdk/Quantile.h"

namespace asap {
namespace {
using namespace common;

double normalQuantile(double p) {
  return leastReal(-10, 10, [&](double z) {
    return std::erfc(-z / std::sqrt(2.0)) / 2 >= p;
  });
}

struct Parametric {
  enum { Quantile, Avg, Stddev, Stdvar };

  static constexpr const char *name = "parametric";
  static constexpr std::array statistics = {
      sdk::statistic("quantile", 1, AsapMetricRank), sdk::statistic("avg"),
      sdk::statistic("stddev"), sdk::statistic("stdvar")};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities = AsapRollsUp;
  static constexpr unsigned formatVersion = 1;

  struct State {
    /// Of the finite values, and of the logarithms of the positive ones.
    Moments values, logs;
    double least = INFINITY, greatest = -INFINITY;
    /// How many values were -Inf, +Inf and NaN.
    uint64_t below = 0, above = 0, nans = 0;

    uint64_t rows() const {
      return sumOfRows(values.count(), below, above, nans);
    }
  };

  static void bound(const double *, const AsapQuestion &, double,
                    AsapBound &bound) {
    setMeasured(bound);
  }

  static void costs(const double *, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
    costs.updateNs = 12 + 30 / std::max(rows, 1.0);
    costs.mergeNs = 15;
    costs.estimateNs = 3000;
  }

  void update(State &state, const sdk::Rows &rows) const {
    requireCountable(state.rows(), rows.values.size());
    std::array<double, 256> values, logs;
    for (auto rest = rows.values; !rest.empty();) {
      size_t taken = std::min(rest.size(), values.size()), finite = 0,
             positive = 0;
      for (double value : rest.first(taken)) {
        if (!std::isfinite(value)) {
          ++(std::isnan(value) ? state.nans
             : value < 0       ? state.below
                               : state.above);
          continue;
        }
        values[finite++] = value;
        if (value > 0)
          logs[positive++] = std::log(value);
        state.least = std::min(state.least, value);
        state.greatest = std::max(state.greatest, value);
      }
      state.values.add({values.data(), finite});
      state.logs.add({logs.data(), positive});
      rest = rest.subspan(taken);
    }
  }

  void merge(State &state, const State &other) const {
    requireCountable(state.rows(), other.rows());
    state.values.merge(other.values);
    state.logs.merge(other.logs);
    state.least = std::min(state.least, other.least);
    state.greatest = std::max(state.greatest, other.greatest);
    state.below += other.below;
    state.above += other.above;
    state.nans += other.nans;
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    uint64_t numbers = state.below + state.values.count() + state.above;
    if (read.statistic == Quantile)
      return sdk::addQuantile(
          read, numbers, state.nans, out, [&](uint64_t lower, uint64_t upper) {
            return std::pair{valueAt(state, lower), valueAt(state, upper)};
          });
    if (state.rows() == 0)
      return out.addEmpty();
    if (state.nans || (state.below && state.above))
      return out.add(NAN);
    if (state.below || state.above)
      return out.add(read.statistic != Avg ? NAN
                     : state.below         ? -INFINITY
                                           : INFINITY);
    if (read.statistic == Avg)
      return out.add(state.values.mean());
    double variance = state.values.variance();
    out.add(read.statistic == Stdvar ? variance : std::sqrt(variance));
  }

  void write(const State &state, sdk::Writer &out) const {
    state.values.write(out);
    state.logs.write(out);
    out.real(state.least);
    out.real(state.greatest);
    for (uint64_t count : {state.below, state.above, state.nans})
      out.varint(count);
  }

  State read(sdk::Reader &in) const {
    State state{Moments::read(in), Moments::read(in), in.real(),  in.real(),
                in.varint(),       in.varint(),       in.varint()};
    sdk::Reader::require(
        state.logs.count() <= state.rows() &&
        (state.values.count() == 0
             ? state.least == INFINITY && state.greatest == -INFINITY
             : state.least <= state.greatest));
    return state;
  }

private:
  static double valueAt(const State &state, uint64_t rank) {
    const Moments &values = state.values, &logs = state.logs;
    if (rank < state.below)
      return -INFINITY;
    rank -= state.below;
    if (rank >= values.count())
      return INFINITY;
    if (rank == 0 || rank == values.count() - 1)
      return rank == 0 ? state.least : state.greatest;
    double z = normalQuantile((static_cast<double>(rank) + 0.5) /
                              static_cast<double>(values.count()));
    bool isLognormal =
        state.least > 0 && std::log(logs.variance()) + 2 * logs.mean() <
                               std::log(values.variance());
    const Moments &fit = isLognormal ? logs : values;
    double value = fit.mean() + z * std::sqrt(fit.variance());
    return std::clamp(isLognormal ? std::exp(value) : value, state.least,
                      state.greatest);
  }
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::Parametric>();
}
