// Columns, scalar expressions, measures and the other parts of operators.

#ifndef ASAP_PRE_ATTRIBUTES_TD
#define ASAP_PRE_ATTRIBUTES_TD

include "dialects/pre/Dialect.td"
include "mlir/IR/EnumAttr.td"

class Pre_Enum<string name, string summary, list<list<string>> cases>
    : I32EnumAttr<name, summary,
                  !foreach(i, !range(cases), I32EnumAttrCase<cases[i][0], i, cases[i][1]>)> {
  let cppNamespace = "::asap::pre";
}

// `samples` are a source's series at all times, before a window is cut from them.
def Pre_ResultKind : Pre_Enum<"ResultKind", "kind of result", [
  ["Relation", "relation"], ["Samples", "samples"], ["Instant", "instant"],
  ["Range", "range"], ["Scalar", "scalar"], ["State", "state"]]>;

def Pre_BinaryOperator : Pre_Enum<"BinaryOperator", "binary operator", [
  ["Add", "add"], ["Sub", "sub"], ["Mul", "mul"], ["Div", "div"], ["Mod", "mod"],
  ["Pow", "pow"], ["Atan2", "atan2"],
  ["Eq", "eq"], ["Ne", "ne"], ["Lt", "lt"], ["Le", "le"], ["Gt", "gt"], ["Ge", "ge"],
  ["TrimUpper", "trim_upper"], ["TrimLower", "trim_lower"],
  ["And", "and"], ["Or", "or"], ["Unless", "unless"]]>;

def Pre_ReductionKind : Pre_Enum<"ReductionKind", "kind of reduction", [
  ["PerEntity", "per_entity"], ["By", "by"], ["Without", "without"]]>;
def Pre_RangeKind : Pre_Enum<"RangeKind", "kind of time range", [
  ["Range", "range"], ["Instant", "instant"]]>;
def Pre_Anchor : Pre_Enum<"Anchor", "end of the query's range", [
  ["Start", "start"], ["End", "end"]]>;
def Pre_ManySide : Pre_Enum<"ManySide", "side with many matches", [
  ["Left", "group_left"], ["Right", "group_right"]]>;
def Pre_SampleKind : Pre_Enum<"SampleKind", "way to sample series", [
  ["LimitK", "limitk"], ["LimitRatio", "limit_ratio"]]>;
def Pre_MetricType : Pre_Enum<"MetricType", "type of metric", [
  ["Counter", "counter"], ["Gauge", "gauge"], ["NativeHistogram", "native_histogram"]]>;
def Pre_QueryLanguage : Pre_Enum<"QueryLanguage", "query language", [
  ["PromQL", "promql"], ["MetricsQL", "metricsql"], ["SQL", "sql"]]>;
def Pre_Arrival : Pre_Enum<"Arrival", "how data arrives", [
  ["Ingesting", "ingesting"], ["AtRest", "at_rest"], ["Mixed", "mixed"]]>;
def Pre_CostModelKind : Pre_Enum<"CostModelKind", "cost model", [
  ["Usage", "usage"], ["Provisioned", "provisioned"], ["Cluster", "cluster"]]>;
def Pre_Objective : Pre_Enum<"Objective", "what a cluster's plan minimizes", [
  ["Latency", "latency"], ["Memory", "memory"], ["Pareto", "pareto"]]>;
def Pre_DivisionGuard : Pre_Enum<"DivisionGuard", "check on a division", [
  ["Finite", "checked_finite"], ["Relative", "checked_relative"]]>;
def Pre_JoinKind : Pre_Enum<"JoinKind", "kind of join", [
  ["Inner", "inner"], ["Left", "left"], ["Right", "right"], ["Full", "full"],
  ["Cross", "cross"], ["Semi", "semi"], ["Anti", "anti"], ["Single", "single"],
  ["Mark", "mark"]]>;
def Pre_SetKind : Pre_Enum<"SetKind", "set operation", [
  ["Union", "union"], ["Intersect", "intersect"], ["Except", "except"]]>;
def Pre_FrameUnit : Pre_Enum<"FrameUnit", "unit of a window frame", [
  ["Rows", "rows"], ["Range", "range"], ["Groups", "groups"]]>;
// In order: (start, end], [start, end], [start, end), (start, end), [start, ∞)
// and (start, ∞).
def Pre_WindowEnds : Pre_Enum<"WindowEnds", "ends that a window includes", [
  ["RightClosed", "right_closed"], ["Closed", "closed"], ["LeftClosed", "left_closed"],
  ["Open", "open"], ["Since", "since"], ["After", "after"]]>;
