// RUN: asap-opt --frontend --pass1 %s | FileCheck %s
// RUN: asap-opt --frontend --pass1 --disable-rule=TopKFromSummary --disable-rule=TopKThroughSum %s \
// RUN:   | FileCheck %s --check-prefix=OFF
// RUN: asap-equivalence %s --count=2
// OFF-NOT: summary_estimate

pre.deployment families ["spacesaving"]
pre.source @hits type counter max_distinct [path = 1000] range [value = [0.0, 1.0e+12]]
pre.source @temperature type gauge

// A sum's weight is the value, and the item is the series.
// CHECK: asap.summary_agg {{.*}} by [job] spacesaving<capacity = 20>(value) item without [] non_negative
// CHECK: asap.summary_estimate {{.*}} topk(3.0)
// CHECK: by TopKFromSummary] within l1<0.05, 0.01>
// CHECK: pre.query @sums
pre.query @sums every 1m accuracy l1<0.05, 0.01> text promql "topk by (job) (3, sum_over_time(hits[1m]))"

// A count's weight is 1, whatever the sign of the values.
// CHECK: asap.summary_agg {{.*}} by [] spacesaving<capacity = 20>() item without [] non_negative
// CHECK: pre.query @counts
pre.query @counts every 1m accuracy l1<0.05, 0.01> text promql "topk(3, count_over_time(temperature[1m]))"

// Through a grouped sum, the build reads the samples and nothing else does.
// CHECK: %[[WINDOW:[0-9]+]] = pre.time_range {{.*}} range 2m
// CHECK: asap.summary_agg %[[WINDOW]] by [] spacesaving<capacity = 20>(value) item [path] non_negative
// CHECK-NOT: TopKFromSummary
// CHECK: by TopKThroughSum]
// CHECK: pre.query @nested
pre.query @nested every 1m accuracy l1<0.05, 0.01> text promql "topk(3, sum by (path) (sum_over_time(hits[2m])))"

// Each series' whole rate is a weight.
// CHECK: %[[RATE:[0-9]+]] = asap.choice {{.*}} by ExactAccumulator]
// CHECK: asap.summary_agg %[[RATE]] by [job] spacesaving<capacity = 20>(value) item [path] non_negative
// CHECK: pre.query @rates
pre.query @rates every 1m accuracy l1<0.05, 0.01> text promql "topk by (job) (2, sum by (path, job) (rate(hits[3m])))"

// With no proof of the sign, the candidate stays and its bound is unknown.
// CHECK: spacesaving<capacity = 20>(value) item without [] :
// CHECK: pre.query @signed
// RUN: asap-opt --plan %s | FileCheck %s --check-prefix=PLAN
// PLAN: pre.query @signed {{.*}}guarantee exact{{.*}}negative
pre.query @signed every 1m accuracy l1<0.05, 0.01> text promql "topk(3, sum_over_time(temperature[2m]))"

// From here on neither rule may fire.
// CHECK-NOT: summary_estimate
// CHECK: pre.query @relative {{.*}}spacesaving bounds l1 error, and the target is relative
pre.query @relative every 1m accuracy relative<0.05, 0.01> text promql "topk(3, sum_over_time(hits[1m]))"
// CHECK-NOT: summary_estimate
pre.query @exact every 1m text promql "topk(3, sum_over_time(hits[1m]))"
pre.query @least every 1m accuracy l1<0.05, 0.01> text promql "bottomk(3, sum_over_time(hits[1m]))"
pre.query @mean every 1m accuracy l1<0.05, 0.01> text promql "topk(3, avg_over_time(hits[1m]))"
pre.query @meanOfSums every 1m accuracy l1<0.05, 0.01> text promql "topk(3, avg by (path) (sum_over_time(hits[1m])))"
pre.query @values every 1m accuracy l1<0.05, 0.01> text promql "topk(3, hits)"
pre.query @varying every 1m accuracy l1<0.05, 0.01> text promql "topk(scalar(vector(3)), sum_over_time(hits[1m]))"
pre.query @noItem every 1m accuracy l1<0.05, 0.01> text promql "topk by (job) (3, sum by (job) (hits))"
