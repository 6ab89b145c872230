// The operators of the `pre` dialect. Interfaces.td explains their arguments.

#ifndef ASAP_PRE_OPS_TD
#define ASAP_PRE_OPS_TD

include "dialects/pre/WorkloadOps.td"

class Pre_Op<string mnemonic, RowRule rows, WorkKind work, ErrorRule error, list<Trait> traits = []>
    : OperatorOp<Pre_Dialect, mnemonic, rows, work, error, traits> {
  let results = (outs Pre_SchemaType:$result);
  // `$scalars` are the instant vectors or relations that `scalar(0)`, `scalar(1)`... read.
  string reads = " (`reads` `(` $scalars^ `:` qualified(type($scalars)) `)`)? attr-dict ";
  string inputType = " `:` qualified(type($input))";
}

//===- Selecting samples --------------------------------------------------===//

def Pre_ScanOp : Pre_Op<"scan", OwnRows, NoWork, NoBound,
    [Described, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "The series of a metric, or the rows of a table, that meet a condition";
  let description = [{
    With no source it reads every metric, and the condition may test `__name__`.
    A table's scan repeats the source's schema, which is its type.

    ```mlir
    %m = pre.scan @requests_total where job = "api" and code matches "5.."
    %t = pre.scan @flows table !flows where bytes > 100
    ```
  }];
  let arguments = (ins OptionalAttr<FlatSymbolRefAttr>:$source,
                       OptionalAttr<Pre_ExprAttr>:$predicate,
                       OptionalAttr<TypeAttrOf<Pre_SchemaType>>:$table);
  let assemblyFormat = [{
    (custom<Source>($source)^)? (`table` $table^)? (`where` custom<Bare>($predicate)^)? attr-dict
  }];
}

def Pre_TimeShiftOp : Pre_Op<"time_shift", SameRows, NoWork, SameError,
    [KeepsSchema, OnlyPicksRows, KeepsValues, CutsRows, LiftsConditions, Described]> {
  let summary = "Its input, evaluated at another time";
  let description = [{
    That time is `offset` before a base: `at` (milliseconds since 1970), the `anchor`
    end of the query's range, or else the evaluation time. A selector's shift
    sits under its `time_range`, and a subquery's over the `subquery`. Samples
    keep their timestamps.

    ```mlir
    %s = pre.time_shift %m offset 1h : !samples
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input,
                       OptionalAttr<Pre_OffsetAttr>:$offset,
                       OptionalAttr<I64Attr>:$at,
                       OptionalAttr<Pre_Anchor>:$anchor);
  let assemblyFormat = [{
    $input oilist(`offset` custom<Duration>($offset) | `at` $at | `anchor` $anchor) attr-dict
  }] # inputType;
  let extraClassDeclaration = operatorDeclarations # [{
    /// Whether the time no longer follows the evaluation time.
    bool isPinned() { return getAt() || getAnchor(); }
  }];
}

def Pre_TimeRangeOp : Pre_Op<"time_range", OwnRows, Scanning, NoBound,
    [OnlyPicksRows, KeepsValues, CutsRows, Described]> {
  let summary = "The samples in the window (t - length, t]";
  let description = [{
    `range` keeps them all but stale markers. `instant` keeps each series' latest,
    unless it is a stale marker; its `timestamp` column is that sample's own.
    With `ends closed`, as in Prometheus 2, the window also holds its start.

    Of a relation, `range` keeps the rows whose time column lies between
    t - offset - length and t - offset, with the given `ends`. `since` and `after`
    have no upper end, like `ts >= now() - INTERVAL '1 hour'`.

    ```mlir
    %w = pre.time_range %m range 5m : !samples
    %h = pre.time_range %t range 1h offset 1d ends left_closed : !flows
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_RangeKind:$kind, Pre_DurationAttr:$length,
                       DefaultValuedAttr<Pre_OffsetAttr, "0">:$offset, Pre_EndsAttr:$ends);
  let assemblyFormat = [{
    $input $kind custom<Duration>($length) (`offset` custom<Duration>($offset)^)?
    (`ends` $ends^)? attr-dict
  }] # inputType;
}

def Pre_SubqueryOp : Pre_Op<"subquery", OwnRows, PerOutputRow, OwnError,
    [OnlyPicksRows, KeepsValues, CutsRows, LiftsConditions, Described]> {
  let summary = "Its input at each multiple of `step` in (t - length, t]";
  let description = [{
    With `ends closed`, as in Prometheus 2, t - length is such a time too.

    ```mlir
    %w = pre.subquery %rates range 1h step 1m : !instant
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_DurationAttr:$length, Pre_DurationAttr:$step,
                       Pre_EndsAttr:$ends);
  let assemblyFormat = [{
    $input `range` custom<Duration>($length) `step` custom<Duration>($step) (`ends` $ends^)? attr-dict
  }] # inputType;
}

//===- Computing ----------------------------------------------------------===//

def Pre_AggregateOp : Pre_Op<"aggregate", OwnRows, OwnWork, OwnError, [LiftsConditions, Described]> {
  let summary = "Statistics of each series' window, or of groups of series or rows";
  let description = [{
    Over series it has one measure, which becomes `value`. `per_entity` reads a
    range vector and drops the metric name, unless the measure keeps it. `by` and
    `without` read an instant vector.

    Over a relation it outputs the `by` keys and a column for each measure, and
    `by []` has one row even over none. `topk` and `bottomk` stand alone, and output
    each group's best input rows in no order, taking NULLs last.

    ```mlir
    %r = pre.aggregate %w per_entity [rate(value)] : !range
    %s = pre.aggregate %r by [job] [sum(value)] : !instant
    %n = pre.aggregate %t by [path] [count() where bytes > 0, max(bytes) as most] : !flows
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Variadic<Pre_SchemaType>:$scalars,
                       Pre_ReductionAttr:$reduction, Pre_MeasureArrayAttr:$measures);
  let assemblyFormat = "$input custom<Bare>($reduction) custom<Measures>($measures)" # reads # inputType;
  let extraClassDeclaration = operatorDeclarations # [{
    MeasureAttr getMeasure() { return ::llvm::cast<MeasureAttr>(getMeasures()[0]); }
  }];
}