def Pre_Scope : Pre_Enum<"Scope", "what a failure probability covers", [
  ["Value", "value"], ["Result", "result"]]>;

// Inside an operator these are written bare, and elsewhere as `#pre.name<...>`.
class Pre_Attr<string name, string attrMnemonic> : AttrDef<Pre_Dialect, name> {
  let mnemonic = attrMnemonic;
  let hasCustomAssemblyFormat = 1;
}

def Pre_ColumnAttr : Pre_Attr<"Column", "column"> {
  let summary = "a column";
  let description = [{
    A name with an optional qualifier: `job`, `orders.id`, or `col("a b")` and
    `col("t", "a b")` where quotes are needed. A label that is itself called
    `value` or `timestamp` has the qualifier `label`.
  }];
  let parameters = (ins StringRefParameter<>:$qualifier, StringRefParameter<>:$name);
  let extraClassDeclaration = [{
    static ColumnAttr getValue(::mlir::MLIRContext *context);
    static ColumnAttr getTimestamp(::mlir::MLIRContext *context);
    /// A label, `__name__` included. `getName` gives `label` back.
    static ColumnAttr getLabel(::mlir::MLIRContext *context, ::llvm::StringRef label);
    /// Whether, over series, this is a label.
    bool isLabel() const;
  }];
}

def Pre_FieldAttr : Pre_Attr<"Field", "field"> {
  let summary = "a column of a schema";
  let parameters = (ins "ColumnAttr":$column, "::mlir::Type":$type, "bool":$nullable);
}

def Pre_ExprAttr : Pre_Attr<"Expr", "expr"> {
  let summary = "a scalar expression";
  let description = [{
    A tree over the columns of one row, written infix:

    | Form | Meaning |
    | --- | --- |
    | `job`, `1`, `1.5`, `nan`, `"api"`, `true`, `null` | a column or a constant |
    | `scalar(0)` | the only value of the operator's first `reads` operand, or NaN if it has none or several. Of a relation: NULL if it has no row, and an error if several |
    | `exists(0)`, `in_subquery(a, 0)` | SQL's EXISTS and IN, over that operand |
    | `cast(a as date)`, `try_cast(a as i64)` | a conversion; a decimal, date or timestamp constant is a cast of its text |
    | `-a`, `+ - * /`, `mod`, `pow`, `atan2` | arithmetic |
    | `= <> < <= > >=`, or `eq ne lt le gt ge` | comparisons |
    | `a in ("x", "y")`, `a matches "5.."` | a value set; an RE2 pattern, anchored, whose `.` matches newlines |
    | `and`, `or`, `not` | logic |
    | `abs(a)` | a function; `dialects/catalog/Functions.cpp` lists them |

    Build them with the functions of `Expr.h`, which keep one canonical order.
  }];
  let parameters = (ins
    "ExprKind":$kind,
    OptionalParameter<"::mlir::Attribute">:$payload,
    ArrayRefParameter<"ExprAttr">:$operands);
  let extraClassDeclaration = [{
    /// Null, or nothing, when the expression is of another kind. An integer is a
    /// number too, rounded if need be.
    ColumnAttr asColumn() const;
    std::optional<double> asNumber() const;
    std::optional<int64_t> asInteger() const;
    std::optional<bool> asBool() const;
    ::mlir::StringAttr asText() const;
    bool isNull() const;
    /// A literal, or a cast of one.
    bool isConstant() const;

    unsigned getScalarIndex() const;
    ::mlir::Type getCastType() const;
    BinaryOperator getOperator() const;
    ::llvm::StringRef getFunction() const;
    ::llvm::StringRef getPattern() const;
  }];
}

def Pre_MeasureAttr : Pre_Attr<"Measure", "measure"> {
  let summary = "a statistic of many rows";
  let description = [{
    `quantile(value, 0.99)`: the columns read, then parameters, which read no
    column. `dialects/catalog/Measures.cpp` lists the measures. One over a
    relation may also take each value once, filter its rows and name its
    column: `sum(bytes) distinct where ok = true as total`.
  }];
  let parameters = (ins
    StringRefParameter<>:$name,
    ArrayRefParameter<"ExprAttr">:$arguments,
    "bool":$distinct,
    OptionalParameter<"ExprAttr">:$filter,
    OptionalParameter<"ColumnAttr">:$alias);
  let builders = [
    AttrBuilder<(ins "::llvm::StringRef":$name, "::llvm::ArrayRef<ExprAttr>":$arguments), [{
      return $_get($_ctxt, name, arguments, false, ExprAttr(), ColumnAttr());
    }]>];
  let extraClassDeclaration = [{
    /// Its column in a relation: the alias, or else its own spelling.
    ColumnAttr getOutput() const;
    /// Whether it returns some of its input's rows, not one row for each group.
    bool picksRows() const { return getName() == "topk" || getName() == "bottomk"; }
  }];
}

