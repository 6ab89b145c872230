// The resources that a part of a plan uses, and their price.

#ifndef ASAP_PASSES_SELECT_OBJECTIVE_USAGE_H
#define ASAP_PASSES_SELECT_OBJECTIVE_USAGE_H

#include "dialects/pre/Facts.h"

namespace asap {

/// Averages over time, unless named a peak. A core is one CPU second each
/// second.
struct Usage {
  double queryCores = 0, ingestCores = 0;
  /// In memory.
  double rawBytes = 0, stateBytes = 0;
  double diskBytes = 0;
  /// Raw data read per second.
  double scannedBytes = 0;
  /// What a query holds only while it runs.
  double peakWorkBytes = 0;
  /// Samples read in a minute, for a target that counts its work in nothing
  /// else. Each has a price of 1.
  double sampleReads = 0;

  Usage &operator+=(const Usage &other);
  Usage operator-(const Usage &other) const;
};

/// The price of `usage` per second.
double price(const Usage &usage, const pre::Deployment &deployment);

} // namespace asap

#endif // ASAP_PASSES_SELECT_OBJECTIVE_USAGE_H
