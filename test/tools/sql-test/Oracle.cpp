#include "test/tools/sql-test/Oracle.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <cmath>

using namespace llvm;
using asap::tables::Row;
using asap::tables::Rows;

namespace asap::test {
namespace {
template <typename T>
using Result = tl::expected<T, std::string>;

constexpr const char *macros = R"(
  CREATE SCHEMA oracle;
  CREATE MACRO oracle.now() AS epoch_ms(getvariable('oracle_time')::BIGINT);
  CREATE MACRO oracle.get_current_timestamp() AS oracle.now();
  CREATE MACRO oracle.current_date() AS oracle.now()::DATE;
  CREATE MACRO oracle.approx_percentile_cont(x, q) AS quantile_cont(x, q);
  CREATE MACRO oracle.approx_quantile(x, q) AS quantile_cont(x, q);
  CREATE MACRO oracle.approx_count_distinct(x) AS count(DISTINCT x);
  CREATE MACRO oracle.shifted(q := 0.5) AS
    least(1, greatest(0, q::DOUBLE + getvariable('oracle_shift')));
  CREATE MACRO oracle.nudged(n) AS n + (getvariable('oracle_shift') = 1)::INTEGER;
)";

Result<std::string> convert(const tables::Database &database,
                            StringRef function, StringRef argument) {
  std::string escaped;
  for (char c : argument)
    escaped.append(c == '\'' ? 2 : 1, c);
  return database.query(formatv("SELECT {0}('{1}')", function, escaped))
      .map([](const Rows &result) { return result.rows[0][0].text; });
}

json::Object makeCall(StringRef name, json::Array arguments) {
  return json::Object{{"class", "FUNCTION"},
                      {"type", "FUNCTION"},
                      {"function_name", name},
                      {"children", std::move(arguments)},
                      {"order_bys", json::Object{{"type", "ORDER_MODIFIER"}}}};
}

/// Wraps each quantile's q in `shifted` and each distinct count in `nudged`, so
/// that the columns that depend on one show themselves.
void shiftEstimates(json::Value &tree) {
  if (json::Array *items = tree.getAsArray())
    for_each(*items, shiftEstimates);
  json::Object *call = tree.getAsObject();
  if (!call)
    return;
  for (auto &entry : *call)
    shiftEstimates(entry.second);
  StringRef name = call->getString("function_name").value_or("");
  if (name == "approx_count_distinct" ||
      (name == "count" && call->getBoolean("distinct") == true)) {
    json::Array count;
    count.push_back(tree);
    (*count[0].getAsObject())["alias"] = "";
    json::Object nudged = makeCall("nudged", std::move(count));
    nudged["alias"] = *call->get("alias");
    tree = std::move(nudged);
    return;
  }
  bool isMedian = name == "median";
  if (!isMedian &&
      !is_contained<StringRef>({"quantile", "quantile_cont", "quantile_disc",
                                "approx_quantile", "approx_percentile_cont"},
                               name))
    return;
  json::Array &arguments = *call->getArray("children"), q;
  if (isMedian) {
    (*call)["function_name"] = "quantile_cont";
  } else {
    q.push_back(std::move(arguments.back()));
    arguments.pop_back();
  }
  arguments.push_back(makeCall("shifted", std::move(q)));
}

std::optional<int64_t> integerOf(const json::Object *expression) {
  const json::Object *constant =
      expression ? expression->getObject("value") : nullptr;
  return constant ? constant->getInteger("value") : std::nullopt;
}

/// A query without its LIMIT, and with its sort keys among its columns.
struct Unlimited {
  std::vector<size_t> keys;
  size_t offset = 0;
  bool isChanged = false;

  Unlimited(json::Object &statement, ArrayRef<std::string> columns) {
    json::Object *node = statement.getObject("node");
    while (node->getString("type") == "CTE_NODE")
      node = node->getObject("child");
    size_t width = columns.size();
    for (json::Value &entry : *node->getArray("modifiers")) {
      json::Object &modifier = *entry.getAsObject();
      if (modifier.getString("type") == "LIMIT_MODIFIER")
        removeLimit(modifier);
      if (json::Array *orders = modifier.getArray("orders"))
        for (json::Value &order : *orders)
          addKey(*order.getAsObject()->get("expression"), *node, columns,
                 width);
    }
  }

  /// One with a computed offset stays, and so allows only DuckDB's own rows.
  void removeLimit(json::Object &modifier) {
    const json::Object *skipped = modifier.getObject("offset");
    if (skipped && !integerOf(skipped))
      return;
    offset = integerOf(skipped).value_or(0);
    modifier["limit"] = nullptr;
    modifier["offset"] = json::Object{
        {"class", "CONSTANT"},
        {"type", "VALUE_CONSTANT"},
        {"value", json::Object{{"type", json::Object{{"id", "INTEGER"}}},
                               {"is_null", false},
                               {"value", 0}}}};
    isChanged = true;
  }

