#include "tools/runtime/histogram/Text.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "tools/runtime/histogram/Intervals.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <numeric>
#include <stdexcept>

using llvm::StringRef;

namespace asap {
namespace {
/// The buckets of one sign, as written.
struct Side {
  double offset = 0;
  /// In turn, the gap before a run of buckets and the length of that run.
  std::vector<double> spans;
  std::vector<double> counts;
};

/// The finest schema reaches past every float long before this.
constexpr double maxIndex = 1 << 24;

/// Throws `std::invalid_argument`.
class Reader {
public:
  explicit Reader(StringRef text) : rest(text) {}

  Histogram read();
  StringRef rest;

private:
  [[noreturn]] static void fail(const std::string &why) {
    throw std::invalid_argument(why);
  }
  [[noreturn]] void failExpecting(const std::string &what) const {
    fail("expected " + what + ", found " +
         (rest.empty() ? "nothing" : quote(rest)));
  }
  void expect(StringRef symbol) {
    if (!rest.consume_front(symbol))
      failExpecting(quote(symbol));
  }
  bool reaches(StringRef closer, StringRef separators) {
    rest = rest.ltrim(separators);
    return rest.consume_front(closer);
  }

  double takeNumber();
  std::vector<double> takeList();
  void takeInterval();
  void takeField();
  void checkLayout() const;
  std::vector<Histogram::Bucket> place(const Side &side) const;

