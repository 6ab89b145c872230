#include "tools/runtime/histogram/Arithmetic.h"
#include "tools/runtime/histogram/Encoding.h"
#include "tools/runtime/histogram/Intervals.h"
#include "tools/runtime/histogram/Statistics.h"
#include "tools/runtime/histogram/Text.h"

#include <cmath>
#include <gmock/gmock.h>
#include <random>

using namespace asap;
using testing::HasSubstr;

namespace {
Histogram read(std::string_view text) { return takeHistogram(text).value(); }

std::string sumText(std::string_view a, std::string_view b,
                    Semantics semantics = {}) {
  Histogram total = read(a);
  return add(total, read(b), semantics) ? formatHistogram(total) : "none";
}

/// What a client of the query API learns of it.
Histogram throughApi(const Histogram &histogram) {
  return histogramFromIntervals(histogram.count, histogram.sum,
                                intervalsOf(histogram))
      .value();
}

/// The samples of a counter, in which few buckets are filled at first.
std::vector<Histogram> randomCounter(std::mt19937 &random, bool isCustom) {
  Histogram layout =
      isCustom ? read("{{schema:-53 custom_values:[-1 0.1 0.3 3 10]}}")
               : Histogram{.schema = int32_t(random() % 8) + 1,
                           .zeroThreshold = 0.001};
  std::vector<Histogram> samples = {layout};
  while (samples.size() < 12) {
    Histogram one = layout;
    one.count = 1;
    one.sum = random() % 100 / 7.0;
    if (!isCustom && random() % 5 == 0)
      one.zeroCount = 1;
    else
      (isCustom || random() % 3 ? one.positive : one.negative)
          .push_back({int32_t(random() % 6), 1});
    add(one, samples.back());
    samples.push_back(one);
  }
  return samples;
}

TEST(Histogram, HasPrometheusBounds) {
  EXPECT_EQ(Histogram{.schema = 1}.upperBound(3), 2.82842712474619);
  EXPECT_EQ(Histogram{.schema = 2}.upperBound(-1), 0.8408964152537144);
  EXPECT_EQ(Histogram{.schema = 3}.upperBound(-5), 0.6484197773255048);
  EXPECT_EQ(Histogram{.schema = -2}.upperBound(-1), 0.0625);
  EXPECT_TRUE(std::isfinite(Histogram{}.upperBound(1024)));
  EXPECT_TRUE(std::isinf(Histogram{}.upperBound(1025)));
}

TEST(Histogram, AddsInTheCoarserLayout) {
  EXPECT_EQ(sumText("{{schema:1 offset:1 buckets:[1 2 4]}}",
                    "{{schema:0 offset:1 buckets:[8]}}"),
            "{count:0, sum:0, (1,2]:11, (2,4]:4}");
  // The threshold 1.5 lies in a bucket, which joins the zero bucket whole.
  EXPECT_EQ(sumText("{{z_bucket_w:1.5 z_bucket:1 offset:1 buckets:[2 4]}}",
                    "{{n_buckets:[8 16]}}"),
            "{count:0, sum:0, [-2,2]:27, (2,4]:4}");
  std::string_view a = "{{schema:-53 custom_values:[1 5] buckets:[1 2 4]}}",
                   b = "{{schema:-53 custom_values:[5 9] buckets:[8 16]}}";
  EXPECT_EQ(sumText(a, b), "{count:0, sum:0, [-Inf,5]:11, (5,+Inf]:20}");
  EXPECT_EQ(sumText(a, b, {3, 5}), "none");
  EXPECT_EQ(sumText(a, "{{buckets:[1]}}"), "none");
}

TEST(Histogram, FindsResets) {
  Histogram before = read("{{schema:1 count:3 offset:1 buckets:[1 2]}}");
  EXPECT_FALSE(isReset(before, before));
  EXPECT_TRUE(
      isReset(before, read("{{schema:1 count:9 offset:1 buckets:[0 9]}}")));
  EXPECT_FALSE(isReset(before, read("{{count:3 offset:1 buckets:[3]}}")));
  EXPECT_TRUE(isReset(read("{{count:3 offset:1 buckets:[3]}}"), before));
  EXPECT_TRUE(isReset(read("{{z_bucket_w:1}}"), read("{{z_bucket_w:0.5}}")));
}

TEST(Histogram, InterpolatesAsEachReleaseDoes) {
  Histogram histogram = read("{{count:4 offset:2 buckets:[4]}}");
  EXPECT_DOUBLE_EQ(histogramQuantile(histogram, 0.5), std::sqrt(8));
  EXPECT_DOUBLE_EQ(histogramQuantile(histogram, 0.5, {2, 42}), 3);
  EXPECT_DOUBLE_EQ(histogramFraction(histogram, 0, std::sqrt(8)), 0.5);
  EXPECT_DOUBLE_EQ(keepAbove(histogram, std::sqrt(8)).count, 2);
}

TEST(Histogram, ListsOfBucketsComputeAsTheOriginalsDo) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 200; ++round) {
    std::vector<Histogram> samples = randomCounter(random, round % 2);
    const Histogram &first = samples[random() % 6], &last = samples.back();
    EXPECT_FALSE(isReset(throughApi(first), throughApi(last)));
    EXPECT_TRUE(isReset(throughApi(last), throughApi(first)));
    Histogram expected = last, found = throughApi(last);
    ASSERT_TRUE(subtract(expected, first));
    ASSERT_TRUE(subtract(found, throughApi(first)));
    EXPECT_EQ(formatHistogram(found), formatHistogram(expected));
    EXPECT_EQ(histogramQuantile(found, 0.3), histogramQuantile(expected, 0.3));
    EXPECT_TRUE(isEqual(found, expected));

    Histogram a = throughApi(samples[0]), b = throughApi(first);
    EXPECT_EQ(
        formatHistogram(sumOf({{&a, &b, &found}}).value()),
        formatHistogram(sumOf({{&samples[0], &first, &expected}}).value()));
  }
}

