// What no pass makes, and a verifier would crash on if it were let through.
// RUN: sed '/^\/\/ -----/r %S/Inputs/prelude.mlir' %s \
// RUN:   | asap-opt --split-input-file --verify-diagnostics

// -----
%s = asap.summary_agg %minute per_entity kll<k = 200>(value) : !range
// expected-error @+2 {{incompatible with return type}}
// expected-error @+1 {{failed to infer returned types}}
%x = "asap.summary_merge"(%s) : (!kll) -> !t

// -----
%s = builtin.unrealized_conversion_cast to !kll
// expected-error @below {{can read only pre and asap ops, found builtin.unrealized_conversion_cast}}
%x = asap.summary_merge %s : !kll

// -----
// expected-error @below {{expected the type of a value, found '!asap.state<kll<k = 200>>'}}
!states = !pre.schema<relation (s: !asap.state<kll<k = 200>>)>

// -----
// expected-error @below {{expected the type of a value}}
%x = pre.project %t [s = cast(latency as !asap.state<kll<k = 200>>)] : !t

// -----
// expected-error @below {{expected the type of a value}}
!nested = !pre.schema<relation (rows: list<!t>)>

// -----
%l = pre.scan @late
%r = pre.time_range %l range 5m : !samples
%x = asap.summary_agg %r per_entity cms<width = 3, depth = 3>(value) item [a] non_negative : !range
// expected-error @below {{needs a least and then a greatest value for "value"}}
"pre.source"() <{sym_name = "late", range = {value = array<f64>}}> : () -> ()

// -----
// expected-error @below {{needs a name}}
pre.source @""

// -----
// expected-error @below {{type attribute of a schema}}
%x = pre.scan @t table f64
