#include "passes/frontend/metricsql/Parser.h"

#include <fstream>
#include <gmock/gmock.h>
#include <random>
#include <sstream>

namespace asap::metricsql {
namespace {
using testing::HasSubstr;

std::string errorOf(const std::string &text) {
  auto root = parse(text);
  return root ? "no error"
              : std::to_string(root.error().position) + ": " +
                    root.error().message;
}

std::string repeat(const std::string &text, size_t times) {
  std::string result;
  while (times-- > 0)
    result += text;
  return result;
}

std::string contentsOf(const std::string &path) {
  std::stringstream text;
  text << std::ifstream(ASAP_ROOT "/" + path).rdbuf();
  return text.str();
}

TEST(MetricsQL, SaysWhatIsWrongAndWhere) {
  for (const auto &[text, error] :
       std::initializer_list<std::pair<std::string, std::string>>{
           {"1 + range_avg(m)",
            "4: not supported: the MetricsQL function 'range_avg'"},
           {"mad(m) by (a)", "0: not supported: the MetricsQL function 'mad'"},
           {R"(m{a="1" or a="2"})", "8: not supported: 'or' between"},
           {"(a + b) keep_metric_names",
            "8: not supported: 'keep_metric_names'"},
           {R"(histogram_share(1, m, "b"))", "not supported: the bounds label"},
           {"a + on (__name__) b", "not supported: matching or copying"},
           {"rate(m) by (a)", "'rate' does not aggregate"},
           {"sum(m) keep_metric_names", "'sum' aggregates"},
           {"sum(m) limit 1.5", "13: expected a whole number"},
           {"topk(m)", "'topk' takes 2 arguments here, found 1"},
           {R"(label_set(m, "a"))", "takes 3 arguments here, found 2"},
           {"label_del(m, a)", "13: 'label_del' needs a string"},
           {R"(m + "a")", "4: expected a number or series"},
           {R"(m{a=~"("})", "not a valid regular expression"},
           {"m{a=b}", "4: expected a string in quotes, found 'b'"},
           {"m{a}", "2: 'a' needs a value"},
           {"{}", "needs a name or a matcher"},
           {"m[300y]", "292 years"},
           {"WITH (f(x) = x) f(1, 2)", "16: the template 'f' takes 1"},
           {"WITH (f(x) = f(x)) f(1)",
            "13: not supported: the MetricsQL function 'f'"},
           {R"(WITH (t = 1) t{a="b"})", "is not a selector"},
           {"WITH (t = 1) sum(m) by (t)", "is not a list of labels"}})
    EXPECT_THAT(errorOf(text), HasSubstr(error)) << text;
}

TEST(MetricsQL, BoundsNestingAndExpansion) {
  for (const std::string &deep :
       {repeat("(", 100'000), repeat("-", 100'000) + "1",
        repeat("m @ (", 100'000), repeat("WITH (a = 1) ", 10'000) + "a",
        repeat("a default ", 501) + "a"})
    EXPECT_THAT(errorOf(deep), HasSubstr("more than 500 operations"));
  EXPECT_EQ(errorOf(repeat("a default ", 490) + "a"), "no error");

  auto nested = [](const std::string &body, const std::string &leaf,
                   size_t times) {
    return "WITH (f(x) = " + body + ") " + repeat("f(", times) + leaf +
           repeat(")", times);
  };
  for (const std::string &large :
       {nested("x + x", "m", 60), nested("x + x", R"("text")", 60),
        nested("m{x, x}", R"({a="b"})", 1) + "+" +
            nested("{x, x}", R"({a="b"})", 60),
        nested(repeat("-", 300) + "x", "m", 2)})
    EXPECT_THAT(errorOf(large), HasSubstr("with its templates expanded"));
  EXPECT_THAT(errorOf(repeat(" ", 1 << 20) + "m"), HasSubstr("longer than"));
}

TEST(MetricsQL, SurvivesDamagedQueries) {
  std::string queries = contentsOf("test/engines/metricsql/queries.txt");
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 random(1);
  size_t accepted = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    size_t start = queries.rfind('\n', random() % queries.size()) + 1;
    std::string text = queries.substr(start, queries.find('\n', start) - start);
    text.replace(random() % (text.size() + 1), random() % 3,
                 queries.substr(random() % queries.size(), random() % 4));
    if (auto root = parse(text))
      ++accepted;
    else
      ASSERT_LE(root.error().position, text.size()) << text;
  }
  EXPECT_GT(accepted, 1000u);
}

TEST(MetricsQL, EachFunctionIsInTheManualAndMeetsTheOracle) {
  std::string manual = contentsOf("docs/reference/metricsql.md");
  std::string queries = contentsOf("test/engines/metricsql/queries.txt");
  for (const FunctionInfo &function : functions()) {
    std::string name(function.name);
    EXPECT_TRUE(
        manual.find("`" + name + "`" + (function.keepsName ? "\\*" : "")) !=
        std::string::npos)
        << name;
    EXPECT_TRUE(queries.find(name + "(") != std::string::npos) << name;
  }
}

} // namespace
} // namespace asap::metricsql
