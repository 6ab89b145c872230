#include "passes/frontend/Frontend.h"

#include "mlir/Pass/Pass.h"
#include "passes/frontend/Origin.h"
#include "passes/frontend/PromQLLowering.h"
#include "passes/frontend/metricsql/Lowering.h"
#include "passes/frontend/metricsql/Parser.h"
#include "passes/frontend/promql/Parser.h"
#include "passes/frontend/sql/Lower.h"

using namespace mlir;

namespace asap {
namespace {
using Lowered = tl::expected<Value, promql::Error>;

/// Finds the place in the user's file of each byte of a query's text.
class TextLocations {
public:
  TextLocations(Location start, StringRef text) : start(start) {
    for (auto [index, c] : llvm::enumerate(text))
      if (c == '\n')
        lineStarts.push_back(index + 1);
  }

  Location operator()(size_t position) const {
    auto file = dyn_cast<FileLineColLoc>(start);
    if (!file)
      return start;
    const size_t *line = llvm::upper_bound(lineStarts, position) - 1;
    return FileLineColLoc::get(file.getFilename(),
                               file.getLine() + (line - lineStarts.begin()),
                               file.getColumn() + (position - *line));
  }

private:
  Location start;
  SmallVector<size_t> lineStarts = {0};
};

/// Declares metrics as queries turn out to read them.
class Sources {
public:
  explicit Sources(ModuleOp module) : symbols(module) {}

  bool isMetricOrFree(StringRef name) const {
    Operation *symbol = symbols.lookup(name);
    auto source = dyn_cast_if_present<pre::SourceOp>(symbol);
    return !symbol || (source && !source.getTable());
  }

  void declareFor(pre::ScanOp scan, OpBuilder &builder) {
    if (!scan.getSource() || symbols.lookup(*scan.getSource()))
      return;
    OperationState state(scan.getLoc(), pre::SourceOp::getOperationName());
    state.addAttribute(SymbolTable::getSymbolAttrName(),
                       scan.getSourceAttr().getAttr());
    symbols.insert(builder.create(state));
  }

private:
  SymbolTable symbols;
};

tl::expected<promql::Expr, promql::Error> parseQuery(pre::QueryOp query,
                                                     StringRef text) {
  auto fail = [](const std::string &message) {
    return tl::unexpected(promql::Error{0, message});
  };
  auto root = promql::parse(text, graphOf(query));
  if (!root || root->type == promql::ValueType::Instant ||
      root->type == promql::ValueType::Scalar)
    return root;
  std::string needs = " must give an instant vector or a scalar, found a " +
                      promql::typeName(root->type);
  if (query.getRecords() || query.getAlert())
    return fail("a rule" + needs);
  if (query.getRange())
    return fail("a query with a range" + needs);
  return root;
}

/// The position of an error is in the text as written.
Lowered lowerText(pre::QueryOp query, OpBuilder &builder,
                  const pre::Deployment &deployment, const Sources &sources,
                  const TextLocations &locateWritten) {
  auto filled = promql::Interpolation::of(*query.getText(), bindingsOf(query));
  if (!filled)
    return tl::unexpected(filled.error());
  auto locate = [&](size_t position) {
    return locateWritten(filled->toWritten(position));
  };
  auto isMetric = [&](StringRef name) { return sources.isMetricOrFree(name); };
  auto lower = [&](auto root, auto lowering) {
    return root
        .and_then([&](auto &tree) { return filled->markParameters(tree); })
        .and_then([&] { return lowering(*root); })
        .map_error([&](const promql::Error &error) {
          return filled->toWritten(error);
        });
  };
  if (query.getLanguage() == pre::QueryLanguage::MetricsQL)
    return lower(metricsql::parse(filled->getText()), [&](const auto &root) {
      return metricsql::Lowering(builder, deployment, locate, isMetric)
          .lower(root, query);
    });
  return lower(parseQuery(query, filled->getText()), [&](const auto &root) {
    return PromQLLowering(builder, deployment, locate, isMetric).lower(root);
  });
}

void lowerQuery(pre::QueryOp query, const pre::Deployment &deployment,
                Sources &sources) {
  TextLocations locate(query.getLoc(), *query.getText());
  // Ops are built aside, so that a rejected query leaves none behind.
  Block ops;
  OpBuilder builder(query.getContext());
  builder.setInsertionPointToEnd(&ops);
  Lowered result = lowerText(query, builder, deployment, sources, locate);
  if (!result) {
    query.reject(result.error().message);
    query->setLoc(locate(result.error().position));
    return;
  }

  builder.setInsertionPoint(query);
  for (auto scan : ops.getOps<pre::ScanOp>())
    sources.declareFor(scan, builder);
  query->getBlock()->getOperations().splice(query->getIterator(),
                                            ops.getOperations());
  query.getInputMutable().assign(*result);
}

void lowerSqlQuery(pre::QueryOp query, const sql::Catalog &catalog) {
  if (query.getRecords() || query.getAlert() || query.getRange())
    return query.reject(
        "a rule or a query with a range must give series, and SQL gives rows");
  TextLocations locate(query.getLoc(), *query.getText());
  OpBuilder builder(query);
  auto result = sql::lower(*query.getText(), query.getParametersAttr(), catalog,
                           builder, locate);
  if (!result) {
    query.reject(result.error().message);
    query->setLoc(locate(result.error().position));
    return;
  }
  query.getInputMutable().assign(result->rows);
  query.setColumnsAttr(result->names);
}

struct FrontendPass : PassWrapper<FrontendPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FrontendPass)

  StringRef getArgument() const override { return "frontend"; }
  StringRef getDescription() const override {
    return "Stage 0: turn the text of each query into operators";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<pre::PreDialect>();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto deployment = pre::Deployment::of(module);
    Sources sources(module);
    sql::Catalog catalog(module);
    for (auto query : module.getOps<pre::QueryOp>()) {
      if (!query.getText() || query.getInput() || query.getRejected())
        continue;
      if (query.getLanguage() == pre::QueryLanguage::SQL)
        lowerSqlQuery(query, catalog);
      else
        lowerQuery(query, deployment, sources);
    }
  }
};
} // namespace

std::unique_ptr<Pass> createFrontendPass() {
  return std::make_unique<FrontendPass>();
}

} // namespace asap
