#include "tools/check/Answer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cfloat>
#include <cmath>
#include <list>
#include <numeric>
#include <unordered_map>

using asap::tables::Row;
using asap::tables::Value;
using llvm::formatv;

namespace asap::runtime {
namespace {
std::string spellTypes(const Row &row) {
  static constexpr const char *names[] = {
      "null", "bool",      "integer",  "decimal", "float", "text",
      "date", "timestamp", "interval", "list",    "struct"};
  return llvm::join(llvm::map_range(row,
                                    [](const Value &v) {
                                      return llvm::StringRef(
                                          names[size_t(v.kind)]);
                                    }),
                    ", ");
}

/// The indices of `rows`, sorted so that the same rows with other rounding, or
/// with other estimates, come in the same order.
template <typename Rows, typename GetRow>
std::vector<size_t> align(const Rows &rows, GetRow getRow,
                          const std::vector<bool> &isEstimate) {
  using Key = std::tuple<std::vector<llvm::StringRef>, std::vector<float>,
                         std::vector<double>>;
  std::vector<Key> keys;
  for (const auto &each : rows) {
    auto &[exact, rounded, estimated] = keys.emplace_back();
    for (auto [value, isLoose] :
         llvm::zip(std::invoke(getRow, each), isEstimate)) {
      double number = std::isnan(value.number) ? INFINITY : value.number;
      if (isLoose)
        estimated.push_back(number);
      else if (value.kind == Value::Kind::Float)
        rounded.push_back(std::clamp<double>(number, -FLT_MAX, FLT_MAX));
      else
        exact.emplace_back(value.text);
    }
  }
  std::vector<size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  llvm::sort(order, [&](size_t a, size_t b) {
    return std::tie(keys[a], a) < std::tie(keys[b], b);
  });
  return order;
}

class Matcher {
public:
  Matcher(const Answer &answer, const Guarantee &guarantee)
      : answer(answer), guarantee(guarantee) {}

  /// Both sides are taken in one order, so a row's match is nearly always the
  /// first that is left.
  Comparison run(const std::vector<Row> &found) {
    size_t first = tieAt(0), last = tieAt(found.size() - 1);
    for (size_t i : align(answer.rows, &Answer::Row::values, answer.isEstimate))
      if (const Answer::Row &row = answer.rows[i];
          guarantee.tolerant || (row.tie >= first && row.tie <= last))
        unused[keyOf(row.values, guarantee.tolerant ? 0 : row.tie)].push_back(
            &row);
    for (size_t i : align(found, std::identity(), answer.isEstimate))
      match(found[i], i);
    return total;
  }

private:
  size_t tieAt(size_t place) const {
    return guarantee.tolerant ? 0 : answer.rows[answer.offset + place].tie;
  }

  void match(const Row &row, size_t place) {
    auto &options = unused[keyOf(row, tieAt(place))];
    auto best = options.end();
    Comparison found;
    for (auto at = options.begin(); at != options.end(); ++at) {
      std::optional<Comparison> own = compareRow(row, **at);
      if (own && (best == options.end() || own->worstError < found.worstError))
        std::tie(best, found) = std::pair(at, *own);
      if (best != options.end() && found.misses == 0)
        break;
    }
    if (best == options.end() && guarantee.tolerant)
      return;
    const Row &expected =
        best == options.end() ? answer.written.rows[place] : (*best)->values;
    if (best == options.end())
      found = Comparison::mismatch("");
    else
      options.erase(best);
    if (found.misses > 0 && total.misses == 0)
      found.firstMiss =
          formatv("row {0} is ({1}) of types ({2}), where the query as written "
                  "has ({3}) of types ({4})",
                  place + 1, spellRows({&row, 1}), spellTypes(row),
                  spellRows({&expected, 1}), spellTypes(expected));
    total += found;
  }

  bool isEstimate(size_t column) const {
    return guarantee.metric != ErrorMetric::Exact && answer.isEstimate[column];
  }

  /// What must be the same to the letter.
  std::string keyOf(const Row &row, size_t tie) const {
    std::string key = std::to_string(tie);
    for (auto [column, value] : llvm::enumerate(row)) {
      key += '\0';
      if (value.kind != Value::Kind::Float && value.items.empty() &&
          !isEstimate(column))
        key += value.text;
    }
    return key;
  }

  double errorOf(double have, const Answer::Row &expected,
                 size_t column) const {
    double want = expected.values[column].number;
    if (guarantee.metric == ErrorMetric::Rank) {
      auto [lower, upper] = expected.rankBounds[column];
      bool holds = (have >= lower && have <= upper) ||
                   equalUpToRounding(have, lower) ||
                   equalUpToRounding(have, upper);
      return holds ? guarantee.error : 1;
    }
    double distance = std::abs(have - want);
    return guarantee.metric == ErrorMetric::Relative ? distance / std::abs(want)
                                                     : distance;
  }

