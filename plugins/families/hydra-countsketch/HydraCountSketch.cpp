// The hydra-countsketch family: every group's item weights in one Count Sketch.

#include "plugins/families/common/RankedFamily.h"

namespace asap {
namespace {
using namespace common;

struct HydraCountSketch : RankedFamily</*Signed=*/true, /*Hydra=*/true> {
  static constexpr const char *name = "hydra-countsketch";
  using RankedFamily::RankedFamily;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::HydraCountSketch>();
}
