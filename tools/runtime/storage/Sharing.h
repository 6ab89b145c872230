// Containers whose copies are cheap, and stay as they were while one writer
// changes the original. Snapshots are made of them.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_SHARING_H
#define ASAP_TOOLS_RUNTIME_STORAGE_SHARING_H

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

namespace asap::runtime {

/// A number above 0 that no other call in this process gives.
inline uint64_t uniqueNumber() {
  static std::atomic<uint64_t> last = 0;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

/// Copy on write: a value that is copied only if it is changed while shared.
template <typename T>
class Cow {
public:
  /// Holds nothing.
  Cow() = default;
  template <typename... Arguments>
  static Cow make(Arguments &&...arguments) {
    return Cow(std::make_shared<T>(std::forward<Arguments>(arguments)...));
  }

  const T &operator*() const { return *value; }
  const T *operator->() const { return value.get(); }
  std::weak_ptr<const T> watch() const { return value; }

  /// The reference is good until this is next copied.
  T &edit() {
    if (value.use_count() > 1)
      value = std::make_shared<T>(*value);
    else
      // Reading the count orders nothing. Changing it puts what follows after
      // the last reads of a thread that has just let go.
      std::shared_ptr<T>(value).reset();
    return *value;
  }

private:
  explicit Cow(std::shared_ptr<T> value) : value(std::move(value)) {}

  std::shared_ptr<T> value;
};

/// A queue whose copies share its array. Appending writes only past the end of
/// every earlier copy, so only the newest copy may be changed.
template <typename T>
class SharedLog {
public:
  std::span<const T> view() const { return {items.get() + first, size()}; }
  size_t size() const { return end - first; }
  bool empty() const { return first == end; }
  const T &operator[](size_t index) const { return items[first + index]; }
  const T &back() const { return items[end - 1]; }
  size_t bytes() const { return capacity * sizeof(T); }

  void append(std::span<const T> more) {
    if (end + more.size() > capacity) {
      // A quarter spare keeps both the waste and the copying small.
      size_t needed = size() + more.size();
      repack(needed + needed / 4 + 128 / sizeof(T));
    }
    std::ranges::copy(more, items.get() + end);
    end += more.size();
  }
  void append(const T &one) { append({&one, 1}); }

  void dropFront(size_t count) {
    first += count;
    if (count > 0 && (empty() || capacity > 6 * size() + 64))
      repack(size());
  }
  void keepFront(size_t count) {
    if (count == size())
      return;
    end = first + count;
    repack(count);
  }

private:
  void repack(size_t newCapacity) {
    std::shared_ptr<T[]> packed;
    if (newCapacity > 0) {
      packed = std::make_shared_for_overwrite<T[]>(newCapacity);
      std::ranges::copy(view(), packed.get());
    }
    items = std::move(packed);
    end -= std::exchange(first, 0);
    capacity = newCapacity;
  }

  std::shared_ptr<T[]> items;
  uint32_t first = 0, end = 0, capacity = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_SHARING_H
