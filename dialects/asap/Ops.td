// The `asap` dialect: summaries, the choices between them, and what is stored.

#ifndef ASAP_ASAP_OPS_TD
#define ASAP_ASAP_OPS_TD

include "dialects/asap/Types.td"
include "dialects/pre/Attributes.td"
include "dialects/pre/Interfaces.td"
include "dialects/pre/Types.td"

def BuildOpInterface : OpInterface<"BuildOpInterface"> {
  let cppNamespace = "::asap";
  let description = "An op that builds states of a family from rows.";
  let methods = [InterfaceMethod<"", "::mlir::Value", "getInput">,
                 InterfaceMethod<"", "::asap::pre::ReductionAttr", "getReduction">,
                 InterfaceMethod<"", "::asap::FamilyAttr", "getFamily">,
                 InterfaceMethod<"", "::asap::UpdateAttr", "getUpdate">];
}

def AnswerRows : RowRule<"out.count *= getStatistic().getRowsPerState(); out.rowsEach = 1;">;

class Asap_Op<string mnemonic, RowRule rows, WorkKind work, ErrorRule error, list<Trait> traits = []>
    : OperatorOp<Asap_Dialect, mnemonic, rows, work, error, traits> {
  let results = (outs Pre_SchemaType:$result);
  string inputType = " attr-dict `:` qualified(type($input))";
  string inputTypes = " attr-dict `:` qualified(type($lhs)) `,` qualified(type($rhs))";
}

//===- Building and reading state -----------------------------------------===//

