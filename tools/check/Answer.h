// The results that SQL allows a query, and the check of a result against them.

#ifndef ASAP_TOOLS_CHECK_ANSWER_H
#define ASAP_TOOLS_CHECK_ANSWER_H

#include "tools/check/Comparison.h"
#include "tools/runtime/tables/Value.h"

namespace asap::runtime {

struct Answer {
  /// A row of the result without its LIMIT and OFFSET.
  struct Row {
    tables::Row values;
    /// The row's rank under ORDER BY. Rows of equal rank may come in any order.
    size_t tie = 0;
    /// For each column, the exact quantiles on either side of a rank error.
    std::vector<std::pair<double, double>> rankBounds;
  };

  /// `all` is the result with no LIMIT or OFFSET, and perhaps further columns.
  /// `keys` are the columns of `all` that ORDER BY compares.
  Answer(tables::Rows written, std::vector<tables::Row> all, size_t offset,
         std::span<const size_t> keys);

  /// Sets `rankBounds` from the query's results at q - error (`below`) and at q
  /// + error (`above`). `isEstimate` must be set first.
  void setRankBounds(const std::vector<tables::Row> &below,
                     const std::vector<tables::Row> &above);

  /// What the query returned as written.
  tables::Rows written;
  /// The ordered result with no LIMIT. `written` starts at row `offset`.
  std::vector<Row> rows;
  size_t offset = 0;
  /// For each column, whether it may be an estimate.
  std::vector<bool> isEstimate;
};

/// The same type and the same digits, or for floats the same up to rounding.
bool areEqual(const tables::Value &a, const tables::Value &b);

/// Each row of `result` must match a distinct row of `answer` with the rank of
/// its position. Each estimate counts as one value, as does a row with none.
/// Under a tolerant guarantee, only the rows that both sides have are compared.
Comparison compare(const tables::Rows &result, const Answer &answer,
                   const Guarantee &guarantee = {});

using RowsOrError = tl::expected<tables::Rows, std::string>;

/// For results of which one or both are errors.
Comparison compareFailures(const RowsOrError &result,
                           const RowsOrError &written);

/// `a, 1; '', NULL`, or `nothing`.
std::string spellRows(std::span<const tables::Row> rows);

} // namespace asap::runtime

#endif // ASAP_TOOLS_CHECK_ANSWER_H
