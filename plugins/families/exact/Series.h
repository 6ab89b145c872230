// Exact measures of one series that depend on the order of its samples: its
// ends, its last step, and how often it fell or changed.

#ifndef ASAP_PLUGINS_FAMILIES_EXACT_SERIES_H
#define ASAP_PLUGINS_FAMILIES_EXACT_SERIES_H

#include "plugins/families/common/Overflow.h"
#include "plugins/sdk/FamilyWrapper.h"

#include <cmath>

namespace asap::exact {

struct Sample {
  int64_t time = 0;
  double value = 0;

  double seconds() const { return static_cast<double>(time) / 1000; }

  void write(sdk::Writer &out) const {
    out.word(time);
    out.real(value);
  }
  static Sample read(sdk::Reader &in) {
    return {static_cast<int64_t>(in.word()), in.real()};
  }
};

inline Sample sampleAt(const sdk::Rows &rows, size_t index) {
  if (!rows.times)
    throw std::runtime_error("rows must have timestamps");
  return {rows.times[index], rows.values[index]};
}

/// MetricsQL has functions of the same names that mean something else.
inline void requirePromQL(const AsapRead &read) {
  if (read.language != AsapLanguagePromQL)
    throw std::runtime_error("it answers PromQL only");
}

inline void requireOrder(int64_t earlier, int64_t later) {
  if (later <= earlier)
    throw std::runtime_error("rows and states must come in increasing time");
}

/// What the families below have in common: a state of two samples, which are
/// one and the same if there is no other.
struct TwoSamples {
  static constexpr int32_t mergeRule = AsapMergeOrdered;
  static constexpr uint32_t capabilities = AsapExact;
  static constexpr unsigned formatVersion = 1;

  struct State {
    /// `early` being later than `last` marks an empty state.
    Sample early{1}, last;
    bool isEmpty() const { return early.time > last.time; }
  };

  static void costs(const double *, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
    costs.updateNs = 30 / std::max(rows, 1.0);
    costs.mergeNs = 3;
    costs.estimateNs = 3;
  }

  void write(const State &state, sdk::Writer &out) const {
    state.early.write(out);
    state.last.write(out);
  }
  State read(sdk::Reader &in) const {
    return {Sample::read(in), Sample::read(in)};
  }
};

/// The early sample is the first.
struct Ends : TwoSamples {
  enum { First, Last, Present, TimeOfFirst, TimeOfLast };

  static constexpr const char *name = "exact.ends";
  static constexpr std::array statistics = {
      sdk::statistic("first"), sdk::statistic("last"),
      sdk::statistic("present"), sdk::statistic("ts_of_first"),
      sdk::statistic("ts_of_last")};

  void update(State &state, const sdk::Rows &rows) const {
    merge(state, {sampleAt(rows, 0), sampleAt(rows, rows.values.size() - 1)});
  }

  void merge(State &state, const State &later) const {
    if (later.isEmpty())
      return;
    if (state.isEmpty())
      state.early = later.early;
    else
      requireOrder(state.last.time, later.early.time);
    state.last = later.last;
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    if (state.isEmpty())
      return out.addEmpty();
    if (read.statistic == Present)
      return out.add(1);
    if (read.statistic == First || read.statistic == Last)
      return out.add(
          (read.statistic == First ? state.early : state.last).value);
    out.add(
        (read.statistic == TimeOfFirst ? state.early : state.last).seconds());
  }
};

/// The early sample is the last but one.
struct LastStep : TwoSamples {
  enum { Irate, Idelta };

  static constexpr const char *name = "exact.step";
  static constexpr std::array statistics = {sdk::statistic("irate"),
                                            sdk::statistic("idelta")};

  void update(State &state, const sdk::Rows &rows) const {
    size_t last = rows.values.size() - 1;
    merge(state, {sampleAt(rows, last ? last - 1 : 0), sampleAt(rows, last)});
  }

  void merge(State &state, const State &later) const {
    if (later.isEmpty())
      return;
    if (!state.isEmpty())
      requireOrder(state.last.time, later.early.time);
    bool bridges = !state.isEmpty() && later.early.time == later.last.time;
    state = {bridges ? state.last : later.early, later.last};
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    requirePromQL(read);
    auto [from, to] = state;
    if (from.time >= to.time)
      return;
    if (read.statistic == Idelta)
      return out.add(to.value - from.value);
    out.add((to.value < from.value ? to.value : to.value - from.value) /
            (common::timeBetween(from.time, to.time) / 1000));
  }
};

struct Changes {
  enum { Resets, Changed };

  static constexpr const char *name = "exact.changes";
  static constexpr std::array statistics = {sdk::statistic("resets"),
                                            sdk::statistic("changes")};
  static constexpr int32_t mergeRule = AsapMergeOrdered;
  static constexpr uint32_t capabilities = AsapExact;
  static constexpr unsigned formatVersion = 1;

  struct State {
    Ends::State ends;
    uint64_t resets = 0, changes = 0;

    void step(double from, double to) {
      resets += to < from;
      changes += to != from && !(std::isnan(to) && std::isnan(from));
    }
  };

  static void costs(const double *, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
    costs.updateNs = 0.8 + 12 / std::max(rows, 1.0);
    costs.mergeNs = 8;
    costs.estimateNs = 3;
  }

  void update(State &state, const sdk::Rows &rows) const {
    State run;
    Ends().update(run.ends, rows);
    for (size_t i = 1; i < rows.values.size(); ++i)
      run.step(rows.values[i - 1], rows.values[i]);
    merge(state, run);
  }

  void merge(State &state, const State &later) const {
    State seam;
    if (!state.ends.isEmpty() && !later.ends.isEmpty())
      seam.step(state.ends.last.value, later.ends.early.value);
    Ends().merge(state.ends, later.ends);
    state.resets = common::sumOfRows(state.resets, seam.resets, later.resets);
    state.changes =
        common::sumOfRows(state.changes, seam.changes, later.changes);
  }

  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    requirePromQL(read);
    if (!state.ends.isEmpty())
      out.add(static_cast<double>(read.statistic == Resets ? state.resets
                                                           : state.changes));
  }

  void write(const State &state, sdk::Writer &out) const {
    Ends().write(state.ends, out);
    out.varint(state.resets);
    out.varint(state.changes);
  }
  State read(sdk::Reader &in) const {
    return {Ends().read(in), in.varint(), in.varint()};
  }
};

} // namespace asap::exact

#endif // ASAP_PLUGINS_FAMILIES_EXACT_SERIES_H
