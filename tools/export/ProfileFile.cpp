#include "tools/export/ProfileFile.h"

#include "passes/select/UnitCosts.h"
#include "passes/target/sql/Profile.h"
#include "tools/export/sql/Scripts.h"
#include "tools/input/NamedFile.h"

#include "mlir/IR/Builders.h"
#include "tools/support/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>

using namespace mlir;
using namespace asap::input;
namespace fs = std::filesystem;

namespace asap {
namespace {

constexpr unsigned maxBases = 8;
constexpr size_t maxSpellings = 10'000;

fs::path bundledFolder() { return shareFolder() / "targets"; }

bool isPath(StringRef target) {
  return target.find_first_of("./") != StringRef::npos;
}

Parsed<std::string> parseFileName(StringRef text) {
  if (StringRef stem = text; !stem.consume_back(".sql") || stem.empty() ||
                             !llvm::all_of(stem, [](char c) {
                               return llvm::isAlnum(c) || c == '-' || c == '_';
                             }))
    return tl::unexpected(quote(text) +
                          " is not a plain file name such as 'setup.sql'");
  return text.str();
}

class ProfileReader {
public:
  ProfileReader(Messages &messages, MLIRContext &context)
      : messages(messages), builder(&context) {}

  void read(StringRef target, const Position &namedAt, unsigned depth) {
    std::string path = target.str();
    if (!isPath(target)) {
      std::vector<std::string> names = bundledProfiles();
      std::vector<StringRef> known(names.begin(), names.end());
      known.insert(known.end(), {"embedded", "prometheus"});
      if (!llvm::is_contained(names, target))
        return messages.error(
            namedAt, names.empty() ? "the bundled profiles are missing from " +
                                         quote(bundledFolder().string())
                                   : "unknown target " + quote(target) + "; " +
                                         suggest(target, known));
      path = bundledFolder() / (path + ".yaml");
    }
    auto file = readNamedFile(path, namedAt, "a profile", messages);
    if (!file)
      return;
    Field root(file->documents[0], "a profile", messages);
    if (root.checkKeys({"version", "name", "base", "costs", "stored_gb_second",
                        "spellings", "families", "scripts", "cluster_scripts",
                        "apply", "undo"}))
      readRoot(root, depth);
  }

  DictionaryAttr finish() {
    NamedAttrList all;
    for (const auto &[key, text] : spellings)
      all.append(key, builder.getStringAttr(text));
    entries.set("spellings", builder.getDictionaryAttr(all));
    entries.set("costs", builder.getDictionaryAttr(costs));
    return builder.getDictionaryAttr(entries);
  }

private:
  void readRoot(const Field &root, unsigned depth) {
    if (std::optional<std::string> base = root["base"].get(parseText))
      readBase(*base, root["base"].getPosition(), depth);
    for (StringRef key : {"name", "apply", "undo"})
      if (std::optional<std::string> text = root[key].get(parseText))
        entries.set(key, builder.getStringAttr(*text));
    if (std::optional<double> price = root["stored_gb_second"].get(parseCost))
      entries.set("stored_gb_second", builder.getF64FloatAttr(*price));
    readCosts(root["costs"]);
    // These read tables that only the base's own scripts are known to make.
    if (root["scripts"] || root["cluster_scripts"]) {
      erase("coverage.matched");
      erase("store");
    }
    for (const auto &[key, value] : root["spellings"].getEntries())
      flatten(key, value);
    for (const auto &[name, family] : root["families"].getEntries())
      readFamily("state." + name, family);
    for (StringRef key : {"scripts", "cluster_scripts"})
      if (root[key])
        entries.set(key, readScripts(root[key]));
    if (depth == 0 && messages.getErrorCount() == 0)
      checkComplete(root);
  }

  void readBase(const std::string &base, const Position &at, unsigned depth) {
    if (depth == maxBases)
      return messages.error(at, "a profile has at most " + Twine(maxBases) +
                                    " bases beneath it, and is not its own");
    if (base != "embedded")
      return read(isPath(base)
                      ? (fs::path(at.file).parent_path() / base).string()
                      : base,
                  at, depth + 1);
    for (const auto &[key, text] : sql::duckDBProfile().spellings)
      if (!key.starts_with("kernel."))
        spellings[key.str()] = text;
  }

  void readCosts(const Field &section) {
    UnitCosts units = UnitCosts::defaults();
    auto all = units.entries();
    SmallVector<StringRef> keys = {"insert_every"};
    for (StringRef key : llvm::make_first_range(all))
      if (key.consume_front("table."))
        keys.push_back(key);
    section.checkKeys(keys);
    for (StringRef key : keys)
      if (std::optional<double> cost = section[key].get(parseCost))
        costs.set(("table." + key).str(), builder.getF64FloatAttr(*cost));
  }

