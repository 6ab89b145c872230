#include "tools/runtime/exec/Items.h"

#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/exec/WindowRows.h"
#include "tools/runtime/math/EvaluationError.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace asap::runtime {

/// Moves to `odd` each row of an item that has an odd weight, so that the item
/// holds no place in the family's ranking. Returns whether each row is left.
static std::vector<bool> setAside(const std::vector<double> &weights,
                                  const LabelColumn &groups,
                                  const LabelColumn &items, OddWeightTest isOdd,
                                  std::vector<OddWeight> &odd) {
  llvm::DenseSet<std::pair<LabelId, LabelId>> oddItems;
  for (auto [weight, group, item] : llvm::zip(weights, groups, items))
    if (isOdd(weight))
      oddItems.insert({group, item});
  std::vector<bool> isLeft(weights.size(), true);
  if (!oddItems.empty())
    for (auto [row, weight, group, item] :
         llvm::enumerate(weights, groups, items))
      if (oddItems.contains({group, item})) {
        odd.push_back({group, item, weight});
        isLeft[row] = false;
      }
  return isLeft;
}

Compute<States> summarizeItems(Context &context, VectorNode &input,
                               const Grouping &grouping,
                               const ItemUpdate &update,
                               std::shared_ptr<Kernel> kernel) {
  return [&table = context.labels, &input, update, kernel = std::move(kernel),
          toGroups = mapToGroups(context, grouping),
          toItems = mapToGroups(context, update.item.value_or(Grouping()))](
             const Moment &at) mutable {
    Shared<Vector> rows = update.item ? input.at(at) : floatsOf(input.at(at));
    const LabelColumn &groupOfRow = toGroups(rows->labels);
    Groups groups(table, groupOfRow);
    bool isShared = kernel->family().holdsAllGroups();

    std::vector<double> weights =
        update.weight ? std::vector(rows->size(), *update.weight)
                      : rows->values;
    std::vector<OddWeight> odd;
    std::vector<bool> isLeft(rows->size(), true);
    std::vector<int64_t> groupIds, itemIds;
    std::vector<AsapColumn> columns;
    if (isShared) {
      for (LabelId group : groupOfRow)
        groupIds.push_back(table.itemOf(group));
      columns.push_back({AsapTypeInt64, groupIds.data(), nullptr});
    }
    if (update.item) {
      const LabelColumn &items = toItems(rows->labels);
      checkItemCounts(table, groups, items, update.maxItems);
      isLeft = setAside(weights, groupOfRow, items,
                        OddWeightTest(kernel->family()), odd);
      for (LabelId item : items)
        itemIds.push_back(table.itemOf(item));
      columns.push_back({AsapTypeInt64, itemIds.data(), nullptr});
    }

    std::vector<AsapRun> runs;
    for (size_t row = 0; row < rows->size(); ++row) {
      size_t slot = isShared ? 0 : groups.ofRow[row];
      if (!isLeft[row])
        continue;
      if (runs.empty() || runs.back().slot != slot || !isLeft[row - 1])
        runs.push_back({slot, 0, nullptr, &weights[row], row});
      ++runs.back().count;
    }
    if (isShared)
      groups.labels.assign(runs.empty() ? 0 : 1, LabelTable::empty);
    StateArray states(kernel, groups.labels.size());
    if (!runs.empty())
      check(states.update(runs, nullptr, columns, isShared));
    return share(States{at.time - 1, at.time, false, std::move(groups.labels),
                        std::move(states), std::move(odd)});
  };
}

LabelId itemOf(const LabelTable &table, const ItemColumn &column, size_t row) {
  std::optional<LabelId> item = row < column.integers.size()
                                    ? table.findItem(column.integers[row])
                                    : std::nullopt;
  if (!item)
    throw ReplayError("a family returned an item that it was not given");
  return *item;
}

LabelId withItem(LabelTable &table, LabelId group, LabelId item) {
  LabelSet all = table[group];
  for (const auto &[name, value] : table[item])
    setLabel(all, name, value);
  return table.intern(all);
}

void addItemLabels(LabelTable &table, const Estimates &rows,
                   LabelColumn &labels) {
  for (const ItemColumn &column : rows.items)
    for (size_t row = 0; row < labels.size(); ++row)
      labels[row] = withItem(table, labels[row], itemOf(table, column, row));
}

} // namespace asap::runtime
