#include "test/tools/promql-test/Needs.h"

#include "dialects/pre/Duration.h"
#include "passes/frontend/promql/Parser.h"
#include "tools/runtime/storage/Labels.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace asap::promql;

namespace asap::test {
namespace {
/// Those of Prometheus's test engine, and our defaults.
constexpr int64_t lookback = 5 * msPerMinute;
constexpr int64_t subqueryStep = msPerMinute;

using Times = std::set<int64_t>;

std::string nameOf(Feature feature) {
  return std::string(
      std::ranges::find(unsupportedFeatures(), feature, &FeatureInfo::feature)
          ->name);
}

bool calls(const Expr &expr, std::initializer_list<std::string_view> names) {
  const auto *call = expr.as<Call>();
  return call && llvm::is_contained(names, call->function->name);
}

/// Whether the node itself removes the metric name from each series.
bool dropsName(const Expr &expr) {
  if (expr.type != ValueType::Instant)
    return false;
  if (const auto *binary = expr.as<Binary>())
    return binary->op->kind == OperatorInfo::Arithmetic || binary->returnsBool;
  if (const auto *unary = expr.as<Unary>())
    return unary->negates;
  return expr.as<Call>() &&
         !calls(expr, {"label_replace", "label_join", "last_over_time",
                       "first_over_time", "sort", "sort_desc", "sort_by_label",
                       "sort_by_label_desc", "info", "vector"});
}

bool hasDroppedName(const Expr &expr) {
  return dropsName(expr) || llvm::any_of(expr.operands, hasDroppedName);
}

bool readsName(const Expr &expr) {
  if (const auto *aggregation = expr.as<Aggregation>())
    return !aggregation->without &&
           llvm::is_contained(aggregation->labels, nameLabel);
  return calls(expr, {"label_replace", "label_join"}) &&
         llvm::any_of(llvm::drop_begin(expr.operands, 3), [](const Expr &arg) {
           return arg.as<String>() && arg.as<String>()->value == nameLabel;
         });
}

/// Follows the evaluation times down to each selector, to see what it reads.
class Walker {
public:
  Walker(const Eval &eval, const Storage &storage)
      : grid(eval.times), storage(storage) {}

  Needs walk(const Expr &root) {
    Times times;
    for (int64_t time = grid.start; time <= grid.end; time += grid.step)
      times.insert(time);
    visit(root, times, nullptr);
    return needs;
  }

private:
  Times shifted(const Times &times, const Shift &shift) const {
    Times result;
    for (int64_t time : times) {
      if (shift.anchor)
        time = shift.anchor == Shift::Anchor::Start ? grid.start : grid.end;
      result.insert(shift.at.value_or(time) - shift.offset);
    }
    return result;
  }

  /// Returns the series that the selectors under `expr` read.
  std::set<LabelSet> visit(const Expr &expr, Times times, const Expr *parent) {
    if (const auto *selector = expr.as<Selector>())
      return select(*selector, shifted(times, selector->shift), parent);
    if (const auto *subquery = expr.as<Subquery>()) {
      int64_t step = subquery->step.value_or(subqueryStep);
      for (int64_t end : shifted(std::exchange(times, {}), subquery->shift))
        for (int64_t time = floorToMultiple(end, step);
             time > end - subquery->range; time -= step)
          times.insert(time);
    }

    std::set<LabelSet> read;
    for (const Expr &operand : expr.operands) {
      std::set<LabelSet> own = visit(operand, times, &expr);
      // Series that differ in name alone collide, unless the name stays on
      // until something above has combined them.
      if (parent && dropsName(expr) && differOnlyInName(own))
        needs.observesNameRemoval = true;
      read.merge(own);
    }
    if (readsName(expr) && hasDroppedName(expr))
      needs.observesNameRemoval = true;
    // A type and a unit go with the name, and count when series are matched.
    if (expr.as<Binary>() && llvm::any_of(expr.operands, hasDroppedName) &&
        llvm::any_of(read, hasTypeOrUnit))
      needs.observesNameRemoval = true;
    return read;
  }

  static bool hasTypeOrUnit(const LabelSet &labels) {
    return !runtime::labelValue(labels, "__type__").empty() ||
           !runtime::labelValue(labels, "__unit__").empty();
  }

  static bool differOnlyInName(const std::set<LabelSet> &series) {
    std::set<LabelSet> nameless;
    for (const LabelSet &labels : series)
      nameless.insert(runtime::withoutName(labels));
    return nameless.size() < series.size();
  }

  std::set<LabelSet> select(const Selector &selector, const Times &times,
                            const Expr *parent) {
    bool usesStartTimes =
        parent && calls(*parent, {"rate", "irate", "increase", "resets"});
    std::set<LabelSet> read;
    for (const auto &[labels, samples] : storage.all) {
      if (!llvm::all_of(selector.matchers, [&](const Matcher &matcher) {
            return matcher.matches(runtime::labelValue(labels, matcher.label));
          }))
        continue;
      for (int64_t time : times) {
        auto begin =
            samples.upper_bound(time - selector.range.value_or(lookback));
        auto end = samples.upper_bound(time);
        if (!selector.range && begin != end)
          begin = std::prev(end);
        for (const auto &[when, sample] : llvm::make_range(begin, end)) {
          if (!sample.isStale)
            read.insert(labels);
          if (sample.hasStartTime && usesStartTimes)
            needs.missing = nameOf(Feature::StartTimestamps);
        }
      }
    }
    return read;
  }

  Grid grid;
  const Storage &storage;
  Needs needs;
};
} // namespace

Needs findNeeds(const Eval &eval, const Storage &storage) {
  auto [start, end, step] = eval.times;
  auto tree = parse(eval.query, {end - start, eval.isRange ? step : 0});
  if (tree)
    return Walker(eval, storage).walk(*tree);
  for (Feature feature : {Feature::Anchored, Feature::Smoothed, Feature::Fill,
                          Feature::StartTimestamps, Feature::TypeAndUnitLabels})
    if (tree.error().message == unsupportedMessage(feature))
      return {nameOf(feature)};
  return {};
}

} // namespace asap::test
