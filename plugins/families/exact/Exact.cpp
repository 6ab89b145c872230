// The library of exact accumulators.

#include "plugins/families/exact/Accumulators.h"
#include "plugins/families/exact/Counter.h"
#include "plugins/families/exact/Moments.h"
#include "plugins/families/exact/Peaks.h"

const AsapLibrary *asapLibrary() {
  using namespace asap::exact;
  return asap::sdk::exportFamilies<Sum, Count, Extreme<false>, Extreme<true>,
                                   Counter, Moments, Regression, Ends, LastStep,
                                   Changes, Peaks>();
}
