// The countsketch-heap family: the heaviest items, scored by Count Sketch.

#include "plugins/families/common/RankedFamily.h"

namespace asap {
namespace {
using namespace common;

struct CountSketchHeap : RankedFamily</*Signed=*/true, /*Hydra=*/false> {
  static constexpr const char *name = "countsketch-heap";
  using RankedFamily::RankedFamily;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::CountSketchHeap>();
}
