// An example family: quantiles with an absolute error. It rounds each value to
// a multiple of a step, and counts the rows at each multiple.
//
// Rounding keeps values in order and moves none by more than half a step. The
// value at each rank therefore moves no further, and neither does a weighted
// mean of two of them, which is what a quantile is.

#ifndef ASAP_DOCS_EXAMPLES_ROUNDED_ROUNDED_H
#define ASAP_DOCS_EXAMPLES_ROUNDED_ROUNDED_H

#include "plugins/sdk/FamilyWrapper.h"
#include "plugins/sdk/Quantile.h"

namespace example {
namespace sdk = asap::sdk;

class Rounded {
public:
  static constexpr const char *name = "rounded";
  /// The step is 2^exponent, so that dividing by it loses nothing.
  static constexpr std::array parameters = {sdk::integerParameter(
      "exponent", -40, 40, sdk::MoreAccurate::WhenSmaller)};
  static constexpr std::array statistics = {
      sdk::statistic("quantile", 1, AsapMetricAbsolute)};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities = AsapRollsUp | AsapSubtracts;
  static constexpr unsigned formatVersion = 1;

  struct Bin {
    double value;
    uint64_t rows;
  };
  struct State {
    /// In increasing order. None is empty.
    std::vector<Bin> bins;
    uint64_t numbers = 0, nans = 0;

    size_t heapBytes() const { return bins.capacity() * sizeof(Bin); }
  };

  static void sizeFor(const AsapQuestion &, double error, double,
                      double *params) {
    if (!(error > 0))
      throw std::runtime_error("error must be above 0");
    params[0] = std::min(std::logb(error) + 1, parameters[0].max);
  }

  static void bound(const double *params, const AsapQuestion &, double,
                    AsapBound &bound) {
    bound.error = std::exp2(params[0] - 1);
    bound.failure = 0;
    bound.evidence = AsapEvidenceProven;
  }

  static void costs(const double *params, double rows,
                    const AsapPromises &promises, AsapCosts &costs) {
    // Without a promised range, every row may need a bin of its own.
    double steps =
        (promises.maxValue - promises.minValue) / std::exp2(params[0]);
    double bins = std::min(rows, steps + 2);
    costs.stateBytes =
        sizeof(sdk::Slot<State>) + sizeof(State) + 1.5 * bins * sizeof(Bin);
    // A new bin shifts those above it.
    costs.updateNs =
        5 + 3 * std::log2(1 + bins) + 0.1 * bins * bins / std::max(rows, 1.0);
    costs.mergeNs = 30 + 4 * bins;
    costs.estimateNs = 20 + bins;
  }

  Rounded(const double *params, uint64_t) : step(std::exp2(params[0])) {}

  void update(State &state, const sdk::Rows &rows) const {
    for (double value : rows.values) {
      if (std::isnan(value)) {
        ++state.nans;
        continue;
      }
      // A larger value is a multiple already, or is infinite.
      if (std::abs(value) < 0x1p52 * step)
        value = std::round(value / step) * step;
      auto bin = std::ranges::lower_bound(state.bins, value, {}, &Bin::value);
      if (bin == state.bins.end() || bin->value != value)
        bin = state.bins.insert(bin, {value, 0});
      ++bin->rows;
      ++state.numbers;
    }
  }

  void merge(State &state, const State &other) const {
    // A state that was read from a file can claim any number of rows.
    if (other.numbers + other.nans > UINT64_MAX - state.numbers - state.nans)
      throw std::overflow_error("too many rows");
    std::vector<Bin> both(state.bins.size() + other.bins.size());
    std::ranges::merge(state.bins, other.bins, both.begin(), {}, &Bin::value,
                       &Bin::value);
    state.bins.clear();
    for (Bin bin : both) {
      if (state.bins.empty() || state.bins.back().value != bin.value)
        state.bins.push_back(bin);
      else
        state.bins.back().rows += bin.rows;
    }
    state.numbers += other.numbers;
    state.nans += other.nans;
  }

  void subtract(State &state, const State &other) const {
    auto require = [](bool holds) {
      if (!holds)
        throw std::runtime_error("cannot take out rows that were not put in");
    };
    auto bin = state.bins.begin();
    for (Bin gone : other.bins) {
      while (bin != state.bins.end() && bin->value < gone.value)
        ++bin;
      require(bin != state.bins.end() && bin->value == gone.value &&
              bin->rows >= gone.rows);
      bin->rows -= gone.rows;
    }
    require(state.nans >= other.nans);
    std::erase_if(state.bins, [](Bin each) { return each.rows == 0; });
    state.numbers -= other.numbers;
    state.nans -= other.nans;
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    auto valueAt = [&](uint64_t rank) {
      auto bin = state.bins.begin();
      for (; rank >= bin->rows; ++bin)
        rank -= bin->rows;
      return bin->value;
    };
    sdk::addQuantile(read, state.numbers, state.nans, out,
                     [&](uint64_t lower, uint64_t upper) {
                       return std::pair(valueAt(lower), valueAt(upper));
                     });
  }

  void write(const State &state, sdk::Writer &out) const {
    out.varint(state.nans);
    out.varint(state.bins.size());
    for (Bin bin : state.bins) {
      out.real(bin.value);
      out.varint(bin.rows);
    }
  }

  State read(sdk::Reader &in) const {
    State state{.nans = in.varint()};
    for (size_t left = in.length(9); left > 0; --left) {
      Bin bin{in.real(), in.varint()};
      sdk::Reader::require(
          bin.rows > 0 && bin.rows <= UINT64_MAX - state.numbers - state.nans &&
          (state.bins.empty() ? !std::isnan(bin.value)
                              : bin.value > state.bins.back().value));
      state.bins.push_back(bin);
      state.numbers += bin.rows;
    }
    return state;
  }

private:
  double step;
};

} // namespace example

#endif // ASAP_DOCS_EXAMPLES_ROUNDED_ROUNDED_H
