// The ops that describe a workload. Names, cadences and targets sit here, and
// never on an operator that could be shared.

#ifndef ASAP_PRE_WORKLOADOPS_TD
#define ASAP_PRE_WORKLOADOPS_TD

include "dialects/pre/Attributes.td"
include "dialects/pre/Interfaces.td"
include "dialects/pre/Types.td"
include "mlir/IR/SymbolInterfaces.td"

class Pre_WorkloadOp<string mnemonic, list<Trait> traits = []>
    : Op<Pre_Dialect, mnemonic, [HasParent<"::mlir::ModuleOp">] # traits> {
  let hasVerifier = 1;
}

def Pre_DeploymentOp : Pre_WorkloadOp<"deployment"> {
  let summary = "What the engine can do and what its resources cost";
  let description = [{
    At most one in a module. The keys are those of the workload file, and what
    is left out takes the default in `Facts.h`. `families` and `windows` allow
    everything when absent. `calibration` and `target` hold what the files of those
    names say, so that no pass opens one.

    ```mlir
    pre.deployment families ["kll"] no_raw_data memory_gb_second 0.001
    ```
  }];
  let arguments = (ins
    OptionalAttr<Pre_Arrival>:$arrival,
    OptionalAttr<StrArrayAttr>:$families,
    OptionalAttr<StrArrayAttr>:$windows,
    UnitAttr:$no_raw_data,
    UnitAttr:$no_query_state,
    OptionalAttr<Pre_DurationAttr>:$lookback,
    OptionalAttr<Pre_DurationAttr>:$subquery_step,
    OptionalAttr<F64Attr>:$cpu_second,
    OptionalAttr<F64Attr>:$ingest_cpu_second,
    OptionalAttr<F64Attr>:$memory_gb_second,
    OptionalAttr<Pre_DurationAttr>:$horizon,
    OptionalAttr<F64Attr>:$disk_gb_second,
    OptionalAttr<F64Attr>:$scanned_gb,
    OptionalAttr<Pre_CostModelKind>:$model,
    OptionalAttr<Pre_Objective>:$objective,
    OptionalAttr<F64Attr>:$max_cores,
    OptionalAttr<F64Attr>:$max_memory_gb,
    OptionalAttr<F64Attr>:$max_disk_gb,
    OptionalAttr<DictionaryAttr>:$calibration,
    OptionalAttr<DictionaryAttr>:$target,
    // The release whose PromQL the queries are in, such as "2.42".
    OptionalAttr<StrAttr>:$prometheus_version);
  let assemblyFormat = [{
    oilist(`arrival` $arrival | `families` $families | `windows` $windows
      | `no_raw_data` $no_raw_data | `no_query_state` $no_query_state
      | `lookback` custom<Duration>($lookback)
      | `subquery_step` custom<Duration>($subquery_step)
      | `prometheus_version` $prometheus_version
      | `cpu_second` custom<Number>($cpu_second)
      | `ingest_cpu_second` custom<Number>($ingest_cpu_second)
      | `memory_gb_second` custom<Number>($memory_gb_second)
      | `horizon` custom<Duration>($horizon)
      | `disk_gb_second` custom<Number>($disk_gb_second)
      | `scanned_gb` custom<Number>($scanned_gb)
      | `model` $model | `objective` $objective
      | `max_cores` custom<Number>($max_cores)
      | `max_memory_gb` custom<Number>($max_memory_gb)
      | `max_disk_gb` custom<Number>($max_disk_gb)
      | `calibration` $calibration | `target` $target) attr-dict
  }];
}

def Pre_SourceOp : Pre_WorkloadOp<"source", [Symbol]> {
  let summary = "A metric or a table, with what is known of it";
  let description = [{
    A table has a schema, and a metric has none. `series`, `interval`, `type`,
    `rows`, `rows_per_second` and `distinct` are estimates, which decide cost.
    `max_distinct`, `range`, `steady` and `append_only` are promises, which
    guarantees may use. Each series of a `steady` metric has a sample at every
    `interval`, and no row of an `append_only` table is changed or deleted.

    A row arrives at the time in its table's `time` column. With `guessed_time`
    the user did not declare that column, so it may cut panes but never hides a row.
    `path` holds the parts of a table's name in its engine, such as `["prod", "events"]`.
    The engine orders rows by the columns of `sort_key`, and files them apart by those of
    `partition_key`, with `partition_width` of time in each. These decide only cost.

    ```mlir
    pre.source @latency_ms type gauge series 200 interval 100ms
        distinct [job = 4] range [value = [0.1, 60000.0]]
    ```
  }];
  let arguments = (ins
    SymbolNameAttr:$sym_name,
    OptionalAttr<TypeAttrOf<Pre_SchemaType>>:$table,
    OptionalAttr<Pre_MetricType>:$metric_type,
    OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>:$series,
    OptionalAttr<Pre_DurationAttr>:$interval,
    OptionalAttr<Pre_CountAttr>:$rows,
    OptionalAttr<F64Attr>:$rows_per_second,
    // Column name to i64.
    OptionalAttr<DictionaryAttr>:$distinct,
    OptionalAttr<DictionaryAttr>:$max_distinct,
    // Column name to a DenseF64ArrayAttr of the least and the greatest value.
    OptionalAttr<DictionaryAttr>:$range,
    UnitAttr:$steady,
    UnitAttr:$append_only,
    UnitAttr:$guessed_time,
    OptionalAttr<StrArrayAttr>:$sort_key,
    OptionalAttr<StrArrayAttr>:$partition_key,
    OptionalAttr<Pre_DurationAttr>:$partition_width,
    OptionalAttr<StrArrayAttr>:$path);
  let assemblyFormat = [{
    $sym_name oilist(`table` $table | `type` $metric_type | `series` $series
      | `interval` custom<Duration>($interval) | `rows` $rows
      | `rows_per_second` custom<Number>($rows_per_second)
      | `distinct` custom<Counts>($distinct)
      | `max_distinct` custom<Counts>($max_distinct)
      | `range` custom<Ranges>($range) | `steady` $steady
      | `append_only` $append_only | `guessed_time` $guessed_time
      | `sort_key` $sort_key | `partition_key` $partition_key
      | `partition_width` custom<Duration>($partition_width)
      | `path` $path) attr-dict
  }];
}

