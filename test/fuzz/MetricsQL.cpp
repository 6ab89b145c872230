// Fuzzes the MetricsQL frontend, from dashboard variables to lowering.

#include "test/fuzz/Fuzzer.h"
#include "test/fuzz/IR.h"
#include "test/fuzz/Query.h"

int LLVMFuzzerInitialize(int *, char ***) {
  asap::fuzz::nextContext();
  return 0;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  asap::fuzz::checkQuery(asap::pre::QueryLanguage::MetricsQL, {data, size});
  return 0;
}
