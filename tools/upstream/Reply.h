// A reply of Prometheus's query API, and its reading from JSON.

#ifndef ASAP_TOOLS_UPSTREAM_REPLY_H
#define ASAP_TOOLS_UPSTREAM_REPLY_H

#include "tools/runtime/data/SampleSource.h"
#include "tools/upstream/Failure.h"

#include <tl/expected.hpp>

namespace asap {
struct Histogram;
} // namespace asap

namespace asap::upstream {

struct Series {
  LabelSet labels;
  /// Unix milliseconds, strictly increasing. A vector's element has one.
  std::vector<int64_t> times;
  /// `histogramMarker()` where the sample is a native histogram.
  std::vector<double> values;
  /// Empty if no sample is a histogram. Otherwise as long as `values`, and null
  /// at each float.
  std::vector<std::shared_ptr<const Histogram>> histograms;
};

enum class ResultType { Vector, Matrix, Scalar, String };

struct Reply {
  ResultType type = ResultType::Vector;
  /// In the reply's order. A scalar or a string is one sample with no labels.
  std::vector<Series> series;
  /// The value of a string.
  std::string text;
  /// PromQL's own annotations. Any other warning makes a reply partial.
  std::vector<std::string> warnings, infos;
  /// The size of the JSON that it was read from.
  size_t bytes = 0;
};

/// Reads a reply to `query` or `query_range` that came with HTTP's `status`.
/// Only one that is whole and complete succeeds.
tl::expected<Reply, Failure> parseReply(const std::string &json,
                                        int status = 200);

/// Checks what a reply from any path has around its data. Returns its warnings.
tl::expected<std::vector<std::string>, Failure>
checkEnvelope(const std::string &json, int status = 200);

} // namespace asap::upstream

#endif // ASAP_TOOLS_UPSTREAM_REPLY_H
