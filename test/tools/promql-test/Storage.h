// The samples that a script has loaded, and which have a start timestamp.

#ifndef ASAP_TEST_TOOLS_PROMQL_TEST_STORAGE_H
#define ASAP_TEST_TOOLS_PROMQL_TEST_STORAGE_H

#include "test/tools/promql-test/Script.h"
#include "tools/runtime/data/MemorySource.h"

namespace asap::test {

struct Storage {
  struct Sample {
    bool isStale = false;
    bool hasStartTime = false;
  };

  /// What the runtime is given.
  MemorySource samples;
  std::map<LabelSet, std::map<int64_t, Sample>> all;

  void load(const Load &command);

private:
  void add(const LabelSet &labels, int64_t time, const Slot &slot);
};

} // namespace asap::test

#endif // ASAP_TEST_TOOLS_PROMQL_TEST_STORAGE_H
