// A family whose statistic no bundled sketch answers: a maximum, to the nearest
// whole number.

#include "plugins/sdk/FamilyWrapper.h"

#include <cmath>

namespace {
namespace sdk = asap::sdk;

struct WholeMaximum {
  static constexpr const char *name = "test.maximum";
  static constexpr std::array<AsapParameter, 0> parameters = {};
  static constexpr std::array statistics = {
      sdk::statistic("max", 0, AsapMetricAbsolute)};
  static constexpr int32_t mergeRule = AsapMergeNone;
  static constexpr uint32_t capabilities = 0;
  static constexpr unsigned formatVersion = 1;

  struct State {
    double greatest = NAN;
  };

  static void sizeFor(const AsapQuestion &, double error, double, double *) {
    if (error < 0.5)
      throw std::runtime_error("error must be at least 0.5");
  }
  static void bound(const double *, const AsapQuestion &, double,
                    AsapBound &bound) {
    bound.error = 0.5;
    bound.failure = 0;
    bound.evidence = AsapEvidenceProven;
  }
  static void costs(const double *, double, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
    costs.updateNs = costs.mergeNs = costs.estimateNs = 1;
  }

  WholeMaximum(const double *, uint64_t) {}

  void update(State &state, const sdk::Rows &rows) const {
    for (double value : rows.values)
      state.greatest = std::fmax(state.greatest, std::round(value));
  }
  void estimate(const State &state, const AsapRead &, sdk::Output &out) const {
    if (!std::isnan(state.greatest))
      out.add(state.greatest);
  }
  void write(const State &state, sdk::Writer &out) const {
    out.real(state.greatest);
  }
  State read(sdk::Reader &in) const { return {in.real()}; }
};
} // namespace

const AsapLibrary *asapLibrary() { return sdk::exportFamilies<WholeMaximum>(); }
