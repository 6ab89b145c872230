#include "tools/runtime/histogram/Arithmetic.h"

#include "tools/runtime/histogram/Layout.h"
#include "tools/runtime/math/Accumulators.h"

#include <algorithm>
#include <utility>

namespace asap {
namespace {
using Buckets = std::vector<Histogram::Bucket>;
using runtime::Sum;

/// Calls `visit` with each count of `terms` and the entry of `totals` that has
/// its index, which is inserted if need be.
template <typename Entry, typename Visit>
void forEachMatch(std::vector<Entry> &totals, const Buckets &terms,
                  Visit visit) {
  auto total = totals.begin();
  for (auto [index, count] : terms) {
    while (total != totals.end() && total->index < index)
      ++total;
    if (total == totals.end() || total->index != index)
      total = totals.insert(total, Entry{index, {}});
    visit(total->count, count);
  }
}

/// Calls `visit` with each number of `total` and the same one of `term`.
template <typename Total, typename Visit>
void forEachNumber(Total &total, const Histogram &term, Visit visit) {
  visit(total.count, term.count);
  visit(total.sum, term.sum);
  visit(total.zeroCount, term.zeroCount);
  forEachMatch(total.positive, term.positive, visit);
  forEachMatch(total.negative, term.negative, visit);
}

bool addMultiple(Histogram &total, const Histogram &term, double sign,
                 Semantics semantics) {
  std::optional<Histogram> aligned;
  if (!total.hasLayoutOf(term) &&
      !alignLayouts(total, aligned.emplace(term), semantics))
    return false;
  forEachNumber(total, aligned ? *aligned : term,
                [&](double &to, double from) { to += sign * from; });
  total.isLayoutPartial &= term.isLayoutPartial;
  total.dropEmptyBuckets();
  return true;
}

struct CompensatedHistogram {
  struct Bucket {
    int32_t index;
    Sum count;
  };
  Sum count, sum, zeroCount;
  std::vector<Bucket> positive, negative;
};

/// The sum of each term over `divisor`. Buckets that cancel are still listed.
std::optional<Histogram> sumOfShares(std::span<const Histogram *const> terms,
                                     double divisor, Semantics semantics) {
  Histogram result = *terms.front();
  if (!std::ranges::all_of(terms, [&](const Histogram *term) {
        return term->hasLayoutOf(result);
      }))
    for (const Histogram *term : terms.subspan(1))
      if (!add(result, *term, semantics))
        return std::nullopt;

  // The layout is final, so only the terms may adapt to it.
  bool isLayoutPartial = std::exchange(result.isLayoutPartial, false);
  CompensatedHistogram total;
  for (const Histogram *term : terms) {
    std::optional<Histogram> aligned;
    if (!term->hasLayoutOf(result))
      alignLayouts(result, aligned.emplace(*term), semantics);
    forEachNumber(total, aligned ? *aligned : *term,
                  [&](Sum &to, double from) { to.add(from / divisor); });
  }
  result.isLayoutPartial = isLayoutPartial;
  result.count = total.count.result();
  result.sum = total.sum.result();
  result.zeroCount = total.zeroCount.result();
  for (auto [from, to] : {std::pair(&total.positive, &result.positive),
                          {&total.negative, &result.negative}}) {
    to->clear();
    for (const auto &[index, count] : *from)
      to->push_back({index, count.result()});
  }
  return result;
}

bool hasFallen(const Buckets &before, const Buckets &after) {
  auto now = after.begin();
  for (auto [index, count] : before) {
    while (now != after.end() && now->index < index)
      ++now;
    if (now == after.end() || now->index != index ? count != 0
                                                  : now->count < count)
      return true;
  }
  return false;
}
} // namespace

bool add(Histogram &total, const Histogram &term, Semantics semantics) {
  return addMultiple(total, term, 1, semantics);
}

bool subtract(Histogram &total, const Histogram &term, Semantics semantics) {
  return addMultiple(total, term, -1, semantics);
}

void multiply(Histogram &histogram, double factor) {
  forEachNumber(histogram, histogram,
                [&](double &number, double) { number *= factor; });
  histogram.dropEmptyBuckets();
}

void divide(Histogram &histogram, double divisor) {
  if (divisor == 0) {
    histogram.positive.clear();
    histogram.negative.clear();
  }
  forEachNumber(histogram, histogram,
                [&](double &number, double) { number /= divisor; });
  histogram.dropEmptyBuckets();
}

std::optional<Histogram> sumOf(std::span<const Histogram *const> terms,
                               Semantics semantics) {
  std::optional<Histogram> total = sumOfShares(terms, 1, semantics);
  if (total)
    total->dropEmptyBuckets();
  return total;
}

std::optional<Histogram> meanOf(std::span<const Histogram *const> terms,
                                Semantics semantics) {
  std::optional<Histogram> mean = sumOf(terms, semantics);
  if (!mean)
    return mean;
  double count = terms.size();
  divide(*mean, count);
  bool overflows = false;
  forEachNumber(*mean, *mean, [&](double number, double) {
    overflows |= std::isinf(number);
  });
  // Dividing each term first rounds more often, so it is only for such numbers.
  if (overflows)
    forEachNumber(*mean, *sumOfShares(terms, count, semantics),
                  [](double &number, double ofShares) {
                    number = std::isinf(number) ? ofShares : number;
                  });
  mean->dropEmptyBuckets();
  return mean;
}

bool isReset(const Histogram &before, const Histogram &after,
             Semantics semantics) {
  if (after.count < before.count)
    return true;
  if (before.hasLayoutOf(after))
    return after.zeroCount < before.zeroCount ||
           hasFallen(before.positive, after.positive) ||
           hasFallen(before.negative, after.negative);
  Histogram old = before, now = after;
  completeLayouts(old, now);
  int32_t schema = now.schema;
  double zeroThreshold = now.zeroThreshold;
  return !alignLayouts(old, now, semantics) || now.schema != schema ||
         now.zeroThreshold != zeroThreshold || isReset(old, now, semantics);
}

bool isEqual(const Histogram &a, const Histogram &b) {
  if (a.hasLayoutOf(b) || (!a.isLayoutPartial && !b.isLayoutPartial))
    return a == b;
  Histogram left = a, right = b;
  completeLayouts(left, right);
  return left == right;
}

} // namespace asap
