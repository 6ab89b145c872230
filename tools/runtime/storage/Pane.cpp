#include "tools/runtime/storage/Pane.h"

namespace asap::runtime {

void copyState(StateArray &to, size_t toSlot, const StateArray &from,
               size_t fromSlot) {
  check(from.serialize(fromSlot).and_then(
      [&](const std::string &bytes) { return to.deserialize(toSlot, bytes); }));
}

Pane::Pane(const Pane &other)
    : kernel(other.kernel), states(kernel, other.states.size()),
      extent(other.extent), layout(other.layout), counts(other.counts),
      layoutBytes(other.layoutBytes), stateBytes(other.stateBytes) {
  if (kernel->family().mergeRule() != MergeRule::None)
    check(states.merge(other.states));
  else
    for (size_t slot = 0; slot < states.size(); ++slot)
      copyState(states, slot, other.states, slot);
}

size_t OpenPane::slotOf(StateKey key) {
  auto [entry, isNew] = slots.try_emplace(key, slots.size());
  if (isNew)
    layout.edit().keys.push_back(key);
  return entry->second;
}

void OpenPane::absorb(const Pane &later, const StateKeys *live) {
  std::optional<StateArray> room;
  const StateArray &source = later.load(room);
  const std::vector<StateKey> &keys = later.layout->keys;
  if (keys == layout->keys && later.counts.empty())
    return check(states.merge(source));
  std::vector<size_t> to, from;
  for (size_t slot = 0; slot < keys.size(); ++slot)
    if (!live || live->isLive(keys[slot])) {
      to.push_back(slotOf(keys[slot]));
      from.push_back(slot);
    }
  states.resize(slots.size());
  if (!to.empty())
    check(states.merge(source, to, from));
  if (later.counts.empty())
    return;
  counts.resize(slots.size());
  for (size_t i = 0; i < to.size(); ++i)
    counts[to[i]] += later.counts[from[i]];
}

} // namespace asap::runtime
