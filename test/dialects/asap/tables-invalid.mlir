// RUN: asap-opt %s --split-input-file --verify-diagnostics

!t = !pre.schema<relation (job: text, ts: timestamp, v: f64) time ts>
!sum = !pre.schema<state (job: text, state: !asap.state<exact.sum>) key [job]>
pre.source @t table !t
%t = pre.scan @t table !t
%sums = asap.summary_agg %t by [job] exact.sum(v) : !t
// expected-error @+1 {{can test only group keys, and 'v' is not one of states built by [job]}}
%some = asap.summary_slice %sums where v > 1.0 : !sum

// -----

!t = !pre.schema<relation (job: text, ts: timestamp, v: f64) time ts>
!days = !pre.schema<state (job: text, state: !asap.panes<exact.sum, 1d, left_closed>) key [job]>
pre.source @t table !t
%march = pre.scan @t table !t where ts >= cast("2024-03-01" as timestamp) and ts < cast("2024-04-01" as timestamp)
%spring = pre.scan @t table !t where ts >= cast("2024-03-01" as timestamp) and ts < cast("2024-06-01" as timestamp)
%days = asap.panes %march width 1d by [job] exact.sum(v) : !t
// expected-error @+1 {{needs panes of its own scan, and level 0 holds other rows}}
%all = asap.range_merge %spring [%days] : !t, !days

// -----

!t = !pre.schema<relation (job: text, ts: timestamp, v: f64) time ts>
!days = !pre.schema<state (job: text, state: !asap.panes<exact.sum, 1d, left_closed>) key [job]>
pre.source @t table !t
%t = pre.scan @t table !t
%api = pre.scan @t table !t where job = "api"
%days = asap.panes %api width 1d by [job] exact.sum(v) : !t
// expected-error @+1 {{needs panes of its own scan, and level 0 holds other rows}}
%all = asap.range_merge %t [%days] : !t, !days
