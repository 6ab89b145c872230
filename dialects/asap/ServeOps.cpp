// The ops by which a plan reads a vector that is computed elsewhere.

#include "dialects/asap/Ops.h"

using namespace mlir;

namespace asap {

LogicalResult UpstreamOp::verify() {
  using enum pre::ResultKind;
  return pre::expectKind(*this, getInput(), {Instant, Range, Scalar});
}

std::string UpstreamOp::describe() { return "the upstream's result"; }

pre::SchemaType InputOp::deriveSchema(MLIRContext *context, Adaptor op) {
  // The parser infers a type before anything has checked the attribute's.
  auto schema = dyn_cast<pre::SchemaType>(op.getSchemaAttr().getValue());
  return schema ? schema
                : pre::SchemaType::getOpenSeries(context,
                                                 pre::ResultKind::Instant);
}

LogicalResult InputOp::verify() {
  return pre::expectKind(*this, getResult(), {pre::ResultKind::Instant});
}

} // namespace asap
