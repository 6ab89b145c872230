// What sliding windows, running totals, histograms and lasting stores refuse.
// RUN: sed '/^\/\/ -----/r %S/Inputs/prelude.mlir' %s \
// RUN:   | asap-opt --split-input-file --verify-diagnostics

// -----
// expected-error @below {{needs a length of 2 to 1000 times its width, found 90s and 1m}}
%p = asap.panes %m width 1m length 90s kll<k = 200>(value) : !samples

// -----
// expected-error @below {{needs a length of 2 to 1000 times its width, found 1d and 1m}}
%p = asap.panes %m width 1m length 1d kll<k = 200>(value) : !samples

// -----
// expected-error @below {{can give a table only tumbling panes}}
%p = asap.panes %t width 1m length 5m by [job] kll<k = 200>(latency) : !t

// -----
%p = asap.panes %m width 1m length 5m kll<k = 200>(value) : !samples
// expected-error @below {{needs tumbling panes as its input}}
%c = asap.coarsen %p width 5m : !minutes

// -----
%p = asap.panes %m width 1m length 5m kll<k = 200>(value) : !samples
// expected-error @below {{needs a range that is a multiple of its sliding windows' length, found 7m and 5m}}
%w = asap.window_merge %m [%p] range 7m offset 0s : !samples, !minutes

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
%c = asap.coarsen %p width 5m : !minutes
%h = asap.exponential_histogram %c per_size 2 : !fives
// expected-error @below {{takes several levels only of tumbling panes}}
%w = asap.window_merge %m [%p, %h] range 1h offset 0s : !samples, !minutes, !fives

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
// expected-error @below {{needs a family that subtracts and merges in any order, and kll does not}}
%r = asap.running_totals %p : !minutes

// -----
!cms = !pre.schema<state (timestamp: timestamp, value: !asap.panes<cms<width = 272, depth = 5>, 1m, right_closed>) time timestamp open>
%p = asap.panes %m width 1m without [path] cms<width = 272, depth = 5>() item [path] : !samples
// expected-error @below {{cannot take items}}
%r = asap.running_totals %p : !cms

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
// expected-error @below {{can keep at most 8192 buckets of each size}}
%h = asap.exponential_histogram %p per_size 8193 : !minutes

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
%h = asap.exponential_histogram %p per_size 64 : !minutes
// expected-error @below {{needs the share that it omits to be between 0 and 1}}
%w = asap.window_merge %m [%h] range 1h offset 0s omits 1 : !samples, !minutes

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
// expected-error @below {{can omit samples only of an Exponential Histogram}}
%w = asap.window_merge %m [%p] range 1h offset 0s omits 0.1 : !samples, !minutes

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
%h = asap.exponential_histogram %p per_size 64 : !minutes
// expected-error @below {{omits samples, so only a quantile with a rank error may be estimated from it}}
%w = asap.window_merge %m [%h] range 1h offset 0s omits 0.1 : !samples, !minutes
%g = asap.summary_merge %w by [] : !kll

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
%h = asap.exponential_histogram %p per_size 64 : !minutes
%s = asap.materialize %h ingestion retention 30m : !minutes
// expected-error @below {{reaches back 1h, but its panes are kept for 30m and it reads no raw data}}
%w = asap.window_merge %m [%s] range 1h offset 0s omits 0.1 : !samples, !minutes

// -----
// expected-error @below {{needs panes as its input}}
%h = asap.exponential_histogram %m per_size 2 : !samples

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
// expected-error @below {{takes 'kept' only at query time}}
%s = asap.materialize %p ingestion kept : !minutes

// -----
// expected-error @below {{can put on disk only panes that outlive a run}}
%s = asap.materialize %now query kept disk : !instant

// -----
%ahead = pre.time_shift %m offset -1m : !samples
%soon = pre.time_range %ahead instant 5m : !samples
// expected-error @below {{cannot keep the steps of its input: it may read samples that have not arrived}}
%s = asap.materialize %soon query kept : !instant

// -----
%scaled = pre.project %now [value = value * step()] : !instant
// expected-error @below {{cannot keep the steps of its input: it reads the range of a query}}
%s = asap.materialize %scaled query kept : !instant
