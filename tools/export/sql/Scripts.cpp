#include "tools/export/sql/Scripts.h"

#include "passes/target/sql/TimeAxis.h"
#include "tools/input/Messages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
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
                   {"on_cluster",
                    options.cluster.empty()
                        ? ""
                        : "ON CLUSTER " + profile.quoteText(options.cluster)},
                   {"local", localSuffix()},
                   {"plan", sources[0].rollups[0].plan}};
    if (scope == "once")
      return withWords(textAt(part, "sql"), words);
    std::string text;
    for (const StoredSource &source : sources) {
      addSource(source, part, words);
      if (scope == "source") {
        text += withWords(textAt(part, "sql"), words);
        continue;
      }
      for (const sql::Rollup &rollup : source.rollups)
        for (const sql::Rollup::Level &level : rollup.levels) {
          if (scope == "root" && rollup.finerThan(level))
            continue;
          if (Status added = addLevel(rollup, level, part, words); !added)
            return tl::unexpected(added.error());
          text += withWords(textAt(part, "sql"), words);
        }
    }
    return text;
  }

private:
  using Status = tl::expected<void, std::string>;

  std::string localSuffix() const {
    return options.cluster.empty() ? "" : options.localSuffix;
  }

  std::string suffixOf(DictionaryAttr part) const {
    return part.contains("local") ? localSuffix() : "";
  }

  void addTable(const StoredSource &source, const std::string &suffix,
                Words &words) const {
    pre::SourceOp table = source.table;
    SmallVector<StringRef> path = sql::pathOfTable(table);
    words["table"] = sql::nameOfTable(table, profile, suffix);
    words["table_text"] = profile.quoteText(path.pop_back_val().str() + suffix);
    words["schema_text"] = profile.quoteText(path.empty() ? "" : path.back());
    pre::ColumnAttr time = cast<pre::SchemaType>(*table.getTable()).getTime();
    words["time"] = time ? profile.quoteName(time.getName()) : "";
    words["checks"] = ofQueries.checkTable(table, profile);

    sql::ExpressionWriter writer(profile, std::nullopt);
    std::map<StringRef, sql::Names> lists = {
        {"columns", {}}, {"names", {}}, {"matchers", {}}, {"picks", {}}};
    for (pre::FieldAttr field : source.reads.fieldsOf(table)) {
      StringRef name = field.getColumn().getName();
      std::string matcher = writer.spell(
          "store.matcher",
          profile.quoteText("^" + llvm::Regex::escape(name) + "$"));
      lists["columns"].push_back("s." + profile.quoteName(name));
      lists["names"].push_back(profile.quoteText(name));
      lists["matchers"].push_back(matcher);
      lists["picks"].push_back(
          writer.spell("store.pick", {profile.quoteName(name), matcher,
                                      writer.type(field.getType())}));
    }
    // A count of a table with no time column reads no column at all.
    for (const auto &[name, list] : lists)
      words[name] = list.empty() ? "''" : llvm::join(list, ", ");
  }

  void addSource(const StoredSource &source, DictionaryAttr part,
                 Words &words) const {
    addTable(source, suffixOf(part), words);
    int64_t grain = 0, reach = 0;
    sql::ZoneUse zoneUse = sql::ZoneUse::None;
    for (const sql::Rollup &rollup : source.rollups) {
      zoneUse = std::max(zoneUse, rollup.zoneUse());
      for (const sql::Rollup::Level &level : rollup.levels) {
        grain = std::gcd(grain, level.width);
        reach = std::max(reach, level.retention);
      }
    }
    words["coverage"] = source.rollups[0].coverage;
    words["grain"] = micros(grain);
    words["reach"] = micros(reach);
    words["lateness"] = micros(options.lateness.value_or(reach));
    words["zoned"] = std::to_string(int(zoneUse));

    sql::ExpressionWriter writer(profile, std::nullopt);
    sql::TimeAxis axis(source.table, writer);
    words["present"] = axis.present();
    words["micros"] = axis.ofRow();
    words["rows"] = withWords(textAt(part, "rows"), words);
    addSpans(source.table, part, words);
  }

  void addSpans(pre::SourceOp table, DictionaryAttr part, Words &words) const {
    sql::ExpressionWriter writer(profile, std::nullopt);
    sql::TimeAxis axis(table, writer);
    std::string before = withWords(textAt(part, "before"), words);
    words["within"] =
        axis.within(withWords(textAt(part, "from"), words), before);
    words["beyond"] = axis.within(before, "");
  }

  Status addLevel(const sql::Rollup &rollup, const sql::Rollup::Level &level,
                  DictionaryAttr part, Words &words) const {
    words["panes"] = level.table;
    words["width"] = micros(level.width);
    words["retention"] = micros(level.retention);
    words["keys"].clear();
    for (const std::string &key : sql::keysOfLevel(rollup, profile))
      words["keys"] += ", " + key;

    auto at = [&](StringRef key) {
      return withWords(textAt(part, key), words);
    };
    addSpans(sql::sourceOf(rollup.scan), part, words);
    std::string finer;
    if (const sql::Rollup::Level *other = rollup.finerThan(level))
      finer = (profile.has("store.schema") ? rollup.plan + "." : "") +
              other->table + suffixOf(part);
    sql::Environment reading = environment;
    reading.tableSuffix = suffixOf(part);
    reading.scanCondition = at("only_if");
    return sql::emitLevel(rollup, level,
                          {finer, at("from"), at("to"), at("before"), at("tag"),
                           at("rows")},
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
  SmallVector<StringRef> known = {"now", "cluster", "on_cluster", "local",
                                  "plan"};
  if (scope != "once")
    known.append({"coverage", "grain", "reach", "lateness", "zoned"});
  // A tag is searched again for `$0`, so it can hold no name of the user's.
  if (scope != "once" && key != "tag")
    known.append({"table", "schema_text", "time", "columns", "checks", "names",
                  "matchers", "picks", "present", "micros", "rows", "within",
                  "beyond"});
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
