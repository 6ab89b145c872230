// A dashboard's variables: the values that were saved or given with `--var`,
// written as Grafana writes them into a Prometheus query.

#ifndef ASAP_TOOLS_INPUT_DASHBOARD_VARIABLES_H
#define ASAP_TOOLS_INPUT_DASHBOARD_VARIABLES_H

#include "tools/input/Field.h"

#include "llvm/ADT/StringMap.h"

#include <set>

namespace asap::input {

/// The values of `--var`, and the names that were asked for.
struct GivenValues {
  std::map<std::string, std::vector<std::string>, std::less<>> values;
  std::set<std::string> known;
};

/// Values that hold for one query: built-in ones, and those of repeats.
using LocalValues = std::map<std::string, std::optional<std::string>>;

struct Intervals;
/// Adds those that Grafana derives from a time range of length `span`.
void setBuiltInValues(LocalValues &local, int64_t span,
                      const Intervals &intervals);

class Variables {
public:
  /// Only those that are given.
  explicit Variables(GivenValues &given) : given(given) {}
  /// Those of `dashboard` too, whose time range lasts `span`.
  Variables(GivenValues &given, const Field &dashboard, int64_t span);

  /// What replaces each reference in `text`, or why one cannot be written.
  Parsed<promql::Bindings> bind(llvm::StringRef text, const LocalValues &local);
  /// For text that is not a query. A reference with no value stays.
  std::string fill(llvm::StringRef text, const LocalValues &local);

  /// The values for which a panel that repeats by this variable is shown. Empty
  /// if they are unknown.
  std::vector<std::string> getSelection(llvm::StringRef name);
  /// The type of data source that a variable of this name picks, or empty.
  llvm::StringRef getDatasourceType(llvm::StringRef name) const;
  /// The name of an ad hoc filter that is in use, or empty.
  const std::string &getFilterInUse() const { return filterInUse; }
  /// The same for a Group by variable.
  const std::string &getGroupingInUse() const { return groupingInUse; }

  /// What was assumed of the variables that `bind` met, a sentence each.
  std::vector<std::string> describeAssumptions() const;

private:
  struct Variable {
    /// Empty if it has no value, or `isAll`.
    std::vector<std::string> selected;
    bool isAll = false;
    /// Whether it is written as a pattern, as any that can select several is.
    bool isMultiple = false;
    std::string allValue;
    std::vector<std::string> options;
    std::string datasourceType;
    /// The size of `getValues`, with a separator for each.
    size_t bytes = 0;

    void select(std::vector<std::string> values);
    const std::vector<std::string> &getValues() const {
      return isAll ? options : selected;
    }
  };

  void read(const Field &saved, int64_t span);
  /// Looks in `local`, `--var` and the dashboard. Null if `name` is no
  /// variable. The pointer to a local one is valid until the next call.
  const Variable *find(llvm::StringRef name, const LocalValues &local);
  Parsed<std::optional<std::string>> write(const Variable &variable,
                                           const promql::Reference &reference,
                                           const LocalValues &local);
  /// A custom "All" value, with its own variables filled in. Nothing if one has
  /// no value.
  Parsed<std::optional<std::string>> writeAllValue(llvm::StringRef text,
                                                   const LocalValues &local);

  GivenValues &given;
  bool isDashboard = false;
  llvm::StringMap<Variable> declared;
  /// Those that `--var` sets, and the latest local one that was found.
  llvm::StringMap<Variable> overridden;
  Variable latestLocal;
  std::string filterInUse, groupingInUse;
  std::set<std::string> unbound, unlisted, undeclared;
};

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_DASHBOARD_VARIABLES_H
