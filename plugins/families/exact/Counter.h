// PromQL's rate, increase and delta, from the two ends of a stretch of one
// series and the resets between them.

#ifndef ASAP_PLUGINS_FAMILIES_EXACT_COUNTER_H
#define ASAP_PLUGINS_FAMILIES_EXACT_COUNTER_H

#include "plugins/families/exact/Series.h"

namespace asap::exact {

struct Counter {
  enum { Rate, Increase, Delta };

  static constexpr const char *name = "exact.counter";
  static constexpr std::array statistics = {sdk::statistic("rate"),
                                            sdk::statistic("increase"),
                                            sdk::statistic("delta")};
  static constexpr int32_t mergeRule = AsapMergeOrdered;
  static constexpr uint32_t capabilities = AsapExact;
  static constexpr unsigned formatVersion = 1;

  struct State {
    uint64_t count = 0;
    int64_t firstTime = 0, lastTime = 0;
    double first = 0, last = 0;
    /// The sum of the values from which the series fell.
    double resets = 0;
  };

  static void costs(const double *, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
    costs.updateNs = 0.5 + 12 / std::max(rows, 1.0);
    costs.mergeNs = 4;
    costs.estimateNs = 20;
  }

  void update(State &state, const sdk::Rows &rows) const {
    Sample first = sampleAt(rows, 0);
    std::span<const double> values = rows.values;
    double resets = 0;
    for (size_t i = 1; i < values.size(); ++i)
      if (values[i] < values[i - 1]) [[unlikely]]
        resets += values[i - 1];
    merge(state, {values.size(), first.time, rows.times[values.size() - 1],
                  first.value, values.back(), resets});
  }

  void merge(State &state, const State &later) const {
    if (later.count == 0)
      return;
    if (state.count == 0) {
      state = later;
      return;
    }
    requireOrder(state.lastTime, later.firstTime);
    if (later.first < state.last)
      state.resets += state.last;
    state.resets += later.resets;
    state.count = common::sumOfRows(state.count, later.count);
    state.lastTime = later.lastTime;
    state.last = later.last;
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    requirePromQL(read);
    if (state.count < 2)
      return;
    if (state.firstTime < read.window.start || state.lastTime > read.window.end)
      throw std::runtime_error("the state has samples outside the window read");

    bool isCounter = read.statistic != Delta;
    double change = state.last - state.first;
    if (isCounter)
      change += state.resets;

    // A gap much longer than the samples' spacing means that the series began
    // or ended inside the window, and it is credited with half a spacing.
    double covered = seconds(state.firstTime, state.lastTime);
    double spacing = covered / static_cast<double>(state.count - 1);
    auto credit = [&](double gap) {
      return gap >= spacing * 1.1 ? spacing / 2 : gap;
    };
    // A counter is not traced back below zero.
    auto cutAtZero = [&](double gap) {
      return isCounter && change > 0 && state.first >= 0
                 ? std::min(gap, covered * (state.first / change))
                 : gap;
    };
    bool cutsFirst = read.size > offsetof(AsapRead, extrapolation) &&
                     read.extrapolation == AsapExtrapolationZeroFirst;
    double before = seconds(read.window.start, state.firstTime);
    before = cutsFirst ? credit(cutAtZero(before)) : cutAtZero(credit(before));
    double after = credit(seconds(state.lastTime, read.window.end));

    double scale = (covered + before + after) / covered;
    if (read.statistic == Rate)
      scale /= seconds(read.window.start, read.window.end);
    out.add(change * scale);
  }

  void write(const State &state, sdk::Writer &out) const {
    out.varint(state.count);
    out.word(state.firstTime);
    out.word(state.lastTime);
    out.real(state.first);
    out.real(state.last);
    out.real(state.resets);
  }

  State read(sdk::Reader &in) const {
    State state{in.varint(),
                static_cast<int64_t>(in.word()),
                static_cast<int64_t>(in.word()),
                in.real(),
                in.real(),
                in.real()};
    sdk::Reader::require(state.count < 2 ? state.firstTime == state.lastTime
                                         : state.firstTime < state.lastTime);
    return state;
  }

private:
  static double seconds(int64_t from, int64_t to) {
    return common::timeBetween(from, to) / 1000;
  }
};

} // namespace asap::exact

#endif // ASAP_PLUGINS_FAMILIES_EXACT_COUNTER_H
