// The C ABI between ASAP and a library of summary families. C++ authors will
// want FamilyWrapper.h, which fills all this in from a plain class.
//
// A struct that starts with `size` may gain fields at its end within a version:
// its maker sets `size` to its own sizeof, and the other side touches nothing
// beyond that. The other structs never change.
//
// A function that returns `AsapError` returns NULL on success. Any text that a
// family returns stays valid until the same thread's next call to it.

#ifndef ASAP_PLUGINS_SDK_ABI_H
#define ASAP_PLUGINS_SDK_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ASAP_ABI_VERSION 1

typedef const char *AsapError;

//===--- What the planner asks --------------------------------------------===//

/// Error metrics. L1 and L2 are fractions of that norm of the input's weights.
enum {
  AsapMetricExact,
  AsapMetricRelative,
  AsapMetricAbsolute,
  AsapMetricRank,
  AsapMetricL1,
  AsapMetricL2
};

/// What a bound rests on: a theorem, a formula that trials confirm, or nothing
/// but a deployment's own measurements.
enum { AsapEvidenceProven, AsapEvidenceFitted, AsapEvidenceMeasured };

/// What a merge requires of the rows in its inputs.
enum {
  AsapMergeNone,
  AsapMergeDisjoint,
  AsapMergeOrdered, ///< Disjoint, and the source's are later in time.
  AsapMergeOverlapping
};

/// Capabilities, as bits.
enum {
  AsapExact = 1,
  AsapRollsUp = 2, ///< States of different series or groups may be merged.
  AsapSubtracts = 4,
  AsapDeletes = 8,
  /// Rows have item columns, and their values are the items' weights.
  AsapTakesItems = 16,
  /// Its bounds need that promise, and it may refuse a negative weight.
  AsapNeedsNonNegativeWeights = 32,
  /// One state serves all groups. The leading item columns of a batch are the
  /// group, and lead each result row too.
  AsapHoldsAllGroups = 64
};

/// A parameter. Values travel as an array of doubles, in declared order.
typedef struct AsapParameter {
  size_t size;
  const char *name;
  double min, max; ///< Both are permitted.
  int32_t isInteger;
  /// 1 if a larger value is never less accurate, -1 if a smaller, else 0.
  int32_t accuracyDirection;
} AsapParameter;

typedef struct AsapStatistic {
  size_t size;
  const char *name;
  uint32_t argumentCount;
  int32_t metric; ///< The metric of this statistic's bounds.
} AsapStatistic;

/// What is promised of the rows of one state. Infinity promises nothing.
typedef struct AsapPromises {
  size_t size;
  double minValue, maxValue;
  double maxDistinct;
  int32_t nonNegativeWeights;
  /// With AsapHoldsAllGroups: how many groups there are, and the least ratio of
  /// a group's norm to that of all the rows, where 0 promises nothing.
  double maxGroups, minGroupShare;
} AsapPromises;

/// The read whose accuracy is in question.
typedef struct AsapQuestion {
  size_t size;
  uint32_t statistic; ///< An index into the family's statistics.
  int32_t merged;
  const double *arguments; ///< NULL if they are not known until run time.
  const AsapPromises *promises;
} AsapQuestion;

/// The error, in the statistic's metric, exceeds `error` with probability at
/// most `failure`.
typedef struct AsapBound {
  size_t size;
  double error, failure;
  int32_t evidence;
  /// If not NULL, the bound is unknown, and this names the missing fact.
  const char *unknown;
} AsapBound;

typedef struct AsapCosts {
  size_t size;
  double stateBytes; ///< The slot and all that it points to.
  double updateNs;   ///< For each row.
  double mergeNs;    ///< To merge or subtract one such state.
  double estimateNs;
} AsapCosts;

//===--- What the runtime passes ------------------------------------------===//

enum { AsapTypeInt64, AsapTypeDouble, AsapTypeBytes };

typedef struct AsapBytes {
  const char *data;
  size_t length;
} AsapBytes;

/// One field of an item. Several columns make each item a tuple.
typedef struct AsapColumn {
  int32_t type;
  const void *data;     ///< int64_t, double or AsapBytes, one a row.
  const uint8_t *nulls; ///< Nonzero marks a NULL. May itself be NULL.
} AsapColumn;

/// Consecutive rows aimed at one slot, read where they lie.
typedef struct AsapRun {
  size_t slot;
  size_t count;
  const int64_t *times; ///< Milliseconds. NULL if the rows have no time.
  const double *values; ///< Values, or the items' weights. NULL means all 1.
  size_t firstRow;      ///< Where the run starts in the batch's own arrays.
} AsapRun;

/// Runs, applied in order. For an AsapMergeOrdered family, the rows of each
/// slot come in increasing time.
typedef struct AsapBatch {
  size_t size;
  const AsapRun *runs;
  size_t runCount;
  const uint8_t *nulls; ///< Nonzero marks a NULL value. May itself be NULL.
  const AsapColumn *items;
  size_t itemColumnCount;
  /// With AsapHoldsAllGroups: how many of the item columns are the group.
  size_t groupColumnCount;
} AsapBatch;

