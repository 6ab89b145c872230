#include "rules/engine/RuleSet.h"

#include "dialects/IRLimits.h"
#include "dialects/asap/Ops.h"
#include "mlir/Dialect/PDL/IR/PDLOps.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/Parser/Parser.h"
#include "rules/engine/Natives.h"
#include "rules/engine/Validate.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include <filesystem>
#include <set>

using namespace mlir;
namespace fs = std::filesystem;

namespace asap {
namespace {

constexpr std::pair<const char *, Stage> bundled[] = {
    {"normalize", Stage::Normalize},
    {"replace", Stage::Pass1},
    {"share", Stage::Pass2},
    {"lower", Stage::Materialize},
    {"export", Stage::Export}};

class Loader {
public:
  Loader(MLIRContext &context, const RuleOptions &options)
      : context(context), options(options), share(options.shareFolder) {}

  FailureOr<std::vector<Rule>> load() {
    for (auto [name, stage] : bundled)
      if (failed(addFolder(share / "rules" / name, stage)))
        return failure();
    // See `RuleRunner::apply`.
    if (!options.files.empty())
      llvm::CrashRecoveryContext::Enable();
    for (const std::string &file : options.files)
      if (failed(
              add(file.ends_with(".pdll") ? compile(file) : parse(file), {})))
        return failure();
    for (const std::string &name : options.disabled)
      if (!llvm::is_contained(names, name)) {
        InFlightDiagnostic diagnostic = error() << "cannot disable '" << name
                                                << "': the rules are ";
        llvm::interleaveComma(names, diagnostic);
        return diagnostic;
      }
    return std::move(rules);
  }

private:
  InFlightDiagnostic error() { return emitError(UnknownLoc::get(&context)); }

  /// Its files run in the order of their names.
  LogicalResult addFolder(const fs::path &folder, Stage stage) {
    std::error_code code;
    std::set<fs::path> files(fs::directory_iterator(folder, code), {});
    if (code)
      return error() << "cannot read the bundled rules in " << folder.string()
                     << ": " << code.message();
    return success(llvm::all_of(files, [&](const fs::path &file) {
      return succeeded(add(parse(file), stage));
    }));
  }

  OwningOpRef<ModuleOp> parse(const std::string &file) {
    auto text = llvm::MemoryBuffer::getFile(file);
    if (!text) {
      error() << "cannot read rules from " << file << ": "
              << text.getError().message();
      return {};
    }
    if (auto excess = findIRExcess((*text)->getBuffer())) {
      emitError(
          FileLineColLoc::get(&context, file, excess->line, excess->column),
          excess->cause);
      return {};
    }
    return parseSourceString<ModuleOp>((*text)->getBuffer(), &context, file);
  }

  /// Debian ships PDLL's parser only as a program. It exits with 0 after some
  /// errors, and leaves a wildcard in place of the literal that it could not
  /// read, so any message from it refuses the file.
  OwningOpRef<ModuleOp> compile(const std::string &file) {
    llvm::ErrorOr<std::string> pdll =
        llvm::sys::findProgramByName("mlir-pdll-22");
    if (!pdll)
      pdll = llvm::sys::findProgramByName("mlir-pdll");
    if (!pdll) {
      error() << "cannot compile " << file
              << ": mlir-pdll is not on the PATH; Debian has it and what it "
                 "includes in mlir-22-tools and libmlir-22-dev";
      return {};
    }
    std::error_code ignored;
    std::string mlirIncludes =
        fs::canonical(*pdll, ignored).parent_path().parent_path() / "include";
    SmallString<128> output, messages;
    for (SmallString<128> *path : {&output, &messages})
      if (std::error_code code =
              llvm::sys::fs::createTemporaryFile("asap-rules", "", *path)) {
        error() << "cannot compile " << file << ": " << code.message();
        return {};
      }
    llvm::FileRemover outputRemover(output), messageRemover(messages);
    std::string includes = (share / "include").string(), why;
    std::string folder = fs::absolute(file).parent_path().string();
    int status = llvm::sys::ExecuteAndWait(
        *pdll,
        {*pdll, "-x=mlir", "-I", folder, "-I", includes, "-I", mlirIncludes,
         "-o", output, "--", file},
        {}, {std::nullopt, std::nullopt, messages.str()}, 0, 0, &why);
    if (auto printed = llvm::MemoryBuffer::getFile(messages); why.empty())
      why = printed ? (*printed)->getBuffer().rtrim().str()
                    : printed.getError().message();
    if (status == 0 && why.empty())
      return parse(output.str().str());
    error() << "cannot compile " << file << ":\n" << why;
    return {};
  }

  LogicalResult add(OwningOpRef<ModuleOp> module, std::optional<Stage> stage) {
    if (!module)
      return failure();
    for (Operation &op : module->getOps()) {
      auto pattern = dyn_cast<pdl::PatternOp>(op);
      if (!pattern)
        return emitError(op.getLoc(), "expected a rule, found ")
               << op.getName();
      if (failed(validateRule(pattern)))
        return failure();
      std::string name = pattern.getSymName()->str();
      if (llvm::is_contained(names, name))
        return emitError(op.getLoc(), "there is already a rule named '")
               << name << "'";
      names.push_back(name);
      std::optional<OperationName> root;
      if (std::optional<StringRef> opName = rootOf(pattern).getOpName())
        root.emplace(*opName, &context);
      if (llvm::is_contained(options.disabled, name))
        continue;
      FrozenRewritePatternSet frozen;
      if (!llvm::CrashRecoveryContext().RunSafely(
              [&] { frozen = freeze(pattern); }))
        return emitError(op.getLoc(), "rule '")
               << name << "' cannot be turned into a matcher";
      rules.push_back({name, stage ? *stage : stageOf(pattern),
                       replacesRoot(pattern), stage.has_value(), frozen, root});
    }
    return success();
  }

  static pdl::OperationOp rootOf(pdl::PatternOp pattern) {
    return pattern.getRewriter().getRoot().getDefiningOp<pdl::OperationOp>();
  }

  /// A user's rule about a computation as written normalizes it or, if it
  /// offers, belongs to Pass 1. One about summaries belongs to Pass 2.
  static Stage stageOf(pdl::PatternOp pattern) {
    if (!rootOf(pattern).getOpName().value_or("").starts_with("pre."))
      return Stage::Pass2;
    return replacesRoot(pattern) ? Stage::Normalize : Stage::Pass1;
  }

  static bool replacesRoot(pdl::PatternOp pattern) {
    return pattern.walk([](pdl::ReplaceOp) { return WalkResult::interrupt(); })
        .wasInterrupted();
  }

  static FrozenRewritePatternSet freeze(pdl::PatternOp pattern) {
    OwningOpRef<ModuleOp> module = ModuleOp::create(pattern.getLoc());
    module->push_back(pattern.clone());
    PDLPatternModule patterns(std::move(module));
    registerNatives(patterns);
    return RewritePatternSet(std::move(patterns));
  }

  MLIRContext &context;
  const RuleOptions &options;
  fs::path share;
  std::vector<Rule> rules;
  std::vector<std::string> names;
};

} // namespace

FailureOr<RuleSet> RuleSet::load(MLIRContext &context,
                                 const RuleOptions &options) {
  context.loadDialect<AsapDialect, pdl::PDLDialect,
                      pdl_interp::PDLInterpDialect>();
  FailureOr<std::vector<Rule>> rules = Loader(context, options).load();
  if (failed(rules))
    return failure();
  RuleSet set;
  set.list = std::move(*rules);
  return set;
}

} // namespace asap
