// The hll family: distinct counts by HyperLogLog, with Ertl's estimator, which
// needs no table of biases. A small set is kept as its hashes, and is exact.

#include "plugins/families/common/Bounds.h"
#include "plugins/families/common/HashSet.h"
#include "plugins/sdk/Items.h"

namespace asap {
namespace {
using namespace common;

double relativeError(double precision, double failure) {
  return reciprocalNormalError(1.04 / std::exp2(precision / 2), failure);
}

/// What the registers that are still 0, a fraction `x` of all, stand for.
double emptyTerm(double x) {
  double sum = x, before = -1, weight = 1;
  while (sum != before) {
    x *= x;
    before = std::exchange(sum, sum + x * weight);
    weight *= 2;
  }
  return sum;
}

class HyperLogLog {
public:
  static constexpr const char *name = "hll";
  static constexpr std::array parameters = {sizeParameter("precision", 7, 26)};
  static constexpr std::array statistics = {
      sdk::statistic("cardinality", 0, AsapMetricRelative)};
  static constexpr int32_t mergeRule = AsapMergeOverlapping;
  static constexpr uint32_t capabilities = AsapTakesItems | AsapRollsUp;
  static constexpr unsigned formatVersion = 1;

  /// One of the two is empty.
  struct State {
    HashSet hashes;
    std::vector<uint8_t> registers;
    size_t heapBytes() const {
      return hashes.heapBytes() + registers.capacity();
    }
  };

  static void sizeFor(const AsapQuestion &, double error, double failure,
                      double *params) {
    requireRandomizedTarget(error, failure);
    params[0] = leastSize(parameters[0], [&](double precision) {
      return relativeError(precision, failure) <= error;
    });
  }

  static void bound(const double *params, const AsapQuestion &, double failure,
                    AsapBound &bound) {
    bound.error = relativeError(params[0], failure);
    bound.failure = failure;
    bound.evidence = AsapEvidenceFitted;
  }

  static void costs(const double *params, double rows,
                    const AsapPromises &promises, AsapCosts &costs) {
    double items = distinctAmong(rows, promises), size = std::exp2(params[0]);
    bool sparse = items <= size / bytesPerHash;
    costs.stateBytes =
        baseBytes<State> + (sparse ? HashSet::bytesFor(items) : size);
    // Registers too start as a set, which is then emptied into them.
    costs.updateNs = sparse ? HashSet::updateNs(items, rows)
                            : 5 + 50 * (size / bytesPerHash) / rows;
    costs.mergeNs = 20 + (sparse ? 35 * items : 0.1 * size);
    costs.estimateNs = sparse ? 5 : 100 + 0.6 * size;
  }

  HyperLogLog(const double *params, uint64_t seed)
      : hasher(seed), precision(static_cast<int>(params[0])),
        size(size_t{1} << precision) {}

  void update(State &state, const sdk::Rows &rows) const {
    hasher.forEach(rows, [&](uint64_t hash, size_t row, double) {
      if (!sdk::isNullItem(rows.items, row))
        add(state, hash);
    });
  }

  void merge(State &state, const State &other) const {
    if (other.registers.empty())
      return other.hashes.forEach(
          [&](uint64_t hash, Nothing) { add(state, hash); });
    if (state.registers.empty())
      makeRegisters(state);
    std::ranges::transform(state.registers, other.registers,
                           state.registers.begin(),
                           [](uint8_t a, uint8_t b) { return std::max(a, b); });
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    if (state.registers.empty())
      return state.hashes.size()
                 ? out.add(static_cast<double>(state.hashes.size()))
                 : addZeroCount(read, out);
    // Four histograms, so that equal neighbours do not wait for each other.
    std::array<std::array<uint32_t, 4>, 64> counts{};
    for (size_t i = 0; i < size; ++i)
      ++counts[state.registers[i]][i % 4];
    auto m = static_cast<double>(size);
    auto share = [&](int rank) {
      return (counts[rank][0] + counts[rank][1] + counts[rank][2] +
              counts[rank][3]) /
             m;
    };
    // Registers saturate only near 2^64 items, so that end needs no correction.
    double sum = 0;
    for (int rank = maxRank(); rank > 0; --rank)
      sum = (sum + share(rank)) / 2;
    double alpha = 1 / (2 * std::log(2.0) * (1 + 1.079 / m));
    out.add(std::round(alpha * m / (sum + emptyTerm(share(0)))));
  }

  void write(const State &state, sdk::Writer &out) const {
    writeHashes(state.hashes, out);
    out.text({reinterpret_cast<const char *>(state.registers.data()),
              state.registers.size()});
  }

  State read(sdk::Reader &in) const {
    State state{readHashes(in)};
    std::string_view bytes = in.text();
    state.registers.assign(bytes.begin(), bytes.end());
    sdk::Reader::require(bytes.empty() ||
                         (bytes.size() == size && state.hashes.size() == 0 &&
                          std::ranges::max(state.registers) <= maxRank()));
    return state;
  }

private:
  static constexpr size_t bytesPerHash = 16;

  int maxRank() const { return 65 - precision; }

  void add(State &state, uint64_t hash) const {
    if (!state.registers.empty())
      return raise(state, hash);
    state.hashes[hash];
    if (state.hashes.size() > size / bytesPerHash)
      makeRegisters(state);
  }

  void raise(State &state, uint64_t hash) const {
    uint8_t &held = state.registers[hash >> (64 - precision)];
    held = std::max<uint8_t>(
        held, std::countr_zero(hash | uint64_t{1} << (64 - precision)) + 1);
  }

  void makeRegisters(State &state) const {
    state.registers.resize(size);
    std::exchange(state.hashes, {}).forEach([&](uint64_t hash, Nothing) {
      raise(state, hash);
    });
  }

  sdk::Hasher hasher;
  int precision;
  size_t size;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::HyperLogLog>();
}
