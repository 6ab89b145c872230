// `asap-opt`: runs the planner's stages on `.mlir` files.

#include "dialects/asap/Dialect.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "passes/Pipeline.h"
#include "tools/asap-opt/LLVMOptions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"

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
  rules = {ruleFiles, disabled};

  auto families = asap::Registry::load(plugins);
  if (!families)
    return fail(families.error());
  asap::registerDialects(dialects, *families);

  std::string error;
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  auto input = config.shouldShowDialects() || config.shouldListPasses()
                   ? llvm::MemoryBuffer::getMemBuffer("")
                   : mlir::openInputFile(inputName, &error);
  if (!input)
    return fail(error);
  if (failed(
          mlir::MlirOptMain(moduleStream, std::move(input), dialects, config)))
    return 1;

  // What an exporter writes takes the module's place.
  if (llvm::Error failure =
          llvm::writeToOutput(outputName, [&](llvm::raw_ostream &os) {
            os << (exported.empty() ? module : exported);
            return llvm::Error::success();
          }))
    return fail(toString(std::move(failure)));
  return 0;
}
