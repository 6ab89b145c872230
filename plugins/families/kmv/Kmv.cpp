// The kmv family: distinct counts from the kth least hash (Beyer and others).

#include "plugins/families/common/LeastHashes.h"

namespace asap {
namespace {
using namespace common;

struct Kmv : LeastHashes<Kmv> {
  static constexpr const char *name = "kmv";
  static constexpr int32_t evidence = AsapEvidenceProven;
  static constexpr double estimateNsPerHash = 15;
  using LeastHashes::LeastHashes;

  /// The estimate is off by e only if k - 1 hashes fall where (k - 1) / (1 + e)
  /// were expected. Chernoff's bound covers each sign of e.
  static double relativeError(double k, double failure) {
    auto tail = [&](double e) {
      return std::exp((1 - k) * (std::log1p(e) - e / (1 + e)));
    };
    auto holds = [&](double e) {
      return tail(e) + (e < 1 ? tail(-e) : 0) <= failure;
    };
    double error = leastReal(0, 100, holds);
    return failure > 0 && holds(error) ? error : INFINITY;
  }

  std::pair<size_t, uint64_t> rankedHash(const State &state) const {
    return {k, kthLeast(state)};
  }
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::Kmv>();
}
