#include "tools/export/sql/Scripts.h"

#include "tools/input/Messages.h"

#include "llvm/ADT/StringExtras.h"
#include <numeric>

using namespace mlir;

namespace asap {
namespace {

/// What each placeholder stands for. Times are in microseconds.
using Words = std::map<StringRef, std::string>;

std::string withWords(StringRef text, const Words &words) {
  SmallVector<sql::Placeholder> placeholders;
  for (const auto &[name, word] : words)
    placeholders.push_back({name, word});
  return sql::Profile::fill(text, {}, placeholders);
}

std::string micros(int64_t ms) { return std::to_string(ms * 1000); }

StringRef textAt(DictionaryAttr part, StringRef key) {
  auto text = part.getAs<StringAttr>(key);
  return text ? text.getValue() : "";
}

class ScriptWriter {
public:
  ScriptWriter(const Reads &ofQueries, const sql::Environment &environment,
               const ScriptOptions &options)
      : ofQueries(ofQueries), environment(environment),
        profile(environment.profile), options(options) {}

  sql::Emitted write(DictionaryAttr part, ArrayRef<StoredSource> sources) {
    StringRef scope = textAt(part, "for");
    Words words = {{"now", profile.spellings.lookup("now").str()},
                   {"cluster", profile.quoteText(options.cluster)},
                   {"local", options.localSuffix}};
    if (scope == "once")
      return withWords(textAt(part, "sql"), words);
    std::string text;
    for (const StoredSource &source : sources) {
      addSource(source, suffixOf(part), words);
      if (scope == "source") {
        text += withWords(textAt(part, "sql"), words);
        continue;
      }
      for (const StoredLevel &level : source.levels) {
        if (scope == "root" && level.finer)
          continue;
        if (Status added = addLevel(source, level, part, words); !added)
          return tl::unexpected(added.error());
        text += withWords(textAt(part, "sql"), words);
      }
    }
    return text;
  }

private:
  using Status = tl::expected<void, std::string>;

  std::string suffixOf(DictionaryAttr part) const {
    return part.contains("local") ? options.localSuffix : "";
  }

  void addTable(const StoredSource &source, const std::string &suffix,
                Words &words) const {
    pre::SourceOp table = source.table;
    SmallVector<StringRef> path = sql::pathOfTable(table);
    auto quoted = [&](pre::ColumnAttr column) {
      return profile.quoteName(column.getName());
    };
    words["table"] = sql::nameOfTable(table, profile, suffix);
    words["table_text"] = profile.quoteText(path.pop_back_val().str() + suffix);
    words["schema_text"] = profile.quoteText(path.empty() ? "" : path.back());
    words["time"] = quoted(cast<pre::SchemaType>(*table.getTable()).getTime());
    words["columns"] =
        llvm::join(llvm::map_range(source.reads.fieldsOf(table),
                                   [&](pre::FieldAttr field) {
                                     return "s." + quoted(field.getColumn());
                                   }),
                   ", ");
    words["checks"] = ofQueries.checkTable(table, profile);
  }

  void addSource(const StoredSource &source, const std::string &suffix,
                 Words &words) const {
    addTable(source, suffix, words);
    int64_t grain = 0, reach = 0;
    for (const StoredLevel &level : source.levels) {
      grain = std::gcd(grain, level.width());
      reach = std::max(reach, level.retention());
    }
    words["coverage"] = source.coverage;
    words["grain"] = micros(grain);
    words["reach"] = micros(reach);
    words["lateness"] = micros(options.lateness.value_or(reach));
  }

  Status addLevel(const StoredSource &source, const StoredLevel &level,
                  DictionaryAttr part, Words &words) const {
    words["panes"] = level.table;
    words["width"] = micros(level.width());
    words["retention"] = micros(level.retention());
    words["keys"].clear();
    for (const std::string &key : sql::keysOfLevel(level.op, profile))
      words["keys"] += ", " + key;

    auto at = [&](StringRef key) {
      return withWords(textAt(part, key), words);
    };
    sql::Environment reading = environment;
    reading.tableSuffix = suffixOf(part);
    reading.columnsRead = &source.reads.columns;
    reading.scanCondition = at("only_if");
    return sql::emitLevel(
               level.op,
               {level.finer, at("from"), at("to"), at("before"), at("tag")},
               reading)
        .map([&](std::string select) { words["select"] = std::move(select); });
  }

  const Reads &ofQueries;
  const sql::Environment &environment;
  const sql::Profile &profile;
  const ScriptOptions &options;
};

} // namespace

ArrayRef<StringRef> scriptScopes() {
  static constexpr StringRef scopes[] = {"once", "source", "level", "root"};
  return scopes;
}

std::optional<std::string> checkPlaceholders(StringRef text, StringRef scope,
                                             StringRef key) {
  SmallVector<StringRef> known = {"now", "cluster", "local"};
  if (scope != "once")
    known.append({"coverage", "grain", "reach", "lateness"});
  // A tag is searched again for `$0`, so it can hold no name of the user's.
  if (scope != "once" && key != "tag")
    known.append({"table", "schema_text", "time", "columns", "checks"});
  if (scope == "level" || scope == "root") {
    known.append({"panes", "width", "retention", "keys"});
    if (key == "sql" || key == "tag")
      known.push_back(key == "sql" ? "select" : "0");
  }
  for (StringRef rest : llvm::drop_begin(llvm::split(text, '$')))
    if (llvm::none_of(known,
                      [&](StringRef name) { return rest.starts_with(name); })) {
      StringRef word = rest.take_while(llvm::isAlnum);
      return "nothing is called " + quote("$" + word.str()) + " here; " +
             suggest(word, known);
    }
  return std::nullopt;
}

tl::expected<std::map<std::string, std::string>, std::string>
fillScripts(ArrayAttr parts, ArrayRef<StoredSource> sources,
            const Reads &ofQueries, const sql::Environment &environment,
            const ScriptOptions &options) {
  std::map<std::string, std::string> files;
  ScriptWriter writer(ofQueries, environment, options);
  for (Attribute entry : parts) {
    // IR may come from anywhere.
    auto part = dyn_cast<DictionaryAttr>(entry);
    StringRef file = part ? textAt(part, "file") : "";
    if (!file.ends_with(".sql") || file.contains('/'))
      return tl::unexpected<std::string>(
          "the target has a script with no plain file name");
    sql::Emitted text = writer.write(part, sources);
    if (!text)
      return tl::unexpected(text.error());
    std::string &script = files[file.str()];
    script += (script.empty() ? "" : "\n") + *text;
  }
  return files;
}

} // namespace asap
