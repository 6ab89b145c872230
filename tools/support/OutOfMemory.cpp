#include "tools/support/OutOfMemory.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"

#include <cstdio>
#include <cstdlib>
#include <new>

namespace asap {

static const char *toolName = nullptr;

[[noreturn]] static void stop() {
  llvm::sys::RunInterruptHandlers();
  std::fprintf(stderr, "%s: error: out of memory\n", toolName);
  std::_Exit(1);
}

void exitWhenOutOfMemory(const char *tool) {
  toolName = tool;
  std::set_new_handler(stop);
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { stop(); });
}

} // namespace asap
