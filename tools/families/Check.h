// `asap families --check`: tests the laws and error bounds that a family
// declares, with no other knowledge of the family.

#ifndef ASAP_TOOLS_FAMILIES_CHECK_H
#define ASAP_TOOLS_FAMILIES_CHECK_H

#include "tools/families/Subject.h"

namespace asap::trials {

/// The flags that `--check` and `--compare` share. Each mode has its own
/// default for an absent one.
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

/// Gives a finding for each claim. A crash in the family is a failed finding.
std::vector<Finding> checkFamily(const Family &family,
                                 const TrialOptions &options);

/// The parameters and number of rows to try a statistic with.
struct TrialSize {
  Params params;
  size_t rows;
};
/// Unless `options` state them, picks the smallest error and the most rows that
/// the family's declared costs can run quickly. With `coarse`, picks a sketch
/// so small that it must err. Throws FamilyError if no size meets any target.
TrialSize chooseTrialSize(const Family &family,
                          const Family::Statistic &statistic, Shape shape,
                          const TrialOptions &options, bool coarse = false);

/// Tests one statistic's bound on states made by each `Route` that the family
/// declares.
std::vector<Finding> checkBounds(const Family &family,
                                 const Family::Statistic &statistic,
                                 const TrialOptions &options,
                                 bool coarse = false);

} // namespace asap::trials

#endif // ASAP_TOOLS_FAMILIES_CHECK_H
