// A Prometheus in the test's own process, with a clock and faults to set. The
// runtime evaluates its queries as written.

#ifndef ASAP_TEST_TOOLS_ACCELERATOR_FAKEUPSTREAM_H
#define ASAP_TEST_TOOLS_ACCELERATOR_FAKEUPSTREAM_H

#include "tools/upstream/Api.h"

#include <functional>
#include <map>
#include <mutex>

namespace asap::server {

class FakeUpstream final : public upstream::Api {
public:
  using Result = tl::expected<upstream::Reply, upstream::Failure>;

  int64_t now = 1'700'000'000'000;
  std::string version = "3.5.0", config = "global: {}";
  std::map<std::string, std::string> flags = {
      {"storage.tsdb.path", "data"},
      {"web.enable-remote-write-receiver", "false"}};
  /// The most samples that a range selector may give.
  size_t maxSamples = SIZE_MAX;
  /// Sees each query's text, and may change its result.
  std::function<void(const std::string &text, Result &)> tamper;

  std::map<LabelSet, std::map<int64_t, double>> series;
  /// Each query's text, with its number of steps.
  std::vector<std::pair<std::string, size_t>> asked;

  Result query(const std::string &text, std::optional<int64_t> time) override;
  Result queryRange(const std::string &text, int64_t start, int64_t end,
                    int64_t step) override;
  tl::expected<Document, upstream::Failure>
  get(const std::string &path, const upstream::Parameters &parameters) override;

  /// The true answer, which is not logged or tampered with. An instant query
  /// has a `step` of 0.
  Result evaluate(const std::string &text, int64_t start, int64_t end,
                  int64_t step);

private:
  Result serve(const std::string &text, int64_t start, int64_t end,
               int64_t step);
  std::recursive_mutex mutex;
};

} // namespace asap::server

#endif // ASAP_TEST_TOOLS_ACCELERATOR_FAKEUPSTREAM_H
