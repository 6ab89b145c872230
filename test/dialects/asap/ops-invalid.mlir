// What the ops for panes and for planning refuse.
// RUN: sed '/^\/\/ -----/r %S/Inputs/prelude.mlir' %s \
// RUN:   | asap-opt --split-input-file --verify-diagnostics

// -----
// expected-error @below {{needs a scan as its input}}
%p = asap.panes %minute width 1m kll<k = 200>(value) : !range

// -----
// expected-error @below {{groups series only if its update has an item}}
%p = asap.panes %m width 1m by [job] kll<k = 200>(value) : !samples

// -----
// expected-error @below {{a condition that does not read now()}}
%p = asap.panes %t width 1m by [job] kll<k = 200>(latency) where ts < now() : !t

// -----
// expected-error @below {{does not depend on when a query runs}}
%p = asap.panes %m width 1m kll<k = 200>(value) where value < time() : !samples

// -----
// expected-error @below {{needs panes as its input}}
%c = asap.coarsen %m width 5m : !samples

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
// expected-error @below {{a greater multiple of the one before, found 90s after 1m}}
%c = asap.coarsen %p width 90s : !minutes

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
%c = asap.coarsen %p width 5m : !minutes
// expected-error @below {{found 1m after 5m}}
%w = asap.window_merge %m [%c, %p] range 1h offset 0s : !samples, !fives, !minutes

// -----
%sRows = pre.time_range %m range 1m : !samples
%s = asap.summary_agg %sRows per_entity kll<k = 200>(value) : !range
// expected-error @below {{needs panes of one family and size, and level 0 is not}}
%w = asap.window_merge %m [%s] range 1h offset 0s : !samples, !kll

// -----
%n = pre.scan @n
%p = asap.panes %n width 1m kll<k = 200>(value) : !samples
// expected-error @below {{needs panes of its own scan, and level 0 holds other rows}}
%w = asap.window_merge %m [%p] range 1h offset 0s : !samples, !minutes

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
%q = asap.panes %m width 5m kll<k = 200>(value) where value > 0 : !samples
// expected-error @below {{level 1 holds other rows}}
%w = asap.window_merge %m [%p, %q] range 1h offset 0s : !samples, !minutes, !fives

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
// expected-error @below {{takes 'ends' that leave out the window's end only over a table}}
%w = asap.window_merge %m [%p] range 1h offset 0s ends open : !samples, !minutes

// -----
// The newest panes are merged first, and rolled up after.
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
// expected-error @below {{expected ':'}}
%w = asap.window_merge %m [%p] range 1h offset 0s by [job] : !samples, !minutes

// -----
pre.deployment no_raw_data
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
%s = asap.materialize %p ingestion retention 30m : !minutes
%shorter = asap.window_merge %m [%s] range 20m offset 10m : !samples, !minutes
// expected-error @below {{reaches back 1h, but its panes are kept for 30m}}
%w = asap.window_merge %m [%s] range 1h offset 0s : !samples, !minutes

// -----
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
// expected-error @below {{can put on disk only panes that outlive a run}}
%s = asap.materialize %p query disk : !minutes

// -----
// expected-error @below {{so it has no retention}}
%s = asap.materialize %now query retention 1m : !instant

// -----
// expected-error @below {{found samples}}
%s = asap.materialize %m ingestion : !samples

// -----
// expected-error @below {{needs one or more candidates}}
%c = asap.choice %now [] : !instant

// -----
%sRows = pre.time_range %m range 1m : !samples
%s = asap.summary_agg %sRows per_entity kll<k = 200>(value) : !range
// expected-error @below {{cannot have a budget over state}}
%c = asap.choice %s [%s] within rank<0.01, 0.01> : !kll
