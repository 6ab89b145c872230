// RUN: asap-opt --frontend --pass1 %s | FileCheck %s
// RUN: asap-equivalence %s --count=2

pre.deployment families ["hll"]
pre.source @m max_distinct [path = 1000]

// CHECK: asap.summary_agg {{.*}} by [] hll<precision = 12>() item [path]
// CHECK: asap.summary_estimate {{.*}} cardinality
// CHECK: by DistinctLabelsFromSummary
// CHECK: pre.query @paths
pre.query @paths every 1m accuracy relative<0.05, 0.01> text promql "count(count by (path) (m))"

// CHECK: by [job] hll<precision = 12>() item [code, path]
// CHECK: pre.query @tuples
pre.query @tuples every 1m accuracy any<0.05, 0.01> text promql "count by (job) (group by (job, code, path) (m))"

// CHECK: without [instance, path] hll<precision = 12>() item without [instance]
// CHECK: pre.query @rest
pre.query @rest every 1m accuracy any<0.05, 0.01> text promql "count without (path) (group without (instance) (m))"

// From here on it must not fire.
// CHECK-NOT: summary_estimate
pre.query @exact every 1m text promql "count(count by (path) (m))"
pre.query @series every 1m accuracy any<0.05, 0.01> text promql "count(m)"
pre.query @sum every 1m accuracy any<0.05, 0.01> text promql "sum(count by (path) (m))"
pre.query @filtered every 1m accuracy any<0.05, 0.01> text promql "count(count by (path) (m) > 2)"
pre.query @floats every 1m accuracy any<0.05, 0.01> text promql "count(max by (path) (m))"
pre.query @picked every 1m accuracy any<0.05, 0.01> text promql "count(topk by (path) (2, m))"
pre.query @dropped every 1m accuracy any<0.05, 0.01> text promql "count by (job) (count by (path) (m))"
