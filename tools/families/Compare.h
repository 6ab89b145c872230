// Measures families side by side on one dataset.

#ifndef ASAP_TOOLS_FAMILIES_COMPARE_H
#define ASAP_TOOLS_FAMILIES_COMPARE_H

#include "plugins/host/Registry.h"
#include "tools/families/Check.h"
#include "tools/families/Table.h"

#include "llvm/ADT/StringRef.h"

namespace asap::trials {

struct Entrant {
  const Family *family;
  /// If absent, the family is sized for the options' target.
  std::optional<Params> params;
};

/// Reads `kll,cms:width=272:depth=5`.
tl::expected<std::vector<Entrant>, std::string>
parseEntrants(llvm::StringRef list, const Registry &registry);

/// The fewest trials that show, with 95% confidence, an error that is exceeded
/// with probability at most `failure`.
size_t trialsNeeded(double failure);

struct Comparison {
  /// A row for each entrant.
  Table table;
  /// Names the dataset and the target behind the figures.
  std::string caption;
  /// The measured accuracy model, as YAML.
  std::string model;
};

/// If `statistic` is not empty, measures only that one.
tl::expected<Comparison, std::string>
compareFamilies(const std::vector<Entrant> &entrants, const Dataset &data,
                const std::string &statistic, const TrialOptions &options);

} // namespace asap::trials

#endif // ASAP_TOOLS_FAMILIES_COMPARE_H
