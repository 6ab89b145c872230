// Fuzzes the syntax and the verifiers of both dialects.

#include "test/fuzz/Fuzzer.h"
#include "test/fuzz/IR.h"

using namespace asap::fuzz;

int LLVMFuzzerInitialize(int *, char ***) {
  nextContext();
  return 0;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  if (auto module = parse({data, size}, nextContext()))
    requireRoundTrip(*module);
  return 0;
}
