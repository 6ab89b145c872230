// Turns a plain C++ class into a family behind the C ABI, with its methods
// inlined into the loops over states. docs/reference/plugins.md lists the
// members that the class needs. They report an error by throwing; it stops
// here.

#ifndef ASAP_PLUGINS_SDK_FAMILYWRAPPER_H
#define ASAP_PLUGINS_SDK_FAMILYWRAPPER_H

#include "Encoding.h"
#include "Rows.h"

#include <cstdio>
#include <memory>
#include <type_traits>

namespace asap::sdk {

enum class MoreAccurate { WhenSmaller = -1, Neither = 0, WhenLarger = 1 };

constexpr AsapParameter integerParameter(const char *name, double min,
                                         double max, MoreAccurate direction) {
  return {sizeof(AsapParameter),          name, min, max, 1,
          static_cast<int32_t>(direction)};
}

constexpr AsapParameter realParameter(const char *name, double min, double max,
                                      MoreAccurate direction) {
  return {sizeof(AsapParameter),          name, min, max, 0,
          static_cast<int32_t>(direction)};
}

constexpr AsapStatistic statistic(const char *name, uint32_t argumentCount = 0,
                                  int32_t metric = AsapMetricExact) {
  return {sizeof(AsapStatistic), name, argumentCount, metric};
}

/// Runs `body`, and turns what it throws into an error.
template <typename Body>
AsapError guard(Body body) noexcept {
  static thread_local std::array<char, 512> message;
  try {
    body();
    return nullptr;
  } catch (const std::bad_alloc &) {
    return "out of memory";
  } catch (const std::exception &error) {
    std::snprintf(message.data(), message.size(), "%s", error.what());
    return message.data();
  } catch (...) {
    return "an unknown exception was thrown";
  }
}

/// A state that is plain data lives in its slot.
template <typename State>
class InlineSlot {
public:
  explicit InlineSlot(uint64_t id) {
    if constexpr (requires { state.seed(id); })
      state.seed(id);
  }
  State &edit() { return state; }
  const State &view() const { return state; }
  size_t heapBytes() const { return 0; }

private:
  State state{};
};

/// Any other lives on the heap from its first change, so that the host may move
/// its slot whatever it holds, and an empty one costs little.
template <typename State>
class HeapSlot {
public:
  explicit HeapSlot(uint64_t id) : id(id) {}
  State &edit() {
    if (!state) {
      state = std::make_unique<State>();
      if constexpr (requires { state->seed(id); })
        state->seed(id);
    }
    return *state;
  }
  void clear() { state.reset(); }
  const State &view() const {
    static const State empty{};
    return state ? *state : empty;
  }
  size_t heapBytes() const {
    return state ? sizeof(State) + state->heapBytes() : 0;
  }

private:
  std::unique_ptr<State> state;
  uint64_t id;
};

template <typename State>
using Slot = std::conditional_t<std::is_trivially_copyable_v<State>,
                                InlineSlot<State>, HeapSlot<State>>;

template <typename F>
class FamilyWrapper {
  using State = typename F::State;
  using StateSlot = Slot<State>;
  static_assert(alignof(StateSlot) <= alignof(std::max_align_t));

  struct Kernel {
    F family;
    uint64_t seed;
    /// Starts each checksum, so that another kernel's states are refused.
    uint64_t identity;
  };

  static const Kernel &kernelAt(const void *kernel) {
    return *static_cast<const Kernel *>(kernel);
  }
  static StateSlot &slotAt(void *slots, size_t index) {
    return static_cast<StateSlot *>(slots)[index];
  }
  static const StateSlot &slotAt(const void *slots, size_t index) {
    return static_cast<const StateSlot *>(slots)[index];
  }

  static AsapError createKernel(const double *params, uint64_t seed,
                                void **kernel, size_t *slotSize) {
    return guard([&] {
      Writer settings;
      settings.word(seed);
      if constexpr (requires { F::parameters; })
        for (size_t i = 0; i < F::parameters.size(); ++i)
          settings.real(params[i]);
      uint64_t identity = checksum(settings.bytes(), checksum(F::name));
      if constexpr (std::is_constructible_v<F, const double *, uint64_t>)
        *kernel = new Kernel{F(params, seed), seed, identity};
      else
        *kernel = new Kernel{F(), seed, identity};
      *slotSize = sizeof(StateSlot);
    });
  }

  static void init(const void *kernel, void *slots, size_t count,
                   uint64_t firstId) {
    // An odd multiplier keeps the states of different seeds far apart.
    firstId += kernelAt(kernel).seed * 0xd1342543de82ef95;
    for (size_t i = 0; i < count; ++i)
      new (static_cast<StateSlot *>(slots) + i) StateSlot(firstId + i);
  }

  template <bool Removing>
  static AsapError apply(const void *kernel, void *slots,
                         const AsapBatch *batch) {
    return guard([&] {
      const F &family = kernelAt(kernel).family;
      for (const AsapRun &run : std::span(batch->runs, batch->runCount))
        forEachStretch(*batch, run, [&](const Rows &rows) {
          if constexpr (Removing)
            family.remove(slotAt(slots, run.slot).edit(), rows);
          else
            family.update(slotAt(slots, run.slot).edit(), rows);
        });
    });
  }

