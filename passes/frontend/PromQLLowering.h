// Lowers a checked PromQL tree to the `pre` dialect. PromQLLowering.cpp has
// operators and scalars, PromQLSelectors.cpp what reads samples, and
// PromQLFunctions.cpp functions and aggregators.

#ifndef ASAP_PASSES_FRONTEND_PROMQLLOWERING_H
#define ASAP_PASSES_FRONTEND_PROMQLLOWERING_H

#include "dialects/catalog/Semantics.h"
#include "passes/frontend/SeriesLowering.h"

namespace asap {

class PromQLLowering : SeriesLowering {
public:
  using SeriesLowering::SeriesLowering;

  /// After an error the caller must discard the ops.
  tl::expected<mlir::Value, promql::Error> lower(const promql::Expr &root);

private:
  using Expr = promql::Expr;

  /// `expr` must be an instant or a range vector.
  Value lowerVector(const Expr &expr);
  /// `expr` must be a scalar or a string.
  ExprAttr lowerScalar(const Expr &expr, Reads &reads);
  Value lowerWithScalar(const Expr &expr, const promql::Binary &binary);
  Value lowerMatching(const Expr &expr, const promql::Binary &binary);

  /// For an operator that keeps the metric name, which no projection does.
  Value matchWithScalar(const Expr &expr, pre::BinaryOperator op);

  pre::WindowEnds windowEnds() const;
  std::string patternOf(llvm::StringRef written) const;
  Value lowerSelector(const Expr &expr, const promql::Selector &selector);
  Value lowerSubquery(const Expr &expr, const promql::Subquery &subquery);
  Value lowerAbsent(const Expr &call);
  Value lowerInfo(const Expr &call);

  Value lowerCall(const Expr &call, const promql::FunctionInfo &function);
  ExprAttr lowerScalarCall(const Expr &call, Reads &reads);
  Value lowerAggregation(const Expr &expr,
                         const promql::Aggregation &aggregation);
  Value lowerMath(const Expr &call, const promql::FunctionInfo &function);
  Value lowerClamp(const Expr &call);
  Value lowerMeasure(const Expr &call, llvm::StringRef name,
                     pre::ReductionAttr reduction,
                     llvm::ArrayRef<ExprAttr> columns);
  Value lowerQuantiles(const Expr &call);
  Value lowerSort(const Expr &call, const promql::FunctionInfo &function);

  Semantics semantics = Semantics::of(deployment.prometheusVersion);
};

} // namespace asap

#endif // ASAP_PASSES_FRONTEND_PROMQLLOWERING_H
