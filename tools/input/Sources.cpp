#include "tools/input/Sources.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace asap::input {

static std::optional<std::pair<double, double>> readBounds(const Field &field) {
  if (!field)
    return std::nullopt;
  if (field.getNode().items.size() == 2) {
    std::vector<Field> ends = field.getItems(field.getName());
    std::optional<double> least = ends[0].get(parseBound);
    std::optional<double> greatest = ends[1].get(parseBound);
    if (least && greatest && *least <= *greatest)
      return std::pair(*least, *greatest);
  }
  field.error("the range of " + field.getName() + " must be [least, greatest]");
  return std::nullopt;
}

static void readMetric(const std::string &name, const Field &facts,
                       Builder &builder) {
  Source &source = builder.getSource(name, facts.getPosition());
  auto state = [&](auto &slot, StringRef key, auto parse) {
    builder.state(slot, facts[key].get(parse), facts[key]);
  };
  state(source.type, "type", parseEnum<MetricType>);
  state(source.series, "series", parseWhole);
  state(source.interval, "interval", parsePeriod);
  state(source.steady, "steady", parseBool);
  if (source.steady.value_or(false) && facts["steady"] && !facts["interval"])
    facts["steady"].error("'steady' needs the 'interval' that it promises");
  for (const auto &[label, count] : facts["distinct"].getEntries())
    builder.state(source.distinct, label, count.get(parseCount), count);
  for (const auto &[label, count] : facts["max_distinct"].getEntries())
    builder.state(source.maxDistinct, label, count.get(parseCount), count);
  if (Field range = facts["range"]; range.checkKeys({"value"}))
    builder.state(source.range, "value", readBounds(range["value"]),
                  range["value"]);
}

static Parsed<sql::Table> parseColumns(StringRef text) {
  return sql::parseColumns(text).map_error(
      [](const sql::Error &error) { return error.message; });
}

static void readTable(Source &source, const Field &facts, Builder &builder) {
  using Column = sql::Table::Column;
  StringMap<const Column *> columns;
  std::vector<StringRef> names;
  for (const Column &column : source.table->columns) {
    columns.try_emplace(StringRef(column.name).lower(), &column);
    names.emplace_back(column.name);
  }
  auto findColumn = [&](StringRef name, const Field &at) -> const Column * {
    if (const Column *column = columns.lookup(name.lower()))
      return column;
    at.error(facts.getName() + " has no column " + quote(name) + "; " +
             suggest(name, names));
    return nullptr;
  };

  Field time = facts["time"];
  std::optional<std::string> timeName = time.get(parseText);
  if (const Column *column = timeName ? findColumn(*timeName, time) : nullptr) {
    if ((column->type.kind != sql::DataType::Kind::Timestamp &&
         column->type.kind != sql::DataType::Kind::Date) ||
        column->type.dimensions > 0)
      time.error("the time column " + quote(column->name) +
                 " must be a timestamp or a date");
    builder.state(source.time, std::optional(column->name), time);
  }
  builder.state(source.rows, facts["rows"].get(parseCount), facts["rows"]);
  builder.state(source.appendOnly, facts["append_only"].get(parseBool),
                facts["append_only"]);
  Field rate = facts["rows_per_second"];
  builder.state(source.rowsPerSecond, rate.get(parseNonNegative), rate);

  auto stateColumns = [&](auto &slot, const Field &list) {
    std::vector<std::string> listed;
    for (const Field &item : list.getItems("a column"))
      if (std::optional<std::string> name = item.get(parseText))
        if (const Column *column = findColumn(*name, item))
          listed.push_back(column->name);
    if (list)
      builder.state(slot, std::optional(listed), list);
  };
  stateColumns(source.sortKey, facts["sort_key"]);
  stateColumns(source.partitionKey, facts["partition_key"]);
  Field width = facts["partition_width"];
  builder.state(source.partitionWidth, width.get(parsePeriod), width);

  auto stateEach = [&](auto &slots, StringRef key, auto read) {
    for (const auto &[name, fact] : facts[key].getEntries())
      if (const Column *column = findColumn(name, fact))
        builder.state(slots, column->name, read(fact), fact);
  };
  auto readCount = [](const Field &fact) { return fact.get(parseCount); };
  stateEach(source.distinct, "distinct", readCount);
  stateEach(source.maxDistinct, "max_distinct", readCount);
  stateEach(source.range, "range", readBounds);
}

void declareTables(const Field &document, Builder &builder) {
  // What is not a mapping is reported when the facts are read.
  if (!document["sources"].is(Node::Kind::Mapping))
    return;
  for (const auto &[name, facts] : document["sources"].getEntries()) {
    if (std::optional<sql::Table> table = facts["columns"].get(parseColumns)) {
      table->name = name;
      builder.declareTable(std::move(*table), facts.getPosition());
    }
  }
}

/// Facts about `prod.events` are not about every table called `events`, so it
/// takes no more than the columns of one that is declared with no schema.
static Source *findOrCopyTable(const std::string &name, const Field &facts,
                               Builder &builder) {
  if (Source *table = builder.findTable(name))
    return table;
  Source *bare = builder.findTable(sql::withoutSchema(name));
  if (!bare || !sql::mayNameOneTable(bare->table->name, name))
    return nullptr;
  sql::Table copy = *bare->table;
  copy.name = name;
  builder.declareTable(std::move(copy), facts.getPosition());
  return builder.findTable(name);
}

void readSources(const Field &sources, Builder &builder) {
  static constexpr StringRef keys[] = {
      "series",      "interval",     "type",          "steady",
      "columns",     "time",         "rows",          "rows_per_second",
      "append_only", "sort_key",     "partition_key", "partition_width",
      "distinct",    "max_distinct", "range"};
  ArrayRef<StringRef> metricKeys = ArrayRef(keys).take_front(4);
  ArrayRef<StringRef> tableKeys = ArrayRef(keys).slice(4, 8);

  for (const auto &[name, facts] : sources.getEntries()) {
    if (!facts.checkKeys(keys))
      continue;
    auto isStated = [&](StringRef key) { return bool(facts[key]); };
    const auto *metricKey = find_if(metricKeys, isStated);
    const auto *tableKey = find_if(tableKeys, isStated);
    bool isMetric = metricKey != metricKeys.end();
    bool isTable = tableKey != tableKeys.end();
    Source *table = isMetric ? builder.findTable(name)
                             : findOrCopyTable(name, facts, builder);
    if (isMetric && isTable)
      facts.error(facts.getName() + " has both a metric's " +
                  quote(*metricKey) + " and a table's " + quote(*tableKey));
    else if (isMetric && table)
      facts.error(facts.getName() + " has a metric's " + quote(*metricKey) +
                  ", but is declared as a table at " + table->position.str());
    else if (table)
      readTable(*table, facts, builder);
    else if (!isTable)
      readMetric(name, facts, builder);
    else if (!facts["columns"])
      facts.error(facts.getName() + " has a table's " + quote(*tableKey) +
                  ", so it needs 'columns' or a CREATE TABLE in a .sql file, "
                  "or --table");
  }
}

} // namespace asap::input
