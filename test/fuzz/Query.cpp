#include "test/fuzz/Query.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "passes/frontend/Frontend.h"
#include "passes/frontend/Origin.h"
#include "passes/frontend/promql/Parser.h"
#include "passes/target/prometheus/Printer.h"
#include "test/fuzz/Fuzzer.h"
#include "test/fuzz/IR.h"
#include "llvm/Support/JSON.h"

using namespace mlir;

namespace asap::fuzz {
namespace {

struct Lowered {
  OwningOpRef<ModuleOp> module;
  pre::QueryOp query;
};

Lowered lower(MLIRContext &context, pre::QueryLanguage language, StringRef text,
              bool hasRange, const promql::Bindings &bindings = {}) {
  Location start = FileLineColLoc::get(&context, "query", 1, 1);
  OwningOpRef<ModuleOp> module = ModuleOp::create(start);
  OpBuilder builder = OpBuilder::atBlockEnd(module->getBody());
  auto query = cast<pre::QueryOp>(
      builder.create(OperationState(start, pre::QueryOp::getOperationName())));
  query.setQueryName("q");
  query.setLanguage(language);
  query.setText(text);
  if (hasRange) {
    query.setRangeAttr(builder.getI64IntegerAttr(3'600'000));
    query.setStepAttr(builder.getI64IntegerAttr(60'000));
  }
  setBindings(query, bindings);

  std::string errors;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &error) { errors += error.str() + '\n'; });
  auto passes = PassManager::on<ModuleOp>(&context);
  passes.addPass(createFrontendPass());
  bool isValid = succeeded(passes.run(*module));
  require(isValid, "the frontend makes invalid IR: " + errors);
  return {std::move(module), query};
}

void checkRejection(pre::QueryOp query, StringRef text) {
  StringRef reason = *query.getRejected();
  require(!reason.empty() && llvm::json::isUTF8(reason) &&
              !reason.contains('\n'),
          "the reason is not one line of UTF-8: " + reason);
  auto place = cast<FileLineColLoc>(query.getLoc());
  SmallVector<StringRef> lines;
  text.split(lines, '\n');
  require(place.getLine() <= lines.size() &&
              place.getColumn() <= lines[place.getLine() - 1].size() + 1,
          "the place is outside the text: " + reason);
}

bool isSame(Value a, Value b) {
  Operation *left = a.getDefiningOp(), *right = b.getDefiningOp();
  return left->getName() == right->getName() &&
         left->getAttrDictionary() == right->getAttrDictionary() &&
         llvm::equal(left->getOperands(), right->getOperands(), isSame);
}

void checkPrinted(Value written) {
  std::optional<prometheus::Printed> printed = prometheus::print(written);
  if (!printed)
    return;
  // `clamp` is one op, which is printed as two calls. And the parentheses that
  // are added count towards our limit on depth, which Prometheus does not have.
  StringRef text = printed->text;
  if (text.contains("clamp_min(clamp_max(") ||
      text.count('(') > promql::maxDepth / 4)
    return;
  Lowered again = lower(*written.getContext(), pre::QueryLanguage::PromQL, text,
                        /*hasRange=*/false);
  require(!again.query.getRejected(),
          text + " is rejected: " + again.query.getRejected().value_or(""));
  require(isSame(written, again.query.getInput()),
          text + " lowers to other ops");
}

} // namespace

void checkQuery(pre::QueryLanguage language, StringRef text) {
  static const promql::Bindings bindings = {{"$job", "api"},
                                            {"${job}", "a|b"},
                                            {"[[job]]", ""},
                                            {"$interval", "5m"},
                                            {"$code", "\"} + \n m{a=\""},
                                            {"$pod", std::nullopt}};
  // A space more or less then tries the other, and the input stays plain text.
  bool hasRange = text.size() % 2;
  Lowered lowered = lower(nextContext(), language, text, hasRange, bindings);
  if (lowered.query.getRejected())
    return checkRejection(lowered.query, text);
  requireRoundTrip(*lowered.module);
  if (language == pre::QueryLanguage::PromQL)
    checkPrinted(lowered.query.getInput());
}

} // namespace asap::fuzz
