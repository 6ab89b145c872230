// The theta family: distinct counts from all the hashes up to a threshold
// (Dasgupta, Lang, Rhodes and Thaler). Unlike kmv it reads in constant time.

#include "plugins/families/common/LeastHashes.h"

namespace asap {
namespace {
using namespace common;

struct Theta : LeastHashes<Theta> {
  static constexpr const char *name = "theta";
  static constexpr int32_t evidence = AsapEvidenceFitted;
  static constexpr double estimateNsPerHash = 0;
  using LeastHashes::LeastHashes;

  static double relativeError(double k, double failure) {
    return reciprocalNormalError(1 / std::sqrt(k - 2), failure);
  }

  std::pair<size_t, uint64_t> rankedHash(const State &state) const {
    return {state.hashes.size(), state.threshold};
  }
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::Theta>();
}
