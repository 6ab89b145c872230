// When a series last had its least and its greatest value.

#ifndef ASAP_PLUGINS_FAMILIES_EXACT_PEAKS_H
#define ASAP_PLUGINS_FAMILIES_EXACT_PEAKS_H

#include "plugins/families/exact/Series.h"

namespace asap::exact {

struct Peaks {
  enum { TimeOfMin, TimeOfMax };

  static constexpr const char *name = "exact.peaks";
  static constexpr std::array statistics = {sdk::statistic("ts_of_min"),
                                            sdk::statistic("ts_of_max")};
  static constexpr int32_t mergeRule = AsapMergeOrdered;
  static constexpr uint32_t capabilities = AsapExact;
  static constexpr unsigned formatVersion = 1;

  struct State {
    Sample least, greatest;
    bool hasRows = false;

    /// A later sample wins a tie, and anything replaces NaN.
    void addLater(Sample low, Sample high) {
      if (!hasRows || low.value <= least.value || std::isnan(least.value))
        least = low;
      if (!hasRows || high.value >= greatest.value ||
          std::isnan(greatest.value))
        greatest = high;
      hasRows = true;
    }
  };

  static void costs(const double *, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
    costs.updateNs = 1.5 + 12 / std::max(rows, 1.0);
    costs.mergeNs = 4;
    costs.estimateNs = 3;
  }

  void update(State &state, const sdk::Rows &rows) const {
    State run;
    for (size_t i = 0; i < rows.values.size(); ++i) {
      Sample sample = sampleAt(rows, i);
      run.addLater(sample, sample);
    }
    merge(state, run);
  }

  void merge(State &state, const State &later) const {
    if (!later.hasRows)
      return;
    if (state.hasRows)
      requireOrder(std::max(state.least.time, state.greatest.time),
                   std::min(later.least.time, later.greatest.time));
    state.addLater(later.least, later.greatest);
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    if (!state.hasRows)
      return out.addEmpty();
    out.add(
        (read.statistic == TimeOfMin ? state.least : state.greatest).seconds());
  }

  void write(const State &state, sdk::Writer &out) const {
    state.least.write(out);
    state.greatest.write(out);
    out.varint(state.hasRows);
  }
  State read(sdk::Reader &in) const {
    return {Sample::read(in), Sample::read(in), in.varint() != 0};
  }
};

} // namespace asap::exact

#endif // ASAP_PLUGINS_FAMILIES_EXACT_PEAKS_H
