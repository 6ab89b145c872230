// The ddsketch family (Masson, Rim and Lee): quantiles with a bound on their
// relative error, from counts in logarithmic bins. Bins are never collapsed.

#include "plugins/families/common/Overflow.h"
#include "plugins/families/ddsketch/Counts.h"
#include "plugins/families/ddsketch/Mapping.h"
#include "plugins/sdk/FamilyWrapper.h"
#include "plugins/sdk/Quantile.h"

namespace asap::ddsketch {
namespace {

constexpr double maxAlpha = 0.5;

/// Counts `keys` into `bins`, and clears them.
void addKeys(std::vector<int32_t> &keys, Counts &bins) {
  static thread_local std::vector<Bin> counted;
  static thread_local std::vector<uint32_t> counts;
  auto [least, greatest] = std::ranges::minmax(keys);
  size_t span = int64_t{greatest} - least + 1, used = 0;
  counted.resize(std::max(counted.size(), keys.size()));
  if (span <= 16 * keys.size()) {
    // Keys that lie close together are quicker to count than to sort.
    counts.assign(span, 0);
    for (int32_t key : keys)
      ++counts[key - least];
    for (size_t i = 0; i < span; ++i) {
      counted[used] = {static_cast<int32_t>(least + i), counts[i]};
      used += counts[i] != 0;
    }
  } else {
    std::ranges::sort(keys);
    for (int32_t key : keys) {
      if (used == 0 || counted[used - 1].key != key)
        counted[used++] = {key, 0};
      ++counted[used - 1].count;
    }
  }
  bins.add({counted.data(), used});
  keys.clear();
}

class DDSketch {
public:
  static constexpr const char *name = "ddsketch";
  static constexpr std::array parameters = {sdk::realParameter(
      "alpha", Mapping::minAlpha, maxAlpha, sdk::MoreAccurate::WhenSmaller)};
  enum { Quantile, DiscreteQuantile };
  static constexpr std::array statistics = {
      sdk::statistic("quantile", 1, AsapMetricRelative),
      sdk::statistic("quantile_disc", 1, AsapMetricRelative)};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities = AsapRollsUp | AsapSubtracts;
  static constexpr unsigned formatVersion = 1;

  struct State {
    Counts bins;
    uint64_t numbers = 0, nans = 0;

    size_t heapBytes() const { return bins.heapBytes(); }
  };

  static void sizeFor(const AsapQuestion &, double error, double,
                      double *params) {
    params[0] = std::min(error, maxAlpha);
  }

  static void bound(const double *params, const AsapQuestion &question, double,
                    AsapBound &bound) {
    bound.error = params[0];
    bound.failure = 0;
    bound.evidence = AsapEvidenceProven;
    // Between a negative and a positive value the answer may be next to zero,
    // while the errors of the two do not cancel.
    const double *q = question.arguments;
    bool interpolates =
        question.statistic == Quantile && (!q || (*q > 0 && *q < 1));
    bool oneSign =
        question.promises->minValue >= 0 || question.promises->maxValue <= 0;
    if (interpolates && !oneSign)
      bound.unknown = "it needs values of one sign: declare the source's range";
  }

  static void costs(const double *params, double rows,
                    const AsapPromises &promises, AsapCosts &costs) {
    // A state's values are assumed to spread evenly over three decades, or over
    // the promised range if that is narrower.
    double ratio = promises.maxValue / promises.minValue;
    double spread = std::log(1000.0);
    if (ratio > 0)
      spread = std::min(spread, std::abs(std::log(ratio)));
    double reach = 1 + spread / (2 * params[0]);
    double bins =
        std::min(-reach * std::expm1(-rows / reach), promises.maxDistinct);
    // Many bins lie mostly in the core, with a few sparse ones at the ends.
    double heap = std::min(bins * sizeof(Bin),
                           reach * sizeof(uint32_t) + 16 * sizeof(Bin));
    costs.stateBytes = sizeof(sdk::Slot<State>) + sizeof(State) + heap;
    costs.updateNs = 10 + 130 / std::max(rows, 1.0);
    // New keys cost most, and a small state brings more of them.
    costs.mergeNs = 100 + 1.2 * bins + 5 * std::min(bins, 50.0);
    costs.estimateNs = 20 + 0.5 * bins;
  }

