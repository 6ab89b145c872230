// YAML and JSON as trees that know their positions, with aliases and merge keys
// resolved, keys unique, and size and depth within the limits.

#ifndef ASAP_TOOLS_INPUT_YAML_H
#define ASAP_TOOLS_INPUT_YAML_H

#include "tools/input/Messages.h"

#include <deque>
#include <memory>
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
  /// The file's bytes that hold a JSON string, quotes included. Otherwise 0.
  size_t begin = 0, end = 0;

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
};

using ParsedFile = tl::expected<std::unique_ptr<YamlFile>, Message>;

ParsedFile parseJson(llvm::StringRef path, llvm::StringRef text);
/// JSON is YAML too, and goes to `parseJson`. Where neither parser can read the
/// text, the extension of `path` decides whose error is given.
ParsedFile parseYaml(llvm::StringRef path, llvm::StringRef text);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_YAML_H
