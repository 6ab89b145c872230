// Builds states of families that take items or hold all groups. The kernel gets
// items and groups as their `itemNumber`.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_ITEMS_H
#define ASAP_TOOLS_RUNTIME_EXEC_ITEMS_H

#include "tools/runtime/exec/Node.h"

#include <cmath>

namespace asap::runtime {

struct ItemUpdate {
  /// The labels that make a series' item, if the family takes items.
  std::optional<Grouping> item;
  /// The weight of every row, in place of its value.
  std::optional<double> weight;
  /// The replay stops if one group has more items, as a guarantee relies on it.
  double maxItems = INFINITY;
};

/// A family that holds all groups gets one state, with no labels.
Compute<States> summarizeItems(Context &context, VectorNode &input,
                               const Grouping &grouping,
                               const ItemUpdate &update,
                               std::shared_ptr<Kernel> kernel);

/// The label set that one row of a family's result names.
LabelId itemOf(const LabelTable &table, const ItemColumn &column, size_t row);
/// The labels of a group and of one of its items, together.
LabelId withItem(LabelTable &table, LabelId group, LabelId item);

/// Adds to the labels of each result row those of its group and its item.
void addItemLabels(LabelTable &table, const Estimates &rows,
                   LabelColumn &labels);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_ITEMS_H