  void addKey(const json::Value &key, json::Object &node,
              ArrayRef<std::string> columns, size_t &width) {
    const json::Object *expression = key.getAsObject();
    if (std::optional<int64_t> place = integerOf(expression))
      return keys.push_back(*place - 1);
    json::Array *list = node.getArray("select_list");
    if (const json::Array *names = expression->getArray("column_names");
        names && (names->size() == 1 || !list))
      for (auto [index, column] : enumerate(columns))
        if (names->back().getAsString()->equals_insensitive(column))
          return keys.push_back(index);
    if (!list || expression->getString("class") == "STAR")
      return append_range(keys, seq(columns.size()));
    list->push_back(key);
    keys.push_back(width++);
    isChanged = true;
  }
};

std::vector<StringRef> sortedColumn(const Rows &result, size_t column) {
  std::vector<StringRef> texts;
  texts.reserve(result.rows.size());
  for (const Row &row : result.rows)
    texts.emplace_back(row[column].text);
  sort(texts);
  return texts;
}
} // namespace

Result<Oracle> Oracle::create(tables::Database database) {
  return database.execute(macros).map([&] { return Oracle(database); });
}

tables::Status Oracle::hideLaterRows(std::string_view table,
                                     std::string_view timeColumn) const {
  return database.execute(formatv(R"(CREATE VIEW oracle."{0}" AS FROM main."{0}"
      WHERE "{1}" IS NULL OR "{1}" <= oracle.now())",
                                  table, timeColumn));
}

Result<Rows> Oracle::run(const std::string &text, int64_t time) const {
  return runShifted(text, time, 0);
}

Result<Rows> Oracle::runShifted(const std::string &text, int64_t time,
                                double shift) const {
  Result<Rows> rows =
      database
          .execute(formatv("SET VARIABLE oracle_time = {0}; SET VARIABLE "
                           "oracle_shift = {1:e12}; SET search_path = "
                           "'oracle,main'",
                           time, shift))
          .and_then([&] { return database.query(text); });
  return database.execute("RESET search_path").and_then([&] {
    return std::move(rows);
  });
}

tables::Status Oracle::addEstimates(Answer &answer, const std::string &text,
                                    int64_t time, double rankError) const {
  std::vector<Rows> shifted;
  for (double shift : {-1.0, 1.0, -rankError, rankError}) {
    Result<Rows> rows = runShifted(text, time, shift);
    if (!rows)
      return tl::unexpected(rows.error());
    shifted.push_back(std::move(*rows));
  }
  // Where quantiles decide which rows there are, no estimate will do.
  if (any_of(shifted, [&](const Rows &result) {
        return result.rows.size() != answer.rows.size();
      }))
    return {};
  for (size_t i = 0; i < answer.isEstimate.size(); ++i)
    answer.isEstimate[i] =
        sortedColumn(shifted[0], i) != sortedColumn(shifted[1], i) ||
        any_of(answer.rows, [&](const Answer::Row &row) {
          return row.values[i].kind == tables::Value::Kind::Float;
        });

  answer.setRankBounds(shifted[2].rows, shifted[3].rows);
  return {};
}

Result<Answer> Oracle::widen(const std::string &text, int64_t time,
                             Rows written,
                             const runtime::Guarantee &guarantee) const {
  Result<std::string> serialized =
      convert(database, "json_serialize_sql", text);
  if (!serialized)
    return tl::unexpected(serialized.error());
  json::Value tree = cantFail(json::parse(*serialized));
  json::Array *statements = tree.getAsObject()->getArray("statements");
  if (!statements)
    return tl::unexpected(*serialized);
  auto print = [&] {
    return convert(database, "json_deserialize_sql",
                   formatv("{0}", tree).str());
  };

  Unlimited unlimited(*statements->front().getAsObject(), written.columns);
  Result<Rows> all = written;
  if (unlimited.isChanged)
    all = print().and_then([&](const auto &sql) { return run(sql, time); });
  if (!all)
    return tl::unexpected(all.error());

  Answer answer(std::move(written), std::move(all->rows), unlimited.offset,
                unlimited.keys);
  if (compare(answer.written, answer).misses > 0)
    return tl::unexpected<std::string>(
        "DuckDB's rows are not among those that it gives without the LIMIT");

  if (guarantee.metric == ErrorMetric::Exact)
    return answer;
  shiftEstimates(tree);
  double rankError =
      guarantee.metric == ErrorMetric::Rank ? guarantee.error : 0;
  return print()
      .and_then([&](const auto &sql) {
        return addEstimates(answer, sql, time, rankError);
      })
      .map([&] { return std::move(answer); });
}

} // namespace asap::test
