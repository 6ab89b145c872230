// Window summaries and their stores print as they are written here, survive the
// generic form, and cover the same rows as a build over the window.
// RUN: cat %S/Inputs/prelude.mlir %s > %t.mlir
// RUN: asap-opt %t.mlir | asap-opt --mlir-print-op-generic | asap-opt | FileCheck %s
// RUN: asap-opt --print-coverage %t.mlir | grep -E 'summary_agg|window_merge' -A2 | FileCheck %s --check-prefix=ROWS

!counts = !pre.schema<state (timestamp: timestamp, value: !asap.panes<exact.count, 1m, right_closed>) time timestamp open>

// CHECK: asap.panes %{{.*}} width 1m length 5m kll<k = 200>(value)
%sliding = asap.panes %m width 1m length 5m kll<k = 200>(value) : !samples
// CHECK: asap.materialize %{{.*}} query kept disk retention 10m
%kept = asap.materialize %sliding query kept disk retention 10m : !minutes
// ROWS: (-10m, 0]
%ten = asap.window_merge %m [%kept] range 10m offset 0s : !samples, !minutes

%counts = asap.panes %m width 1m exact.count(value) : !samples
// CHECK: asap.running_totals %{{[0-9]+}} :
%totals = asap.running_totals %counts : !counts
// ROWS: (-2h, -1h]
%hour = asap.window_merge %m [%totals] range 1h offset 1h : !samples, !counts
// CHECK: asap.exponential_histogram %{{[0-9]+}} per_size 4 :
%history = asap.exponential_histogram %counts per_size 4 : !counts
// ROWS: (-1d, 0]
%day = asap.window_merge %m [%history] range 1d offset 0s : !samples, !counts

%klls = asap.panes %m width 1m kll<k = 200>(value) : !samples
%buckets = asap.exponential_histogram %klls per_size 64 : !minutes
// CHECK: asap.window_merge %{{.*}} range 2d offset 0s omits 0.05 :
%most = asap.window_merge %m [%buckets] range 2d offset 0s omits 0.05 : !samples, !minutes

// CHECK: asap.panes %{{.*}} width 1m without [path] spacesaving<capacity = 10>() item [path]
%items = asap.panes %m width 1m without [path] spacesaving<capacity = 10>() item [path] : !samples
