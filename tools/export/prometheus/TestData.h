// Makes up a few series on which a query has a result, for a unit test.

#ifndef ASAP_TOOLS_EXPORT_PROMETHEUS_TESTDATA_H
#define ASAP_TOOLS_EXPORT_PROMETHEUS_TESTDATA_H

#include "dialects/pre/Ops.h"
#include "tools/runtime/data/SampleSource.h"

namespace asap::prometheus {

struct TestData {
  /// Sample i, at i × `interval`, is `first` + i × `slope`.
  struct Series {
    LabelSet labels;
    double first, slope;
  };

  /// A seeded search, which runs the query on each guess.
  static TestData findFor(pre::QueryOp query);

  std::vector<Series> series;
  int64_t interval;
  /// The index of each series' last sample.
  int64_t last;
  /// Between two samples, where Prometheus 2 and 3 cut the same windows.
  int64_t time;
  /// If not, the search gave up and these are its first guess.
  bool givesResult = false;
};

} // namespace asap::prometheus

#endif // ASAP_TOOLS_EXPORT_PROMETHEUS_TESTDATA_H
