// Every op prints as it is written here, and survives the generic form.
// RUN: asap-opt %s | asap-opt --mlir-print-op-generic | asap-opt | FileCheck %s

// CHECK-DAG: !pre.schema<instant (job: text, timestamp: timestamp, value: f64) time timestamp key [job]>
!samples = !pre.schema<samples (timestamp: timestamp, value: f64) time timestamp open>
!range = !pre.schema<range (timestamp: timestamp, value: f64) time timestamp open>
!instant = !pre.schema<instant (timestamp: timestamp, value: f64) time timestamp open>
!byJob = !pre.schema<instant (job: text, timestamp: timestamp, value: f64) time timestamp key [job]>
!one = !pre.schema<instant (timestamp: timestamp, value: f64) time timestamp key []>
!scalar = !pre.schema<scalar (value: f64)>

// CHECK-DAG: !pre.schema<relation (id: i64, t.path: text?, ts: timestamp) time ts key [id]>
// CHECK: pre.deployment arrival mixed families ["kll"] no_raw_data lookback 90s memory_gb_second 0.001
pre.deployment memory_gb_second 0.001 families ["kll"] lookback 1m30s no_raw_data arrival mixed
// CHECK: pre.source @m type counter series 200 interval 100ms distinct ["a b" = 2, job = 4] range [value = [0.0, inf]] steady
pre.source @m type counter series 200 interval 100ms steady distinct [job = 4, "a b" = 2] range [value = [0, inf]]
// CHECK: pre.source @t table !relation rows_per_second 5.0
pre.source @t table !pre.schema<relation (id: i64, t.path: text?, ts: timestamp) time ts key [id]> rows_per_second 5

// CHECK: %[[M:.*]] = pre.scan @m where code matches "5.." and job = "api"
%m = pre.scan @m where job = "api" and code matches "5.."
// CHECK: pre.scan where __name__ matches "up|down" and label.value <> ""
%all = pre.scan where __name__ matches "up|down" and label.value <> ""
// CHECK: %[[S:.*]] = pre.time_shift %[[M]] offset -1h at 1000 : !samples
%s = pre.time_shift %m at 1000 offset -1h : !samples
// CHECK: %[[W:.*]] = pre.time_range %[[S]] range 5m
%w = pre.time_range %s range 5m : !samples
// CHECK: %[[I:.*]] = pre.time_range %{{.*}} instant 5m
%i = pre.time_range %all instant 5m : !samples
// CHECK: %[[R:.*]] = pre.aggregate %[[W]] per_entity [rate(value)]
%r = pre.aggregate %w per_entity [rate(value)] : !range
// CHECK: pre.subquery %[[R]] range 1h step 1m
%sub = pre.subquery %r range 1h step 1m : !instant
// CHECK: %[[V:.*]] = pre.vector_from_scalar (0.5)
%v = pre.vector_from_scalar (0.5)
// CHECK: %[[Q:.*]] = pre.aggregate %[[R]] by [job] [quantile(value, scalar(0))] reads(%[[V]] : !instant{{.*}})
%q = pre.aggregate %r by [job, job] [quantile(value, scalar(0))] reads(%v : !one) : !instant
// CHECK: pre.aggregate %[[R]] without [le] [histogram_quantile(value, le, 0.9)]
%h = pre.aggregate %r without [le] [histogram_quantile(value, le, 0.9)] : !instant
// CHECK: pre.filter %[[Q]] where value >= 0.5
%f = pre.filter %q where 0.5 <= value : !byJob
// CHECK: pre.project %[[I]] [value = if(value > 1.0, seconds(timestamp), nan)]
%p = pre.project %i [value = if(value > 1.0, seconds(timestamp), nan)] : !instant
// CHECK: pre.binary_op gt bool %[[R]], %[[Q]] matching by [job] many group_left copy [zone]
%b = pre.binary_op gt bool %r, %q matching by [job] many group_left copy [zone] : !instant, !byJob
// CHECK: pre.sort %[[R]] [job, value desc]
%o = pre.sort %r [job, value desc] : !instant
// CHECK: pre.concat %[[R]], %[[Q]]
%c = pre.concat %r, %q : !instant, !byJob
// CHECK: pre.relabel %[[R]] host = regex_replace(instance, "(.*):.*", "$1", host)
%l = pre.relabel %r host = regex_replace(instance, "(.*):.*", "$1", host) : !instant
// CHECK: pre.absent %[[W]] labels {job = "api"}
%a = pre.absent %w labels {job = "api"} : !range
// CHECK: pre.info %[[R]] from %[[I]] [__name__ = "target_info"]
%e = pre.info %r from %i [__name__ = "target_info"] : !instant, !instant
// CHECK: pre.series_sample %[[R]] by [job] limitk(3.0)
%k = pre.series_sample %r by [job] limitk(3.0) : !instant
// CHECK: %[[N:.*]] = pre.scalar (time() - scalar(0)) reads(%[[V]]
%n = pre.scalar (time() - scalar(0)) reads(%v : !one)

// CHECK: pre.query @graph %[[N]] every 1m phase 10s range 1h step 15s accuracy any<0.01, 0.001, result, proven, tolerant> latency 100ms
pre.query @graph %n every 1m phase 10s range 1h step 15s latency 100ms
    accuracy any<0.01, 0.001, tolerant, proven, result> : !scalar
// CHECK: pre.query @"job:rate" %[[R]] every 30s group "g" records "job:rate" labels {team = "a"} limit 5
pre.query @"job:rate" %r every 30s group "g" records "job:rate" labels {team = "a"} limit 5 : !instant
// CHECK: pre.query @text text promql "up{job=\"é\"}\0A"
pre.query @text text promql "up{job=\"é\"}\n"
