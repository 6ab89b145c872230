// The operators that order the rows of a vector, or pick some from each group.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_RANKING_H
#define ASAP_TOOLS_RUNTIME_EXEC_RANKING_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

/// NaN comes last in either direction.
std::weak_ordering compareValues(double a, double b, bool descending);

struct SortKey {
  /// Without one, the key is the value.
  std::optional<std::string> label;
  bool descending;
};

Compute<Vector> sortRows(Context &context, VectorNode &input,
                         std::vector<SortKey> keys);

enum class Pick { Greatest, Least, First };

/// Whether row `a` is picked before row `b`. Ties go by labels, since the order
/// of rows depends on how a plan computes them.
bool ranksBefore(const Vector &rows, uint32_t a, uint32_t b, Pick pick,
                 const LabelTable &table);

/// `topk`, `bottomk` and `limitk`. It
/// keeps a heap of k rows, unless it `sorts` each group whole.
Compute<Vector> pickRows(Context &context, VectorNode &input,
                         const Grouping &grouping, Pick pick, Formula k,
                         bool sorts);

/// `limit_ratio`, which goes by a hash of each series' labels.
Compute<Vector> sampleRows(Context &context, VectorNode &input, Formula ratio);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_RANKING_H
