#include "plugins/host/StateArray.h"

#include <algorithm>
#include <new>

namespace asap {
namespace {

constexpr AsapError outOfMemory = "out of memory";
constexpr AsapError noSuchSlot = "a slot is out of range";
constexpr AsapError unevenLists = "the lists of slots differ in length";

void appendColumn(ItemColumn &out, const AsapColumn &column, size_t count) {
  for (size_t row = 0; row < count; ++row) {
    bool isNull = column.nulls && column.nulls[row];
    out.nulls.push_back(isNull);
    if (column.type == AsapTypeInt64) {
      out.integers.push_back(static_cast<const int64_t *>(column.data)[row]);
    } else if (column.type == AsapTypeDouble) {
      out.reals.push_back(static_cast<const double *>(column.data)[row]);
    } else if (isNull) {
      out.texts.emplace_back();
    } else {
      AsapBytes text = static_cast<const AsapBytes *>(column.data)[row];
      out.texts.emplace_back(text.data, text.data + text.length);
    }
  }
}

AsapError appendResults(void *context, const AsapResults *rows) try {
  auto &out = *static_cast<Estimates *>(context);
  if (rows->count == 0)
    return nullptr;
  std::span items(rows->items, rows->itemColumnCount);
  if (out.values.empty())
    for (const AsapColumn &column : items)
      out.items.push_back({column.type});
  if (!std::ranges::equal(items, out.items, {}, &AsapColumn::type,
                          &ItemColumn::type))
    return "the result rows differ in their item columns";
  for (size_t i = 0; i < items.size(); ++i)
    appendColumn(out.items[i], items[i], rows->count);
  out.positions.insert(out.positions.end(), rows->positions,
                       rows->positions + rows->count);
  out.values.insert(out.values.end(), rows->values, rows->values + rows->count);
  if (rows->nulls)
    out.nulls.insert(out.nulls.end(), rows->nulls, rows->nulls + rows->count);
  else
    out.nulls.resize(out.values.size());
  return nullptr;
} catch (const std::bad_alloc &) {
  return outOfMemory;
}

AsapError appendBytes(void *context, const char *data, size_t length) try {
  static_cast<std::string *>(context)->append(data, length);
  return nullptr;
} catch (const std::bad_alloc &) {
  return outOfMemory;
}

} // namespace

tl::expected<std::shared_ptr<Kernel>, std::string>
Kernel::create(const Family &family, const Params &params, uint64_t seed) {
  if (auto valid = family.validate(params); !valid)
    return tl::unexpected(valid.error());
  void *handle = nullptr;
  size_t slotSize = 0;
  if (AsapError error =
          family.abi.createKernel(params.data(), seed, &handle, &slotSize))
    return tl::unexpected(std::string(family.name()) + ": " + error);
  std::shared_ptr<Kernel> kernel(new Kernel(family, params, seed));
  kernel->handle = handle;
  kernel->slotSize = slotSize;
  if (slotSize == 0)
    return tl::unexpected(std::string(family.name()) +
                          ": its slots have no size");
  return kernel;
}

Kernel::~Kernel() { owner.abi.destroyKernel(handle); }

StateArray::StateArray(std::shared_ptr<Kernel> kernel, size_t size)
    : kernel(std::move(kernel)) {
  resize(size);
}

StateArray::StateArray(StateArray &&other) noexcept = default;

StateArray &StateArray::operator=(StateArray &&other) noexcept {
  kernel.swap(other.kernel);
  storage.swap(other.storage);
  return *this;
}

StateArray::~StateArray() {
  if (!storage.empty())
    abi().destroy(kernel->handle, storage.data(), size());
}

void StateArray::resize(size_t newSize) {
  size_t oldSize = size(), slotSize = kernel->slotSize;
  if (newSize < oldSize)
    abi().destroy(kernel->handle, &storage[newSize * slotSize],
                  oldSize - newSize);
  storage.resize(newSize * slotSize);
  if (newSize > oldSize)
    abi().init(kernel->handle, &storage[oldSize * slotSize], newSize - oldSize,
               kernel->nextId.fetch_add(newSize - oldSize));
}

void StateArray::reset(size_t slot) {
  void *state = &storage[slot * kernel->slotSize];
  abi().destroy(kernel->handle, state, 1);
  abi().init(kernel->handle, state, 1, kernel->nextId++);
}

StateArray::Status StateArray::check(AsapError error) const {
  if (error)
    return tl::unexpected(std::string(abi().name) + ": " + error);
  return {};
}

StateArray::Status StateArray::checkSlots(const size_t *slots,
                                          size_t count) const {
  size_t limit = size();
  bool inRange = slots ? std::all_of(slots, slots + count,
                                     [&](size_t slot) { return slot < limit; })
                       : count <= limit;
  return check(inRange ? nullptr : noSuchSlot);
}

StateArray::Status StateArray::apply(decltype(AsapFamily::update) function,
                                     std::span<const AsapRun> runs,
                                     const uint8_t *nulls,
                                     std::span<const AsapColumn> items,
                                     size_t groupColumns) {
  const Family &family = kernel->owner;
  if (groupColumns != 0 && !family.holdsAllGroups())
    return check("it takes a state for each group, and no group columns");
  if (groupColumns > items.size())
    return check("there are more group columns than item columns");
  if (family.takesItems() && groupColumns == items.size() && !runs.empty())
    return check("rows must have an item");
  size_t limit = size();
  for (const AsapRun &run : runs)
    if (run.slot >= limit)
      return check(noSuchSlot);
  AsapBatch batch{sizeof(AsapBatch), runs.data(),  runs.size(), nulls,
                  items.data(),      items.size(), groupColumns};
  return check(function(kernel->handle, storage.data(), &batch));
}

StateArray::Status StateArray::update(std::span<const AsapRun> runs,
                                      const uint8_t *nulls,
                                      std::span<const AsapColumn> items,
                                      size_t groupColumns) {
  auto holdsSamples = [](const AsapRun &run) {
    return run.times && run.values;
  };
  if (!kernel->owner.takesItems() || !items.empty() || nulls ||
      !std::ranges::all_of(runs, holdsSamples))
    return apply(abi().update, runs, nulls, items, groupColumns);
  // A series' samples have no item columns, so each value is the item.
  for (const AsapRun &run : runs) {
    AsapRun rows{run.slot, run.count, run.times, nullptr, 0};
    AsapColumn values{AsapTypeDouble, run.values, nullptr};
    if (Status done = apply(abi().update, {&rows, 1}, nullptr, {&values, 1},
                            groupColumns);
        !done)
      return done;
  }
  return {};
}

StateArray::Status StateArray::remove(std::span<const AsapRun> runs,
                                      const uint8_t *nulls,
                                      std::span<const AsapColumn> items,
                                      size_t groupColumns) {
  if (!kernel->owner.deletes())
    return check("it cannot delete rows");
  return apply(abi().remove, runs, nulls, items, groupColumns);
}

StateArray::Status StateArray::combine(bool subtracting,
                                       const StateArray &source,
                                       const AsapPairs &pairs) {
  if (subtracting && !kernel->owner.subtracts())
    return check("it cannot subtract states");
  if (!subtracting && kernel->owner.mergeRule() == MergeRule::None)
    return check("it cannot merge states");
  const Kernel &other = *source.kernel;
  if (&other != kernel.get() &&
      (other.owner.name() != kernel->owner.name() ||
       other.params != kernel->params || other.seed != kernel->seed))
    return check("the states differ in family, parameters or seed");
  if (auto valid = checkSlots(pairs.to, pairs.count); !valid)
    return valid;
  if (auto valid = source.checkSlots(pairs.from, pairs.count); !valid)
    return valid;
  if (&source == this)
    for (size_t i = 0; i < pairs.count; ++i)
      if (!pairs.to || pairs.to[i] == pairs.from[i])
        return check("a state cannot be combined with itself");
  return check((subtracting ? abi().subtract : abi().merge)(
      kernel->handle, storage.data(), source.storage.data(), &pairs));
}

StateArray::Status StateArray::merge(const StateArray &source) {
  return combine(false, source, {nullptr, nullptr, source.size()});
}

StateArray::Status StateArray::merge(const StateArray &source, Slots to,
                                     Slots from) {
  if (to.size() != from.size())
    return check(unevenLists);
  return combine(false, source, {to.data(), from.data(), to.size()});
}

StateArray::Status StateArray::subtract(const StateArray &source) {
  return combine(true, source, {nullptr, nullptr, source.size()});
}

StateArray::Status StateArray::subtract(const StateArray &source, Slots to,
                                        Slots from) {
  if (to.size() != from.size())
    return check(unevenLists);
  return combine(true, source, {to.data(), from.data(), to.size()});
}

StateArray::Status StateArray::read(const EstimateRequest &request,
                                    const size_t *slots, size_t count,
                                    Estimates &out) const {
  out.positions.clear();
  out.values.clear();
  out.nulls.clear();
  out.items.clear();
  auto statistic =
      kernel->owner.resolve(request.statistic, request.arguments.size());
  if (!statistic)
    return tl::unexpected(statistic.error());
  if (auto valid = checkSlots(slots, count); !valid)
    return valid;
  AsapRead asked{sizeof(AsapRead),
                 *statistic,
                 request.language,
                 request.arguments.data(),
                 request.window,
                 slots,
                 count,
                 request.time.value_or(request.window.end),
                 request.item.data(),
                 request.item.size(),
                 request.extrapolation};
  return check(abi().estimate(kernel->handle, storage.data(), &asked,
                              appendResults, &out));
}

StateArray::Status StateArray::estimate(const EstimateRequest &request,
                                        Estimates &out) const {
  return read(request, nullptr, size(), out);
}

StateArray::Status StateArray::estimate(const EstimateRequest &request,
                                        Slots slots, Estimates &out) const {
  return read(request, slots.data(), slots.size(), out);
}

tl::expected<std::string, std::string>
StateArray::serialize(size_t slot) const {
  std::string bytes;
  Status written =
      check(slot >= size() ? noSuchSlot
                           : abi().serialize(kernel->handle,
                                             &storage[slot * kernel->slotSize],
                                             appendBytes, &bytes));
  if (!written)
    return tl::unexpected(written.error());
  return bytes;
}

StateArray::Status StateArray::deserialize(size_t slot,
                                           std::string_view bytes) {
  if (slot >= size())
    return check(noSuchSlot);
  return check(abi().deserialize(kernel->handle,
                                 &storage[slot * kernel->slotSize],
                                 bytes.data(), bytes.size()));
}

size_t StateArray::bytes() const {
  return storage.size() +
         abi().heapBytes(kernel->handle, storage.data(), size());
}

} // namespace asap