def Pre_FilterOp : Pre_Op<"filter", MatchingRows, Streaming, OwnError,
    [KeepsSchema, OnlyPicksRows, KeepsValues, Described]> {
  let summary = "The rows that meet a condition, unchanged";
  let description = [{
    ```mlir
    %f = pre.filter %r where value > 0.5 : !instant
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Variadic<Pre_SchemaType>:$scalars,
                       Pre_ExprAttr:$predicate);
  let assemblyFormat = "$input `where` custom<Bare>($predicate)" # reads # inputType;
}

def Pre_ProjectOp : Pre_Op<"project", OwnRows, Projecting, OwnError,
    [KeepsLabels, LiftsConditions, Described]> {
  let summary = "Computes columns from each row";
  let description = [{
    Over series it sets `value` alone, keeps the labels and drops the metric name.
    Over a relation it lists every output column, and keeps the rows' order.

    ```mlir
    %p = pre.project %r [value = value * scalar(0)] reads(%n : !total) : !instant
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Variadic<Pre_SchemaType>:$scalars,
                       Pre_ColumnArrayAttr:$columns, Pre_ExprArrayAttr:$exprs);
  let assemblyFormat = "$input custom<Assignments>($columns, $exprs)" # reads # inputType;
  let extraClassDeclaration = operatorDeclarations # [{
    /// The expression that computes `column`, or null if it is not listed.
    ExprAttr getExprOf(ColumnAttr column);
  }];
}

def Pre_BinaryOp : Pre_Op<"binary_op", OwnRows, Streaming, OwnError, [Described]> {
  let summary = "A PromQL operator between two instant vectors";
  let description = [{
    Series match when `matching` puts them in one group: `by` is PromQL's `on`,
    and `without` its `ignoring`. `many` names the side that may match many times,
    and `copy` the labels that it takes from the other. `trim_upper` and `trim_lower`
    are `</` and `>/`, which cut a native histogram at a bound.

    A division that stands in for another computation can be guarded.
    `checked_finite` fails the evaluation unless both operands and the quotient are
    finite. `checked_relative` also fails it when the quotient of a nonzero value is
    zero or subnormal, where a relative error bound would not hold.

    ```mlir
    %q = pre.binary_op div %a, %b matching by [job] many group_left copy [zone] : !instant, !instant
    ```
  }];
  let arguments = (ins Pre_SchemaType:$lhs, Pre_SchemaType:$rhs, Pre_BinaryOperator:$kind,
                       UnitAttr:$return_bool, Pre_ReductionAttr:$matching,
                       OptionalAttr<Pre_ManySide>:$many,
                       OptionalAttr<Pre_ColumnArrayAttr>:$copied,
                       OptionalAttr<Pre_DivisionGuard>:$guard);
  let assemblyFormat = [{
    $kind (`bool` $return_bool^)? $lhs `,` $rhs `matching` custom<Bare>($matching)
    (`many` $many^)? (`copy` custom<Columns>($copied)^)? (`guard` $guard^)? attr-dict
    `:` qualified(type($lhs)) `,` qualified(type($rhs))
  }];
}

