#include "tools/run/Rounding.h"

#include "dialects/catalog/Measures.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Ops.h"
#include "tools/check/AlertStates.h"
#include <array>
#include <cmath>
#include <numbers>

namespace asap::run {

namespace {
using runtime::Evaluation;

/// About a thousand times what one operation loses.
constexpr double nudge = 1e-13;

/// Scales each measure that adds floats up. Each gets a factor of its own, so
/// that the nudges do not cancel in a ratio or a difference.
mlir::OwningOpRef<mlir::ModuleOp> nudged(mlir::ModuleOp written, double sign) {
  mlir::OwningOpRef<mlir::ModuleOp> copy = written.clone();
  mlir::MLIRContext *context = written.getContext();
  pre::ColumnAttr value = pre::ColumnAttr::getValue(context);
  double share = 0;
  for (auto op : llvm::to_vector(copy->getOps<pre::AggregateOp>())) {
    if (op.getReduction().getKind() != pre::ReductionKind::PerEntity ||
        !catalog::measure(op.getMeasure().getName())
             .is(catalog::Measure::AddsFloats))
      continue;
    share = std::fmod(share + std::numbers::phi, 1);
    pre::ExprAttr scaled = pre::makeBinary(
        pre::BinaryOperator::Mul, pre::makeColumn(value),
        pre::makeNumber(context, 1 + sign * nudge * (1 + 4 * share)));
    mlir::OpBuilder builder(context);
    builder.setInsertionPointAfter(op);
    auto project = pre::ProjectOp::create(
        builder, op.getLoc(), op.getResult(), mlir::ValueRange(),
        builder.getArrayAttr(value), builder.getArrayAttr(scaled));
    op.getResult().replaceAllUsesExcept(project.getResult(), project);
  }
  return copy;
}

/// One series in the plan, as written, and nudged either way.
using Outcomes = std::array<std::optional<double>, 4>;

bool isExplained(const Outcomes &outcomes) {
  auto others = llvm::drop_begin(outcomes);
  if (!outcomes[0])
    return llvm::is_contained(others, std::nullopt);
  double found = *outcomes[0];
  bool below = false, above = false;
  for (std::optional<double> other : others) {
    if (other && runtime::equalUpToRounding(found, *other))
      return true;
    below |= other && *other < found;
    above |= other && *other > found;
  }
  return below && above;
}

/// The plan's evaluation, with what rounding explains set as it is in `all[1]`.
Evaluation corrected(const std::array<const Evaluation *, 4> &all) {
  Evaluation result = *all[0];
  std::map<LabelSet, Outcomes> series;
  for (size_t i = 0; i < all.size(); ++i)
    for (const auto &[labels, value, histogram] : all[i]->elements)
      if (!histogram)
        series[*labels][i] = value;
  std::erase_if(result.elements,
                [](const auto &element) { return !element.histogram; });
  for (const auto &[labels, outcomes] : series)
    if (std::optional<double> value = outcomes[isExplained(outcomes) ? 1 : 0])
      result.elements.push_back({std::make_shared<LabelSet>(labels), *value});
  if (llvm::all_of(runtime::alertStatesOf(all), [](const auto &alert) {
        const std::vector<double> &states = alert.second;
        return isExplained({states[0], states[1], states[2], states[3]});
      }))
    result.alerts = all[1]->alerts;
  return result;
}

} // namespace

tl::expected<void, std::string>
discountRounding(mlir::ModuleOp written, mlir::ModuleOp plan,
                 const SampleSource &source, const runtime::Schedule &schedule,
                 std::vector<QuerySummary> &queries) {
  auto isInDoubt = [](const QuerySummary &query) {
    return query.guarantee.metric == ErrorMetric::Exact &&
           query.comparison.misses > 0 && query.comparison.misordered == 0;
  };
  if (llvm::none_of(queries, isInDoubt))
    return {};
  auto up = nudged(written, 1), down = nudged(written, -1);
  std::map<size_t, std::array<std::vector<Evaluation>, 4>> kept;
  std::array modules{plan, written, *up, *down};
  for (size_t i = 0; i < modules.size(); ++i) {
    auto keep = [&](const Evaluation &evaluation) {
      if (isInDoubt(queries[evaluation.query]))
        kept[evaluation.query][i].push_back(evaluation);
    };
    if (auto ran = runtime::replay(modules[i], source, schedule, {keep}); !ran)
      return tl::unexpected(ran.error());
  }

  for (const auto &[index, runs] : kept) {
    if (runs[0].size() != runs[1].size())
      continue;
    runtime::Comparison again;
    for (size_t i = 0; i < runs[0].size(); ++i)
      again += runtime::compare(
          corrected({&runs[0][i], &runs[1][i], &runs[2][i], &runs[3][i]}),
          runs[1][i]);
    QuerySummary &query = queries[index];
    query.roundingSensitive = query.comparison.misses - again.misses;
    again.values = query.comparison.values;
    query.comparison = again;
  }
  return {};
}

} // namespace asap::run
