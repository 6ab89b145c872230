// YAML and JSON as trees that know their positions, with aliases and merge keys
// resolved, keys unique, and size and depth within the limits.

#ifndef ASAP_TOOLS_INPUT_YAML_H
#define ASAP_TOOLS_INPUT_YAML_H

#include "tools/input/Messages.h"

#include <deque>
#include <memory>
#include <optional>
#include <tl/expected.hpp>

namespace asap::input {

struct Node {
  enum class Kind { Null, Scalar, List, Mapping };
  struct Entry {
    const Node *key;
    const Node *value;
  };

  Kind kind;
  const std::string *file;
  unsigned line, column;
  /// Where a scalar's text starts, past any anchor, quote or block header.
  unsigned textLine, textColumn;
  /// A block's leading blank lines are left out.
  std::string text;
  std::vector<const Node *> items;
  std::vector<Entry> entries;

  Position getPosition() const { return {*file, line, column}; }
  Position getTextPosition() const { return {*file, textLine, textColumn}; }
  /// The value of `key`, or null if there is no such key or this is no mapping.
  const Node *find(llvm::StringRef key) const;
};

/// Owns the nodes of a file.
struct YamlFile {
  std::string path;
  /// As it was read, for an export to rewrite.
  std::string text;
  std::deque<Node> nodes;
  std::vector<const Node *> documents;

  // The rest is what the input's reader found, for an export.

  /// Where a manifest holds this file as text: in `scalar`, a value of
  /// `mapping`. The path is then the outer file's, and the names inside it.
  struct Wrapper {
    const YamlFile *file;
    const Node *manifest, *mapping, *scalar;
  };
  std::optional<Wrapper> wrapper;
  /// Lists of Prometheus's rule groups, dashboards of the classic model, and
  /// documents of Grafana's alerts.
  std::vector<const Node *> groupLists, dashboards, grafanaAlerts;
  /// The first PrometheusRule, or null.
  const Node *ruleManifest = nullptr;
};

using ParsedFile = tl::expected<std::unique_ptr<YamlFile>, Message>;

ParsedFile parseJson(llvm::StringRef path, llvm::StringRef text);
/// JSON is YAML too, and goes to `parseJson`. Where neither parser can read the
/// text, the extension of `path` decides whose error is given.
ParsedFile parseYaml(llvm::StringRef path, llvm::StringRef text);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_YAML_H
