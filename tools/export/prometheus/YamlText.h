// Writes YAML, and edits a file's own text so that all else in it stays as
// saved.

#ifndef ASAP_TOOLS_EXPORT_PROMETHEUS_YAMLTEXT_H
#define ASAP_TOOLS_EXPORT_PROMETHEUS_YAMLTEXT_H

#include "tools/input/Yaml.h"

#include <optional>

namespace asap::prometheus {

/// The value of a key in a block mapping whose keys are indented by `indent`.
std::string spellYaml(llvm::StringRef text, size_t indent = 0);
/// A recording rule, as an item of a block list with its dash at `indent`.
std::string spellRule(llvm::StringRef name, llvm::StringRef expr,
                      size_t indent);

/// Replaces some bytes of a file.
struct Edit {
  size_t begin, end;
  std::string text;
};

/// Edits may not overlap. Insertions at one place keep their order.
std::string applyEdits(llvm::StringRef text, llvm::ArrayRef<Edit> edits);

/// Each edit is nothing if the text is written in a way that it cannot keep.
class YamlEditor {
public:
  explicit YamlEditor(const input::YamlFile &file);

  /// Gives `scalar`, a value in `mapping`, another text in the same style.
  std::optional<Edit> replace(const input::Node &mapping,
                              const input::Node &scalar,
                              llvm::StringRef value) const;
  /// Adds a recording rule before `rule` and the comments above it.
  std::optional<Edit> insertBefore(const input::Node &rule,
                                   llvm::StringRef name,
                                   llvm::StringRef expr) const;
  /// Takes rules out of `group`, each of which `insertBefore` must accept.
  std::vector<Edit>
  removeRules(const input::Node &group,
              llvm::function_ref<bool(const input::Node *)> isRemoved) const;

private:
  /// The file's text from `node` on.
  llvm::StringRef from(const input::Node &node) const;
  Edit edit(const char *begin, const char *end, llvm::StringRef value) const;

  llvm::StringRef text;
  std::vector<size_t> lineStarts;
  bool hasCarriageReturns;
};

} // namespace asap::prometheus

#endif // ASAP_TOOLS_EXPORT_PROMETHEUS_YAMLTEXT_H
