#include "tools/asap/export/Target.h"

#include "dialects/pre/Facts.h"
#include "passes/target/sql/Emitter.h"
#include "plugins/host/Registry.h"
#include "tools/asap/export/ProfileFile.h"

using namespace mlir;

namespace asap {

static void inlineProfile(pre::DeploymentOp op, DictionaryAttr target) {
  Builder builder(op);
  auto facts = pre::Deployment::of(op->getParentOfType<ModuleOp>());
  sql::Profile profile = sql::Profile::of(target);
  SmallVector<StringRef> families;
  for (const Family *family : familiesOf(op.getContext()).families())
    if (!family->isExact() && facts.allowsFamily(family->name()) &&
        sql::isBuiltIn(family->name(), profile))
      families.emplace_back(family->name());
  op.setFamiliesAttr(builder.getStrArrayAttr(families));
  op.setWindowsAttr(facts.allowsWindow("tumbling")
                        ? builder.getStrArrayAttr({"tumbling"})
                        : builder.getArrayAttr({}));

  // What the workload itself states or has measured comes first.
  NamedAttrList entries(target);
  NamedAttrList costs(cast<DictionaryAttr>(entries.erase("costs")));
  if (facts.calibration)
    for (NamedAttribute measured : facts.calibration)
      costs.set(measured.getName(), measured.getValue());
  if (!costs.empty())
    op.setCalibrationAttr(builder.getDictionaryAttr(costs));
  if (Attribute price = entries.erase("stored_gb_second");
      price && !op.getMemoryGbSecondAttr())
    op.setMemoryGbSecondAttr(cast<FloatAttr>(price));
  op.setTargetAttr(builder.getDictionaryAttr(entries));
}

FailureOr<TargetKind> applyTarget(ModuleOp module, StringRef asked) {
  auto deployments = module.getOps<pre::DeploymentOp>();
  pre::DeploymentOp op = deployments.empty() ? nullptr : *deployments.begin();
  DictionaryAttr stated = op ? op.getTargetAttr() : nullptr;
  input::Position namedAt = {"asap"};
  if (stated && stated.contains("spellings")) {
    if (asked.empty())
      return TargetKind::Sql;
    return op.emitError("this IR was imported for a target already: leave out "
                        "--target, or import the workload again");
  }
  if (stated && asked.empty()) {
    if (auto name = stated.getAs<StringAttr>("name"))
      asked = name;
    if (auto at = dyn_cast<FileLineColLoc>(op.getLoc()))
      namedAt = {at.getFilename().str(), at.getLine(), at.getColumn()};
  }
  if (op)
    op.removeTargetAttr();
  if (asked.empty() || asked == "embedded")
    return TargetKind::Embedded;
  if (asked == "prometheus")
    return TargetKind::Prometheus;

  if (op && op.getNoRawData())
    return op.emitError("raw_data: false does not suit a SQL engine, whose "
                        "queries read raw rows at the edges of a window");
  input::Messages messages;
  DictionaryAttr profile =
      readProfile(asked, namedAt, messages, *module.getContext());
  for (const input::Message &message : messages.take())
    llvm::errs() << message.str() << '\n';
  if (!profile)
    return failure();
  if (!op) {
    auto builder = OpBuilder::atBlockBegin(module.getBody());
    op = pre::DeploymentOp::create(builder, module.getLoc(), TypeRange(),
                                   ValueRange());
  }
  inlineProfile(op, profile);
  return TargetKind::Sql;
}

} // namespace asap
