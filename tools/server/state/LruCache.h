// A map that stays within a budget of bytes.

#ifndef ASAP_TOOLS_SERVER_STATE_LRUCACHE_H
#define ASAP_TOOLS_SERVER_STATE_LRUCACHE_H

#include <list>
#include <map>
#include <mutex>
#include <optional>

namespace asap::server {

/// Drops what was used least recently. Any thread may use it.
template <typename Key, typename Value>
class LruCache {
public:
  explicit LruCache(size_t budget) : budget(budget) {}

  std::optional<Value> find(const Key &key) {
    std::lock_guard lock(mutex);
    auto found = places.find(key);
    if (found == places.end())
      return std::nullopt;
    entries.splice(entries.begin(), entries, found->second);
    return found->second->value;
  }

  /// As `find`, but it does not count as a use.
  std::optional<Value> peek(const Key &key) const {
    std::lock_guard lock(mutex);
    auto found = places.find(key);
    return found == places.end() ? std::nullopt
                                 : std::optional(found->second->value);
  }

  /// Removes the entry, and gives its value.
  std::optional<Value> take(const Key &key) {
    std::lock_guard lock(mutex);
    return remove(key);
  }

  /// A value that is larger than the budget only removes the old one.
  void put(const Key &key, Value value, size_t bytes) {
    std::lock_guard lock(mutex);
    remove(key);
    if (bytes > budget)
      return;
    entries.push_front({key, std::move(value), bytes});
    places.emplace(key, entries.begin());
    for (held += bytes; held > budget;)
      remove(Key(entries.back().key));
  }

  /// The entry whose key follows `key`, going round. It does not count as a
  /// use.
  std::optional<std::pair<Key, Value>> after(const Key &key) const {
    std::lock_guard lock(mutex);
    if (places.empty())
      return std::nullopt;
    auto next = places.upper_bound(key);
    const Entry &entry =
        *(next == places.end() ? places.begin() : next)->second;
    return std::pair(entry.key, entry.value);
  }

  void clear() {
    std::lock_guard lock(mutex);
    places.clear();
    entries.clear();
    held = 0;
  }

  size_t bytes() const {
    std::lock_guard lock(mutex);
    return held;
  }

private:
  struct Entry {
    Key key;
    Value value;
    size_t bytes;
  };

  std::optional<Value> remove(const Key &key) {
    auto place = places.extract(key);
    if (!place)
      return std::nullopt;
    Value value = std::move(place.mapped()->value);
    held -= place.mapped()->bytes;
    entries.erase(place.mapped());
    return value;
  }

  const size_t budget;
  mutable std::mutex mutex;
  /// The most recent first.
  std::list<Entry> entries;
  std::map<Key, typename std::list<Entry>::iterator> places;
  size_t held = 0;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_LRUCACHE_H
