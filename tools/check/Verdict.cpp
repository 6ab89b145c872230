#include "tools/check/Verdict.h"

#include "llvm/Support/FormatVariadic.h"
#include <cmath>

namespace asap::runtime {

static tl::unexpected<std::string> fail(std::string why) {
  return tl::unexpected(std::move(why));
}

/// A plan that claimed a loose guarantee would pass any comparison.
static bool meets(const Guarantee &given, const Guarantee &target) {
  return given.metric == ErrorMetric::Exact ||
         (given.metric == target.metric && given.error <= target.error &&
          given.failure <= target.failure &&
          (!given.tolerant || target.tolerant));
}

MissCount &MissCount::operator+=(const MissCount &other) {
  values += other.values;
  misses += other.misses;
  expected += other.expected;
  variance += other.variance;
  return *this;
}

double MissCount::allowed() const { return expected + 3 * std::sqrt(variance); }

Verdict::Status Verdict::add(const QueryCheck &query) {
  const Comparison &found = query.comparison;
  if (!meets(query.guarantee, query.target))
    return fail("has a guarantee that is weaker than its target");
  // Evaluations share panes, so at worst they all miss together. From a failure
  // probability of 0.1 on, that allowance alone would excuse anything.
  double expected = query.guarantee.failure * double(found.values);
  MissCount count{found.values, found.misses, expected,
                  expected * double(query.evaluations)};
  if (found.unmatched > 0 || double(found.misses) > count.allowed() ||
      (found.misses > 0 && found.misses == found.values))
    return fail(llvm::formatv("is wrong in {0} of {1} values, first {2}",
                              found.misses, found.values, found.firstMiss));
  if (query.guarantee.metric == ErrorMetric::Exact)
    exactValues += found.values;
  else
    approximate += count;
  return {};
}

Verdict::Status Verdict::finish() const {
  if (double(approximate.misses) > approximate.allowed())
    return fail("too many values are outside their guarantee");
  if (exactValues + approximate.values == 0)
    return fail("no value was compared");
  return {};
}

} // namespace asap::runtime
