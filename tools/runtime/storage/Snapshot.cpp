#include "tools/runtime/storage/Snapshot.h"

#include "tools/runtime/storage/PaneChain.h"

namespace asap::runtime {

template <typename T, typename KeyOf>
static std::optional<size_t> findByKey(const std::vector<T> &stores,
                                       std::string_view key, KeyOf keyOf) {
  auto found = std::ranges::lower_bound(stores, key, {}, keyOf);
  if (found == stores.end() || keyOf(*found) != key)
    return std::nullopt;
  return found - stores.begin();
}

std::optional<size_t> Snapshot::findScan(std::string_view key) const {
  return findByKey(*scans, key, [](const Scan &scan) -> std::string_view {
    return scan.spec->key;
  });
}

std::optional<size_t> Snapshot::findChain(std::string_view key) const {
  return findByKey(*chains, key,
                   [](const Cow<PaneChain> &chain) -> std::string_view {
                     return chain->spec->key;
                   });
}

} // namespace asap::runtime
