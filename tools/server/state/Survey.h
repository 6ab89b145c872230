// Finds out how the upstream is set up, and how much its selectors select.

#ifndef ASAP_TOOLS_SERVER_STATE_SURVEY_H
#define ASAP_TOOLS_SERVER_STATE_SURVEY_H

#include "dialects/pre/Duration.h"
#include "tools/server/state/Link.h"

namespace asap::server {

/// All that decides what a query means there, and when its answer is final.
/// What the upstream does not tell is assumed to be the worst.
struct Setup {
  /// As it names itself, and the Prometheus whose PromQL it speaks.
  std::string version, dialect;
  /// Why its answers cannot be reproduced. Empty if they can.
  std::string obstacle;
  bool hasClosedRanges = false;
  /// `Link::Present::setbacks` when this was found out.
  uint64_t clockSetbacks = 0;
  int64_t lookback = 5 * msPerMinute, subqueryStep = msPerMinute;
  bool takesPushes = true;
  /// How long after its time a sample may arrive.
  int64_t lateness = msPerMinute;
  /// It drops no sample that is younger than this.
  int64_t retention = 0;

  bool operator==(const Setup &) const = default;
  bool fits(const Link::Present &present) const {
    return hasClosedRanges == present.hasClosedRanges &&
           clockSetbacks == present.setbacks;
  }
};

/// The error says what stands in the way of planning.
tl::expected<Setup, std::string> surveySetup(Link &link);

struct SelectorSize {
  double series = 0;
  /// Milliseconds between a series' samples.
  double interval = 15 * msPerSecond;
};
Fetched<SelectorSize> surveySelector(Link &link, const std::string &selector);

/// How many values `label` has among the series of `selector`.
Fetched<int64_t> surveyLabel(Link &link, const std::string &selector,
                             const std::string &label);

/// The strings that `/api/v1/PATH` lists.
Fetched<std::vector<std::string>>
fetchList(Link &link, const std::string &path,
          const upstream::Parameters &parameters);

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_SURVEY_H
