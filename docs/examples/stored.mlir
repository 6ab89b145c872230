// A plan whose store was placed by hand. Try:
//
//   asap-opt --assign-timing docs/examples/stored.mlir

!samples = !pre.schema<samples (timestamp: timestamp, value: f64) time timestamp open>
!range = !pre.schema<range (timestamp: timestamp, value: f64) time timestamp open>
!instant = !pre.schema<instant (timestamp: timestamp, value: f64) time timestamp open>
!kll = !pre.schema<state (timestamp: timestamp, value: !asap.state<kll<k = 269>>) time timestamp open>

pre.source @m type gauge

%samples = pre.scan @m
%window = pre.time_range %samples range 5m : !samples
%sketch = asap.summary_agg %window per_entity kll<k = 269>(value) : !range
%stored = asap.materialize %sketch ingestion : !kll
%p99 = asap.summary_estimate %stored quantile(0.99) : !kll
pre.query @p99 %p99 every 1m accuracy rank<0.01, 0.01> : !instant