  DDSketch(const double *params, uint64_t) : mapping(params[0]) {}

  void update(State &state, const sdk::Rows &rows) const {
    common::requireCountable(state.numbers, state.nans, rows.values.size());
    state.bins.allowTotal(state.numbers + rows.values.size());
    // New keys wait here, so that the bins are shifted once for many of them.
    static thread_local std::vector<int32_t> buffer;
    std::vector<int32_t> &waiting = buffer;
    for (std::span<const double> rest = rows.values; !rest.empty();) {
      auto batch = rest.first(std::min(rest.size(), 4096 + state.bins.size()));
      rest = rest.subspan(batch.size());
      waiting.resize(batch.size());
      int32_t *end = waiting.data();
      for (double value : batch)
        if (!std::isnan(value))
          *end++ = mapping.keyOf(value);
      waiting.resize(end - waiting.data());
      state.numbers += waiting.size();
      state.nans += batch.size() - waiting.size();
      // Many keys are quicker to count together than to look up one by one.
      if (waiting.size() < 64)
        std::erase_if(waiting,
                      [&](int32_t key) { return state.bins.increment(key); });
      if (!waiting.empty())
        addKeys(waiting, state.bins);
    }
  }

  void merge(State &state, const State &other) const {
    common::requireCountable(state.numbers, state.nans, other.numbers,
                             other.nans);
    state.bins.allowTotal(state.numbers + other.numbers);
    state.bins.add(other.bins);
    state.numbers += other.numbers;
    state.nans += other.nans;
  }

  void subtract(State &state, const State &other) const {
    if (other.nans > state.nans)
      throw std::runtime_error("cannot take out rows that were not put in");
    state.bins.subtract(other.bins);
    state.numbers -= other.numbers;
    state.nans -= other.nans;
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    if (read.statistic == DiscreteQuantile)
      return addDiscreteQuantile(state, read.arguments[0], out);
    sdk::addQuantile(read, state.numbers, state.nans, out,
                     [&](uint64_t lower, uint64_t upper) {
                       return std::pair(
                           mapping.valueOf(state.bins.keyAt(lower)),
                           mapping.valueOf(state.bins.keyAt(upper)));
                     });
  }

  /// SQL's: the first value that at least a share q of them are no greater
  /// than.
  void addDiscreteQuantile(const State &state, double q,
                           sdk::Output &out) const {
    if (!(q >= 0 && q <= 1))
      throw std::runtime_error("in SQL, a quantile must be from 0 to 1");
    uint64_t count = state.numbers + state.nans;
    if (count == 0)
      return out.addEmpty();
    // Rounding must not take 0.07 of 100 values past the seventh.
    double place = std::ceil(q * static_cast<double>(count) * (1 - 1e-15));
    auto rank = static_cast<uint64_t>(std::max(place, 1.0)) - 1;
    out.add(rank < state.numbers ? mapping.valueOf(state.bins.keyAt(rank))
                                 : NAN);
  }

  void write(const State &state, sdk::Writer &out) const {
    out.varint(state.nans);
    std::span<const Bin> bins = state.bins.all();
    out.varint(bins.size());
    int64_t previous = -mapping.maxKey() - 1;
    for (const Bin &bin : bins) {
      out.varint(bin.key - previous);
      out.varint(bin.count);
      previous = bin.key;
    }
  }

  State read(sdk::Reader &in) const {
    uint64_t nans = in.varint(), numbers = 0;
    std::vector<Bin> bins(in.length(2));
    int64_t key = -mapping.maxKey() - 1;
    for (Bin &bin : bins) {
      uint64_t step = in.varint(), count = in.varint();
      sdk::Reader::require(
          step != 0 && step <= static_cast<uint64_t>(mapping.maxKey() - key) &&
          count != 0 && count <= UINT64_MAX - nans - numbers);
      key += static_cast<int64_t>(step);
      numbers += count;
      bin = {static_cast<int32_t>(key), count};
    }
    return {Counts(std::move(bins), numbers), numbers, nans};
  }

private:
  Mapping mapping;
};

} // namespace
} // namespace asap::ddsketch

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::ddsketch::DDSketch>();
}
