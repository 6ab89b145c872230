// The hydra-cms family: every group's item weights in one Count-Min grid.

#include "plugins/families/common/RankedFamily.h"

namespace asap {
namespace {
using namespace common;

struct HydraCountMin : RankedFamily</*Signed=*/false, /*Hydra=*/true> {
  static constexpr const char *name = "hydra-cms";
  using RankedFamily::RankedFamily;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::HydraCountMin>();
}
