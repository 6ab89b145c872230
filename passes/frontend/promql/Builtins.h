// PromQL's operators, aggregators and functions, most of which come from the
// catalog, and the features that are refused by name. The manual's tables are
// generated from them.

#ifndef ASAP_PASSES_FRONTEND_PROMQL_BUILTINS_H
#define ASAP_PASSES_FRONTEND_PROMQL_BUILTINS_H

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace asap::promql {

/// Each value is the type's letter in a signature.
enum class ValueType : char {
  Scalar = 'n',
  String = 's',
  Instant = 'v',
  Range = 'r'
};

/// "scalar", "instant vector" and so on.
std::string typeName(ValueType type);

struct OperatorInfo {
  enum Kind { Arithmetic, Comparison, Set, Trim };

  std::string_view name;
  Kind kind;
  /// Higher binds tighter.
  int precedence;
  /// The `pre` dialect's name for it.
  std::string_view mnemonic;
};

/// The precedence of `^`, which alone is right-associative and binds tighter
/// than a unary sign.
inline constexpr int powerPrecedence = 6;

struct FunctionInfo {
  /// Functions of one kind are lowered in one way.
  enum Kind {
    /// Applies to each value, or to scalars alone, as `abs` does.
    Math,
    /// Applies to each value or to the evaluation time, as `hour` does.
    Date,
    /// A statistic of each series' window, or of its native histogram.
    PerSeries,
    /// A statistic of each group.
    PerGroup,
    /// Picks some series of each group.
    Sample,
    Absent,
    Buckets,
    BucketQuantiles,
    Clamp,
    Info,
    LabelJoin,
    LabelReplace,
    Pi,
    Round,
    Sort,
    SortByLabel,
    StartTimestamp,
    Timestamp,
    ToScalar,
    ToVector,
  };
  static constexpr size_t unbounded = SIZE_MAX;

  std::string_view name;
  Kind kind;
  /// A `ValueType` for each parameter.
  std::string parameters;
  ValueType result = ValueType::Instant;
  /// If not 0, the last parameter may be left out or given this many times.
  size_t repeats = 0;
  /// For `PerSeries` and `Buckets`, the name of the catalog's measure.
  std::string_view measure;

  size_t minArguments() const { return parameters.size() - (repeats != 0); }
  size_t maxArguments() const {
    return repeats == unbounded ? unbounded : minArguments() + repeats;
  }
  ValueType parameter(size_t index) const {
    return ValueType(parameters[std::min(index, parameters.size() - 1)]);
  }
};

std::span<const OperatorInfo> operators();
std::span<const FunctionInfo> aggregators();
std::span<const FunctionInfo> functions();

/// These return null if there is none. Only a function's name is
/// case-sensitive.
const OperatorInfo *findOperator(std::string_view name);
const FunctionInfo *findAggregator(std::string_view name);
const FunctionInfo *findFunction(std::string_view name);

/// Valid PromQL that is refused by name.
enum class Feature {
  Anchored,
  Smoothed,
  Fill,
  StartTimestamps,
  TypeAndUnitLabels,
};

struct FeatureInfo {
  Feature feature;
  std::string_view name;
  std::string_view example;
};

std::span<const FeatureInfo> unsupportedFeatures();

/// "not supported: " and the feature's name.
std::string unsupportedMessage(Feature feature);

} // namespace asap::promql

#endif // ASAP_PASSES_FRONTEND_PROMQL_BUILTINS_H
