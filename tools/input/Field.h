// Reads typed, range-checked values from YAML nodes and from flags.

#ifndef ASAP_TOOLS_INPUT_FIELD_H
#define ASAP_TOOLS_INPUT_FIELD_H

#include "tools/input/Workload.h"
#include "tools/input/Yaml.h"

namespace asap::input {

/// A value, or what is wrong with its text.
template <typename T>
using Parsed = tl::expected<T, std::string>;

/// A title as a query's name: one line of valid text.
std::string tidyName(llvm::StringRef title);

Parsed<std::string> parseText(llvm::StringRef text);
Parsed<bool> parseBool(llvm::StringRef text);
/// Any number, `.inf` and `-.inf` included.
Parsed<double> parseBound(llvm::StringRef text);
Parsed<double> parseNonNegative(llvm::StringRef text);
/// A price or a unit cost, small enough that a plan's total is finite.
Parsed<double> parseCost(llvm::StringRef text);
/// At least 0 and less than 1.
Parsed<double> parseProbability(llvm::StringRef text);
/// The version of a file's format, which must be 1.
Parsed<int> parseVersion(llvm::StringRef text);
/// A whole number: at least 0, and at least 1.
Parsed<int64_t> parseWhole(llvm::StringRef text);
Parsed<int64_t> parseCount(llvm::StringRef text);
/// A duration in milliseconds: at least 0, and more than 0.
Parsed<int64_t> parseOffset(llvm::StringRef text);
Parsed<int64_t> parsePeriod(llvm::StringRef text);
/// The index of `text` among `choices`.
Parsed<size_t> parseChoice(llvm::StringRef text,
                           llvm::ArrayRef<llvm::StringRef> choices);

template <typename Enum>
Parsed<Enum> parseEnum(llvm::StringRef text) {
  return parseChoice(text, getSpellings(Enum{})).map([](size_t index) {
    return static_cast<Enum>(index);
  });
}

/// A place in a document, which may hold nothing. A getter that meets the wrong
/// thing reports it and then acts as if nothing were there.
class Field {
public:
  /// `name` is what messages call it.
  Field(const Node *node, std::string name, Messages &messages)
      : node(node), name(std::move(name)), messages(&messages) {}

  /// Whether it holds something. A null counts as nothing.
  explicit operator bool() const {
    return node && node->kind != Node::Kind::Null;
  }
  bool is(Node::Kind kind) const { return node && node->kind == kind; }
  const Node &getNode() const { return *node; }
  const std::string &getName() const { return name; }
  Position getPosition() const { return node->getPosition(); }
  void error(const llvm::Twine &text) const {
    messages->error(getPosition(), text);
  }

  Field operator[](llvm::StringRef key) const;
  /// Whether it is a mapping with no keys but these. Only `keys` are suggested.
  bool checkKeys(llvm::ArrayRef<llvm::StringRef> keys,
                 llvm::ArrayRef<llvm::StringRef> tolerated = {}) const;
  /// Reports a missing `key`.
  Field require(llvm::StringRef key) const;

  /// The items of a list, each called `itemName`.
  std::vector<Field> getItems(llvm::StringRef itemName) const;
  /// The entries of a mapping whose keys are the user's own.
  std::vector<std::pair<std::string, Field>> getEntries() const;

  template <typename T>
  std::optional<T> get(Parsed<T> (*parse)(llvm::StringRef)) const {
    if (!expect(Node::Kind::Scalar))
      return std::nullopt;
    Parsed<T> value = parse(node->text);
    if (value)
      return std::move(*value);
    error(name + ": " + value.error());
    return std::nullopt;
  }

private:
  bool expect(Node::Kind kind) const;

  const Node *node;
  std::string name;
  Messages *messages;
};

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_FIELD_H
