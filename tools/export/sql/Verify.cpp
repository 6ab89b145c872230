#include "tools/export/sql/Verify.h"

#include "dialects/asap/accuracy/Guarantee.h"
#include "passes/frontend/sql/Constructs.h"
#include "passes/frontend/sql/Tokens.h"
#include "passes/target/sql/Expressions.h"
#include "tools/check/TableCheck.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::formatv;

namespace asap {

std::optional<std::string> runnableTextOf(pre::QueryOp query,
                                          const sql::Profile &profile) {
  StringRef text = query.getText().value_or("");
  // This leaves out a semicolon, and a comment after the last token.
  auto statements = sql::split(text);
  if (!statements || statements->size() != 1 ||
      llvm::any_of(sql::constructsOf(text), [&](const std::string &construct) {
        return profile.has("translated." + construct);
      }))
    return std::nullopt;
  return statements->front().text.str();
}

namespace {
/// Both answers are sorted by all their columns, and their rows are paired.
class Comparison {
public:
  Comparison(pre::QueryOp query, const sql::Profile &profile)
      : query(query), guarantee(query.getGuaranteeAttr()),
        writer(profile, std::nullopt) {
    // Which items an estimated top-k has is not exact either.
    bool isTopK = isEstimatedTopK(query.getInput());
    std::vector<bool> isEstimate = tables::findEstimates(query);
    for (auto [index, field] :
         llvm::enumerate(pre::schemaOf(query.getInput()).getFields())) {
      columns.push_back(sql::storedColumn(index));
      if (isTopK)
        continue;
      if (isEstimate[index])
        addEstimate(columns.back());
      else
        addExact(columns.back(), field.getType());
    }
  }

  sql::Emitted write(const std::string &original,
                     const std::string &rewritten) {
    std::string fails = countUnless(mustHold) + " > 0";
    if (!shouldHold.empty())
      // The misses that the guarantee expects, and three standard deviations.
      fails += formatv(" OR {0} > {1} + 3 * sqrt({1})", countUnless(shouldHold),
                       "count(*) * " + writer.number(guarantee.getFailure()));
    bool comparesAll =
        exactKeys.size() + floatKeys.size() + shouldHold.size() ==
        columns.size();
    std::string text = formatv(
        "SELECT {0} AS name, count(*) AS row_count, {1} AS compared,\n"
        "  {2} AS is_same\nFROM {3} AS o\n{4} {5} AS n ON o.place = n.place;\n",
        quote(query.getQueryName()),
        quote(comparesAll ? "every value" : "only what is exact"),
        writer.spell("fail_if",
                     {fails, quote("The rewritten '" + query.getQueryName() +
                                   "' does not give its original's answer.")}),
        numbered(original), writer.spell("join.full"), numbered(rewritten));
    if (!writer.refusal.empty())
      return tl::unexpected(writer.refusal);
    return text;
  }

private:
  std::string quote(const Twine &text) const {
    return writer.profile.quoteText(text.str());
  }

  static std::string isSame(const std::string &column) {
    return formatv("(o.{0} = n.{0} OR (o.{0} IS NULL AND n.{0} IS NULL))",
                   column);
  }

  /// On some engines a NaN differs from itself.
  std::string isNear(const std::string &column, double relative,
                     double absolute) {
    Type f64 = Float64Type::get(query.getContext());
    return formatv(
        "({0} OR ({1} <> {1} AND {2} <> {2}) OR abs({2} - {1}) <= {3} * "
        "abs({1}) + {4})",
        isSame(column), writer.cast("o." + column, f64),
        writer.cast("n." + column, f64), writer.number(relative),
        writer.number(absolute));
  }

  void addExact(const std::string &column, Type type) {
    // Floats are added up in another order.
    constexpr double doubleRounding = 1e-9, singleRounding = 1e-6;
    bool isFloat = isa<FloatType>(type);
    (isFloat ? floatKeys : exactKeys).push_back(column);
    mustHold.push_back(
        isFloat
            ? isNear(column, type.isF32() ? singleRounding : doubleRounding, 0)
            : isSame(column));
  }

  /// An error in rank, or in a share of all rows, does not show in two answers.
  void addEstimate(const std::string &column) {
    estimateKeys.push_back(column);
    if (guarantee.getMetric() == ErrorMetric::Relative)
      shouldHold.push_back(isNear(column, guarantee.getError(), 0));
    else if (guarantee.getMetric() == ErrorMetric::Absolute)
      shouldHold.push_back(isNear(column, 0, guarantee.getError()));
  }

  static std::string countUnless(ArrayRef<std::string> conditions) {
    return "count(CASE WHEN " + llvm::join(conditions, "\n    AND ") +
           " THEN NULL ELSE 1 END)";
  }

  std::string numbered(const std::string &select) const {
    sql::Names keys = exactKeys;
    keys.append(floatKeys);
    keys.append(estimateKeys);
    return formatv("(SELECT *, row_number() OVER (ORDER BY {0}) AS place FROM "
                   "(\n{1}\n) AS q({2}))",
                   llvm::join(keys.empty() ? columns : keys, ", "), select,
                   llvm::join(columns, ", "));
  }

  pre::QueryOp query;
  pre::AccuracyAttr guarantee;
  sql::ExpressionWriter writer;
  sql::Names columns, exactKeys, floatKeys, estimateKeys;
  /// Of every pair of rows, and of nearly every pair.
  sql::Names mustHold = {"o.place = n.place"}, shouldHold;
};
} // namespace

sql::Emitted writeComparison(pre::QueryOp query, const std::string &original,
                             const std::string &rewritten,
                             const sql::Profile &profile) {
  return Comparison(query, profile).write(original, rewritten);
}

} // namespace asap
