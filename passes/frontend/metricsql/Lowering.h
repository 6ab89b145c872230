// Lowers a checked MetricsQL tree to the `pre` dialect. Lowering.cpp has what
// keeps track of names and gaps, and each Lower*.cpp one kind of node.

#ifndef ASAP_PASSES_FRONTEND_METRICSQL_LOWERING_H
#define ASAP_PASSES_FRONTEND_METRICSQL_LOWERING_H

#include "passes/frontend/SeriesLowering.h"
#include "passes/frontend/metricsql/AST.h"

namespace asap::metricsql {

class Lowering : SeriesLowering {
public:
  using SeriesLowering::SeriesLowering;

  /// The builder's block is otherwise empty. After an error the caller must
  /// discard it.
  tl::expected<mlir::Value, promql::Error> lower(const Expr &root,
                                                 pre::QueryOp query);

private:
  /// A lowered expression. VictoriaMetrics evaluates it to series that span all
  /// of a graph's steps, with NaN at each step that has no value: a gap.
  struct Result {
    /// The values at one step.
    Value rows;
    /// Over all the steps, it has every series that the result has, even one
    /// that is all gaps. Its values mean nothing. Few queries read it, and the
    /// ops that nothing reads are erased at the end.
    Value all;
    /// Set in place of `rows` and `all` for a number that reads no series.
    ExprAttr scalar;

    /// Whether the ops give a metric name, and whether MetricsQL would.
    /// `settle` fixes a mismatch only where it shows, so that rules see plain
    /// ops.
    bool carriesName = false, keepsName = false;
    /// The name, if all the series have the same.
    std::string metric;
    /// Whether it can only be one series with no labels.
    bool isBare = false;
    bool mayBeNaN = false, mayBeInfinite = false;
  };

  /// The steps that the expression at hand is evaluated at: those of the query,
  /// or of the subquery around it.
  struct Frame {
    /// The steps lie between these times, which are in seconds.
    ExprAttr start, end;
    int64_t step = 0;
    bool isInstant = false, isSubquery = false;
  };

  using Change = llvm::function_ref<Value(Value)>;
  using Operator = pre::BinaryOperator;

  Result lowerNode(const Expr &expr);
  /// Converts `result` to rows, with no `scalar` and no row of NaN.
  Result asSeries(Source source, Result result);
  Result lowerSeries(const Expr &expr) {
    return asSeries(expr, lowerNode(expr));
  }
  ExprAttr lowerParameter(const Expr &expr, Reads &reads);
  static Result scalarResult(ExprAttr value, bool mayBeInfinite = false);
  /// Some or all of the series, whose gaps are those of `like`.
  static Result withRows(Result like, Value rows);

  static void changeBoth(Result &result, Change change);
  Value relabel(Source source, Value input, llvm::StringRef name,
                ExprAttr value);
  /// Adds or drops the metric name, so that `carriesName == keepsName`.
  Result settle(Source source, Result result);
  /// `change` computes new values and drops the name. It may see one more
  /// label, `hiddenName`.
  Result changeValues(Source source, Result input, bool keepsName,
                      Change change);
  /// The series of all the parts, which are settled and share none.
  Result combine(Source source, llvm::ArrayRef<Result> parts);
  /// `and` or `unless` on all the labels, the name included.
  Value matchWhole(Source source, Operator op, Value lhs, Value rhs,
                   bool namesDiffer);
  /// The first arguments of a measure that gathers the frame's steps.
  llvm::SmallVector<ExprAttr> stepArguments(bool isInstant);
  Value overGraph(Source source, Value input, llvm::StringRef measure,
                  llvm::ArrayRef<ExprAttr> parameters = {});
  /// At every step, each series that `input` has at any. The value is 1.
  Value everSeen(Source source, Value input) {
    return overGraph(source, input, "present");
  }
  /// The series that are in a gap at this step. `input` is settled.
  Result gapsOf(Source source, const Result &input);
  /// Settled, and with a row of NaN in each gap.
  Result withGaps(Source source, Result input);

  /// A rollup's argument.
  struct Windows {
    /// Their `rows` and `all` reach back past the window.
    Result reaching;
    /// Null for a subquery.
    Value samples;
    int64_t length;
    bool isInstant;
    /// How far a subquery's steps run past the evaluation time.
    int64_t lead = 0;
  };
  int64_t lengthOf(Source source, const Duration &duration, bool isSigned);
  promql::Shift shiftOf(const Expr &argument);
  Windows lowerWindows(const Expr &argument);
  void lowerSubquery(const Expr &argument, const Expr &inner,
                     promql::Shift moved, Windows &windows);
  int64_t checkReach(Source source, int64_t length);
  Result rollUp(Source source, const Windows &windows, llvm::StringRef measure,
                bool isPlain, bool keepsName,
                llvm::ArrayRef<ExprAttr> parameters = {},
                const Reads &reads = {});
  Result lowerRollup(const Expr &call);
  Value lowerRawSamples(const Expr &root, pre::QueryOp query);

  Result lowerBinary(const Expr &expr);
  pre::ReductionAttr matchingOf(const Expr &binary, bool ignoresHidden = false);
  Result lowerWithScalar(const Expr &expr, Operator op, const Result &lhs,
                         const Result &rhs);
  Result lowerMatching(const Expr &expr, Operator op, Result lhs, Result rhs);
  Result lowerMembership(const Expr &expr, Operator op, const Result &lhs,
                         const Result &rhs);
  Result lowerFilling(const Expr &expr, const Result &lhs, const Result &given);

  Result lowerAggregation(const Expr &call);
  Result gatherArguments(const Expr &call, bool readsName);
  Result lowerTop(const Expr &call, Result input, pre::ReductionAttr keys);

  Result lowerCall(const Expr &call);
  Result lowerMath(const Expr &call);
  Result lowerAbsent(const Expr &call);
  Result lowerHistogram(const Expr &call);
  Result lowerLabels(const Expr &call);
  Result lowerNullary(const Expr &call);
  Result lowerUnion(const Expr &call);

  /// Labels that are set and removed again within a query.
  static constexpr const char *hiddenName = "__kept_name__";
  static constexpr const char *hiddenArgument = "__argument__";
  static constexpr const char *hiddenValue = "__value__";

  Frame frame;
  /// An estimate cannot be tested for NaN, so a query with an error target
  /// takes its samples to be finite.
  bool samplesMayBeInfinite = true;
};

} // namespace asap::metricsql

#endif // ASAP_PASSES_FRONTEND_METRICSQL_LOWERING_H