TEST(Histogram, SaysWhenAListFitsTwoLayouts) {
  Histogram unclear = read("{count:2, sum:3, (1,2]:2}");
  EXPECT_TRUE(mayHaveCustomBuckets(unclear));
  EXPECT_EQ(histogramQuantile(withCustomBuckets(unclear), 0.5), 1.5);
  EXPECT_FALSE(mayHaveCustomBuckets(read("{count:2, sum:3, (1,2.5]:2}")));
  EXPECT_FALSE(mayHaveCustomBuckets(read("{count:2, [-1,1]:1, (1,2]:1}")));
}

TEST(Histogram, DecodesWhatWasEncoded) {
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed)
  std::vector<HistogramPtr> all = {nullptr};
  for (bool isCustom : {false, true, false})
    for (const Histogram &histogram : randomCounter(random, isCustom))
      all.push_back(shareHistogram(histogram));
  all.push_back(shareHistogram(read("{count:NaN, sum:-0.5, (1,3]:1e300}")));
  std::string bytes = encodeHistograms(all);
  EXPECT_LT(bytes.size(), 30 * all.size());
  std::vector<HistogramPtr> decoded = decodeHistograms(bytes);
  ASSERT_EQ(decoded.size(), all.size());
  EXPECT_FALSE(decoded[0]);
  for (size_t i = 1; i < all.size(); ++i)
    EXPECT_EQ(*decoded[i], *all[i]);
  EXPECT_TRUE(decoded.back()->isLayoutPartial);
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(decodeHistograms(bytes.substr(0, size)), std::runtime_error);
}

TEST(Histogram, NamesWhatIsWrongWithAText) {
  for (auto [text, cause] : {
           std::pair<std::string_view, const char *>{"{{count:x}}", "a number"},
           {"{{count:1 count:2}}", "given twice"},
           {"{{colour:1}}", "no field 'colour'"},
           {"{{buckets:[1 2}}", "a number"},
           {"{{offset:1e30 buckets:[1]}}", "out of range"},
           {"{{z_bucket_w:NaN}}", "zero threshold"},
           {"{{custom_values:[1]}}", "needs 'schema:-53'"},
           {"{{schema:-53 custom_values:[2 1]}}", "must ascend"},
           {"{{schema:-53 buckets:[1 2]}}", "more buckets"},
           {"{schema:0,positive_spans:[0:9],positive_buckets:[1]}", "spans"},
           {"{count:1,sum:1,bucket:[+Inf:1]}", "classic histogram"},
           {"{count:2, (3,5]:1, (1,3]:1}", "ascending order"},
           {"{count:2, (1,5]:1, (3,7]:1}", "overlap"},
       })
    EXPECT_THAT(takeHistogram(text).error(), HasSubstr(cause)) << text;
}
} // namespace
