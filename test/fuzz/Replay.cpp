// Stands in for libFuzzer where there is none: runs each file once.

#include "test/fuzz/Fuzzer.h"

#include "llvm/Support/MemoryBuffer.h"

int main(int argc, char **argv) {
  if (argc < 2) {
    llvm::errs() << "usage: " << argv[0] << " FILE...\n";
    return 2;
  }
  LLVMFuzzerInitialize(&argc, &argv);
  for (int i = 1; i < argc; ++i) {
    auto file = llvm::MemoryBuffer::getFile(argv[i]);
    if (!file) {
      llvm::errs() << argv[i] << ": " << file.getError().message() << '\n';
      return 1;
    }
    LLVMFuzzerTestOneInput((*file)->getBufferStart(), (*file)->getBufferSize());
  }
  return 0;
}
