// Runs a family's kernel over a growable array of states.

#ifndef ASAP_PLUGINS_HOST_STATEARRAY_H
#define ASAP_PLUGINS_HOST_STATEARRAY_H

#include "plugins/host/Family.h"

#include <atomic>
#include <span>

namespace asap {

/// A family with its parameters fixed. Share one among all the arrays that will
/// be merged: it gives each state a distinct id, so that their random choices
/// are independent. It keeps the library loaded.
class Kernel {
public:
  static tl::expected<std::shared_ptr<Kernel>, std::string>
  create(const Family &family, const Params &params, uint64_t seed = 0);

  Kernel(const Kernel &) = delete;
  Kernel &operator=(const Kernel &) = delete;
  ~Kernel();

  const Family &family() const { return owner; }

private:
  friend class StateArray;

  Kernel(Family family, Params params, uint64_t seed)
      : owner(std::move(family)), params(std::move(params)), seed(seed) {}

  Family owner;
  Params params;
  uint64_t seed;
  void *handle = nullptr;
  size_t slotSize = 0;
  std::atomic<uint64_t> nextId = 0;
};

struct EstimateRequest {
  std::string_view statistic;
  std::span<const double> arguments;
  /// The whole window, in milliseconds. PromQL's is `{start, end, 0, 1}`.
  AsapWindow window{};
  int32_t language = AsapLanguagePromQL;
  /// The evaluation time, if it is not the window's end.
  std::optional<int64_t> time;
  /// The one row of the item that `frequency` asks about, without any group.
  std::span<const AsapColumn> item;
  int32_t extrapolation = AsapExtrapolationCurrent;
};

/// One field of the items that result rows name. Only the vector of its type is
/// filled, with an entry for each row.
struct ItemColumn {
  int32_t type = AsapTypeInt64;
  std::vector<int64_t> integers;
  std::vector<double> reals;
  std::vector<std::string> texts;
  std::vector<uint8_t> nulls;
};

// The planner has a class of this name too, and their symbols must differ.
inline namespace host {
/// Result rows, in the order of the states read. A state may give none.
struct Estimates {
  /// Which of the states read gave each row: its slot, if all were read.
  std::vector<size_t> positions;
  std::vector<double> values;
  /// Nonzero marks an SQL NULL.
  std::vector<uint8_t> nulls;
  /// Each row's group, if the state holds all groups, and then its item, if the
  /// statistic names items. Empty if there are no rows.
  std::vector<ItemColumn> items;
};
} // namespace host

/// If an update, merge or subtraction fails, its target states are invalid
/// until they are reset.
class StateArray {
public:
  using Status = tl::expected<void, std::string>;
  using Slots = std::span<const size_t>;

  explicit StateArray(std::shared_ptr<Kernel> kernel, size_t size = 0);
  StateArray(StateArray &&other) noexcept;
  StateArray &operator=(StateArray &&other) noexcept;
  ~StateArray();

  size_t size() const { return storage.size() / kernel->slotSize; }
  /// New states are empty. Growth takes amortised constant time.
  void resize(size_t newSize);
  /// Empties one state.
  void reset(size_t slot);

  /// Absorbs runs of `{slot, count, times, values}`. `nulls` and `items` are
  /// indexed from each run's `firstRow`. If the family holds all groups, the
  /// first `groupColumns` of `items` are the group.
  Status update(std::span<const AsapRun> runs, const uint8_t *nulls = nullptr,
                std::span<const AsapColumn> items = {},
                size_t groupColumns = 0);
  /// Takes out rows that were put in.
  Status remove(std::span<const AsapRun> runs, const uint8_t *nulls = nullptr,
                std::span<const AsapColumn> items = {},
                size_t groupColumns = 0);

  /// Folds each state of `source`, which may be shorter, into the same slot
  /// here. For an ordered family, the source's rows are the later ones.
  Status merge(const StateArray &source);
  /// Folds `source[from[i]]` into slot `to[i]`, in order.
  Status merge(const StateArray &source, Slots to, Slots from);
  Status subtract(const StateArray &source);
  Status subtract(const StateArray &source, Slots to, Slots from);

  /// Reads every state, or those in `slots`. Replaces the contents of `out`.
  Status estimate(const EstimateRequest &request, Estimates &out) const;
  Status estimate(const EstimateRequest &request, Slots slots,
                  Estimates &out) const;

  tl::expected<std::string, std::string> serialize(size_t slot) const;
  /// Refuses damaged bytes, and then leaves the state as it was.
  Status deserialize(size_t slot, std::string_view bytes);

  /// The memory of the states, including what they own on the heap.
  size_t bytes() const;

private:
  const AsapFamily &abi() const { return kernel->owner.abi; }
  Status check(AsapError error) const;
  Status checkSlots(const size_t *slots, size_t count) const;
  Status apply(decltype(AsapFamily::update) function,
               std::span<const AsapRun> runs, const uint8_t *nulls,
               std::span<const AsapColumn> items, size_t groupColumns);
  Status combine(bool subtracting, const StateArray &source,
                 const AsapPairs &pairs);
  Status read(const EstimateRequest &request, const size_t *slots, size_t count,
              Estimates &out) const;

  std::shared_ptr<Kernel> kernel;
  std::vector<char> storage;
};

} // namespace asap

#endif // ASAP_PLUGINS_HOST_STATEARRAY_H
