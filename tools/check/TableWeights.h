// Checks an l1 or l2 guarantee of a relational query. The query as written is
// changed to give what the check needs: every item's true weight, or their
// norm.

#ifndef ASAP_TOOLS_CHECK_TABLEWEIGHTS_H
#define ASAP_TOOLS_CHECK_TABLEWEIGHTS_H

#include "dialects/pre/Ops.h"
#include "tools/check/Weights.h"
#include "tools/runtime/tables/Value.h"

namespace asap::runtime {

class TableWeights {
public:
  /// Changes `written`, which must be in a copy of its module, to output all
  /// that the top-k of `planned` picks from, or each frequency with its norm.
  /// Fails if `planned` is neither.
  static tl::expected<TableWeights, std::string> widen(pre::QueryOp written,
                                                       pre::QueryOp planned);

  /// `all` is the result of the changed query at the same time.
  Comparison compare(const tables::Rows &found, const tables::Rows &all,
                     const Guarantee &guarantee) const;

private:
  Weighed weigh(const tables::Row &row) const;

  /// The k of a top-k, or 0 if the query is a frequency.
  size_t k = 0;
  /// For each column of the query, whether it is the score. `widen` appends
  /// more columns: the score, and then the top-k's keys or the norm.
  std::vector<bool> isScore;
  /// The column that the query orders its rows by, greatest first.
  std::optional<size_t> descendingColumn;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_CHECK_TABLEWEIGHTS_H
