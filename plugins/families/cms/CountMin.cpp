// The cms family: item weights that are never underestimated.

#include "plugins/families/common/LinearFamily.h"

namespace asap {
namespace {
using namespace common;

struct CountMin : LinearFamily</*Signed=*/false> {
  static constexpr const char *name = "cms";
  static constexpr std::array statistics = {
      sdk::statistic("frequency", 0, AsapMetricL1), sdk::statistic("total")};
  using LinearFamily::LinearFamily;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::CountMin>();
}
