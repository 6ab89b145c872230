#include "dialects/support/Number.h"

#include <gmock/gmock.h>

using namespace asap;

namespace {
constexpr double infinity = std::numeric_limits<double>::infinity();

TEST(Number, IsSpelledAsPrometheusDoes) {
  EXPECT_EQ(formatDecimal(-1.5e22), "-15000000000000000000000");
  EXPECT_EQ(formatDecimal(1e23), "100000000000000000000000");
  EXPECT_EQ(formatDecimal(1e-7), "0.0000001");
  EXPECT_EQ(formatNumber(1e-7), "1e-07");
  EXPECT_EQ(formatNumber(1e21), "1e+21");
  EXPECT_EQ(formatNumber(-0.0), "-0");
  EXPECT_EQ(formatNumber(infinity), "+Inf");
  EXPECT_EQ(parseDouble("+Inf"), infinity);
  EXPECT_EQ(parseDouble("1e-1"), 0.1);
  EXPECT_EQ(parseDouble("1s"), std::nullopt);
  EXPECT_EQ(parseDouble(""), std::nullopt);
}

} // namespace
