// The groups that a state for all groups has seen, in order of appearance.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_GROUPS_H
#define ASAP_PLUGINS_FAMILIES_COMMON_GROUPS_H

#include "plugins/families/common/HashTable.h"
#include "plugins/sdk/Items.h"

namespace asap::common {

/// How many groups to plan for, when nothing is promised.
inline double groupsAmong(double rows, const AsapPromises &promises) {
  return std::min(rows, std::isfinite(promises.maxGroups)
                            ? std::max(1.0, promises.maxGroups)
                            : 100);
}

template <typename Value = Nothing>
class Groups {
public:
  struct Group {
    uint64_t hash;
    /// As sdk::encodeItem gives it.
    std::string key;
    [[no_unique_address]] Value value{};
  };

  static double bytesFor(double count) {
    return count * 1.25 * sizeof(Group) + HashTable<uint32_t>::bytesFor(count);
  }

  const std::vector<Group> &all() const { return groups; }

  const Value *find(uint64_t hash) const {
    const uint32_t *id = ids.find(hash);
    return id ? &groups[*id].value : nullptr;
  }

  /// `encode` is called only for a group that is new.
  template <typename Encode>
  Value &at(uint64_t hash, Encode encode) {
    if (const uint32_t *id = ids.find(hash))
      return groups[*id].value;
    ids[hash] = groups.size();
    return groups.emplace_back(Group{hash, encode()}).value;
  }

  size_t heapBytes() const {
    size_t bytes = groups.capacity() * sizeof(Group) + ids.heapBytes();
    for (const Group &group : groups) {
      if (group.key.capacity() > std::string().capacity())
        bytes += group.key.capacity();
      if constexpr (requires { group.value.heapBytes(); })
        bytes += group.value.heapBytes();
    }
    return bytes;
  }

  void write(sdk::Writer &out) const {
    out.varint(groups.size());
    for (const Group &group : groups) {
      out.word(group.hash);
      out.text(group.key);
      if constexpr (requires { group.value.write(out); })
        group.value.write(out);
    }
  }

  template <typename ReadValue>
  static Groups read(sdk::Reader &in, ReadValue readValue) {
    Groups result;
    for (size_t left = in.length(9); left > 0; --left) {
      uint64_t hash = in.word();
      sdk::Reader::require(hash != 0 && !result.ids.find(hash));
      Value &value = result.at(hash, [&] { return sdk::readItem(in); });
      value = readValue();
    }
    return result;
  }

private:
  std::vector<Group> groups;
  HashTable<uint32_t> ids;
};

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_GROUPS_H
