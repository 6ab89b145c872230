#include "tools/input/Workload.h"

using namespace llvm;

namespace asap::input {

ArrayRef<StringRef> getSpellings(Language) {
  static constexpr StringRef names[] = {"promql", "metricsql", "sql"};
  return names;
}

ArrayRef<StringRef> getSpellings(Metric) {
  static constexpr StringRef names[] = {"relative", "absolute", "rank", "l1",
                                        "l2"};
  return names;
}

ArrayRef<StringRef> getSpellings(Scope) {
  static constexpr StringRef names[] = {"value", "result"};
  return names;
}

ArrayRef<StringRef> getSpellings(Evidence) {
  static constexpr StringRef names[] = {"proven", "fitted", "measured"};
  return names;
}

ArrayRef<StringRef> getSpellings(Thresholds) {
  static constexpr StringRef names[] = {"strict", "tolerant"};
  return names;
}

ArrayRef<StringRef> getSpellings(Arrival) {
  static constexpr StringRef names[] = {"ingesting", "at_rest", "mixed"};
  return names;
}

ArrayRef<StringRef> getSpellings(CostModelKind) {
  static constexpr StringRef names[] = {"usage", "provisioned", "cluster"};
  return names;
}

ArrayRef<StringRef> getSpellings(Objective) {
  static constexpr StringRef names[] = {"latency", "memory", "pareto"};
  return names;
}

ArrayRef<StringRef> getSpellings(MetricType) {
  static constexpr StringRef names[] = {"counter", "gauge"};
  return names;
}

Settings Settings::over(const Settings &defaults) const {
  auto pick = [&](auto member) {
    return (this->*member).has_value() ? this->*member : defaults.*member;
  };
  return {pick(&Settings::language),    pick(&Settings::every),
          pick(&Settings::phase),       pick(&Settings::range),
          pick(&Settings::predictable), pick(&Settings::latency),
          pick(&Settings::error),       pick(&Settings::failure),
          pick(&Settings::metric),      pick(&Settings::scope),
          pick(&Settings::evidence),    pick(&Settings::thresholds)};
}

} // namespace asap::input