  template <bool Subtracting>
  static AsapError combine(const void *kernel, void *to, const void *from,
                           const AsapPairs *pairs) {
    return guard([&, list = *pairs] {
      const F &family = kernelAt(kernel).family;
      for (size_t i = 0; i < list.count; ++i) {
        State &target = slotAt(to, list.to ? list.to[i] : i).edit();
        const State &source = slotAt(from, list.from ? list.from[i] : i).view();
        if constexpr (Subtracting)
          family.subtract(target, source);
        else
          family.merge(target, source);
      }
    });
  }

  static AsapError estimate(const void *kernel, const void *slots,
                            const AsapRead *read, AsapEmit emit,
                            void *context) {
    return guard([&] {
      const F &family = kernelAt(kernel).family;
      Output out(read->language, emit, context);
      for (size_t i = 0; i < read->count; ++i) {
        out.position = i;
        family.estimate(slotAt(slots, read->slots ? read->slots[i] : i).view(),
                        *read, out);
      }
      out.flush();
    });
  }

  static AsapError serialize(const void *kernel, const void *slot,
                             AsapWrite write, void *context) {
    return guard([&] {
      Writer out;
      out.varint(F::formatVersion);
      kernelAt(kernel).family.write(slotAt(slot, 0).view(), out);
      out.word(checksum(out.bytes(), kernelAt(kernel).identity));
      if (AsapError error =
              write(context, out.bytes().data(), out.bytes().size()))
        throw std::runtime_error(error);
    });
  }

  static AsapError deserialize(const void *kernel, void *slot, const char *data,
                               size_t length) {
    return guard([&] {
      Reader::require(length > sizeof(uint64_t));
      std::string_view body(data, length - sizeof(uint64_t));
      if (Reader({data + body.size(), sizeof(uint64_t)}).word() !=
          checksum(body, kernelAt(kernel).identity))
        throw std::runtime_error("the serialized state is damaged, or was made "
                                 "with another family, parameters or seed");
      Reader in(body);
      if (uint64_t version = in.varint(); version != F::formatVersion)
        throw std::runtime_error("the serialized state has format version " +
                                 std::to_string(version) +
                                 ", and this library reads version " +
                                 std::to_string(F::formatVersion));
      State state = kernelAt(kernel).family.read(in);
      Reader::require(in.atEnd());
      if constexpr (requires {
                      slotAt(slot, 0).clear();
                      state.seed(0);
                    }) {
        // A state that never changed has no seed yet, and takes its new slot's.
        Writer untouched;
        untouched.varint(F::formatVersion);
        kernelAt(kernel).family.write(State{}, untouched);
        if (body == untouched.bytes())
          return slotAt(slot, 0).clear();
      }
      slotAt(slot, 0).edit() = std::move(state);
    });
  }

  static size_t heapBytes(const void *, const void *slots, size_t count) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; ++i)
      bytes += slotAt(slots, i).heapBytes();
    return bytes;
  }

  static constexpr void describePlanning(AsapFamily &abi) {
    if constexpr (requires { F::parameters; }) {
      abi.parameters = F::parameters.data();
      abi.parameterCount = F::parameters.size();
      abi.sizeFor = [](const AsapQuestion *question, double error,
                       double failure, double *params) {
        return guard([&] { F::sizeFor(*question, error, failure, params); });
      };
    }
    if constexpr (requires { &F::validate; })
      abi.validate = [](const double *params) {
        return guard([&] { F::validate(params); });
      };
    if constexpr (!(F::capabilities & AsapExact))
      abi.bound = [](const double *params, const AsapQuestion *question,
                     double failure, AsapBound *bound) {
        if (AsapError error =
                guard([&] { F::bound(params, *question, failure, *bound); }))
          bound->unknown = error;
      };
    abi.costs = [](const double *params, double rows,
                   const AsapPromises *promises, AsapCosts *costs) noexcept {
      F::costs(params, rows, *promises, *costs);
    };
  }

  static constexpr AsapFamily describe() {
    AsapFamily abi{};
    abi.size = sizeof(AsapFamily);
    abi.name = F::name;
    abi.statistics = F::statistics.data();
    abi.statisticCount = F::statistics.size();
    abi.mergeRule = F::mergeRule;
    abi.capabilities = F::capabilities;
    describePlanning(abi);
    abi.createKernel = createKernel;
    abi.destroyKernel = [](void *kernel) {
      delete static_cast<Kernel *>(kernel);
    };
    abi.init = init;
    abi.destroy = [](const void *, void *slots, size_t count) {
      std::destroy_n(static_cast<StateSlot *>(slots), count);
    };
    abi.update = apply<false>;
    if constexpr ((F::capabilities & AsapDeletes) != 0)
      abi.remove = apply<true>;
    if constexpr (F::mergeRule != AsapMergeNone)
      abi.merge = combine<false>;
    if constexpr ((F::capabilities & AsapSubtracts) != 0)
      abi.subtract = combine<true>;
    abi.estimate = estimate;
    abi.serialize = serialize;
    abi.deserialize = deserialize;
    abi.heapBytes = heapBytes;
    return abi;
  }

public:
  static const AsapFamily *descriptor() {
    static constexpr AsapFamily abi = describe();
    return &abi;
  }
};

/// What a library's `asapLibrary` returns.
template <typename... Families>
const AsapLibrary *exportFamilies() {
  static const std::array<const AsapFamily *, sizeof...(Families)> families = {
      FamilyWrapper<Families>::descriptor()...};
  static const AsapLibrary library = {ASAP_ABI_VERSION, sizeof...(Families),
                                      families.data()};
  return &library;
}

} // namespace asap::sdk

#endif // ASAP_PLUGINS_SDK_FAMILYWRAPPER_H
