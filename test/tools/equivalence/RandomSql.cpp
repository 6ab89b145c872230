#include "test/tools/equivalence/RandomSql.h"

#include "dialects/support/Time.h"
#include "test/tools/equivalence/Random.h"
#include "test/tools/equivalence/SqlGrammar.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace asap::test {
namespace {
constexpr int64_t minute = 60'000;

class Expander {
public:
  explicit Expander(Random &random) : random(random) {}

  std::string makeQuery(StringRef symbol) {
    std::erase_if(sticky, [&](const auto &) { return random.oneIn(3); });
    return expand(symbol, {}) + ";\n";
  }

private:
  struct Scope {
    std::vector<std::string> visible, outer;
    int depth = 0;
  };

  std::string expand(StringRef symbol, Scope scope) {
    if (symbol == "t" || symbol == "outer")
      return random.pick(symbol == "t" ? scope.visible : scope.outer);
    if (symbol.consume_front("=")) {
      if (!sticky.contains(symbol))
        sticky[symbol] = expand(symbol, scope);
      return sticky[symbol];
    }
    // Deeper productions are ever less likely to nest again.
    StringRef production;
    do
      production = random.pick(getSqlGrammar().at(symbol));
    while (production.starts_with("+") && random.below(3) < scope.depth);
    scope.depth += production.consume_front("+") || symbol == "select";
    if (symbol == "select" && scope.depth > 3)
      production = getSqlGrammar().at(symbol).front();
    return fill(production, scope);
  }

  std::string fill(StringRef production, const Scope &scope) {
    std::map<char, std::string> aliases;
    auto alias = [&](char letter) {
      if (!aliases.contains(letter))
        aliases[letter] = "t" + std::to_string(++aliasCount);
      return aliases[letter];
    };
    std::string text;
    for (size_t i = 0; i < production.size(); ++i) {
      if (production[i] == '$') {
        char letter = production[++i];
        text += letter == '$' ? "$" : alias(letter);
      } else if (production[i] == '{') {
        size_t close = production.find('}', i);
        auto [symbol, letters] = production.slice(i + 1, close).split(':');
        Scope inner = scope;
        if (!letters.empty())
          inner = {{}, scope.visible, scope.depth};
        for (char letter : letters)
          inner.visible.push_back(alias(letter));
        text += expand(symbol, inner);
        i = close;
      } else {
        text += production[i];
      }
    }
    return text;
  }

