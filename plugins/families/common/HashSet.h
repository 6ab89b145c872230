// The set of hashes that a distinct count keeps, and its bytes.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_HASHSET_H
#define ASAP_PLUGINS_FAMILIES_COMMON_HASHSET_H

#include "plugins/families/common/HashTable.h"
#include "plugins/sdk/Encoding.h"

namespace asap::common {

using HashSet = HashTable<>;

inline void writeHashes(const HashSet &hashes, sdk::Writer &out) {
  out.varint(hashes.size());
  for (HashSet::Entry entry : hashes.sorted())
    out.word(entry.key);
}

/// Refuses a hash above `greatest`.
inline HashSet readHashes(sdk::Reader &in, uint64_t greatest = UINT64_MAX) {
  size_t left = in.length(sizeof(uint64_t));
  HashSet hashes = left ? HashSet(left) : HashSet();
  for (uint64_t last = 0; left > 0; --left) {
    uint64_t hash = in.word();
    sdk::Reader::require(hash > std::exchange(last, hash) && hash <= greatest);
    hashes[hash];
  }
  return hashes;
}

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_HASHSET_H