def Pre_ReductionAttr : Pre_Attr<"Reduction", "reduction"> {
  let summary = "how rows form groups";
  let description = [{
    `per_entity` keeps each series apart. `by [job]` and `without [le]` combine
    series, and `without` also leaves out the metric name.
  }];
  let parameters = (ins "ReductionKind":$kind, ArrayRefParameter<"ColumnAttr">:$keys);
  let skipDefaultBuilders = 1;
  let builders = [
    AttrBuilder<(ins "ReductionKind":$kind, CArg<"::llvm::ArrayRef<ColumnAttr>", "{}">:$keys), [{
      return $_get($_ctxt, kind, sortedColumns(keys));
    }]>];
}

def Pre_SortKeyAttr : Pre_Attr<"SortKey", "sort_key"> {
  let summary = "a column to sort by";
  let description = [{
    `value desc`, `name nulls_first`. Otherwise NULLs come last in either direction.
  }];
  let parameters = (ins "ColumnAttr":$column, "bool":$descending, "bool":$nullsFirst);
  let builders = [
    AttrBuilder<(ins "ColumnAttr":$column, "bool":$descending), [{
      return $_get($_ctxt, column, descending, false);
    }]>];
}

def Pre_AccuracyAttr : Pre_Attr<"Accuracy", "accuracy"> {
  let summary = "a target, a budget or a guarantee";
  let description = [{
    `exact`, or a metric with an error and a failure probability:
    `rank<0.01, 0.001>`. A target with `any` states no metric, and its error is
    relative. Words that differ from the default follow: `result`, `proven` or
    `measured`, and `tolerant`.
  }];
  let parameters = (ins
    "std::optional<::asap::ErrorMetric>":$metric,
    "::mlir::FloatAttr":$errorAttr,
    "::mlir::FloatAttr":$failureAttr,
    "Scope":$scope,
    "::asap::Evidence":$evidence,
    "bool":$tolerant);
  let builders = [
    AttrBuilder<(ins "std::optional<::asap::ErrorMetric>":$metric, "double":$error,
                     "double":$failure, "Scope":$scope, "::asap::Evidence":$evidence,
                     "bool":$tolerant), [{
      auto f64 = ::mlir::Float64Type::get($_ctxt);
      return $_get($_ctxt, metric, ::mlir::FloatAttr::get(f64, error),
                   ::mlir::FloatAttr::get(f64, failure), scope, evidence, tolerant);
    }]>];
  let extraClassDeclaration = [{
    static AccuracyAttr getExact(::mlir::MLIRContext *context);
    bool isExact() const { return getMetric() == ::asap::ErrorMetric::Exact; }
    double getError() const { return getErrorAttr().getValueAsDouble(); }
    double getFailure() const { return getFailureAttr().getValueAsDouble(); }
  }];
}

def Pre_ColumnArrayAttr : TypedArrayAttrBase<Pre_ColumnAttr, "columns">;
def Pre_ExprArrayAttr : TypedArrayAttrBase<Pre_ExprAttr, "expressions">;
def Pre_RowArrayAttr : TypedArrayAttrBase<Pre_ExprArrayAttr, "rows">;
def Pre_MeasureArrayAttr : TypedArrayAttrBase<Pre_MeasureAttr, "measures">;
def Pre_SortKeyArrayAttr : TypedArrayAttrBase<Pre_SortKeyAttr, "sort keys">;

// Milliseconds, which `custom<Duration>` writes as `5m`. See `maxDuration`.
def Pre_OffsetAttr : ConfinedAttr<SignlessIntegerAttrBase<I64, "duration">,
    [IntMinValue<-9223372036854>, IntMaxValue<9223372036854>]> {
  let returnType = "int64_t";
  let convertFromStorage = "$_self.getInt()";
}
def Pre_DurationAttr : ConfinedAttr<Pre_OffsetAttr, [IntPositive]>;
def Pre_EndsAttr : DefaultValuedAttr<Pre_WindowEnds, "::asap::pre::WindowEnds::RightClosed">;
def Pre_CountAttr : ConfinedAttr<I64Attr, [IntPositive]>;

#endif // ASAP_PRE_ATTRIBUTES_TD