  Histogram out;
  double schema = 0;
  Side positive, negative;
  std::vector<BucketInterval> intervals;
  std::vector<StringRef> names;
};

double Reader::takeNumber() {
  rest = rest.ltrim(" \t");
  StringRef text = rest.take_front(rest.find_first_of(" \t,:])}"));
  std::optional<double> number = parseDouble(text);
  if (!number)
    failExpecting("a number");
  rest = rest.drop_front(text.size());
  return *number;
}

std::vector<double> Reader::takeList() {
  expect("[");
  std::vector<double> numbers;
  while (!reaches("]", " \t,:"))
    numbers.push_back(takeNumber());
  return numbers;
}

void Reader::takeInterval() {
  using enum BucketInterval::Ends;
  bool hasLower = rest.consume_front("[");
  if (!hasLower)
    expect("(");
  double lower = takeNumber();
  expect(",");
  double upper = takeNumber();
  bool hasUpper = rest.consume_front("]");
  if (!hasUpper)
    expect(")");
  expect(":");
  intervals.push_back(
      {hasLower ? (hasUpper ? Both : Lower) : (hasUpper ? Upper : Neither),
       lower, upper, takeNumber()});
}

void Reader::takeField() {
  auto isWordPart = [](char c) { return llvm::isAlpha(c) || c == '_'; };
  StringRef name = rest.take_while(isWordPart);
  if (name.empty())
    failExpecting("a field such as 'count:3', or the end of the histogram");
  if (llvm::is_contained(names, name))
    fail(quote(name) + " is given twice");
  names.push_back(name);
  rest = rest.drop_front(name.size());
  expect(":");
  rest = rest.ltrim(" \t");

  const std::pair<StringRef, double *> numbers[] = {
      {"schema", &schema},
      {"count", &out.count},
      {"gcount", &out.count},
      {"sum", &out.sum},
      {"gsum", &out.sum},
      {"z_bucket", &out.zeroCount},
      {"zero_count", &out.zeroCount},
      {"z_bucket_w", &out.zeroThreshold},
      {"zero_threshold", &out.zeroThreshold},
      {"offset", &positive.offset},
      {"n_offset", &negative.offset}};
  for (auto [known, number] : numbers) {
    if (name == known) {
      *number = takeNumber();
      return;
    }
  }
  StringRef part = name;
  bool isNegative =
      !part.consume_front("positive_") &&
      (part.consume_front("n_") || part.consume_front("negative_"));
  Side &side = isNegative ? negative : positive;
  if (part == "buckets" || part == "deltas") {
    side.counts = takeList();
    if (part == "deltas")
      std::partial_sum(side.counts.begin(), side.counts.end(),
                       side.counts.begin());
  } else if (part == "spans") {
    side.spans = takeList();
  } else if (name == "custom_values") {
    out.bounds = takeList();
  } else if (name == "counter_reset_hint") {
    // It changes no result: resets are found from the counts.
    rest = rest.drop_while(isWordPart);
  } else if (name == "bucket" || name == "quantile") {
    fail(quote(name) + " lists the series of a classic histogram or a "
                       "summary: write each as a line of its own");
  } else {
    fail("a histogram has no field " + quote(name));
  }
}

void Reader::checkLayout() const {
  if (!(out.zeroThreshold >= 0) || std::isinf(out.zeroThreshold))
    fail("the zero threshold must be finite and at least 0");
  if (!out.hasCustomBuckets() && !out.bounds.empty())
    fail("'custom_values' needs 'schema:-53'");
  if (out.hasCustomBuckets() &&
      (out.zeroThreshold != 0 || out.zeroCount != 0 || !out.negative.empty()))
    fail("custom buckets go with no zero bucket and no negative ones");
  for (size_t i = 0; i < out.bounds.size(); ++i)
    if (!(out.bounds[i] < HUGE_VAL) ||
        (i > 0 && out.bounds[i - 1] >= out.bounds[i]))
      fail("'custom_values' must ascend, and leave out +Inf");
  if (out.hasCustomBuckets() && !out.positive.empty() &&
      (out.positive.front().index < 0 ||
       out.positive.back().index > std::ssize(out.bounds)))
    fail("there are more buckets than 'custom_values' has room for");
}

std::vector<Histogram::Bucket> Reader::place(const Side &side) const {
  std::vector<double> spans = side.spans;
  if (spans.empty())
    spans = {side.offset, double(side.counts.size())};
  std::vector<Histogram::Bucket> buckets;
  double index = 0;
  for (size_t i = 0; i < spans.size(); i += 2) {
    double gap = spans[i], length = i + 1 < spans.size() ? spans[i + 1] : -1;
    index += gap;
    if (gap != std::floor(gap) || (i > 0 && gap < 0) ||
        !(std::abs(index) <= maxIndex))
      fail("the offset " + formatShortest(gap) + " is out of range");
    if (length < 0 || length != std::floor(length) ||
        length > side.counts.size() - buckets.size())
      fail("the spans do not add up to the number of buckets");
    for (size_t left = length; left > 0; --left)
      buckets.push_back({int32_t(index++), side.counts[buckets.size()]});
  }
  if (buckets.size() != side.counts.size())
    fail("the spans do not add up to the number of buckets");
  return buckets;
}

Histogram Reader::read() {
  bool isTestNotation = rest.consume_front("{{");
  if (!isTestNotation)
    expect("{");
  while (!reaches(isTestNotation ? "}}" : "}", " \t,"))
    rest.starts_with("(") || rest.starts_with("[") ? takeInterval()
                                                   : takeField();

  bool hasOnlyTotals = llvm::all_of(
      names, [](StringRef name) { return name == "count" || name == "sum"; });
  if (hasOnlyTotals && !(isTestNotation && intervals.empty())) {
    auto listed = histogramFromIntervals(out.count, out.sum, intervals);
    if (!listed)
      fail(listed.error());
    return std::move(*listed);
  }
  if (!intervals.empty())
    fail("buckets that have their bounds go with only 'count' and 'sum'");
  if (schema != Histogram::customSchema &&
      !(schema >= Histogram::minSchema && schema <= Histogram::maxSchema &&
        schema == std::floor(schema)))
    fail("the schema must be -53 or from -4 to 8, found " +
         formatShortest(schema));
  out.schema = int32_t(schema);
  out.positive = place(positive);
  out.negative = place(negative);
  out.dropEmptyBuckets();
  checkLayout();
  return std::move(out);
}
} // namespace

tl::expected<Histogram, std::string> takeHistogram(std::string_view &text) {
  Reader reader(text);
  try {
    Histogram histogram = reader.read();
    text = reader.rest;
    return histogram;
  } catch (const std::invalid_argument &error) {
    return tl::unexpected<std::string>(error.what());
  }
}

std::string formatHistogram(const Histogram &histogram) {
  using enum BucketInterval::Ends;
  std::string text = "{count:" + formatAsGo(histogram.count) +
                     ", sum:" + formatAsGo(histogram.sum);
  for (auto [ends, lower, upper, count] : bucketsOf(histogram))
    text += (ends == Upper ? ", (" : ", [") + formatAsGo(lower) + ',' +
            formatAsGo(upper) + (ends == Lower ? "):" : "]:") +
            formatAsGo(count);
  return text + '}';
}

} // namespace asap
