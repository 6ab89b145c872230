// The reservoir family: a uniform sample. Each row draws a priority and the
// least are kept, so that a merged sample is uniform too.

#include "plugins/families/common/Bounds.h"
#include "plugins/families/common/Moments.h"
#include "plugins/sdk/Items.h"
#include "plugins/sdk/Quantile.h"

namespace asap {
namespace {
using namespace common;

class Reservoir {
  enum { Quantile, Avg };

public:
  static constexpr const char *name = "reservoir";
  static constexpr std::array parameters = {sizeParameter("size", 2, 1 << 26)};
  static constexpr std::array statistics = {
      sdk::statistic("quantile", 1, AsapMetricRank),
      sdk::statistic("avg", 0, AsapMetricAbsolute)};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities = AsapRollsUp;
  static constexpr unsigned formatVersion = 1;

  /// A priority and a value.
  using Drawn = std::pair<uint64_t, double>;

  struct State {
    uint64_t random = 0, numbers = 0, nans = 0;
    /// Once full, a heap with the greatest priority on top.
    std::vector<Drawn> sample;

    void seed(uint64_t id) { random = sdk::randomWord(id, 0); }
    size_t heapBytes() const { return sample.capacity() * sizeof(Drawn); }
  };

  static void sizeFor(const AsapQuestion &question, double error,
                      double failure, double *params) {
    requireRandomizedTarget(error, failure);
    params[0] = leastSize(parameters[0], [&](double size) {
      return errorOf(size, question, failure) <= error;
    });
  }

  static void bound(const double *params, const AsapQuestion &question,
                    double failure, AsapBound &bound) {
    bound.error = errorOf(params[0], question, failure);
    bound.failure = failure;
    bound.evidence = AsapEvidenceProven;
    if (question.statistic == Avg && !std::isfinite(rangeOf(question)))
      bound.unknown = "the range of the values is not known";
  }

  static void costs(const double *params, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    double kept = std::min(rows, params[0]);
    double replaced = rows > kept ? kept * std::log(rows / kept) : 0;
    costs.stateBytes = baseBytes<State> + kept * sizeof(Drawn);
    costs.updateNs = 3 + (40 + 9 * kept + 150 * replaced) / std::max(rows, 1.0);
    costs.mergeNs = 20 + (rows > kept ? 55 : 13) * kept;
    costs.estimateNs = 30 + 15 * kept;
  }

  Reservoir(const double *params, uint64_t)
      : size(static_cast<size_t>(params[0])) {}

  void update(State &state, const sdk::Rows &rows) const {
    requireCountable(state.numbers, state.nans, rows.values.size());
    // Panes that were built by different processes may have the same number.
    if (rows.times && state.numbers == 0)
      state.random = sdk::randomWord(state.random, rows.times[0]);
    reserve(state, rows.values.size());
    for (double value : rows.values)
      if (std::isnan(value))
        ++state.nans;
      else
        offer(state, {sdk::randomWord(state.random, state.numbers++), value});
  }

  void merge(State &state, const State &other) const {
    requireCountable(state.numbers, state.nans, other.numbers, other.nans);
    state.numbers += other.numbers;
    state.nans += other.nans;
    reserve(state, other.sample.size());
    for (Drawn drawn : other.sample)
      offer(state, drawn);
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    std::vector<double> values(state.sample.size());
    std::ranges::transform(state.sample, values.begin(), &Drawn::second);
    if (read.statistic == Avg) {
      if (state.numbers + state.nans == 0)
        return out.addEmpty();
      Moments moments;
      moments.add(values);
      return out.add(state.nans ? NAN : moments.mean());
    }
    auto valueAt = [&](uint64_t rank) {
      if (state.numbers > values.size())
        rank = std::llround(static_cast<double>(rank) /
                            static_cast<double>(state.numbers - 1) *
                            static_cast<double>(values.size() - 1));
      std::ranges::nth_element(values, values.begin() + rank);
      return values[rank];
    };
    sdk::addQuantile(read, state.numbers, state.nans, out,
                     [&](uint64_t lower, uint64_t upper) {
                       return std::pair{valueAt(lower), valueAt(upper)};
                     });
  }

  void write(const State &state, sdk::Writer &out) const {
    out.word(state.random);
    out.varint(state.numbers);
    out.varint(state.nans);
    out.varint(state.sample.size());
    for (auto [priority, value] : state.sample) {
      out.word(priority);
      out.real(value);
    }
  }

  State read(sdk::Reader &in) const {
    State state{in.word(), in.varint(), in.varint()};
    state.sample.resize(in.length(sizeof(Drawn)));
    for (Drawn &drawn : state.sample) {
      drawn = {in.word(), in.real()};
      sdk::Reader::require(!std::isnan(drawn.second));
    }
    sdk::Reader::require(
        state.sample.size() == std::min<uint64_t>(size, state.numbers) &&
        state.numbers <= UINT64_MAX - state.nans &&
        (state.sample.size() < size ||
         std::ranges::is_heap(state.sample, {}, &Drawn::first)));
    return state;
  }

private:
  static double rangeOf(const AsapQuestion &question) {
    return question.promises->maxValue - question.promises->minValue;
  }

  /// Hoeffding's inequality, which holds without replacement too. Rounding to a
  /// rank of the sample and interpolating each add at most one value's share.
  /// Without a range, a mean is sized for a range of 1.
  static double errorOf(double size, const AsapQuestion &question,
                        double failure) {
    double deviation = std::sqrt(std::log(2 / failure) / (2 * size));
    if (question.statistic == Quantile)
      return std::min(1.0, deviation + 2 / size);
    return deviation *
           (std::isfinite(rangeOf(question)) ? rangeOf(question) : 1);
  }

  void reserve(State &state, size_t added) const {
    size_t held = state.sample.size();
    if (held + added > state.sample.capacity())
      state.sample.reserve(std::min(size, held + std::max(added, held / 2)));
  }

  void offer(State &state, Drawn drawn) const {
    std::vector<Drawn> &sample = state.sample;
    if (sample.size() < size) {
      sample.push_back(drawn);
      if (sample.size() == size)
        std::ranges::make_heap(sample, {}, &Drawn::first);
    } else if (drawn.first < sample[0].first) {
      std::ranges::pop_heap(sample, {}, &Drawn::first);
      sample.back() = drawn;
      std::ranges::push_heap(sample, {}, &Drawn::first);
    }
  }

  size_t size;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::Reservoir>();
}
