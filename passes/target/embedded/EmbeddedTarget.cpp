#include "passes/target/embedded/EmbeddedTarget.h"

#include "passes/target/sql/Emitter.h"

using namespace mlir;

namespace asap {
namespace {

class EmbeddedTarget : public Target {
public:
  std::optional<std::string> whyRefused(Operation *op) const override {
    if (isa<SummaryDeleteOp, SummaryJoinOp, ExtensionOp>(op))
      return "the embedded target cannot run " +
             op->getName().getStringRef().str();
    if (auto stored = dyn_cast<MaterializeOp>(op);
        stored && stored.getTiming() == Timing::Ingestion && !panesOf(stored))
      return "the embedded target can store only panes with asap.materialize "
             "at "
             "ingestion time";
    return std::nullopt;
  }

  bool isBuiltIn(FamilyAttr family) const override {
    return sql::isBuiltIn(family, sql::duckDBProfile());
  }
  bool callsPlugins() const override { return true; }
};

} // namespace

std::unique_ptr<Target> createEmbeddedTarget() {
  return std::make_unique<EmbeddedTarget>();
}

} // namespace asap
