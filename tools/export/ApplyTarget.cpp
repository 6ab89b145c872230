#include "tools/export/ApplyTarget.h"

#include "dialects/pre/Served.h"
#include "passes/target/sql/SqlTarget.h"
#include "tools/export/ProfileFile.h"

using namespace mlir;

namespace asap {

LogicalResult applyTarget(ModuleOp module, StringRef asked,
                          input::Messages &messages) {
  auto deployments = module.getOps<pre::DeploymentOp>();
  pre::DeploymentOp op = deployments.empty() ? nullptr : *deployments.begin();
  DictionaryAttr stated = op ? op.getTargetAttr() : nullptr;
  input::Position namedAt = {"asap"};
  if (stated && stated.contains("spellings")) {
    if (asked.empty())
      return success();
    return op.emitError("this IR was imported for a target already: leave out "
                        "--target, or import the workload again");
  }
  if (stated && asked.empty()) {
    if (auto name = stated.getAs<StringAttr>("name"))
      asked = name;
    if (auto at = dyn_cast<FileLineColLoc>(op.getLoc()))
      namedAt = {at.getFilename().str(), at.getLine(), at.getColumn()};
  }
  // Its other entries say what the upstream is like.
  if (asked == pre::serveTargetName &&
      pre::isServed(pre::Deployment::of(module)))
    return success();
  if (op)
    op.removeTargetAttr();
  if (asked.empty() || asked == "embedded")
    return success();

  auto builder = OpBuilder::atBlockBegin(module.getBody());
  if (!op)
    op = pre::DeploymentOp::create(builder, module.getLoc(), TypeRange(),
                                   ValueRange());
  if (asked == "prometheus" || asked == "serve") {
    op.setTargetAttr(builder.getDictionaryAttr(
        builder.getNamedAttr("name", builder.getStringAttr(asked))));
    return success();
  }
  if (op.getNoRawData())
    return op.emitError("raw_data: false does not suit a SQL engine, whose "
                        "queries read raw rows at the edges of a window");
  DictionaryAttr profile =
      readProfile(asked, namedAt, messages, *module.getContext());
  if (!profile)
    return failure();
  inlineProfile(op, profile);
  return success();
}

} // namespace asap