def Pre_QueryOp : Pre_WorkloadOp<"query", [ReadsEarlierOps]> {
  let summary = "A query: its result, when it runs and what it must achieve";
  let description = [{
    A query starts as `text`. The frontend gives it a result, or the reason
    that it is `rejected`, and selection gives it a `guarantee`.

    It runs once, or at the times `phase` past each multiple of `every`. With a
    `range`, a run at t evaluates it at t - range, and then at each `step` up to
    t. A repeating query is predictable unless it is `unpredictable`, and one
    that runs once only if it is `predictable`. With no `accuracy` it is exact.

    A rule has a `group`, unique across files, and either `records` a metric or
    is an `alert`. Queries that are due together run in module order. A recorded
    result takes the metric's name and the rule's `labels`, and is data for the
    queries after it. More series than `limit` fail the evaluation. An alert is
    pending until it has held `for` that long, and then fires until it has been
    gone for `keep_firing_for`. It is called `alert_name`, or else as the query is.

    ```mlir
    pre.query @p99 %estimate every 1m accuracy rank<0.01, 0.01> : !instant
    pre.query @errors every 30s text promql "sum(rate(errors_total[5m]))"
    ```
  }];
  let arguments = (ins
    Optional<Pre_SchemaType>:$input,
    StrAttr:$query_name,
    OptionalAttr<Pre_DurationAttr>:$every,
    OptionalAttr<Pre_OffsetAttr>:$phase,
    OptionalAttr<Pre_DurationAttr>:$range,
    OptionalAttr<Pre_DurationAttr>:$step,
    UnitAttr:$predictable,
    UnitAttr:$unpredictable,
    OptionalAttr<Pre_AccuracyAttr>:$accuracy,
    OptionalAttr<Pre_DurationAttr>:$latency,
    OptionalAttr<StrAttr>:$group,
    OptionalAttr<StrAttr>:$records,
    UnitAttr:$alert,
    OptionalAttr<StrAttr>:$alert_name,
    OptionalAttr<Pre_DurationAttr>:$pending_for,
    OptionalAttr<Pre_DurationAttr>:$keep_firing_for,
    // Label name to string.
    OptionalAttr<DictionaryAttr>:$labels,
    OptionalAttr<Pre_CountAttr>:$limit,
    OptionalAttr<Pre_QueryLanguage>:$language,
    OptionalAttr<StrAttr>:$text,
    OptionalAttr<StrAttr>:$rejected,
    OptionalAttr<Pre_AccuracyAttr>:$guarantee,
    // Why candidates were pruned or refused.
    OptionalAttr<StrArrayAttr>:$notes,
    // What keeps a SQL query from stored state, and what would change that.
    OptionalAttr<StrArrayAttr>:$obstacles,
    // The values of `$1`, `$2`... in a run of SQL text.
    OptionalAttr<StrArrayAttr>:$parameters,
    // What a relation's columns are called in the result. Names may repeat.
    OptionalAttr<StrArrayAttr>:$columns);
  let assemblyFormat = [{
    custom<QueryName>($query_name) ($input^)?
    oilist(`every` custom<Duration>($every) | `phase` custom<Duration>($phase)
      | `range` custom<Duration>($range) | `step` custom<Duration>($step)
      | `predictable` $predictable | `unpredictable` $unpredictable
      | `accuracy` custom<Bare>($accuracy) | `latency` custom<Duration>($latency)
      | `group` $group | `records` $records | `alert` $alert
      | `alert_name` $alert_name | `for` custom<Duration>($pending_for)
      | `keep_firing_for` custom<Duration>($keep_firing_for) | `labels` $labels
      | `limit` $limit | `text` custom<QueryText>($language, $text)
      | `rejected` $rejected | `guarantee` custom<Bare>($guarantee) | `notes` $notes
      | `obstacles` $obstacles | `parameters` $parameters
      | `columns` $columns)
    attr-dict (`:` qualified(type($input))^)?
  }];
  let extraClassDeclaration = [{
    bool isPredictable() { return getEvery() ? !getUnpredictable() : getPredictable(); }
    /// The accuracy that it asks for, which is never null.
    AccuracyAttr getTarget();
    /// Keeps `note`, unless it has it already.
    void addNote(const ::llvm::Twine &note);
    /// Drops its result, and says why.
    void reject(const ::llvm::Twine &reason);
  }];
}

#endif // ASAP_PRE_WORKLOADOPS_TD
