#include "dialects/support/Time.h"

#include <gmock/gmock.h>
#include <random>

using namespace asap;
using testing::HasSubstr;

namespace {
std::string errorOf(std::string_view text) {
  auto time = parseTime(text);
  return time ? "no error" : time.error();
}

TEST(Time, ReadsUnixSecondsExactly) {
  EXPECT_EQ(parseTime("270"), 270'000);
  EXPECT_EQ(parseTime("1.001"), 1001); // 1.001 * 1000 is below 1001 in doubles.
  EXPECT_EQ(parseTime("1700000000.123"), 1'700'000'000'123);
  EXPECT_EQ(parseTime("1.700000000123e+09"), 1'700'000'000'123);
  EXPECT_EQ(parseTime("1700000000.1229999"), 1'700'000'000'123);
  EXPECT_EQ(parseTime("-.5"), -500);
  EXPECT_EQ(parseTime("4e-4"), 0);
}

TEST(Time, ReadsRfc3339) {
  EXPECT_EQ(parseTime("2023-11-14T22:13:20Z"), 1'700'000'000'000);
  EXPECT_EQ(parseTime("2023-11-15 03:43:20.25+05:30"), 1'700'000'000'250);
  EXPECT_EQ(parseTime("2023-11-14t14:13:20-08:00"), 1'700'000'000'000);
  EXPECT_EQ(parseTime("1969-12-31T23:59:59Z"), -1000);
}

TEST(Time, NamesTheCause) {
  EXPECT_THAT(errorOf("1700000000000"), HasSubstr("milliseconds"));
  EXPECT_THAT(errorOf("1e300"), HasSubstr("too large"));
  EXPECT_THAT(errorOf("1\xff\x1b"), HasSubstr("'1\\xff\\x1b' is not a time"));
  EXPECT_THAT(errorOf("2023-11-14T22:13:20"), HasSubstr("no time zone"));
  EXPECT_THAT(errorOf("2023-02-29T00:00:00Z"), HasSubstr("does not exist"));
  for (const char *text : {"", ".", "1e", "now", "NaN", "1e3000", "1,5",
                           "2023-11-14", "2023-11-14T24:00:00Z"})
    EXPECT_THAT(errorOf(text), HasSubstr("is not a time")) << text;
}

TEST(Time, WritesWhatItReads) {
  EXPECT_EQ(formatTime(1'700'000'000'000), "2023-11-14T22:13:20Z");
  EXPECT_EQ(formatTime(-1), "1969-12-31T23:59:59.999Z");
  EXPECT_EQ(formatUnixSeconds(270'000), "270");
  EXPECT_EQ(formatUnixSeconds(-50), "-0.05");
  std::uniform_int_distribution<int64_t> any(-4e12, 4e12);
  for (int seed = 0; seed < 1000; ++seed) {
    std::mt19937_64 random(seed);
    int64_t ms = any(random);
    ASSERT_EQ(parseTime(formatTime(ms)), ms);
    ASSERT_EQ(parseTime(formatUnixSeconds(ms)), ms);
  }
}
} // namespace
