// What the planner may ask of a summary family: its capabilities, sizing, error
// bounds and costs. StateArray.h runs its kernel.

#ifndef ASAP_PLUGINS_HOST_FAMILY_H
#define ASAP_PLUGINS_HOST_FAMILY_H

#include "plugins/sdk/Abi.h"

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <vector>

namespace asap {

enum class ErrorMetric {
  Exact = AsapMetricExact,
  Relative = AsapMetricRelative,
  Absolute = AsapMetricAbsolute,
  Rank = AsapMetricRank,
  L1 = AsapMetricL1,
  L2 = AsapMetricL2
};

/// Strongest first.
enum class Evidence {
  Proven = AsapEvidenceProven,
  Fitted = AsapEvidenceFitted,
  Measured = AsapEvidenceMeasured
};

enum class MergeRule {
  None = AsapMergeNone,
  Disjoint = AsapMergeDisjoint,
  Ordered = AsapMergeOrdered,
  Overlapping = AsapMergeOverlapping
};

/// Names are in lower case: `relative`, `l1`, `fitted`.
std::string_view nameOf(ErrorMetric metric);
std::string_view nameOf(Evidence evidence);
std::optional<ErrorMetric> parseErrorMetric(std::string_view name);
std::optional<Evidence> parseEvidence(std::string_view name);

/// The values of a family's parameters, in declared order.
using Params = std::vector<double>;

/// What is promised of the rows of one state. The defaults promise nothing.
struct Promises {
  double minValue = -std::numeric_limits<double>::infinity();
  double maxValue = std::numeric_limits<double>::infinity();
  double maxDistinct = std::numeric_limits<double>::infinity();
  bool nonNegativeWeights = false;
  /// For a state that holds all groups: how many there are, and the least ratio
  /// of a group's norm to that of all the rows.
  double maxGroups = std::numeric_limits<double>::infinity();
  double minGroupShare = 0;
};

/// A read of a statistic, for which a family is asked for a size or a bound.
struct Question {
  std::string statistic;
  /// Empty if they are not known until run time.
  std::vector<double> arguments;
  bool merged = false;
  Promises promises;
};

/// The error may exceed `error` with probability at most `failure`.
struct ErrorTarget {
  ErrorMetric metric = ErrorMetric::Exact;
  double error = 0;
  double failure = 0;
};

struct ErrorBound {
  ErrorMetric metric = ErrorMetric::Exact;
  double error = 0;
  double failure = 0;
  Evidence evidence = Evidence::Proven;
  /// If not empty, the bound cannot be relied on: this names the missing fact.
  std::string unknown;

  bool isKnown() const { return unknown.empty(); }
  bool meets(const ErrorTarget &target) const;
};

struct StateCosts {
  double stateBytes = 0;
  /// The time to add one row.
  double updateNs = 0;
  /// The time to merge or subtract one state.
  double mergeNs = 0;
  double estimateNs = 0;
};

/// A loaded family. Any `params` given to it must have passed `validate`.
class Family {
public:
  struct Parameter {
    std::string name;
    double min, max;
    bool isInteger;
    int accuracyDirection;
  };
  struct Statistic {
    std::string name;
    unsigned argumentCount;
    ErrorMetric metric;
  };

  /// Checks that `descriptor` is complete. `library` keeps its code loaded.
  static tl::expected<Family, std::string>
  create(const AsapFamily *descriptor, std::shared_ptr<void> library);

  std::string_view name() const { return abi.name; }
  const std::vector<Parameter> &parameters() const { return parameterList; }
  const std::vector<Statistic> &statistics() const { return statisticList; }
  /// Null if the family does not answer it.
  const Statistic *findStatistic(std::string_view statistic) const;
  bool answers(std::string_view statistic) const {
    return findStatistic(statistic) != nullptr;
  }

  bool isExact() const { return abi.capabilities & AsapExact; }
  MergeRule mergeRule() const { return static_cast<MergeRule>(abi.mergeRule); }
  bool rollsUp() const { return abi.capabilities & AsapRollsUp; }
  bool subtracts() const { return abi.capabilities & AsapSubtracts; }
  bool deletes() const { return abi.capabilities & AsapDeletes; }
  /// Whether rows have item columns, and their values are the items' weights.
  bool takesItems() const { return abi.capabilities & AsapTakesItems; }
  bool needsNonNegativeWeights() const {
    return abi.capabilities & AsapNeedsNonNegativeWeights;
  }
  /// Whether one state serves all groups. Its first item columns are the group.
  bool holdsAllGroups() const { return abi.capabilities & AsapHoldsAllGroups; }

  /// The error states the permitted range.
  tl::expected<void, std::string> validate(const Params &params) const;

  /// The cheapest parameters that meet `target`, or why none do. Their bound
  /// may still be unknown. An exact family meets every target.
  tl::expected<Params, std::string> sizeFor(const Question &question,
                                            const ErrorTarget &target) const;

  /// The least error that fails with probability at most `failure`. The bound
  /// of a statistic that the family does not answer is unknown.
  ErrorBound bound(const Params &params, const Question &question,
                   double failure) const;

  /// Whether a state built with `a` can stand in for one built with `b`.
  bool isAtLeastAsAccurate(const Params &a, const Params &b) const;

  /// Predicts for one state that has absorbed `rows` rows.
  StateCosts costs(const Params &params, double rows,
                   const Promises &promises = {}) const;

private:
  friend class Kernel;
  friend class StateArray;

  Family() = default;

  /// The index of `statistic`, given that many arguments.
  tl::expected<uint32_t, std::string> resolve(std::string_view statistic,
                                              size_t argumentCount) const;
  tl::expected<uint32_t, std::string> resolve(const Question &question) const;

  AsapFamily abi{};
  std::vector<Parameter> parameterList;
  std::vector<Statistic> statisticList;
  std::shared_ptr<void> library;
};

} // namespace asap

#endif // ASAP_PLUGINS_HOST_FAMILY_H
