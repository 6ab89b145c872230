// Sums, differences and multiples of native histograms. Two of different
// layouts are first brought to the finest one that both can be expressed in.

#ifndef ASAP_TOOLS_RUNTIME_HISTOGRAM_ARITHMETIC_H
#define ASAP_TOOLS_RUNTIME_HISTOGRAM_ARITHMETIC_H

#include "dialects/catalog/Semantics.h"
#include "tools/runtime/histogram/Histogram.h"

#include <optional>
#include <span>

namespace asap {

/// These return false, and leave `total` meaningless, if the two have no common
/// layout, as with exponential buckets and custom ones.
bool add(Histogram &total, const Histogram &term, Semantics semantics = {});
bool subtract(Histogram &total, const Histogram &term,
              Semantics semantics = {});

void multiply(Histogram &histogram, double factor);
/// Dividing by 0 leaves no buckets.
void divide(Histogram &histogram, double divisor);

/// Compensated, as the sum of floats is. They take at least one histogram, and
/// give nothing where `add` would fail.
std::optional<Histogram> sumOf(std::span<const Histogram *const> terms,
                               Semantics semantics = {});
std::optional<Histogram> meanOf(std::span<const Histogram *const> terms,
                                Semantics semantics = {});

/// Whether a counter must have restarted between the two: some count fell, or
/// the layout became finer.
bool isReset(const Histogram &before, const Histogram &after,
             Semantics semantics = {});

/// PromQL's `==`. Unlike `operator==`, it overlooks what a partial layout
/// lacks.
bool isEqual(const Histogram &a, const Histogram &b);

} // namespace asap

#endif // ASAP_TOOLS_RUNTIME_HISTOGRAM_ARITHMETIC_H
