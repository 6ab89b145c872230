// Tests what a family claims, knowing it only by its declarations.

#ifndef ASAP_TOOLS_FAMILIES_CHECK_H
#define ASAP_TOOLS_FAMILIES_CHECK_H

#include "tools/families/Subject.h"

namespace asap::trials {

/// What `--check` and `--compare` are told. Each has its own defaults.
struct TrialOptions {
  std::optional<double> error;
  double failure = 0.01;
  std::optional<size_t> rows, trials;
  uint64_t seed = 1;
};

enum class Verdict { Passed, Failed, Untested };

struct Finding {
  Verdict verdict;
  std::string claim, detail;
};

/// A family that crashes fails.
std::vector<Finding> checkFamily(const Family &family,
                                 const TrialOptions &options);

/// The parameters and number of rows to try a statistic with.
struct Setting {
  Params params;
  size_t rows;
};
/// Without options it is as fine and as long as is quick, by the family's own
/// costs, or else `coarse` enough that it must err. Throws FamilyError if the
/// family can meet no target.
Setting chooseSetting(const Family &family, const Family::Statistic &statistic,
                      Shape shape, const TrialOptions &options,
                      bool coarse = false);

/// Tests one statistic's bound by each route that the family claims.
std::vector<Finding> checkBounds(const Family &family,
                                 const Family::Statistic &statistic,
                                 const TrialOptions &options,
                                 bool coarse = false);

} // namespace asap::trials

#endif // ASAP_TOOLS_FAMILIES_CHECK_H
