#include "dialects/support/Text.h"

#include <gmock/gmock.h>

using namespace asap;

namespace {
TEST(Text, AQuotedExcerptIsOneShortLineOfUtf8) {
  EXPECT_EQ(quote("é\x1b\xff"), R"('é\x1b\xff')");
  EXPECT_EQ(quote("a\r\nb"), "'a...'");
  std::string start(79, 'x');
  EXPECT_EQ(quote(start + "éé"), "'" + start + "é...'");
}

TEST(Text, YamlReadsAQuotedNameAsText) {
  EXPECT_EQ(quoteYaml("job:rate5m"), "job:rate5m");
  for (std::string name : {"null", "yes", "1e3", "a:", "a #b", ""})
    EXPECT_EQ(quoteYaml(name), '"' + name + '"');
  EXPECT_EQ(quoteYaml("\"\n\u2028"), R"("\"\n\u2028")");
}

TEST(Text, ColumnsAlignByTheirWidthOnScreen) {
  EXPECT_THAT(alignColumns({{"日本", "1", "x"}, {"é", "20", ""}}, "lrl"),
              testing::ElementsAre("日本   1  x", "é     20"));
}
} // namespace
