// `asap-lsp-server`: MLIR's language server, with ASAP's dialects and families.

#include "dialects/asap/Dialect.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "tools/asap-opt/LLVMOptions.h"
#include "tools/support/Installation.h"
#include "llvm/Support/thread.h"

int main(int argc, char **argv) {
  asap::disownLLVMOptions("asap-lsp-server " ASAP_VERSION);
  auto families = asap::loadFamilies();
  if (!families) {
    llvm::errs() << "asap-lsp-server: error: " << families.error() << '\n';
    return 1;
  }
  mlir::DialectRegistry dialects;
  asap::registerDialects(dialects, *families);
  // MLIR's server parses each text as it comes, and recurses at every bracket.
  constexpr unsigned stackBytes = 1U << 30;
  bool hasFailed = false;
  llvm::thread(std::optional(stackBytes), [&] {
    hasFailed = failed(mlir::MlirLspServerMain(argc, argv, dialects));
  }).join();
  return hasFailed;
}