/// For each i below `count`, in order, source slot from[i] goes into
/// destination slot to[i]. A NULL list stands for 0, 1, 2 and so on. The two
/// arrays may be the same one, but a slot is never paired with itself.
typedef struct AsapPairs {
  const size_t *to;
  const size_t *from;
  size_t count;
} AsapPairs;

/// Decides what NaN and an empty state mean.
enum { AsapLanguagePromQL, AsapLanguageMetricsQL, AsapLanguageSQL };

typedef struct AsapWindow {
  int64_t start, end; ///< Milliseconds.
  int32_t startClosed, endClosed;
} AsapWindow;

/// How `rate` and `increase` treat the gap before a counter's first sample: as
/// Prometheus has since 2.52, or as before, when the gap was cut to where the
/// counter was zero before it was judged to be too long.
enum { AsapExtrapolationCurrent, AsapExtrapolationZeroFirst };

typedef struct AsapRead {
  size_t size;
  uint32_t statistic;
  int32_t language;
  const double *arguments;
  AsapWindow window;
  const size_t *slots; ///< NULL stands for 0, 1, 2 and so on.
  size_t count;
  /// The evaluation time, which an offset sets apart from the window's end.
  int64_t time;
  /// The one row of the item that `frequency` asks about, without any group.
  const AsapColumn *item;
  size_t itemColumnCount;
  int32_t extrapolation;
} AsapRead;

/// Some result rows. A state may give none, one or several. All the rows of one
/// read have the same item columns.
typedef struct AsapResults {
  size_t size;
  size_t count;
  const size_t *positions; ///< Which of the slots read gave it. Never falls.
  const double *values;
  const uint8_t *nulls; ///< May be NULL.
  const AsapColumn *items;
  size_t itemColumnCount;
} AsapResults;

/// Callbacks copy what they are given. On an error, the family returns it.
typedef AsapError (*AsapEmit)(void *context, const AsapResults *results);
typedef AsapError (*AsapWrite)(void *context, const char *data, size_t length);

//===--- What a library provides ------------------------------------------===//

/// A family. Parameters have been checked against their ranges before any call.
///
/// A kernel is what states with equal parameters share. It does not change once
/// made, so threads may use it at once on different slots. States live in the
/// host's arrays of slots, which are aligned as by malloc and may be moved as
/// by memcpy: a slot may point to the heap, but not into itself. After a failed
/// call, the slots that it was to change are fit only to be destroyed.
typedef struct AsapFamily {
  size_t size;
  const char *name;
  const AsapParameter *parameters;
  size_t parameterCount;
  const AsapStatistic *statistics;
  size_t statisticCount;
  int32_t mergeRule;
  uint32_t capabilities;

  /// Optional. Checks what the parameters' ranges cannot express.
  AsapError (*validate)(const double *params);
  /// Writes the cheapest parameters that meet a target in the statistic's
  /// metric, or would once a missing fact is known. Optional without any.
  AsapError (*sizeFor)(const AsapQuestion *question, double error,
                       double failure, double *params);
  /// Writes the least error that fails with probability at most `failure`.
  /// Optional for an exact family.
  void (*bound)(const double *params, const AsapQuestion *question,
                double failure, AsapBound *bound);
  /// Predicts for a state that has absorbed `rows` rows.
  void (*costs)(const double *params, double rows, const AsapPromises *promises,
                AsapCosts *costs);

  /// States merge only if their kernels had the same parameters and seed.
  AsapError (*createKernel)(const double *params, uint64_t seed, void **kernel,
                            size_t *slotSize);
  void (*destroyKernel)(void *kernel);

  /// Makes empty states. Slot i gets the number `firstId + i`, from which to
  /// draw randomness that is independent of other states'.
  void (*init)(const void *kernel, void *slots, size_t count, uint64_t firstId);
  void (*destroy)(const void *kernel, void *slots, size_t count);
  AsapError (*update)(const void *kernel, void *slots, const AsapBatch *batch);
  /// With AsapDeletes: takes out rows that were put in.
  AsapError (*remove)(const void *kernel, void *slots, const AsapBatch *batch);
  /// Unless the rule is AsapMergeNone.
  AsapError (*merge)(const void *kernel, void *to, const void *from,
                     const AsapPairs *pairs);
  /// With AsapSubtracts: takes out a state whose rows were all put in.
  AsapError (*subtract)(const void *kernel, void *to, const void *from,
                        const AsapPairs *pairs);
  AsapError (*estimate)(const void *kernel, const void *slots,
                        const AsapRead *read, AsapEmit emit, void *context);
  AsapError (*serialize)(const void *kernel, const void *slot, AsapWrite write,
                         void *context);
  /// Replaces a state. Refuses damaged bytes, and then leaves it as it was.
  AsapError (*deserialize)(const void *kernel, void *slot, const char *data,
                           size_t length);
  /// The bytes that the slots point to.
  size_t (*heapBytes)(const void *kernel, const void *slots, size_t count);
} AsapFamily;

typedef struct AsapLibrary {
  uint32_t abiVersion; ///< First in every version.
  uint32_t familyCount;
  const AsapFamily *const *families;
} AsapLibrary;

/// The one symbol that a library exports.
__attribute__((visibility("default"))) const AsapLibrary *asapLibrary(void);

#ifdef __cplusplus
}
#endif

#endif // ASAP_PLUGINS_SDK_ABI_H
