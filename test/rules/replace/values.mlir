// RUN: asap-opt --frontend --pass1 %s | FileCheck %s
// RUN: asap-opt --frontend --pass1 --disable-rule=QuantileFromSummary %s | FileCheck %s --check-prefix=OFF
// RUN: asap-equivalence %s --count=2
// OFF-NOT: summary_estimate

pre.deployment families ["kll", "ddsketch"]
pre.source @m interval 100ms range [value = [0.1, 1000.0]]

// Each metric takes the families that bound it, and no metric is relative.
// CHECK: pre.source @m
// CHECK-NOT: kll<
// CHECK: asap.summary_agg {{.*}} per_entity ddsketch<alpha = 0.01>(value)
// CHECK-NOT: kll<
// CHECK: by QuantileFromSummary] within relative<0.01, 0.01>
// CHECK: pre.query @unstated
pre.query @unstated every 1m accuracy any<0.01, 0.01> text promql "quantile_over_time(0.9, m[5m])"

// CHECK-NOT: ddsketch<
// CHECK: asap.summary_agg {{.*}} per_entity kll<k = 269>(value)
// CHECK-NOT: ddsketch<
// CHECK: by QuantileFromSummary] within rank<0.01, 0.01>
// CHECK: pre.query @rank
pre.query @rank every 1m accuracy rank<0.01, 0.01> text promql "quantile_over_time(0.9, m[6m])"

// CHECK-NOT: kll<
// CHECK: asap.summary_agg {{.*}} by [job] ddsketch<alpha = 0.02>(value)
// CHECK-NOT: kll<
// CHECK: pre.query @relative {{.*}} notes ["kll bounds rank error, and the target is relative"]
pre.query @relative every 1m accuracy relative<0.02, 0.01> text promql "quantile by (job) (0.9, m)"

// From here on it must not fire.
// CHECK-NOT: summary_estimate
// CHECK: pre.query @exact
pre.query @exact every 1m text promql "quantile_over_time(0.9, m[5m])"
// CHECK-NOT: summary_estimate
// CHECK: pre.query @varying
pre.query @varying every 1m accuracy any<0.01, 0.01> text promql "quantile_over_time(scalar(vector(time())) / 1e10, m[5m])"
// CHECK-NOT: summary_estimate
// CHECK: pre.query @proven {{.*}}kll has a bound that is only fitted
pre.query @proven every 1m accuracy rank<0.01, 0.01, proven> text promql "quantile_over_time(0.9, m[5m])"
// A rank error says nothing of twice the value.
// CHECK-NOT: summary_estimate
// CHECK: pre.query @scaled
pre.query @scaled every 1m accuracy rank<0.01, 0.01> text promql "2 * quantile_over_time(0.9, m[5m])"
// CHECK-NOT: summary_estimate
// CHECK: pre.query @recorded {{.*}}would inherit its error
pre.query @recorded every 1m accuracy any<0.01, 0.01> group "g" records "p90" text promql "quantile_over_time(0.9, m[5m])"
pre.query @reader every 1m text promql "p90"