  /// Takes out what a base has at and beneath `key`.
  void erase(const std::string &key) {
    spellings.erase(key);
    spellings.erase(spellings.lower_bound(key + '.'),
                    spellings.lower_bound(key + char('.' + 1)));
  }

  /// `{a: {b: x}}` is `a.b`, and `{a: [x, y]}` is `a` and `a.1`.
  void flatten(const std::string &key, const Field &value) {
    if (!value)
      return erase(key);
    if (value.is(Node::Kind::Mapping)) {
      for (const auto &[inner, field] : value.getEntries())
        flatten(key + "." + inner, field);
    } else if (value.is(Node::Kind::List)) {
      for (auto [index, item] : llvm::enumerate(value.getItems("a spelling")))
        flatten(index ? key + "." + std::to_string(index) : key, item);
    } else if (std::optional<std::string> text = value.get(parseText)) {
      if (spellings.size() < maxSpellings)
        spellings[key] = StringRef(*text).rtrim('\n');
      else
        value.error("a profile has at most " + Twine(maxSpellings) +
                    " spellings");
    }
  }

  void readFamily(const std::string &key, const Field &family) {
    erase(key);
    flatten(key, family);
    if (!family)
      return;
    if (!family["build"] && !family["key"])
      family.error(family.getName() + " needs 'build' or 'key'");
    auto cells = [&](StringRef step) {
      return family[step].is(Node::Kind::List)
                 ? family[step].getNode().items.size()
                 : size_t{bool(family[step])};
    };
    if (cells("build") != cells("merge"))
      family.error(family.getName() + " needs one 'merge' for each 'build'");
    for (StringRef end : {"least", "most"})
      for (const auto &[name, value] : family[end].getEntries())
        value.get(parseBound);
  }

  ArrayAttr readScripts(const Field &section) {
    SmallVector<Attribute> parts;
    for (const auto &[file, list] : section.getEntries()) {
      if (Parsed<std::string> name = parseFileName(file); !name)
        section.error(name.error());
      for (const Field &part : list.getItems("a part of a script"))
        if (part.checkKeys({"for", "sql", "from", "to", "before", "tag",
                            "only_if", "rows", "local"}))
          parts.push_back(readPart(file, part));
    }
    return builder.getArrayAttr(parts);
  }

  DictionaryAttr readPart(StringRef file, const Field &part) {
    NamedAttrList read;
    read.append("file", builder.getStringAttr(file));
    std::string each = part["for"].get(parseText).value_or("once");
    if (Parsed<size_t> known = parseChoice(each, scriptScopes()); !known)
      part["for"].error("'for': " + known.error());
    read.append("for", builder.getStringAttr(each));
    part.require("sql");
    for (StringRef key :
         {"sql", "from", "to", "before", "tag", "only_if", "rows"})
      if (std::optional<std::string> text = part[key].get(parseText)) {
        if (std::optional<std::string> why =
                checkPlaceholders(*text, each, key))
          part[key].error(*why);
        read.append(key, builder.getStringAttr(*text));
      }
    if (part["local"].get(parseBool).value_or(false))
      read.append("local", builder.getUnitAttr());
    return builder.getDictionaryAttr(read);
  }

  /// What every statement, or every one that reads panes, has in it.
  void checkComplete(const Field &root) {
    if (!entries.get("name"))
      root.error("a profile needs 'name'");
    std::vector<std::string> needed = {"name", "text",         "query",
                                       "cast", "step.inlined", "step.shared"};
    if (entries.get("scripts"))
      needed.insert(needed.end(), {"now", "instant", "micros"});
    if (spellings.contains("store.since"))
      needed.insert(needed.end(), {"clock", "store.bound"});
    else if (entries.get("scripts"))
      needed.emplace_back("coverage.since");
    for (const std::string &key : needed)
      if (!spellings.contains(key))
        root.error("a profile needs the spelling " + quote(key));
  }

  Messages &messages;
  Builder builder;
  NamedAttrList entries, costs;
  std::map<std::string, std::string> spellings;
};

} // namespace

std::vector<std::string> bundledProfiles() {
  std::vector<std::string> names;
  std::error_code error;
  for (const fs::path &file : fs::directory_iterator(bundledFolder(), error))
    if (file.extension() == ".yaml")
      names.push_back(file.stem());
  llvm::sort(names);
  return names;
}

DictionaryAttr readProfile(StringRef target, const Position &namedAt,
                           Messages &messages, MLIRContext &context) {
  ProfileReader reader(messages, context);
  reader.read(target, namedAt, 0);
  return messages.getErrorCount() == 0 ? reader.finish() : nullptr;
}

} // namespace asap
