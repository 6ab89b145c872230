#include "tools/input/Field.h"

#include "dialects/pre/Duration.h"
#include "dialects/support/Number.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <array>
#include <cmath>

using namespace llvm;

namespace asap::input {

static tl::unexpected<std::string> wrongValue(const Twine &wanted,
                                              StringRef text) {
  return tl::unexpected(
      ("expected " + wanted + ", found " + quote(text)).str());
}

std::string tidyName(StringRef title) {
  SmallVector<StringRef> words;
  SplitString(title, words);
  std::string line = join(words, " ");
  std::erase_if(line, [](unsigned char c) { return c < ' '; });
  return toUtf8(line);
}

Parsed<std::string> parseText(StringRef text) {
  if (!json::isUTF8(text))
    return tl::unexpected(quote(text) + " is not UTF-8: save it as UTF-8");
  if (text.trim().empty())
    return tl::unexpected<std::string>("must not be empty");
  return text.str();
}

Parsed<bool> parseBool(StringRef text) {
  std::string word = text.lower();
  if (word == "true" || word == "yes" || word == "on")
    return true;
  if (word == "false" || word == "no" || word == "off")
    return false;
  return wrongValue("true or false", text);
}

Parsed<double> parseBound(StringRef text) {
  std::string digits = text.lower();
  std::erase(digits, '_');
  if (digits.ends_with(".inf"))
    digits.erase(digits.size() - 4, 1);
  std::optional<double> value = parseDouble(digits);
  if (!value || std::isnan(*value))
    return wrongValue("a number such as 1000, 0.01 or 1e6", text);
  return *value;
}

Parsed<double> parseNonNegative(StringRef text) {
  Parsed<double> value = parseBound(text);
  if (value && (*value < 0 || std::isinf(*value)))
    return wrongValue("a finite number of at least 0", text);
  return value;
}

Parsed<double> parseCost(StringRef text) {
  Parsed<double> value = parseNonNegative(text);
  if (value && *value > 1e12)
    return wrongValue("a cost of at most 1e12", text);
  return value;
}

Parsed<double> parseProbability(StringRef text) {
  Parsed<double> value = parseBound(text);
  if (value && (*value < 0 || *value >= 1))
    return wrongValue("at least 0 and less than 1", text);
  return value;
}

Parsed<int> parseVersion(StringRef text) {
  if (parseBound(text) != 1.0)
    return tl::unexpected(quote(text) + " is not supported; only '1' is");
  return 1;
}

static Parsed<int64_t> parseWholeFrom(StringRef text, int least) {
  Parsed<double> value = parseBound(text);
  // `1.000` is one to YAML, and a thousand in much of the world.
  StringRef fraction = text.split('.').second;
  bool isAmbiguous =
      fraction.size() == 3 && !fraction.contains_insensitive('e');
  if (!value || *value < least || *value > 1e15 ||
      *value != std::floor(*value) || isAmbiguous)
    return wrongValue("a whole number from " + Twine(least) + " to 1e15", text);
  return static_cast<int64_t>(*value);
}

Parsed<int64_t> parseWhole(StringRef text) { return parseWholeFrom(text, 0); }
Parsed<int64_t> parseCount(StringRef text) { return parseWholeFrom(text, 1); }

Parsed<int64_t> parseOffset(StringRef text) { return parseDuration(text); }

Parsed<int64_t> parsePeriod(StringRef text) {
  Parsed<int64_t> value = parseDuration(text);
  if (value && *value == 0)
    return wrongValue("a duration above 0", text);
  return value;
}

Parsed<size_t> parseChoice(StringRef text, ArrayRef<StringRef> choices) {
  const auto *found = find(choices, text);
  if (found == choices.end())
    return tl::unexpected("unknown value " + quote(text) + "; " +
                          suggest(text, choices));
  return found - choices.begin();
}

bool Field::expect(Node::Kind kind) const {
  constexpr std::array names = {"nothing", "a single value", "a list",
                                "a mapping"};
  if (*this && !is(kind)) {
    bool needsQuotes = kind == Node::Kind::Scalar && is(Node::Kind::Mapping);
    error(name + ": expected " + names[static_cast<int>(kind)] + ", found " +
          (is(Node::Kind::Scalar) ? quote(node->text)
                                  : names[static_cast<int>(node->kind)]) +
          (needsQuotes ? "; text that starts with '{' must be in quotes" : ""));
  }
  return is(kind);
}

Field Field::operator[](StringRef key) const {
  return {node ? node->find(key) : nullptr, quote(key), *messages};
}

bool Field::checkKeys(ArrayRef<StringRef> keys,
                      ArrayRef<StringRef> tolerated) const {
  if (!expect(Node::Kind::Mapping))
    return false;
  bool allKnown = true;
  for (auto [key, value] : node->entries) {
    if (is_contained(keys, key->text) || is_contained(tolerated, key->text))
      continue;
    messages->error(key->getPosition(), "unknown key " + quote(key->text) +
                                            " in " + name + "; " +
                                            suggest(key->text, keys));
    allKnown = false;
  }
  return allKnown;
}

Field Field::require(StringRef key) const {
  Field field = (*this)[key];
  if (!field)
    error(name + " needs " + quote(key));
  return field;
}

std::vector<Field> Field::getItems(StringRef itemName) const {
  std::vector<Field> items;
  if (expect(Node::Kind::List))
    for (const Node *item : node->items)
      items.emplace_back(item, itemName.str(), *messages);
  return items;
}

std::vector<std::pair<std::string, Field>> Field::getEntries() const {
  std::vector<std::pair<std::string, Field>> entries;
  if (expect(Node::Kind::Mapping))
    for (auto [key, value] : node->entries)
      if (Field(key, "a key of " + name, *messages).get(parseText))
        entries.emplace_back(key->text,
                             Field(value, quote(key->text), *messages));
  return entries;
}

} // namespace asap::input