  Random &random;
  std::map<StringRef, std::string> sticky;
  int aliasCount = 0;
};

constexpr StringRef columns =
    "k text, x integer, y integer, f double, d decimal(9, 2)";
constexpr StringRef edgeColumns = "b boolean, g bigint, u uuid, s text";

/// `pick(i, salt, options)` is a seeded choice for row i.
std::string makeMacros(uint64_t seed) {
  return formatv("CREATE MACRO draw(i, salt, n) AS (hash(i * 1009 + salt * "
                 "7919 + {0}) % n)::INTEGER;\n"
                 "CREATE MACRO pick(i, salt, options) AS options[1 + draw(i, "
                 "salt, len(options))];\n",
                 seed % 1'000'000 * 104'729);
}

std::string makeValues(int salt, StringRef y = "") {
  return formatv(
      "pick(i + {0}, 1, ['a', 'a', 'b', 'ab', '', NULL]), pick(i + {0}, 2, [0, "
      "1, 1, 2, 3, NULL]), {1}, pick(i + {0}, 4, [0, 0.5, 1, 1, -1.25, "
      "'NaN'::DOUBLE, "
      "'Infinity', NULL]), pick(i + {0}, 5, [1.5, 0.1, -2.25, 7, "
      "NULL])",
      salt,
      y.empty()
          ? formatv("pick(i + {0}, 3, [-1, 0, 1, 2, 2, 5, NULL])", salt).str()
          : y.str());
}

/// A SELECT that adds the columns of `edgeColumns` to `rows`, which has a
/// number `i` and the usual columns. `isSpoiled` marks more rows whose s is no
/// number.
std::string withEdgeValues(StringRef rows, StringRef isSpoiled) {
  return formatv(
      "SELECT * EXCLUDE (i), pick(i, 12, [true, false, NULL]), pick(i, 13, "
      "[9223372036854775807, 9223372036854775806, -9223372036854775807, "
      "9007199254740993, 9007199254740993, 1, NULL]), pick(i, 14, "
      "['A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', "
      "'0beebc99-9c0b-4ef8-bb6d-6bb9bd380a11', NULL]), CASE WHEN k LIKE 'a%' "
      "AND NOT ({1}) THEN draw(i, 15, 6)::text ELSE 'n/a' END FROM {0}",
      rows, isSpoiled);
}

/// `p` has a key, and `nothing` has no rows.
std::string makeTables(Random &random) {
  std::string text;
  for (StringRef name : {"r", "s", "nothing"})
    text += formatv("CREATE TABLE {0} ({1});\n", name, columns);
  text += "CREATE TABLE p (k text, x integer, y integer PRIMARY KEY, f double, "
          "d decimal(9, 2));\n";
  auto fill = [&](StringRef name, const std::string &values, int64_t count) {
    text += formatv("INSERT INTO {0} SELECT {1} FROM range({2}) t(i);\n", name,
                    values, count);
  };
  fill("r", makeValues(100), 12 + random.below(20));
  fill("s", makeValues(200), 1 + random.below(12));
  fill("p", makeValues(300, "i - 1"), 3 + random.below(4));
  text += formatv("CREATE TABLE edge ({0}, {1});\nINSERT INTO edge {2};\n",
                  columns, edgeColumns,
                  withEdgeValues("(SELECT rowid AS i, * FROM r)", "false"));
  return text;
}

/// Half of the rows lie on a multiple of 30 seconds or just beside one. They
/// thin out into the past, and go on after the last evaluation.
std::string makeEvents(int64_t midnight, Random &random) {
  std::string rows = formatv(
      "(SELECT i, make_timestamp({0}::BIGINT * 1000 + (24 - "
      "draw(i, 6, pick(i, 7, [60, 300, 400, 3200]))) * 30000000::BIGINT + "
      "pick(i, 8, [0, 0, 0, 1, -1, 1000, -1000, 7000000, draw(i, 9, 30000000), "
      "draw(i, 9, 30000000)])), {1}, nullif(draw(i, 10, 40) * draw(i, 11, 40) "
      "* 0.25, 0) FROM range({2}) t(i)) t(i, ts, k)",
      midnight, makeValues(0), random.pick({40, 3000, 3000, 6000}));
  // A stored pane may hold these rows, which no window of two hours reads.
  std::string isOld = formatv("epoch_ms(ts) < {0}", midnight - 121 * minute);
  return formatv(
      "CREATE TABLE events (ts timestamp NOT NULL, {0}, v double, {1});\n"
      "INSERT INTO events {2};\n"
      "-- source: events rows_per_second 20000 distinct [k = 5, x = 5, f = 7, "
      "b = 3, g = 6, u = 3] range [v = [0.25, 400.0]]\n"
      "-- deployment: memory_gb_second 0.0001\n",
      columns, edgeColumns, withEdgeValues(rows, isOld));
}

/// A third of the rows lie on a multiple of their unit of time, or just beside
/// one. They thin out over more than a year, and go on after the last run.
std::string makeSales(int64_t midnight) {
  return formatv(
      "CREATE TABLE sales (ts timestamp NOT NULL, day date, tenant integer NOT "
      "NULL, v double, {0});\n"
      "INSERT INTO sales SELECT DISTINCT ON (ts) ts, ts::date, draw(i, 16, 4), "
      "nullif(draw(i, 10, 900) * 0.25, 0), {1} FROM (SELECT i, "
      "make_timestamp({2}::BIGINT * 1000 + (2 - draw(i, 6, 62)) * pick(i, 7, "
      "[60, 300, 3600, 86400, 604800]) * 1000000::BIGINT + pick(i, 8, [0, 1, "
      "-1, 1000 * i, 1000 * i, -7000 * i, 200000 * i, 200000 * i, i])) AS ts "
      "FROM range(240) t(i)) ORDER BY ts, i;\n"
      "CREATE TABLE orders (day date NOT NULL, {0});\n"
      "INSERT INTO orders SELECT day, k, x, y, f, d FROM sales;\n"
      "-- source: sales rows_per_second 20000 rows 900000000000 distinct [k = "
      "5, x = 5, y = 6, tenant = 4]\n"
      "-- source: orders rows_per_second 2000 rows 90000000000\n"
      "-- source: p rows 6\n-- source: s rows 12\n"
      "-- deployment: memory_gb_second 0.00001\n-- at: {3} {4}\n",
      columns, makeValues(400), midnight, formatTime(midnight - 83'500),
      formatTime(midnight + 2 * minute));
}

std::string makeTimes(int64_t midnight, Random &random) {
  std::string text =
      formatv("-- replay: {0} {1}\n-- at:", formatTime(midnight - minute / 2),
              formatTime(midnight + minute));
  for (int64_t offset : {random.pick<int64_t>({-1, 0, 1}),
                         minute + random.below(3 * minute), 5 * minute})
    text += " " + formatTime(midnight + offset);
  return text + "\n";
}
} // namespace

std::string makeRandomSql(uint64_t seed) {
  Random random(seed);
  std::string text = makeMacros(seed) + makeTables(random);
  Expander expander(random);
  if (seed % 2 == 0) {
    // The first of March or of January, both of which end a month.
    text += makeSales(random.pick({1'709'251'200'000, 1'735'689'600'000}));
    for (int64_t count = 1 + random.below(3); count > 0; --count)
      text += expander.makeQuery("rollup");
    return text;
  }
  bool isStreaming = random.oneIn(3);
  if (isStreaming) {
    int64_t midnight = random.oneIn(8) ? 0 : 1'709'251'200'000;
    text += makeEvents(midnight, random);
    text += makeTimes(midnight, random);
  }
  StringRef start = isStreaming ? "streaming" : "relational";
  if (random.oneIn(3))
    start = isStreaming ? "edgyStreaming" : "edgy";
  for (int64_t count = 2 + random.below(isStreaming ? 2 : 5); count > 0;
       --count)
    text += expander.makeQuery(start);
  return text;
}

} // namespace asap::test
