// The kll family: quantiles with a bound on the error of their rank.

#include "plugins/families/kll/Sketch.h"
#include "plugins/sdk/FamilyWrapper.h"
#include "plugins/sdk/Quantile.h"

namespace asap::kll {
namespace {

// Apache DataSketches' fit: the rank error passes scale / k^exponent in at most
// 1% of trials, merged or not.
constexpr double fitScale = 2.296, fitExponent = 0.9723, fitFailure = 0.01;
constexpr double minK = 8, maxK = 65535;

/// The error is a sum of independent coin flips, so its tail is taken to be no
/// heavier than a normal one's. Beyond the z that fails 1% of the time, z^2
/// then grows by at most 2 ln(0.01 / failure). The fit is never narrowed.
double widening(double failure) {
  constexpr double z = 2.5758;
  if (failure >= fitFailure)
    return 1;
  return std::sqrt(1 + 2 * std::log(fitFailure / failure) / (z * z));
}

double rankError(double k, double failure) {
  return std::min(1.0, widening(failure) * fitScale / std::pow(k, fitExponent));
}

class Kll {
public:
  static constexpr const char *name = "kll";
  static constexpr std::array parameters = {
      sdk::integerParameter("k", minK, maxK, sdk::MoreAccurate::WhenLarger)};
  static constexpr std::array statistics = {
      sdk::statistic("quantile", 1, AsapMetricRank)};
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
  static constexpr uint32_t capabilities = AsapRollsUp;
  static constexpr unsigned formatVersion = 1;

  using State = Sketch;

  static void sizeFor(const AsapQuestion &, double error, double failure,
                      double *params) {
    if (!(failure > 0))
      throw std::runtime_error("it is randomized, so failure must be above 0");
    if (!(error > 0))
      throw std::runtime_error("error must be above 0");
    double k = std::pow(widening(failure) * fitScale / error, 1 / fitExponent);
    k = std::max(minK, std::floor(k));
    params[0] = rankError(k, failure) <= error ? k : k + 1;
  }

  static void bound(const double *params, const AsapQuestion &, double failure,
                    AsapBound &bound) {
    bound.failure = std::clamp(failure, 0.0, fitFailure);
    bound.error = rankError(params[0], bound.failure);
    bound.evidence = AsapEvidenceFitted;
  }

  static void costs(const double *params, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    double k = params[0];
    bool compacts = rows > k;
    double depth =
        compacts ? std::min(63.0, std::ceil(std::log2(rows / k))) : 0;
    Capacities capacities(static_cast<uint32_t>(k));
    double held =
        std::min<double>(rows, capacities.total[static_cast<size_t>(depth)]);
    costs.stateBytes = sizeof(sdk::Slot<State>) + sizeof(State) +
                       held * sizeof(double) + depth * sizeof(uint32_t);
    costs.updateNs = compacts ? 20 : 1.5 + 35 / std::max(rows, 1.0);
    costs.mergeNs = 20 + 18 * held;
    costs.estimateNs = 20 + 14 * std::min(held, k);
  }

  Kll(const double *params, uint64_t)
      : capacities(static_cast<uint32_t>(params[0])) {}

  void update(State &sketch, const sdk::Rows &rows) const {
    // Panes that were built by different processes may have the same number.
    if (rows.times && sketch.isEmpty())
      sketch.stir(rows.times[0]);
    sketch.add(rows.values, capacities);
  }

  void merge(State &sketch, const State &other) const {
    sketch.merge(other, capacities);
  }

  void estimate(const State &sketch, const AsapRead &read,
                sdk::Output &out) const {
    sdk::addQuantile(read, sketch.numbers(), sketch.nans(), out,
                     [&](uint64_t lower, uint64_t upper) {
                       return sketch.valuesAt(lower, upper);
                     });
  }

  void write(const State &sketch, sdk::Writer &out) const { sketch.write(out); }
  State read(sdk::Reader &in) const { return Sketch::read(in, capacities); }

private:
  Capacities capacities;
};

} // namespace
} // namespace asap::kll

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::kll::Kll>();
}