def Pre_SortOp : Pre_Op<"sort", SameRows, Buffering, OwnError, [KeepsSchema, KeepsValues]> {
  let summary = "Orders an instant vector or a relation";
  let description = [{
    Over series, NaN values come last in either direction, labels compare in natural
    order, and ties fall to the whole label set, in the direction of the last key.
    With a `partition`, a relation is in order only within each one.

    ```mlir
    %o = pre.sort %r [value desc] : !instant
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_SortKeyArrayAttr:$keys,
                       OptionalAttr<Pre_ColumnArrayAttr>:$partition);
  let assemblyFormat = [{
    $input custom<SortKeys>($keys) (`partition` custom<Columns>($partition)^)? attr-dict
  }] # inputType;
}

def Pre_ConcatOp : Pre_Op<"concat", SumOfRows, Streaming, NoBound> {
  let summary = "The rows of all its inputs";
  let description = [{
    Relations line up by position, and take the first one's names. `key` declares
    a unique key of the result, which is not checked: a column that tells the inputs
    apart, plus a key of each.

    ```mlir
    %c = pre.concat %p50, %p99 : !instant, !instant
    ```
  }];
  let arguments = (ins Variadic<Pre_SchemaType>:$inputs, OptionalAttr<Pre_ColumnArrayAttr>:$key);
  let assemblyFormat = "$inputs (`key` custom<Columns>($key)^)? attr-dict `:` qualified(type($inputs))";
}

//===- Scalars ------------------------------------------------------------===//

def Pre_ScalarOp : Pre_Op<"scalar", OneRow, Streaming, OwnError> {
  let summary = "A number or a string, as the result of a query";
  let description = [{
    ```mlir
    %s = pre.scalar (time() - scalar(0)) reads(%started : !total)
    ```
  }];
  let arguments = (ins Variadic<Pre_SchemaType>:$scalars, Pre_ExprAttr:$expr);
  let assemblyFormat = "` ` `(` custom<Bare>($expr) `)`" # reads;
}

def Pre_VectorFromScalarOp : Pre_Op<"vector_from_scalar", OneRow, Streaming, OwnError> {
  let summary = "One series with no labels";
  let description = [{
    ```mlir
    %v = pre.vector_from_scalar (1.0)
    ```
  }];
  let arguments = (ins Variadic<Pre_SchemaType>:$scalars, Pre_ExprAttr:$expr);
  let assemblyFormat = "` ` `(` custom<Bare>($expr) `)`" # reads;
}

//===- SQL's own ----------------------------------------------------------===//

def Pre_ValuesOp : Pre_Op<"values", OwnRows, Streaming, NoBound> {
  let summary = "Literal rows";
  let description = [{
    A SELECT with no FROM reads one row of no columns.

    ```mlir
    %v = pre.values [id, name] [[1, "a"], [2, null]]
    ```
  }];
  let arguments = (ins Pre_ColumnArrayAttr:$columns, Pre_RowArrayAttr:$rows);
  let assemblyFormat = "custom<Columns>($columns) custom<Rows>($rows) attr-dict";
}

def Pre_JoinOp : Pre_Op<"join", OwnRows, Joining, OwnError, [Described]> {
  let summary = "Pairs of rows that meet a condition";
  let description = [{
    The sides may share no column. `cross` has no condition, and the others match
    every pair if they have none. `semi` and `anti` output the left rows that have
    a match, or have none. `single` is `left`, but fails if a row has two matches.
    `mark` outputs each left row with a column `as` that says whether it has one.

    ```mlir
    %j = pre.join left %orders, %customers on o.customer = c.id : !orders, !customers
    ```
  }];
  let arguments = (ins Pre_SchemaType:$lhs, Pre_SchemaType:$rhs, Pre_JoinKind:$kind,
                       OptionalAttr<Pre_ExprAttr>:$predicate,
                       OptionalAttr<Pre_ColumnAttr>:$mark);
  let assemblyFormat = [{
    $kind $lhs `,` $rhs (`on` custom<Bare>($predicate)^)? (`as` custom<Bare>($mark)^)? attr-dict
    `:` qualified(type($lhs)) `,` qualified(type($rhs))
  }];
}

def Pre_SetOp : Pre_Op<"set_op", SumOfRows, Buffering, NoBound, [CutsRows, Described]> {
  let summary = "UNION, INTERSECT or EXCEPT";
  let description = [{
    Columns line up by position and take the left names. Duplicates are removed, unless `all`.

    ```mlir
    %u = pre.set_op except all %a, %b : !ids, !ids
    ```
  }];
  let arguments = (ins Pre_SchemaType:$lhs, Pre_SchemaType:$rhs, Pre_SetKind:$kind, UnitAttr:$all);
  let assemblyFormat = [{
    $kind (`all` $all^)? $lhs `,` $rhs attr-dict `:` qualified(type($lhs)) `,` qualified(type($rhs))
  }];
}

def Pre_DedupOp : Pre_Op<"dedup", SameRows, Buffering, NoBound, [KeepsValues]> {
  let summary = "One of each set of rows that are equal, or equal `on` some columns";
  let description = [{
    NULLs are equal here. With `on`, any row of each set may be kept.

    ```mlir
    %d = pre.dedup %t : !flows
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, OptionalAttr<Pre_ColumnArrayAttr>:$columns);
  let assemblyFormat = "$input (`on` custom<Columns>($columns)^)? attr-dict" # inputType;
}

def Pre_LimitOp : Pre_Op<"limit", OwnRows, Streaming, SameError,
    [KeepsSchema, KeepsValues, CutsRows]> {
  let summary = "At most `count` rows after the first `skip`, of each `partition`";
  let description = [{
    It keeps its input's order.

    ```mlir
    %l = pre.limit %sorted count 10 skip 20 : !flows
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>:$count,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>:$skip,
                       OptionalAttr<Pre_ColumnArrayAttr>:$partition);
  let assemblyFormat = [{
    $input oilist(`count` $count | `skip` $skip | `partition` custom<Columns>($partition)) attr-dict
  }] # inputType;
}

def Pre_WindowOp : Pre_Op<"window", SameRows, Buffering, NoBound, [LiftsConditions]> {
  let summary = "Adds a column from a SQL window function";
  let description = [{
    `function` is a measure or a window function, and names the new column. A frame
    runs `from` one offset `to` another, counted from the current row in the
    direction of `order`: negative is PRECEDING, 0 is CURRENT ROW, and one that is
    left out is UNBOUNDED. With no `frame`, SQL's default applies.

    ```mlir
    %w = pre.window %t sum(bytes) as recent partition [path] order [ts] frame rows from (-2) to (0) : !flows
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_MeasureAttr:$function,
                       Pre_ColumnArrayAttr:$partition, Pre_SortKeyArrayAttr:$order,
                       OptionalAttr<Pre_FrameUnit>:$frame,
                       OptionalAttr<Pre_ExprAttr>:$frame_start,
                       OptionalAttr<Pre_ExprAttr>:$frame_end);
  let assemblyFormat = [{
    $input custom<Bare>($function) `partition` custom<Columns>($partition)
    `order` custom<SortKeys>($order) (`frame` $frame^)?
    (`from` ` ` `(` custom<Bare>($frame_start)^ `)`)? (`to` ` ` `(` custom<Bare>($frame_end)^ `)`)? attr-dict
  }] # inputType;
}

//===- PromQL's own -------------------------------------------------------===//

def Pre_RelabelOp : Pre_Op<"relabel", SameRows, Streaming, SameError, [KeepsValues]> {
  let summary = "Sets one label of each series from its labels";
  let description = [{
    An empty result removes the label. The metric name is a label like any other.

    ```mlir
    %l = pre.relabel %up host = regex_replace(instance, "(.*):.*", "$1", host) : !instant
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_ColumnAttr:$label, Pre_ExprAttr:$expr);
  let assemblyFormat = "$input custom<Bare>($label) `=` custom<Bare>($expr) attr-dict" # inputType;
}

def Pre_AbsentOp : Pre_Op<"absent", OneRow, Streaming, NoBound> {
  let summary = "One series of value 1 if the input, instant or range, has none";
  let description = [{
    ```mlir
    %a = pre.absent %up labels {job = "api"} : !instant
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, DictionaryAttr:$labels);
  let assemblyFormat = "$input `labels` $labels attr-dict" # inputType;
}

def Pre_InfoOp : Pre_Op<"info", SameRows, Streaming, NoBound> {
  let summary = "Adds labels from the info series with the same `instance` and `job`";
  let description = [{
    `info` is an instant `time_range` over the info series that meet every
    matcher. `matchers` are the function's own, one condition on one label each,
    with the one on `__name__` always present. Those that match anything are kept
    too, because they say which labels to copy.

    ```mlir
    %e = pre.info %up from %targets [__name__ = "target_info", zone matches ".*"] : !instant, !instant
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_SchemaType:$info, Pre_ExprArrayAttr:$matchers);
  let assemblyFormat = [{
    $input `from` $info custom<Exprs>($matchers) attr-dict
    `:` qualified(type($input)) `,` qualified(type($info))
  }];
}

def Pre_SeriesSampleOp : Pre_Op<"series_sample", SameRows, Streaming, NoBound,
    [KeepsSchema, KeepsValues, CutsRows]> {
  let summary = "Some of the series of each group, unchanged";
  let description = [{
    ```mlir
    %k = pre.series_sample %up by [job] limitk(3.0) : !instant
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Variadic<Pre_SchemaType>:$scalars,
                       Pre_ReductionAttr:$reduction, Pre_SampleKind:$kind,
                       Pre_ExprAttr:$amount);
  let assemblyFormat = "$input custom<Bare>($reduction) $kind `(` custom<Bare>($amount) `)`" # reads # inputType;
}

#endif // ASAP_PRE_OPS_TD
