// `asap-opt`: runs the planner's stages on `.mlir` files.

#include "dialects/IRLimits.h"
#include "dialects/asap/Dialect.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "passes/Pipeline.h"
#include "tools/asap-opt/LLVMOptions.h"
#include "tools/support/Files.h"
#include "tools/support/InputFiles.h"
#include "tools/support/Installation.h"
#include "tools/support/OutOfMemory.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csignal>

static int fail(const llvm::Twine &message) {
  llvm::errs() << "asap-opt: error: " << message << '\n';
  return 1;
}

/// Leaves `shown` and the passes, which share one option that has no name.
static void hideMLIROptions(llvm::ArrayRef<llvm::StringRef> shown) {
  for (auto &[name, option] : llvm::cl::getRegisteredOptions())
    if (option->getOptionHiddenFlag() == llvm::cl::NotHidden &&
        option->hasArgStr() && !llvm::is_contained(shown, name))
      option->setHiddenFlag(llvm::cl::Hidden);
}

int main(int argc, char **argv) {
  namespace cl = llvm::cl;
  llvm::InitLLVM init(argc, argv);
  asap::exitWhenOutOfMemory("asap-opt");
  // LLVM would report a limit on file size as a crash, not as a failed write.
  std::signal(SIGXFSZ, SIG_IGN);
  asap::disownLLVMOptions("asap-opt " ASAP_VERSION);
  cl::list<std::string> plugins("family-plugin", cl::value_desc("FILE.so"),
                                cl::desc("Load more summary families"));
  cl::list<std::string> ruleFiles("rules", cl::value_desc("FILE.pdll"),
                                  cl::desc("Load more rules"));
  cl::list<std::string> disabled("disable-rule", cl::value_desc("NAME"),
                                 cl::desc("Do not run this rule"));

  asap::RuleOptions rules;
  std::string module, exported;
  llvm::raw_string_ostream moduleStream(module), exportStream(exported);
  asap::registerPasses(rules, exportStream);
  mlir::DialectRegistry dialects;
  mlir::registerCLIOptions("asap-opt", dialects);
  hideMLIROptions(
      {plugins.ArgStr, ruleFiles.ArgStr, disabled.ArgStr, "help", "version"});
  auto [inputName, outputName] = mlir::parseCLIOptions(
      argc, argv,
      "Runs the stages of the ASAP planner on the dialects pre and asap.\n"
      "--help-hidden adds the options that every MLIR tool has.\n");
  rules = {asap::shareFolder(), ruleFiles, disabled};
  asap::protectInput(inputName);
  llvm::for_each(ruleFiles, asap::protectInput);

  auto families = asap::loadFamilies(plugins);
  if (!families)
    return fail(families.error());
  asap::registerDialects(dialects, *families);

  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  auto text = config.shouldShowDialects() || config.shouldListPasses()
                  ? std::string()
                  : asap::readFile(inputName, asap::maxIRBytes);
  if (!text)
    return fail("cannot read '" + inputName + "': " + text.error());
  auto input = llvm::MemoryBuffer::getMemBuffer(
      *text, inputName == "-" ? "<stdin>" : inputName);
  if (auto excess = asap::findIRExcess(*text)) {
    llvm::errs() << input->getBufferIdentifier() << ':' << excess->line << ':'
                 << excess->column << ": error: " << excess->cause << '\n';
    return 1;
  }
  if (failed(
          mlir::MlirOptMain(moduleStream, std::move(input), dialects, config)))
    return 1;

  // What an exporter writes takes the module's place.
  if (std::error_code error =
          asap::writeFile(outputName, [&](llvm::raw_ostream &os) {
            os << (exported.empty() ? module : exported);
            return true;
          }))
    return fail("cannot write '" + outputName + "': " + error.message());
  return 0;
}
