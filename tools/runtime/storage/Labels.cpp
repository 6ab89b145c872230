#include "tools/runtime/storage/Labels.h"

#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/math/EvaluationError.h"

#include <algorithm>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

namespace asap::runtime {

std::string_view labelValue(const LabelSet &labels, std::string_view name) {
  for (const auto &[key, value] : labels)
    if (key == name)
      return value;
  return {};
}

void setLabel(LabelSet &labels, std::string_view name, std::string_view value) {
  auto at = std::ranges::partition_point(
      labels, [&](const Label &label) { return label.first < name; });
  if (at != labels.end() && at->first == name)
    at = labels.erase(at);
  if (!value.empty())
    labels.emplace(at, name, value);
}

LabelSet withoutName(LabelSet labels) {
  std::erase_if(labels, [](const Label &label) {
    return label.first == metricNameLabel || label.first == "__type__" ||
           label.first == "__unit__";
  });
  return labels;
}

bool Grouping::keeps(std::string_view label) const {
  return llvm::is_contained(keys, label) != without;
}

LabelSet Grouping::select(LabelSet labels) const {
  std::erase_if(labels,
                [&](const Label &label) { return !keeps(label.first); });
  return labels;
}

LabelSet Grouping::groupOf(LabelSet labels) const {
  if (without)
    setLabel(labels, metricNameLabel, "");
  return select(std::move(labels));
}

void LabelIndex::reset(size_t limit) {
  if (++round == 0) {
    entries.clear();
    round = 1;
  }
  entries.resize(limit);
}

size_t ByLabels::operator()(const LabelSet *labels) const {
  return llvm::hash_combine_range(labels->begin(), labels->end());
}

int64_t itemNumber(const LabelSet &labels) {
  return int64_t(llvm::xxh3_64bits(formatSeries(labels)) >> 2);
}

int64_t LabelTable::itemOf(LabelId id) {
  auto [entry, isNew] = items.try_emplace(id);
  if (isNew) {
    entry->second = itemNumber(*sets[id]);
    idsOfItems[entry->second] = id;
  }
  return entry->second;
}

std::optional<LabelId> LabelTable::findItem(int64_t item) const {
  // Larger numbers include those that the map reserves.
  auto found = item >> 62 ? idsOfItems.end() : idsOfItems.find(item);
  return found == idsOfItems.end() ? std::nullopt
                                   : std::optional(found->second);
}

LabelId LabelTable::intern(const LabelSet &labels) {
  auto known = ids.find(&labels);
  return known != ids.end() ? known->second
                            : add(std::make_shared<const LabelSet>(labels));
}

LabelId
LabelTable::internShared(const std::shared_ptr<const LabelSet> &labels) {
  auto known = ids.find(labels.get());
  return known != ids.end() ? known->second : add(labels);
}

LabelId LabelTable::add(std::shared_ptr<const LabelSet> labels) {
  if (unused.empty()) {
    unused.push_back(sets.size());
    sets.emplace_back();
  }
  LabelId id = unused.back();
  unused.pop_back();
  sets[id] = std::move(labels);
  ids.emplace(sets[id].get(), id);
  return id;
}

void LabelTable::keepOnly(const LabelColumn &live) {
  LabelIndex &kept = scratchIndex();
  kept.insert(empty, 0);
  for (LabelId id : live)
    kept.insert(id, 0);
  for (LabelId id = 0; id < sets.size(); ++id) {
    if (!sets[id] || kept.find(id) != LabelIndex::none)
      continue;
    ids.erase(sets[id].get());
    sets[id].reset();
    unused.push_back(id);
  }
  items.clear();
  idsOfItems.clear();
  ++collections;
}

LabelIndex &LabelTable::scratchIndex() {
  scratch.reset(sets.size());
  return scratch;
}

void LabelTable::requireDistinct(const LabelColumn &column) {
  LabelIndex &seen = scratchIndex();
  for (uint32_t row = 0; row < column.size(); ++row)
    if (seen.insert(column[row], row) != row)
      throw EvaluationError("two series of a result have the same labels, " +
                            formatSeries((*this)[column[row]]));
}

LabelMap mapLabels(LabelTable &table,
                   std::function<LabelSet(const LabelSet &)> change) {
  return {table, [&table, change = std::move(change)](const LabelSet &labels) {
            return table.intern(change(labels));
          }};
}

Groups::Groups(LabelTable &table, const LabelColumn &column)
    : ofRow(column.size()) {
  LabelIndex &index = table.scratchIndex();
  for (size_t row = 0; row < column.size(); ++row) {
    ofRow[row] = index.insert(column[row], labels.size());
    if (ofRow[row] == labels.size())
      labels.push_back(column[row]);
  }
}

} // namespace asap::runtime
