#include "passes/target/prometheus/Printer.h"

#include "mlir/Pass/PassManager.h"
#include "passes/frontend/Frontend.h"
#include "passes/target/prometheus/Spans.h"
#include "passes/target/prometheus/Values.h"

#include <gmock/gmock.h>

using namespace mlir;
using namespace asap;

namespace {

class Printer : public testing::Test {
protected:
  Printer() { context.loadDialect<pre::PreDialect>(); }

  pre::QueryOp lower(StringRef text) {
    Location start = FileLineColLoc::get(&context, "rules.yml", 7, 11);
    ModuleOp module = *modules.emplace_back(ModuleOp::create(start));
    auto query = cast<pre::QueryOp>(
        OpBuilder::atBlockEnd(module.getBody())
            .create(OperationState(start, pre::QueryOp::getOperationName())));
    query.setQueryName("q");
    query.setLanguage(pre::QueryLanguage::PromQL);
    query.setText(text);
    auto passes = PassManager::on<ModuleOp>(&context);
    passes.addPass(createFrontendPass());
    if (failed(passes.run(module)) || query.getRejected())
      throw std::runtime_error("cannot lower " + text.str());
    return query;
  }

  static bool isSame(Value a, Value b) {
    Operation *left = a.getDefiningOp(), *right = b.getDefiningOp();
    return left->getName() == right->getName() &&
           left->getAttrDictionary() == right->getAttrDictionary() &&
           llvm::equal(left->getOperands(), right->getOperands(), isSame);
  }

  /// The text of each aggregate and operator that can be replaced.
  std::vector<std::string> partsOf(StringRef text) {
    pre::QueryOp query = lower(text);
    prometheus::Spans spans(query);
    std::vector<std::string> parts;
    for (Operation &op : *query->getBlock())
      if (isa<pre::AggregateOp, pre::BinaryOp, pre::ProjectOp, pre::FilterOp>(
              op))
        if (auto span = spans.of(&op))
          parts.push_back(text.slice(span->begin, span->end).str());
    return parts;
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  std::vector<OwningOpRef<ModuleOp>> modules;
};

TEST_F(Printer, PrintsWhatLowersToTheSameOps) {
  for (StringRef text :
       {R"(m{a="x", b!="y", c=~"5..", d!~"p|q\\.r|", e=~".+", value="1"})",
        R"(m{a="\"\\\n\x00\xff\ufffd é😀", b=~"\\(|\\$"})",
        R"({"my.metric", "a b"="c"} + {__name__="on"} + {__name__="NaN"})",
        R"(sum by ("a b", "without", by) (m) / sum without (le) (m))",
        "rate(m[90s] offset 1h) - delta(m[1s500ms] @ 1.5) * m offset -5m",
        "max_over_time(rate(m[5m])[1h:30s] offset 1d)",
        "quantile_over_time(0.9, m[5m]) + predict_linear(m[1h], 3600)",
        "topk(scalar(k), quantile by (a) (0.5, m)) or count_values('v', m)",
        "histogram_quantile(0.9, m) + histogram_fraction(0, 1, m)",
        "histogram_count(m) + last_over_time(m[1m]) + group(m)",
        "a - (b - c) - d",
        "(a ^ b) ^ c ^ d",
        "(-a) ^ 2 + -(a ^ 2)",
        "(-2) ^ a - (1 - a) % 3 atan2 b",
        "1 < a <= bool 2 != NaN > -Inf",
        "a * 1e300 / 1e-300 + 123456789012345678 - 0.1 + -0",
        "a / on (x) group_left (y) (b > bool ignoring (z) c)",
        "a * ignoring () group_right () (b unless on () c and d)",
        "clamp_max(round(abs(m), 5), 1) > time() - scalar(n)",
        "timestamp(m) - timestamp(m + 1) + hour() + month(m) + vector(1)",
        R"(label_replace(m, "a", "$1-x", "b", "(.*):.*"))",
        "label_replace(m, 'a', 'x', '', '')",
        "label_replace(m, 'b', '$1', 'c', '(.*)')",
        R"(label_join(m, "a", ",", "b", "c"))",
        "time() > bool 5"}) {
    Value written = lower(text).getInput();
    std::optional<prometheus::Printed> printed = prometheus::print(written);
    ASSERT_TRUE(printed) << text.str();
    EXPECT_TRUE(isSame(written, lower(printed->text).getInput()))
        << text.str() << " became " << printed->text;
  }
}

TEST_F(Printer, RefusesWhatARecordingWouldChange) {
  for (StringRef text :
       {R"(sum({job="a"}))", R"(absent(m{a=~"b"}))", "sort(m)", "limitk(1, m)",
        "info(m)", "m @ end()", "m * step()", "clamp(m, 1, 0)"})
    EXPECT_FALSE(prometheus::print(lower(text).getInput())) << text.str();
}

TEST_F(Printer, KnowsWhatKeepsAName) {
  for (StringRef text :
       {"m > 1", "topk(1, m)", "last_over_time(m[1m])", "sum(m) or m",
        "sum by (__name__) (m)", "count_values('__name__', m)",
        "a * on (x) group_left (__name__) b",
        R"(label_replace(sum(m), "__name__", "x", "", ""))"})
    EXPECT_TRUE(prometheus::mayHaveName(lower(text).getInput())) << text.str();
  for (StringRef text : {"m + 1", "m > bool 1", "topk(1, rate(m[1m]))", "a / b",
                         "sum without (a) (m) > 1"})
    EXPECT_FALSE(prometheus::mayHaveName(lower(text).getInput())) << text.str();
}

TEST_F(Printer, FindsTheTextOfEachOp) {
  using testing::ElementsAre;
  EXPECT_THAT(partsOf("sum(rate(m[5m])) # (\n  by (a) > 1"),
              ElementsAre("rate(m[5m])", "sum(rate(m[5m])) # (\n  by (a)",
                          "sum(rate(m[5m])) # (\n  by (a) > 1"));
  EXPECT_THAT(partsOf("abs(((a + b)) * c{d=')'} offset -1m @ end())"),
              ElementsAre("a + b", "((a + b)) * c{d=')'} offset -1m @ end()",
                          "abs(((a + b)) * c{d=')'} offset -1m @ end())"));
  EXPECT_THAT(partsOf("(-(a) ^ -2)"), ElementsAre("(a) ^ -2", "-(a) ^ -2"));
  // The server chooses that step.
  EXPECT_THAT(partsOf("sum(max_over_time(m[5m:])) / count(m)"),
              ElementsAre("count(m)"));
}

} // namespace
