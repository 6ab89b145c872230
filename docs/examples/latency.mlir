// Two quantiles of one metric, written by hand. Try:
//
//   asap-opt --pass1 --pass2 docs/examples/latency.mlir
//   asap-opt --plan --export-json docs/examples/latency.mlir
//
// Each op ends with the type of its input. Its own type is inferred.

!samples = !pre.schema<samples (timestamp: timestamp, value: f64) time timestamp open>
!range = !pre.schema<range (timestamp: timestamp, value: f64) time timestamp open>
!instant = !pre.schema<instant (timestamp: timestamp, value: f64) time timestamp open>

pre.deployment families ["kll"]
pre.source @latency_ms type gauge series 200 interval 10ms

%samples = pre.scan @latency_ms where job = "api"

%hour = pre.time_range %samples range 1h : !samples
%p90 = pre.aggregate %hour per_entity [quantile(value, 0.9)] : !range
pre.query @p90 %p90 every 1m accuracy rank<0.01, 0.01> : !instant

%recent = pre.time_range %samples range 10m : !samples
%p50 = pre.aggregate %recent per_entity [quantile(value, 0.5)] : !range
pre.query @p50 %p50 every 1m accuracy rank<0.015, 0.01> : !instant
