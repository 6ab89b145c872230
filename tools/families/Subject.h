// A family under trial, and the routes to a state of given rows: by updates
// alone, or through merges, subtraction or deletion.

#ifndef ASAP_TOOLS_FAMILIES_SUBJECT_H
#define ASAP_TOOLS_FAMILIES_SUBJECT_H

#include "tools/families/Probe.h"

#include <stdexcept>

namespace asap::trials {

/// An error that the family returned. It ends the trial that met it.
struct FamilyError : std::runtime_error {
  using runtime_error::runtime_error;
};

template <typename T>
T must(tl::expected<T, std::string> result) {
  if (!result)
    throw FamilyError(result.error());
  if constexpr (!std::is_void_v<T>)
    return std::move(*result);
}

enum class Route {
  Direct,     ///< One state takes all rows.
  Restored,   ///< The same, but it is serialized and read back halfway.
  Merged,     ///< From stretches of time, in any order that the rule allows.
  RolledUp,   ///< From series that cover the same time.
  Overlapped, ///< From states that have rows in common.
  Subtracted, ///< Earlier rows were put in, and their state taken out.
  Deleted     ///< Earlier rows were put in, and taken out.
};

/// The routes that the family declares support for.
std::vector<Route> routesOf(const Family &family);
/// Whether the bound to ask for is that of a merged state.
bool countsAsMerged(Route route);

/// A dataset, cut up as a route needs. It does not depend on the trial.
struct Pieces {
  Pieces(const Dataset &data, Route route);

  Route route;
  std::vector<Dataset> parts;
};

/// A family at fixed parameters. Any method may throw FamilyError. `build`
/// gives an array that holds one state.
class Subject {
public:
  Subject(const Family &family, const Params &params, uint64_t seed);

  StateArray empty(size_t count = 1) const { return StateArray(kernel, count); }
  StateArray build(const Dataset &data) const;
  StateArray build(const Pieces &pieces) const;
  void update(StateArray &states, const Dataset &data, size_t slot = 0) const;

private:
  void apply(StateArray &states, const Dataset &data, size_t slot,
             bool removing) const;

  std::shared_ptr<Kernel> kernel;
  uint64_t seed;
};

Estimates read(const StateArray &state, const Oracle &oracle,
               const Probe &probe);

/// `kll:k=200`, as `--compare` takes it.
std::string describe(const Family &family, const Params &params);

/// The chance of `count` or more events in `trials`, each of chance `p`.
double binomialTail(size_t count, size_t trials, double p);

} // namespace asap::trials

#endif // ASAP_TOOLS_FAMILIES_SUBJECT_H
