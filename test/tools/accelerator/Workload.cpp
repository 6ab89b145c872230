#include "test/tools/accelerator/Workload.h"

#include "passes/Planner.h"
#include "passes/frontend/Origin.h"
#include "tools/support/Installation.h"
#include "llvm/ADT/StringExtras.h"

namespace asap::server {

Planner &sharedPlanner() {
  static std::unique_ptr<Planner> planner = Planner::create(
      loadFamilies().value(), {.shareFolder = shareFolder()},
      [](mlir::Diagnostic &diagnostic) { llvm::errs() << diagnostic << '\n'; });
  return *planner;
}

std::unique_ptr<Accelerator> accelerate(const std::vector<TestQuery> &queries,
                                        upstream::Api &upstream,
                                        AcceleratorOptions options) {
  std::string text;
  llvm::raw_string_ostream os(text);
  os << "pre.deployment target {name = \"serve\"}\n";
  for (auto [index, query] : llvm::enumerate(queries)) {
    os << "pre.query @q" << index << ' ' << query.schedule << " text promql \"";
    llvm::printEscapedString(query.text, os);
    os << "\"\n";
  }
  mlir::OwningOpRef<mlir::ModuleOp> module =
      sharedPlanner().parse(text, "test");
  for (auto query : module->getOps<pre::QueryOp>())
    if (query.getText()->contains("$job"))
      setBindings(query, {{"$job", std::nullopt}});
  return Accelerator::create(sharedPlanner(), *module, upstream,
                             std::move(options));
}

} // namespace asap::server
