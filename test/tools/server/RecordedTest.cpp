#include "tools/server/Recorded.h"

#include <cmath>
#include <gmock/gmock.h>
#include <map>

namespace asap::server {
namespace {

using upstream::Reply;

/// A rule's text names its reply. Any other fails.
std::string pageOf(const std::vector<RecordedRule> &rules,
                   const std::map<std::string, Reply> &replies,
                   std::vector<std::optional<int64_t>> *times = nullptr) {
  std::vector<const RecordedRule *> all;
  all.reserve(rules.size());
  for (const RecordedRule &rule : rules)
    all.push_back(&rule);
  auto page = writeRecorded(
      all,
      [&](const std::string &text,
          std::optional<int64_t> time) -> tl::expected<Reply, std::string> {
        if (times)
          times->push_back(time);
        if (!replies.contains(text))
          return tl::unexpected<std::string>("it is down");
        return replies.at(text);
      });
  return page ? *page : "error: " + page.error();
}

Reply vectorOf(const std::vector<std::pair<LabelSet, double>> &rows) {
  Reply reply;
  for (const auto &[labels, value] : rows)
    reply.series.push_back({labels, {5000}, {value}});
  return reply;
}

TEST(Recorded, GivesEachSeriesItsRulesNameAndLabelsAtOneTime) {
  std::vector<std::optional<int64_t>> times;
  EXPECT_EQ(
      pageOf({{"g", "a:b", "x", {{"note", "\"\\\n"}, {"zone", ""}}},
              {"g", "a.b", "y"},
              {"g", "a.b", "y"}},
             {{"x", vectorOf({{{{"__name__", "m"}, {"job", "j"}, {"zone", "z"}},
                               0.1}})},
              {"y", vectorOf({{{{"k.l", "v"}}, NAN}})}},
             &times),
      R"(a:b{instance="",job="j",note="\"\\\n"} 0.1
{"a.b",instance="",job="","k.l"="v"} NaN
)");
  EXPECT_THAT(times, testing::ElementsAre(std::nullopt, 5000, 5000));
}

TEST(Recorded, GivesNothingUnlessItHasAll) {
  Reply twins = vectorOf({{{{"zone", "a"}}, 1}, {{{"zone", "b"}}, 2}});
  Reply histogram = twins;
  histogram.series[1].histograms.emplace_back();
  std::map<std::string, Reply> replies = {{"twins", twins},
                                          {"histogram", histogram}};
  auto pageWith = [&](const RecordedRule &last) {
    return pageOf({{"g", "a", "twins"}, last}, replies);
  };
  EXPECT_EQ(pageWith({"g", "b", "other"}),
            "error: the rule 'b' of 'g' failed: it is down");
  EXPECT_THAT(pageWith({"g", "b", "twins", {{"zone", "c"}}}),
              testing::EndsWith("have the same labels"));
  EXPECT_THAT(pageWith({"g", "b", "histogram"}),
              testing::EndsWith("must run in Prometheus"));
}

} // namespace
} // namespace asap::server
