// The cms-heap family: the heaviest items, scored by Count-Min.

#include "plugins/families/common/RankedFamily.h"

namespace asap {
namespace {
using namespace common;

struct CountMinHeap : RankedFamily</*Signed=*/false, /*Hydra=*/false> {
  static constexpr const char *name = "cms-heap";
  using RankedFamily::RankedFamily;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::CountMinHeap>();
}
