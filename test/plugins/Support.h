// Shorthands for running the bundled families in tests. A failed call throws,
// which fails the test with its message.

#ifndef ASAP_TEST_PLUGINS_SUPPORT_H
#define ASAP_TEST_PLUGINS_SUPPORT_H

#include "plugins/host/Registry.h"
#include "plugins/host/StateArray.h"
#include "tools/support/Installation.h"

#include <cmath>
#include <gmock/gmock.h>
#include <random>

namespace asap::test {

using Values = std::vector<double>;

template <typename T>
T must(tl::expected<T, std::string> result) {
  if (!result)
    throw std::runtime_error(result.error());
  if constexpr (!std::is_void_v<T>)
    return std::move(*result);
}

template <typename T>
std::string errorOf(const tl::expected<T, std::string> &result) {
  return result ? "no error" : result.error();
}

/// Tests repeat exactly.
inline std::mt19937_64 seeded(uint64_t seed) { return std::mt19937_64(seed); }

inline const Family &family(std::string_view name) {
  static const Registry registry = must(loadFamilies());
  const Family *found = registry.find(name);
  if (!found)
    throw std::runtime_error("no such family");
  return *found;
}

inline std::shared_ptr<Kernel>
kernelOf(std::string_view name, const Params &params = {}, uint64_t seed = 0) {
  return must(Kernel::create(family(name), params, seed));
}

/// One state of all the rows. With `paneRows`, it is merged from panes that
/// long.
inline StateArray build(const std::shared_ptr<Kernel> &kernel,
                        const Values &values, size_t paneRows = 0,
                        const int64_t *times = nullptr) {
  size_t step = paneRows ? paneRows : values.size();
  std::vector<AsapRun> runs;
  std::vector<size_t> from;
  for (size_t i = 0; i < values.size(); i += step) {
    from.push_back(runs.size());
    runs.push_back({runs.size(), std::min(step, values.size() - i),
                    times ? times + i : nullptr, &values[i]});
  }
  StateArray panes(kernel, runs.size() + 1), whole(kernel, 1);
  must(panes.update(runs));
  if (paneRows == 0) {
    panes.resize(1);
    return panes;
  }
  from.push_back(runs.size()); // An empty pane must change nothing.
  must(whole.merge(panes, std::vector<size_t>(from.size()), from));
  return whole;
}

inline Estimates estimate(const StateArray &states,
                          const EstimateRequest &request) {
  Estimates out;
  must(states.estimate(request, out));
  return out;
}

/// Matches exactly one value, which may be NaN.
inline auto isOnly(double value) {
  return testing::ElementsAre(testing::NanSensitiveDoubleEq(value));
}

} // namespace asap::test

#endif // ASAP_TEST_PLUGINS_SUPPORT_H
