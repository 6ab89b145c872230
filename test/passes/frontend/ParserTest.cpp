#include "passes/frontend/promql/Parser.h"
#include "passes/frontend/promql/Releases.h"

#include "passes/frontend/promql/Pattern.h"

#include <cmath>
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <random>
#include <sstream>

using namespace asap::promql;
using testing::HasSubstr;

namespace {
std::string show(const Shift &shift) {
  std::string text;
  if (shift.offset)
    text += " offset " + std::to_string(shift.offset);
  if (shift.at)
    text += " @" + std::to_string(*shift.at);
  if (shift.anchor)
    text += shift.anchor == Shift::Anchor::Start ? " @start" : " @end";
  return text;
}

std::string show(const std::vector<std::string> &labels) {
  return "[" + llvm::join(labels, ",") + "]";
}

/// The tree in prefix form, with durations in milliseconds.
std::string show(const Expr &expr) {
  std::ostringstream out;
  if (const auto *number = expr.as<Number>()) {
    out << number->value;
  } else if (const auto *string = expr.as<String>()) {
    out << '"' << string->value << '"';
  } else if (const auto *selector = expr.as<Selector>()) {
    const char *separator = "";
    for (const Matcher &m : selector->matchers) {
      out << std::exchange(separator, ",");
      if (m.label != nameLabel || m.regex || m.negated)
        out << m.label << (m.negated ? "!" : "") << (m.regex ? "~" : "=");
      out << m.value;
    }
    if (selector->range)
      out << '[' << *selector->range << ']';
    out << show(selector->shift);
  } else if (const auto *subquery = expr.as<Subquery>()) {
    out << subquery->range << ':' << subquery->step.value_or(0)
        << show(subquery->shift);
  } else if (const auto *unary = expr.as<Unary>()) {
    out << (unary->negates ? "neg" : "pos");
  } else if (const auto *binary = expr.as<Binary>()) {
    out << binary->op->name << (binary->returnsBool ? "bool" : "");
    if (binary->on || !binary->labels.empty())
      out << (binary->on ? "on" : "ignoring") << show(binary->labels);
    if (binary->group != Binary::Group::None)
      out << (binary->group == Binary::Group::Left ? "left" : "right")
          << show(binary->copied);
  } else if (const auto *aggregation = expr.as<Aggregation>()) {
    out << aggregation->aggregator->name << (aggregation->without ? "!" : "")
        << show(aggregation->labels);
  } else {
    out << expr.as<Call>()->function->name;
  }
  for (const Expr &operand : expr.operands)
    out << ' ' << show(operand);
  return expr.operands.empty() ? out.str() : "(" + out.str() + ")";
}

std::string tree(std::string_view text) {
  auto expr = parse(text);
  return expr ? show(*expr) : expr.error().message;
}

using Cases = std::initializer_list<std::pair<std::string, std::string>>;

void expectTrees(Cases cases) {
  for (const auto &[text, expected] : cases)
    EXPECT_EQ(tree(text), expected) << text;
}

/// In each query, `§` marks where the error must point.
void expectErrors(Cases cases) {
  constexpr std::string_view mark = "§";
  for (auto [text, message] : cases) {
    size_t position = text.find(mark);
    text.erase(position, mark.size());
    auto expr = parse(text);
    if (expr) {
      ADD_FAILURE() << "accepted " << text;
      continue;
    }
    EXPECT_THAT(expr.error().message, HasSubstr(message)) << text;
    EXPECT_EQ(expr.error().position, position) << text;
  }
}

std::string repeat(std::string_view text, size_t times) {
  std::string result;
  while (times--)
    result += text;
  return result;
}

TEST(Parser, ReadsNumbers) {
  for (auto [text, value] :
       std::initializer_list<std::pair<const char *, double>>{
           {"2.", 2},
           {".25", 0.25},
           {"1.5e-3", 0.0015},
           {"1.E+2", 100},
           {"0x1F", 31},
           {"0X_d_0", 208},
           {"0755", 493},
           {"089", 89},
           {"010.5", 10.5},
           {"1_000.2_5", 1000.25},
           {"iNf", INFINITY},
           {"1e-999", 0},
           {"18446744073709551616", 0x1p64},
           {"1h30m", 5400},
           {"1s500ms", 1.5},
           {"2d", 172800}}) {
    auto expr = parse(text);
    ASSERT_TRUE(expr) << text << ": " << expr.error().message;
    EXPECT_EQ(expr->as<Number>()->value, value) << text;
  }
  EXPECT_TRUE(std::isnan(parse("NaN")->as<Number>()->value));
  expectErrors({{"§1__0", "not a number"},
                {"§1_", "not a number"},
                {"§1._5", "not a number"},
                {"§1.2.3", "not a number"},
                {"§0b11", "not a number"},
                {"§1e", "not a number"},
                {"§0x1.8", "not a number"},
                {"§1e999", "too large"},
                {"§0xffffffffffffffff", "too large"},
                {"m[§1.5h]", "not a duration"},
                {"m[§1m1h]", "not a duration"},
                {"m[§5M]", "not a number or a duration"}});
}

TEST(Parser, ReadsStrings) {
  expectTrees({{R"("a\"\t\\")", "\"a\"\t\\\""},
               {R"('\'"')", R"("'"")"},
               {"`a\\n\n`", "\"a\\n\n\""},
               {R"("\101\x42\u00e9\U0001F600\xff")", "\"ABé😀\xff\""},
               {R"("# no comment")", R"("# no comment")"}});
  expectErrors({{"§\"abc", "no closing quote"},
                {"§'a\nb'", "no closing quote"},
                {R"(m{a=~"x§\.y"})", R"(invalid escape '\.')"},
                {R"("§\'")", "invalid escape"},
                {R"("§\400")", "invalid escape"},
                {R"("§\xg0")", "invalid escape"},
                {R"("§\ud800")", "invalid escape"},
                {R"("§\U00110000")", "invalid escape"},
                {"\"§\\", "invalid escape"},
                {"§\"\xff\"", "not valid UTF-8"}});
}

TEST(Parser, FollowsPrecedence) {
  expectTrees({{"a or b and c unless d", "(or a (unless (and b c) d))"},
               {"a and b > c + d * e ^ f", "(and a (> b (+ c (* d (^ e f)))))"},
               {"a - b - c", "(- (- a b) c)"},
               {"a ^ b ^ c", "(^ a (^ b c))"},
               {"a % b atan2 c / d", "(/ (atan2 (% a b) c) d)"},
               {"-2 ^ 2", "(neg (^ 2 2))"},
               {"-a * b", "(* (neg a) b)"},
               {"a ^ -b * c", "(* (^ a (neg b)) c)"},
               {"a ^ -b ^ c", "(^ a (neg (^ b c)))"},
               {"a - -+b", "(- a (neg (pos b)))"},
               {"((a + b)) * c", "(* (+ a b) c)"},
               {"a + b offset 1s", "(+ a b offset 1000)"},
               {"a offset -2 ^ 2", "(^ a offset -2000 2)"}});
}

TEST(Parser, TakesKeywordsInAnyCaseAndAsNames) {
  expectTrees({{"SUM(a) BY (x) AND ON (x) b", "(andon[x] (sum[x] a) b)"},
               {"a OFFSET 1s @ START()", "a offset 1000 @start"},
               {"sum + count{by='x'}", "(+ sum count,by=x)"},
               {"and and or", "(and and or)"},
               {"offset offset 1s", "offset offset 1000"},
               {"a + fill", "(+ a fill)"},
               {"rate(rate[1s])", "(rate rate[1000])"},
               {"a{inf='1',on='2'}", "a,inf=1,on=2"},
               {"sum by (on, Bool, a:b,) (x)", "(sum[on,Bool,a:b] x)"}});
  expectErrors({{"§bool", "expected an expression"},
                {"sum by (§inf) (a)", "expected a label name"},
                {"§Rate(a[1m])", "did you mean 'rate'?"}});
}

TEST(Parser, ReadsSelectors) {
  expectTrees(
      {{":a:b_1{}", ":a:b_1"},
       {"m{a='1', b!='2', c=~'3', d!~'4',}", "m,a=1,b!=2,c~3,d!~4"},
       {R"({"é.m", "a b"="c"})", "é.m,a b=c"},
       {R"(sum without ("a.b") (m))", "(sum![a.b] m)"},
       {"m # one\r\n{ # two\n a='b'} # three", "m,a=b"},
       {"m[90] offset -1.5", "m[90000] offset -1500"},
       {"m[ (5m) ] @ -1.0005e1 offset 1w",
        "m[300000] offset 604800000 @-10005"},
       {"m[1.001] @ 1m", "m[1001] @60000"},
       {"m[1h:]", "(3600000:0 m)"},
       {"m offset 1s[1m:5s] @ end()", "(60000:5000 @end m offset 1000)"}});
  expectErrors({{"§{}", "needs a metric name"},
                {"§{a=~'.*', b!='x'}", "needs a metric name"},
                {"m{§__name__='n'}", "given twice"},
                {"m{a§}", "expected '=', '!='"},
                {"m{a§:b='c'}", "expected '=', '!='"},
                {"m{a=§b}", "expected a string"},
                {"m{a='b' §c='d'}", "expected ',' or '}'"},
                {"m{§,}", "expected a label name"},
                {"m{a=~§'(x'}", "missing )"},
                {"m{a=~§'a)(b'}", "not a valid regular expression"},
                {"m[§0s]", "at least 1ms"},
                {"m[1m:§-1]", "at least 1ms"},
                {"m[§1e10]", "292 years"},
                {"m offset §NaN", "out of range"},
                {"m @ §Inf", "out of range"},
                {"m[§]", "expected a duration"},
                {"(m)§[1m]", "a range must directly follow"},
                {"m[1m]§[1m]", "a range must directly follow"},
                {"m offset 1m§[1m]", "must come before"},
                {"sum(m) §offset 1m", "must directly follow"},
                {"(m) §@ 1", "must directly follow"},
                {"m offset 1m §offset 1m", "given twice"},
                {"m @ 1 §@ end()", "given twice"}});
}

TEST(Parser, ReadsVectorMatching) {
  expectTrees({{"a > bool ignoring (x) group_right (y) b",
                "(>boolignoring[x]right[y] a b)"},
               {"a * on () group_left b", "(*on[]left[] a b)"},
               {"a + on () 1", "(+on[] a 1)"}});
  expectErrors({{"a * §group_left b", "expected 'on' or 'ignoring'"},
                {"a §+ bool b", "'bool' is for comparisons"},
                {"1 §< 2", "needs 'bool'"},
                {"a §+ on (x) 1", "an instant vector on each side"},
                {"a §or 1", "an instant vector on each side"},
                {"a §or on (x) group_left b", "takes neither"},
                {"a §* on (x) group_left (x) b", "cannot be both"}});
}

TEST(Parser, ChecksTypesAndArguments) {
  EXPECT_EQ(parse("1 + time()")->type, ValueType::Scalar);
  EXPECT_EQ(parse("1 + m")->type, ValueType::Instant);
  EXPECT_EQ(parse("(m[1m])")->type, ValueType::Range);
  EXPECT_EQ(parse("('a')")->type, ValueType::String);
  expectTrees({{"info(m, {a=~'.*'})", "(info m a~.*)"},
               {"label_join(m, 'a', '')", R"((label_join m "a" ""))"}});
  expectErrors(
      {{"rate(§m)", "must be a range vector, found an instant vector"},
       {"§rate()", "takes 1 argument, found 0"},
       {"§round(m, 1, 2)", "takes at most 2 arguments"},
       {"§label_join(m)", "takes at least 3 arguments"},
       {"§topk(m)", "takes 2 arguments"},
       {"topk(§m, m)", "must be a scalar"},
       {"abs(m,§)", "expected an expression"},
       {"sum by (a) (m) §by (b)", "expected an operator"},
       {"-§'a'", "found a string"},
       {"§m[1m] + 1", "found a range vector"},
       {"1§[1m:]", "a subquery needs an instant vector"},
       {"info(m, §n)", "label matchers in braces"},
       {"sum by (§'') (m)", "invalid label name"},
       {R"(count_values(§"a\xc5", m))", R"(invalid label name 'a\xc5')"},
       {"label_replace(m, §'', 'x', 'a', '')", "invalid label name"},
       {"label_replace(m, 'a', 'x', 'a', §'(')", "regular expression"},
       {"label_join(m, 'a', '', 'b', §'')", "invalid label name"},
       {"histogram_quantiles(m, §'', 1)", "invalid label name"}});
}

TEST(Parser, NamesTheCause) {
  expectErrors({{"§ # nothing", "empty"},
                {"sum(m§\n", "found the end of the query"},
                {"sum by (§{{ .Values.x }}) (m)", "template"},
                {"rate(m[§$__interval])", "dashboard variable"},
                {"m{a=§“b”}", "U+201C"},
                {"a§\u00a0+ b", "U+00A0"},
                {"a §\xff", "not valid UTF-8"}});
}

TEST(Parser, ComputesDurations) {
  expectTrees({{"m[1m + 2 * 15s]", "m[90000]"},
               {"m[2 ^ 3 ^ 2 % 500]", "m[12000]"},
               {"m[-2 ^ 2 + 1m / 8]", "m[3500]"},
               {"m[1001ms]", "m[1001]"},
               {"m[max_of(1s, min_of(1h, 2s)):10 / 3]", "(2000:3333 m)"},
               {"m offset 1m + 2", "(+ m offset 60000 2)"},
               {"m offset -2 ^ 2", "(^ m offset -2000 2)"},
               {"m offset -(1m) * 2", "(* m offset -60000 2)"},
               {"m offset (1m) * 2", "m offset 120000"}});
  EXPECT_EQ(show(*parse("m[range():step() * 2]", {.range = 9000, .step = 500})),
            "(9000:1000 m)");
  expectErrors({{"m[§step()]", "at least 1ms"},
                {"m[§1m - 2m]", "at least 1ms"},
                {"m[1m §/ (1 - 1)]", "divided by zero"},
                {"m[§200y * 2]", "292 years"},
                {"m offset §((-1) ^ 0.5)", "out of range"},
                {"1 §</ 2", "needs an instant vector"}});
}

TEST(Parser, NamesWhatAReleaseAnswersOtherwise) {
  auto reason = [](std::string_view text, asap::Semantics release) {
    return differsIn(*parse(text), release).value_or("none");
  };
  EXPECT_EQ(reason("topk(3, rate(m[5m] offset -1m))", {2, 42}), "none");
  EXPECT_EQ(reason("holt_winters(m[5m], 0.1, 0.1)", {2, 42}), "none");
  EXPECT_THAT(reason("1 + topk(time(), m)", {3, 5}), HasSubstr("'topk'"));
  EXPECT_THAT(reason("abs(m offset (1m * 2))", {3, 5}), HasSubstr("duration"));
  EXPECT_EQ(reason("m offset (1m * 2) </ 1", {}), "none");
  EXPECT_THAT(reason("abs(mad_over_time(m[1m]))", {}), HasSubstr("mad_over"));
}

TEST(Parser, RefusesFeaturesByNameOnceTheRestIsValid) {
  expectErrors(
      {{"rate(m[1m] §anchored offset 1m)", "anchored"},
       {"m §smoothed", "smoothed"},
       {"a + on (x) §fill_right(-1) fill_left(Inf) b", "fill modifiers"},
       {"§start_timestamp(m)", "start timestamps"},
       {"sum by (§__type__) (m)", "type and unit labels"},
       {"m[1m *§]", "expected a duration"},
       {"abs(§m[1m] anchored)", "must be an instant vector"}});
}

TEST(Parser, LimitsLengthAndDepth) {
  auto shapes = [](size_t n) {
    return std::vector{repeat("(", n) + "m" + repeat(")", n),
                       repeat("abs(", n) + "m" + repeat(")", n),
                       repeat("-", n) + "m",
                       "m" + repeat("+m", n),
                       "m" + repeat("^m", n),
                       "m offset " + repeat("(", n - 1) + "1" +
                           repeat(")", n - 1)};
  };
  for (const std::string &text : shapes(maxDepth - 1))
    EXPECT_TRUE(parse(text)) << text;
  for (size_t n : {maxDepth, 50'000U})
    for (const std::string &text : shapes(n))
      EXPECT_THAT(tree(text), HasSubstr("nests or chains"));
  EXPECT_THAT(tree("m" + repeat("[1:]", 50'000)), HasSubstr("nests or chains"));
  EXPECT_TRUE(parse("m" + repeat(" ", maxQueryBytes - 1)));
  EXPECT_THAT(tree("m" + repeat(" ", maxQueryBytes)), HasSubstr("longer than"));
}

TEST(Parser, PointsInsideAnyDamagedQuery) {
  const std::string whole =
      R"(topk by (a) (3, rate(m{b=~"é|y"}[5m:1s] @ 1 offset 2h)) > bool on (a) group_left (c) -0x1 * n)";
  ASSERT_TRUE(parse(whole));
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 5000; ++i) {
    std::string text = whole;
    text[random() % text.size()] = whole[random() % whole.size()];
    text.erase(random() % text.size(), random() % 20);
    if (auto expr = parse(text); !expr) {
      EXPECT_LE(expr.error().position, text.size()) << text;
      EXPECT_TRUE(llvm::json::isUTF8(expr.error().message)) << text;
    }
  }
}

TEST(Pattern, IsAnchoredAndSpelledForRE2) {
  EXPECT_FALSE(patternMatches("a|b", "ab"));
  EXPECT_TRUE(patternMatches("a.b", "a\nb"));
  EXPECT_EQ(checkPattern("(?<n>a)"), "(?P<n>a)");
  for (const char *same :
       {R"(\(?<n>)", "[](?<]", "[[:alpha:](?<]", R"(\Q(?<\C\E)"})
    EXPECT_EQ(checkPattern(same), same);
  EXPECT_FALSE(checkPattern(R"(\C)"));
  EXPECT_THAT(checkPattern("(?<!a)b").error(), HasSubstr("lookbehind"));
}

TEST(Pattern, ShortcutsAgreeWithRE2) {
  using Values = std::vector<std::string>;
  EXPECT_EQ(asap::literalAlternatives(R"(^(?:a\.b||c)$)"),
            (Values{"a.b", "", "c"}));
  EXPECT_EQ(asap::literalAlternatives("(a)|(b)"), std::nullopt);

  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  const Values parts = {
      "a", "b", "|", "(", ")", "(?:", "^", "$", "\\", ".*", ".+"};
  for (int i = 0; i < 4000; ++i) {
    std::string pattern;
    for (size_t n = random() % 6; n > 0; --n)
      pattern += parts[random() % parts.size()];
    if (!checkPattern(pattern))
      continue;
    std::optional<Values> values = asap::literalAlternatives(pattern);
    Values texts = values.value_or(Values{});
    texts.insert(texts.end(), {"", "a", "b", "ab", "$", "\\", "a$", "\n"});
    for (const std::string &text : texts) {
      bool matches = patternMatches(pattern, text);
      if (values)
        EXPECT_EQ(llvm::is_contained(*values, text), matches) << pattern;
      else if (asap::matchesAnything(pattern))
        EXPECT_TRUE(matches) << pattern;
      else if (asap::matchesAnythingButEmpty(pattern))
        EXPECT_EQ(matches, !text.empty()) << pattern;
    }
  }
}
} // namespace
