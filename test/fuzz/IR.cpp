#include "test/fuzz/IR.h"

#include "dialects/asap/Dialect.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "test/fuzz/Fuzzer.h"
#include "tools/support/Installation.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace asap::fuzz {

MLIRContext &nextContext() {
  static const Registry families = must(loadFamilies());
  static std::unique_ptr<MLIRContext> context;
  // A context frees no attribute, and is too slow to make for each input.
  static unsigned inputs = 0;
  if (inputs++ % 2000 == 0) {
    DialectRegistry dialects;
    registerDialects(dialects, families);
    context = std::make_unique<MLIRContext>(dialects,
                                            MLIRContext::Threading::DISABLED);
    context->loadAllAvailableDialects();
    context->printOpOnDiagnostic(false);
    context->getDiagEngine().registerHandler([](Diagnostic &) {});
  }
  return *context;
}

OwningOpRef<ModuleOp> parse(StringRef text, MLIRContext &context) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text), {});
  Block ops;
  if (failed(parseAsmSourceFile(sources, &ops, ParserConfig(&context))))
    return nullptr;
  return detail::constructContainerOpForParserIfNecessary<ModuleOp>(
      &ops, &context, UnknownLoc::get(&context));
}

static std::string print(ModuleOp module, bool isGeneric) {
  std::string text;
  llvm::raw_string_ostream os(text);
  module.print(
      os, OpPrintingFlags().assumeVerified().printGenericOpForm(isGeneric));
  return text;
}

void requireRoundTrip(ModuleOp module) {
  MLIRContext &context = *module.getContext();
  std::string errors, generic = print(module, true);
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &error) { errors += error.str() + '\n'; });
  for (const std::string &text : {print(module, false), generic}) {
    OwningOpRef<ModuleOp> again = parse(text, context);
    require(bool(again), "printed IR is refused: " + errors + text);
    std::string changed = print(*again, true);
    require(changed == generic,
            "printing changes\n" + generic + "\ninto\n" + changed);
  }
}

} // namespace asap::fuzz
