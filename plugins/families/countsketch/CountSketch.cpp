// The countsketch family: item weights of either sign, and their L2 norm.

#include "plugins/families/common/LinearFamily.h"

namespace asap {
namespace {
using namespace common;

struct CountSketch : LinearFamily</*Signed=*/true> {
  static constexpr const char *name = "countsketch";
  static constexpr std::array statistics = {
      sdk::statistic("frequency", 0, AsapMetricL2), sdk::statistic("total"),
      sdk::statistic("l2", 0, AsapMetricRelative)};
  using LinearFamily::LinearFamily;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::CountSketch>();
}
