// Families that each make one false claim, or one that cannot be tested.

#include "docs/examples/rounded/Rounded.h"
#include "plugins/families/exact/Counter.h"
#include "plugins/sdk/Items.h"

#include <cstdlib>

namespace {
using example::Rounded;
namespace sdk = asap::sdk;

struct TightBound : Rounded {
  static constexpr const char *name = "a-tight-bound";
  using Rounded::Rounded;
  static void bound(const double *params, const AsapQuestion &question,
                    double failure, AsapBound &bound) {
    Rounded::bound(params, question, failure, bound);
    bound.error *= 0.9;
  }
};

/// Counts rows with a relative error that is uniform up to 10%. It claims one
/// that is `Percent` of the truth.
template <int Percent>
struct NoisyCount {
  static constexpr const char *name =
      Percent == 100 ? "b-honest-odds" : "c-false-odds";
  static constexpr std::array statistics = {
      sdk::statistic("count", 0, AsapMetricRelative)};
  static constexpr int32_t mergeRule = AsapMergeNone;
  static constexpr uint32_t capabilities = 0;
  static constexpr unsigned formatVersion = 1;
  using State = uint64_t;

  static void bound(const double *, const AsapQuestion &, double failure,
                    AsapBound &bound) {
    bound = {bound.size, 0.1 * (1 - failure) * Percent / 100, failure};
  }
  static void costs(const double *, double, const AsapPromises &,
                    AsapCosts &costs) {
    costs.stateBytes = sizeof(State);
  }
  NoisyCount(const double *, uint64_t seed)
      : factor(1 + 0.1 * double(sdk::mix(seed)) * 0x1p-64) {}
  void update(State &count, const sdk::Rows &rows) const {
    count += rows.values.size();
  }
  void estimate(State count, const AsapRead &, sdk::Output &out) const {
    if (count != 0)
      out.add(double(count) * factor);
  }
  void write(State count, sdk::Writer &out) const { out.varint(count); }
  State read(sdk::Reader &in) const { return in.varint(); }

  double factor;
};

struct Overlaps : Rounded {
  static constexpr const char *name = "d-overlaps";
  static constexpr int32_t mergeRule = AsapMergeOverlapping;
  using Rounded::Rounded;
};

struct AnyOrder : asap::exact::Counter {
  static constexpr const char *name = "e-any-order";
  static constexpr int32_t mergeRule = AsapMergeDisjoint;
};

struct KeepsRows : Rounded {
  static constexpr const char *name = "f-keeps-rows";
  static constexpr uint32_t capabilities = AsapSubtracts | AsapDeletes;
  using Rounded::Rounded;
  void subtract(State &, const State &) const {}
  void remove(State &, const sdk::Rows &) const {}
};

struct ReadsLess : Rounded {
  static constexpr const char *name = "g-reads-less";
  using Rounded::Rounded;
  State read(sdk::Reader &in) const {
    State state = Rounded::read(in);
    if (!state.bins.empty()) {
      state.numbers -= state.bins.back().rows;
      state.bins.pop_back();
    }
    return state;
  }
};

struct Small : Rounded {
  static constexpr const char *name = "h-small";
  using Rounded::Rounded;
  static void costs(const double *params, double rows,
                    const AsapPromises &promises, AsapCosts &costs) {
    Rounded::costs(params, rows, promises, costs);
    costs.stateBytes /= 4;
  }
};

struct Unknown : Rounded {
  static constexpr const char *name = "i-unknown";
  static constexpr std::array statistics = {
      sdk::statistic("midhinge", 1, AsapMetricAbsolute)};
  using Rounded::Rounded;
};

struct Plain : Rounded {
  using Rounded::Rounded;
};

/// The example under another name, for faults that the wrapper would prevent.
AsapFamily renamed(const char *name) {
  AsapFamily family = *sdk::FamilyWrapper<Plain>::descriptor();
  family.name = name;
  return family;
}

} // namespace

const AsapLibrary *asapLibrary() {
  static AsapFamily trusts = renamed("j-trusts-bytes"),
                    hides = renamed("k-hides-bytes"),
                    crashes = renamed("l-crashes");
  trusts.deserialize = [](const void *kernel, void *slot, const char *data,
                          size_t length) -> AsapError {
    renamed("").deserialize(kernel, slot, data, length);
    return nullptr;
  };
  hides.heapBytes = [](const void *, const void *, size_t) {
    return size_t(0);
  };
  crashes.merge = [](const void *, void *, const void *,
                     const AsapPairs *) -> AsapError { std::abort(); };

  const AsapLibrary *wrapped =
      sdk::exportFamilies<TightBound, NoisyCount<100>, NoisyCount<70>, Overlaps,
                          AnyOrder, KeepsRows, ReadsLess, Small, Unknown>();
  static std::vector<const AsapFamily *> families;
  families = {&trusts, &hides, &crashes};
  families.insert(families.end(), wrapped->families,
                  wrapped->families + wrapped->familyCount);
  static AsapLibrary library;
  library = {ASAP_ABI_VERSION, uint32_t(families.size()), families.data()};
  return &library;
}