  /// Nothing if the rows differ in more than the errors of their estimates.
  std::optional<Comparison> compareRow(const Row &row,
                                       const Answer::Row &expected) const {
    Comparison found;
    for (auto [column, have, want] : llvm::enumerate(row, expected.values)) {
      found.values += isEstimate(column);
      if (areEqual(have, want))
        continue;
      if (!isEstimate(column) || have.kind != want.kind || !have.isNumber())
        return std::nullopt;
      double error = errorOf(have.number, expected, column);
      if (std::isnan(error))
        return std::nullopt;
      found.worstError = std::max(found.worstError, error);
      found.misses += !guarantee.allows(error);
    }
    found.values = std::max<uint64_t>(found.values, 1);
    return found;
  }

  const Answer &answer;
  Guarantee guarantee;
  std::unordered_map<std::string, std::list<const Answer::Row *>> unused;
  Comparison total;
};
} // namespace

Answer::Answer(tables::Rows asWritten, std::vector<tables::Row> all,
               size_t offset, std::span<const size_t> keys)
    : written(std::move(asWritten)), rows(all.size()), offset(offset),
      isEstimate(written.columns.size()) {
  for (size_t i = 1; i < all.size(); ++i)
    rows[i].tie = rows[i - 1].tie + llvm::any_of(keys, [&](size_t key) {
                    return !areEqual(all[i - 1][key], all[i][key]);
                  });
  for (auto [row, values] : llvm::zip(rows, all)) {
    row.values = std::move(values);
    row.values.resize(written.columns.size());
  }
}

void Answer::setRankBounds(const std::vector<tables::Row> &below,
                           const std::vector<tables::Row> &above) {
  for (Row &row : rows) {
    row.rankBounds.clear();
    for (const Value &value : row.values)
      row.rankBounds.emplace_back(value.number, value.number);
  }
  if (below.size() != rows.size() || above.size() != rows.size())
    return;
  for (auto [own, lower, upper] :
       llvm::zip(align(rows, &Row::values, isEstimate),
                 align(below, std::identity(), isEstimate),
                 align(above, std::identity(), isEstimate)))
    for (auto [bounds, a, b] :
         llvm::zip(rows[own].rankBounds, below[lower], above[upper]))
      bounds = std::minmax(a.number, b.number);
}

bool areEqual(const Value &a, const Value &b) {
  if (a.kind != b.kind)
    return false;
  if (a.kind == Value::Kind::Float)
    return equalUpToRounding(a.number, b.number);
  return a.items.empty() ? a.text == b.text
                         : llvm::equal(a.items, b.items, areEqual);
}

Comparison compare(const tables::Rows &result, const Answer &answer,
                   const Guarantee &guarantee) {
  const tables::Rows &written = answer.written;
  // DuckDB names an expression after its parse tree, and ASAP as it is written.
  auto areAlike = [](llvm::StringRef ours, llvm::StringRef theirs) {
    return ours == theirs || theirs.contains('(');
  };
  if (!llvm::equal(result.columns, written.columns, areAlike))
    return Comparison::mismatch(formatv(
        "the columns are ({0}), where the query as written has ({1})",
        llvm::join(result.columns, ", "), llvm::join(written.columns, ", ")));
  size_t count = result.rows.size();
  if (!guarantee.tolerant &&
      (count != written.rows.size() ||
       (count > 0 && answer.offset + count > answer.rows.size())))
    return Comparison::mismatch(
        formatv("there are {0} rows, where the query as written has {1}", count,
                written.rows.size()),
        std::max(count, written.rows.size()));
  return count == 0 ? Comparison()
                    : Matcher(answer, guarantee).run(result.rows);
}

Comparison compareFailures(const RowsOrError &result,
                           const RowsOrError &written) {
  if (!result && !written && failAlike(result.error(), written.error()))
    return {};
  auto describe = [](const RowsOrError &rows) {
    return rows ? "gives rows" : "fails with \"" + rows.error() + "\"";
  };
  return Comparison::mismatch("it " + describe(result) +
                              ", where the query as written " +
                              describe(written));
}

std::string spellRows(std::span<const Row> rows) {
  std::string text;
  for (const Row &row : rows) {
    llvm::StringRef separator = text.empty() ? "" : "; ";
    for (const Value &value : row)
      text += std::exchange(separator, ", ").str() +
              (value.text.empty() ? "''" : value.text);
  }
  return rows.empty() ? "nothing" : text;
}

} // namespace asap::runtime