def Asap_SummaryAggOp : Asap_Op<"summary_agg", OwnRows, OwnWork, OwnError,
    [BuildOpInterface, KeepsLabels, Described]> {
  let summary = "One state for each series' window, or for each group of series";
  let description = [{
    It reads and groups rows as `pre.aggregate` does, and `update` says what each
    one adds. A state for each series keeps the metric name. Over a relation it
    outputs the keys and `state`, and `by []` has one state even over no rows.

    The input cannot be state. A weight is provably `non_negative` if it is such a
    constant, a count, the rate or increase of a counter, or within a source's
    promised `range`.

    ```mlir
    %kll = asap.summary_agg %w per_entity kll<k = 269>(value) : !range
    %hits = asap.summary_agg %t by [] cms<width = 272, depth = 5>() item [path] non_negative where bytes > 0 : !flows
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_ReductionAttr:$reduction,
                       Asap_FamilyAttr:$family, Asap_UpdateAttr:$update);
  let assemblyFormat = [{
    $input custom<Bare>($reduction) custom<Bare>($family) `` custom<Bare>($update)
  }] # inputType;
}

// An op that reads a statistic from state. It drops the metric name where
// `pre.aggregate` would. Over a relation, the answer's column is named by `as`, or
// else after the statistic.
class Asap_ReadOp<string mnemonic, RowRule rows, WorkKind work, ErrorRule error, list<Trait> traits>
    : Asap_Op<mnemonic, rows, work, error, traits> {
  let arguments = (ins Pre_SchemaType:$input, Asap_StatisticAttr:$statistic,
                       OptionalAttr<Pre_ColumnAttr>:$alias);
  let assemblyFormat = "$input custom<Bare>($statistic) (`as` custom<Bare>($alias)^)?" # inputType;
}

def Asap_SummaryEstimateOp : Asap_ReadOp<"summary_estimate", AnswerRows, ReadingState, NoBound,
    [Described]> {
  let summary = "Estimates a statistic from each state of an approximate family";
  let description = [{
    The family must answer the statistic. Over a relation a count, a cardinality
    and a frequency of whole weights are `i64`. `topk(k)` gives up to k rows for each
    state: its keys, an item's columns and an `f64` called `score`. Over series the
    item becomes labels, and the score `value`.

    ```mlir
    %p99 = asap.summary_estimate %kll quantile(0.99) : !kll
    %cart = asap.summary_estimate %hits frequency of ("/cart") as n : !cms
    ```
  }];
}

def Asap_FinalizeOp : Asap_ReadOp<"finalize", AnswerRows, ReadingState, OwnError,
    [KeepsLabels, Described]> {
  let summary = "Reads a statistic from each state of an exact family";
  let description = [{
    A statistic such as `rate` extrapolates over the whole window that the state
    covers. A state that has too few samples for it gives no row.

    ```mlir
    %rate = asap.finalize %counter rate : !counter
    ```
  }];
}

//===- Populations --------------------------------------------------------===//

def Asap_MaintainPopulationOp : Asap_Op<"maintain_population", SameRows, OwnWork, NoBound,
    [KeepsLabels]> {
  let summary = "Keeps every row of each group, as rows come and go";
  let description = [{
    The input is a table's scan, whose `column` is an `f64` that is never NULL, or
    an instant selector with no shift. The output has the same columns, but its
    kind is `state`, so that only `asap.evaluate_population` can read it. `max_k`
    and `quantiles` say which reads it must be ready for.

    ```mlir
    %all = asap.maintain_population %t by [job] (latency) max_k 10 quantiles : !requests
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_ReductionAttr:$reduction, Pre_ColumnAttr:$column,
                       OptionalAttr<Pre_CountAttr>:$max_k, UnitAttr:$quantiles);
  let assemblyFormat = [{
    $input custom<Bare>($reduction) ` ` `(` custom<Bare>($column) `)`
    (`max_k` $max_k^)? (`quantiles` $quantiles^)?
  }] # inputType;
}

def Asap_EvaluatePopulationOp : Asap_ReadOp<"evaluate_population", OwnRows, PerOutputRow, NoBound,
    [KeepsLabels, Described]> {
  let summary = "Computes an exact statistic of each group of a population";
  let description = [{
    `sum`, `count`, `avg`, `quantile(q)` or `topk(k)`, with the result that
    `pre.aggregate` gives. A quantile needs `quantiles` and a finite q, and k can be
    at most `max_k`.

    ```mlir
    %slowest = asap.evaluate_population %all topk(10) : !population
    ```
  }];
}

//===- Combining state ----------------------------------------------------===//

def Asap_SummaryMergeOp : Asap_Op<"summary_merge", OwnRows, MergingStates, NoBound,
    [KeepsLabels, Described]> {
  let summary = "Merges the states that have the same keys, or rolls them up";
  let description = [{
    The inputs summarize the same computation, over rows that do not overlap
    unless the family allows it. They merge in the order in which their windows
    start, and the result's window runs from the first start to the last end.

    With `by`, or over series `without`, it also merges the groups that agree on
    the keys that remain, if the family rolls up. Over a relation `by []` has one
    state even over none.

    ```mlir
    %both = asap.summary_merge %older, %newer : !kll, !kll
    %jobs = asap.summary_merge %byRegionAndJob by [job] : !kll
    ```
  }];
  let arguments = (ins Variadic<Pre_SchemaType>:$inputs, OptionalAttr<Pre_ReductionAttr>:$rollup);
  let assemblyFormat = "$inputs `` custom<Rollup>($rollup) attr-dict `:` qualified(type($inputs))";
}

def Asap_SummarySliceOp : Asap_Op<"summary_slice", MatchingRows, OwnWork, NoBound,
    [KeepsSchema, KeepsLabels, Described]> {
  let summary = "The states whose group keys meet a condition";
  let description = [{
    Such a condition keeps or drops whole groups, so the result is what a build
    over only those rows would be.

    ```mlir
    %errors = asap.summary_slice %counters where code =~ "5.." : !counter
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_ExprAttr:$predicate);
  let assemblyFormat = "$input `where` custom<Bare>($predicate)" # inputType;
}

def Asap_SummarySubtractOp : Asap_Op<"summary_subtract", OwnRows, MergingStates, NoBound,
    [KeepsSchema]> {
  let summary = "The left state, less the rows of the right";
  let description = [{
    Both summarize the same computation with a family that subtracts, and every row
    of the right is provably in the left.

    ```mlir
    %recent = asap.summary_subtract %tenMinutes, %olderFive : !count, !count
    ```
  }];
  let arguments = (ins Pre_SchemaType:$lhs, Pre_SchemaType:$rhs);
  let assemblyFormat = "$lhs `,` $rhs" # inputTypes;
}

def Asap_SummaryDeleteOp : Asap_Op<"summary_delete", SameRows, Streaming, NoBound, [KeepsSchema]> {
  let summary = "Its input, less what the rows with one value of `key` added";
  let description = [{
    `key` is a group key or an item column, and the family deletes. No bundled rule
    makes this op, and the embedded target refuses it.

    ```mlir
    %rest = asap.summary_delete %hits key path = "/health" : !cms
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_ColumnAttr:$key, Pre_ExprAttr:$value);
  let assemblyFormat = "$input `key` custom<Bare>($key) `=` custom<Bare>($value)" # inputType;
}

def Asap_SummaryJoinOp : Asap_Op<"summary_join", SameRows, Streaming, NoBound> {
  let summary = "The state of a join, from a state of each side";
  let description = [{
    Both sides have the same groups and count the item `key`. They need one family
    and size, so that an item lands in the same place in both, and that family must
    merge states in any order. The result has the state type `family`. No bundled
    rule makes this op, and the embedded target refuses it.

    ```mlir
    %pairs = asap.summary_join %visits, %orders on user into cms<width = 272, depth = 5> : !cms, !cms
    ```
  }];
  let arguments = (ins Pre_SchemaType:$lhs, Pre_SchemaType:$rhs, Pre_ColumnAttr:$key,
                       Asap_FamilyAttr:$family);
  let assemblyFormat = "$lhs `,` $rhs `on` custom<Bare>($key) `into` custom<Bare>($family)" # inputTypes;
}

def Asap_ExtensionOp : Asap_Op<"extension", SameRows, Streaming, NoBound, [KeepsSchema]> {
  let summary = "An operation on state that a deployment defines";
  let description = [{
    It keeps its input's schema. `needs` lists what it asks of the family, among
    `merge`, `rollup`, `subtract` and `delete`. No bundled rule makes this op, and
    the embedded target refuses it.

    ```mlir
    %faded = asap.extension %hits "decay" needs ["subtract"] : !cms
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, StrAttr:$extension, OptionalAttr<StrArrayAttr>:$needs);
  let assemblyFormat = "$input $extension (`needs` $needs^)?" # inputType;
}

//===- Panes --------------------------------------------------------------===//

def Asap_PanesOp : Asap_Op<"panes", OwnRows, BuildingPanes, NoBound, [BuildOpInterface, Described]> {
  let summary = "A state for each series or group of a scan and each pane of time";
  let description = [{
    Pane n holds the samples in (n × width, (n + 1) × width], stale markers aside.
    Of a table it holds the rows in [n × width, (n + 1) × width), `by` group,
    and a `pre.project` of the scan may compute its keys and weights. Series
    are grouped only where the update has an item.

    With a `length` they are sliding windows: state n holds that much time from
    n × width on, so each sample goes into several. Their family need not merge.

    ```mlir
    %minutes = asap.panes %m width 1m exact.counter(value) : !samples
    %byPath = asap.panes %t width 1m by [path] exact.max(bytes) : !flows
    %sliding = asap.panes %m width 1m length 5m kll<k = 269>(value) : !samples
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_DurationAttr:$width,
                       Asap_FamilyAttr:$family, Asap_UpdateAttr:$update, Pre_ReductionAttr:$reduction,
                       OptionalAttr<Pre_DurationAttr>:$length);
  let assemblyFormat = [{
    $input `width` custom<Duration>($width) (`length` custom<Duration>($length)^)?
    `` custom<Grouping>($reduction) custom<Bare>($family) `` custom<Bare>($update)
  }] # inputType;
}

def Asap_CoarsenOp : Asap_Op<"coarsen", OwnRows, BuildingPanes, NoBound, [Described]> {
  let summary = "Wider panes, each merged from whole finer ones";
  let description = [{
    At ingestion time a finer pane is merged in as it closes, so the finer level
    need not be stored.

    ```mlir
    %hours = asap.coarsen %quarters width 1h : !panes15m
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_DurationAttr:$width);
  let assemblyFormat = "$input `width` custom<Duration>($width)" # inputType;
}

def Asap_RunningTotalsOp : Asap_Op<"running_totals", SameRows, BuildingPanes, NoBound,
    [KeepsSchema]> {
  let summary = "At the end of each pane, the merge of it and all before it";
  let description = [{
    A run of panes is then the difference of two totals, however long it is. The
    panes are of series, and their family subtracts and takes no items.

    ```mlir
    %totals = asap.running_totals %counts : !panes1m
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input);
  let assemblyFormat = "$input" # inputType;
}

def Asap_ExponentialHistogramOp : Asap_Op<"exponential_histogram", SameRows, BuildingPanes, NoBound,
    [KeepsSchema]> {
  let summary = "Panes of series, merged into buckets that double in width as they age";
  let description = [{
    Two adjacent buckets of width w, aligned to a multiple of 2w, are merged once the
    later one ended `per_size` × w ago. A window's end that falls inside a bucket is
    read from raw samples, unless the window `omits` that bucket.

    ```mlir
    %history = asap.exponential_histogram %days per_size 16 : !panes1d
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_CountAttr:$per_size);
  let assemblyFormat = "$input `per_size` $per_size" # inputType;
}

def Asap_WindowMergeOp : Asap_Op<"window_merge", OwnRows, OwnWork, NoBound,
    [MergesPanes, KeepsLabels, Described]> {
  let summary = "The state of the window (t - offset - length, t - offset], from panes";
  let description = [{
    `levels` are panes of the scan `input`, finest first, each width a multiple of
    the one before. The window is tiled with the fewest whole panes, and what they
    leave uncovered at its two edges is read from `input`. So it equals a
    `summary_agg` over that window at any evaluation time, and needs no raw data
    when both ends lie on the finest level's grid. Over a table the window has `ends`,
    as in `pre.time_range`.

    Running totals, an Exponential Histogram or sliding windows are its only level.
    Sliding windows must divide the range, and off their grid it reads only `input`.

    With `omits`, it reads only a histogram's whole buckets. The two buckets at its
    ends may hold at most that share of a series' samples, and a run stops if they hold more.
    Only a quantile may be estimated from it, whose rank error grows by the share.

    It takes only the newest panes that it needs, so one chain serves every shorter
    window. Where the deployment has no raw data, a stored level must reach back as
    far as the window. To roll it up, read it with `asap.summary_merge`.

    ```mlir
    %day = asap.window_merge %m [%quarters, %hours] range 1d offset 0s : !samples, !panes15m, !panes1h
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Variadic<Pre_SchemaType>:$levels,
                       Pre_DurationAttr:$length,
                       ConfinedAttr<Pre_OffsetAttr, [IntNonNegative]>:$offset,
                       Pre_EndsAttr:$ends, OptionalAttr<F64Attr>:$omits);
  let assemblyFormat = [{
    $input ` ` `[` $levels `]` `range` custom<Duration>($length) `offset` custom<Duration>($offset)
    (`ends` $ends^)? (`omits` custom<Number>($omits)^)?
  }] # inputType # "`,` qualified(type($levels))";
}

def Asap_CounterWindowOp : Asap_Op<"counter_window", OwnRows, OwnWork, NoBound,
    [KeepsLabels, Described]> {
  let summary = "A measure of each series' window, from its ends and its resets";
  let description = [{
    It equals `pre.aggregate per_entity` over the window (t - offset - length, t - offset]
    of the scan `input`, at any evaluation time. The measure is one that depends only on the
    samples at the window's ends, on how many lie between, and on the counter's resets.
    Storage lists the resets beside the samples, so the work does not grow with the window.

    ```mlir
    %rate = asap.counter_window %m rate(value) range 30d offset 0s : !samples
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Pre_MeasureAttr:$measure, Pre_DurationAttr:$length,
                       ConfinedAttr<Pre_OffsetAttr, [IntNonNegative]>:$offset, Pre_EndsAttr:$ends);
  let assemblyFormat = [{
    $input custom<Bare>($measure) `range` custom<Duration>($length)
    `offset` custom<Duration>($offset) (`ends` $ends^)?
  }] # inputType;
}

def Asap_RangeMergeOp : Asap_Op<"range_merge", OwnRows, OwnWork, NoBound, [MergesPanes]> {
  let summary = "The state of a table's rows in any range of time, from panes";
  let description = [{
    The condition of the scan `input` may bound the time column by expressions of
    `now()` and constants, on both sides, one or none. The `levels` are panes of a
    scan that differs from it only in wider bounds, or in having none. They tile the
    range as in `asap.window_merge`.

    ```mlir
    %march = asap.range_merge %inMarch [%days] : !flows, !panes1d
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Variadic<Pre_SchemaType>:$levels);
  let assemblyFormat = "$input ` ` `[` $levels `]`" # inputType # "`,` qualified(type($levels))";
}

//===- Planning -----------------------------------------------------------===//

def Asap_ChoiceOp : Asap_Op<"choice", SameRows, NoWork, NoBound, [KeepsSchema, OnlyPicksRows]> {
  let summary = "A memo group: the ways to do one computation within one budget";
  let description = [{
    `input` is the computation as written, which analyses look through. Each
    candidate names the rule that offered it, and meets the budget or has a bound
    that is not known yet. With no budget, all are as accurate as `input`.

    ```mlir
    %any = asap.choice %p99 [%p99, %estimate by QuantileFromSummary] within rank<0.01, 0.01> : !instant
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Variadic<Pre_SchemaType>:$candidates,
                       StrArrayAttr:$rules, OptionalAttr<Pre_AccuracyAttr>:$budget);
  let hasCustomAssemblyFormat = 1;
}

def Asap_MaterializeOp : Asap_Op<"materialize", SameRows, OwnWork, SameError,
    [KeepsSchema, OnlyPicksRows, KeepsValues, Described]> {
  let summary = "Stores its input";
  let description = [{
    At `ingestion` time, the input and all that it reads are computed as data
    arrives; `--assign-timing` checks that they can be. A pane is dropped once it
    ends `retention` or more before the present; selection sets that. At `query`
    time, a value is computed once for all the queries that are due together, and
    then discarded, unless it is `kept`: later runs then compute only the panes,
    or the steps of a range query or subquery, that are new. Panes that outlive a
    run may be on `disk`. All else is in memory.

    ```mlir
    %stored = asap.materialize %hours ingestion retention 3d : !panes1h
    %reused = asap.materialize %hours query kept disk retention 3d : !panes1h
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input, Asap_Timing:$timing,
                       OptionalAttr<Pre_DurationAttr>:$retention, UnitAttr:$kept, UnitAttr:$disk);
  let assemblyFormat = [{
    $input $timing (`kept` $kept^)? (`disk` $disk^)? (`retention` custom<Duration>($retention)^)?
  }] # inputType;
}

def Asap_UpstreamOp : Asap_Op<"upstream", SameRows, NoWork, SameError,
    [KeepsSchema, OnlyPicksRows, KeepsValues, Described]> {
  let summary = "Its input, as the Prometheus behind `asap serve` computes it";
  let description = [{
    The input is an instant vector. It and all that it reads are sent as one
    PromQL query, so the server holds none of their samples. Only the `serve`
    target offers this op, and prices it in the upstream's CPU.

    ```mlir
    %asked = asap.upstream %total : !instant
    ```
  }];
  let arguments = (ins Pre_SchemaType:$input);
  let assemblyFormat = "$input" # inputType;
}

def Asap_InputOp : Asap_Op<"input", OneRow, NoWork, NoBound> {
  let summary = "An instant vector that the runtime's caller supplies";
  let description = [{
    `asap serve` cuts a plan into programs, and this op stands where one of them
    reads another's result, kept steps or the upstream's answer. The caller knows
    it by its `index`. No rule makes it.

    ```mlir
    %given = asap.input 0 of !instant
    ```
  }];
  let arguments = (ins ConfinedAttr<I64Attr, [IntNonNegative]>:$index,
                       TypeAttrOf<Pre_SchemaType>:$schema);
  let assemblyFormat = "$index `of` $schema attr-dict";
}

def Asap_PlanOp : Op<Asap_Dialect, "plan", [HasParent<"::mlir::ModuleOp">]> {
  let summary = "Marks a finished plan, with its predicted cost";
  let description = [{
    Costs are prices per second. `usage` and `baseline_usage` hold the resources
    behind them.

    ```mlir
    asap.plan cost 0.8 baseline 41.0 lower_bound 0.8 usage {} baseline_usage {} assumptions []
    ```
  }];
  let arguments = (ins F64Attr:$cost, F64Attr:$baseline, F64Attr:$lower_bound,
                       DictionaryAttr:$usage, DictionaryAttr:$baseline_usage,
                       StrArrayAttr:$assumptions);
  let assemblyFormat = [{
    `cost` custom<Number>($cost) `baseline` custom<Number>($baseline)
    `lower_bound` custom<Number>($lower_bound) `usage` $usage
    `baseline_usage` $baseline_usage `assumptions` $assumptions attr-dict
  }];
}

#endif // ASAP_ASAP_OPS_TD
