#include "passes/target/sql/Rollup.h"

#include "dialects/asap/Calendar.h"
#include "dialects/asap/FixedRange.h"
#include "dialects/pre/SqlFailures.h"
#include "dialects/pre/SqlTypes.h"
#include "passes/select/Predictions.h"
#include "passes/target/sql/Statement.h"

using namespace mlir;
using namespace asap::pre;

namespace asap::sql {

/// `expr`, which reads the input of `panes`, over the columns of their scan.
static ExprAttr overScan(PanesOp panes, ExprAttr expr) {
  auto project = panes.getInput().getDefiningOp<ProjectOp>();
  if (!project || !expr)
    return expr;
  return replaceParts(expr, [&](ExprAttr part) {
    return part.asColumn() ? project.getExprOf(part.asColumn()) : nullptr;
  });
}

static SmallVector<ExprAttr> overScan(PanesOp panes,
                                      ArrayRef<ColumnAttr> columns) {
  return llvm::map_to_vector(columns, [&](ColumnAttr column) {
    return overScan(panes, makeColumn(column));
  });
}

bool Rollup::Measure::operator==(const Measure &other) const {
  return PanesOp(panes).getFamily() == PanesOp(other.panes).getFamily() &&
         weight == other.weight && item == other.item;
}

SmallVector<ExprAttr> Rollup::keysOf(PanesOp panes) {
  SmallVector<ColumnAttr> columns = panes.getType().getColumns();
  return overScan(panes, ArrayRef(columns).drop_back());
}

Rollup Rollup::of(PanesOp panes) {
  UpdateAttr update = panes.getUpdate();
  ScanOp scan = scanOf(panes);
  SmallVector<ExprAttr> terms = conjunctsOf(scan.getPredicateAttr()),
                        keys = keysOf(panes);
  terms.append(conjunctsOf(overScan(panes, update.getFilter())));
  llvm::sort(keys,
             [](ExprAttr a, ExprAttr b) { return toString(a) < toString(b); });
  keys.erase(llvm::unique(keys), keys.end());
  return {scan,
          makeAnd(terms),
          keys,
          {{panes, overScan(panes, update.getWeight()),
            overScan(panes, update.getItem())}}};
}

bool Rollup::canHold(const Rollup &other, const Profile &profile) const {
  PanesOp own = measures[0].panes, added = other.measures[0].panes;
  bool isOneRow = StateShape::of(own, profile).keys == 0 &&
                  StateShape::of(added, profile).keys == 0;
  bool isAlike = own.getFamily() == added.getFamily() ||
                 (own.getFamily().getFamily().isExact() &&
                  added.getFamily().getFamily().isExact());
  return ScanOp(scan).getSourceAttr() == ScanOp(other.scan).getSourceAttr() &&
         condition == other.condition && keys == other.keys &&
         (measures[0] == other.measures[0] || (isOneRow && isAlike));
}

void Rollup::add(const Rollup &other, MaterializeOp stored) {
  if (!llvm::is_contained(measures, other.measures[0]))
    measures.push_back(other.measures[0]);
  int64_t width = panesOf(stored).getWidth();
  auto *level = std::ranges::lower_bound(levels, width, {}, &Level::width);
  if (level == levels.end() || level->width != width)
    level = levels.insert(level, {width});
  level->retention =
      std::max<int64_t>(level->retention, stored.getRetention().value_or(0));
  if (auto bytes = stored->getAttrOfType<FloatAttr>(bytesAttrName))
    level->predictedBytes += bytes.getValueAsDouble();
}

const Rollup::Level &Rollup::levelOf(int64_t width) const {
  return *std::ranges::find(levels, width, &Level::width);
}

const Rollup::Level *Rollup::finerThan(const Level &level) const {
  for (const Level &other : llvm::reverse(levels))
    if (other.width < level.width && level.width % other.width == 0 &&
        other.retention >= level.retention)
      return &other;
  return nullptr;
}

SmallVector<ExprAttr> Rollup::expressions() const {
  llvm::SetVector<ExprAttr> all(keys.begin(), keys.end());
  for (const Measure &measure : measures) {
    if (measure.weight)
      all.insert(measure.weight);
    all.insert_range(measure.item);
  }
  return SmallVector<ExprAttr>(all.getArrayRef());
}

ZoneUse Rollup::zoneUse() const {
  ZoneUse most = ZoneUse::None;
  SmallVector<ExprAttr> all = expressions();
  all.append(conjunctsOf(condition));
  for (ExprAttr expr : all)
    anyPart(expr, [&](ExprAttr part) {
      most = std::max(most, zoneUseOf(part, ScanOp(scan).getType()));
      return false;
    });
  return most;
}

ZoneUse zoneUseOf(ExprAttr expr, SchemaType row) {
  auto count = [&](auto isType) {
    return llvm::count_if(expr.getOperands(), [&](ExprAttr operand) {
      Type type = typeIn(operand, row);
      return type && isType(type);
    });
  };
  bool readsTime = count(llvm::IsaPred<TimestampType>),
       readsDate = count(llvm::IsaPred<DateType>);
  StringRef name = expr.getKind() == ExprKind::Call ? expr.getFunction() : "";
  bool isCast =
      expr.getKind() == ExprKind::Cast || expr.getKind() == ExprKind::TryCast;
  if (isCast && isa<TimestampType>(expr.getCastType()))
    return ZoneUse::OfSession;
  // Every zone's minutes start together.
  if (name == "time_bucket" ||
      (name == "date_trunc" && expr.getOperands()[0].asText() == "minute"))
    return readsDate ? ZoneUse::OfSession : ZoneUse::None;
  if ((isCast || name.starts_with("date_")) && readsTime &&
      expr.getOperands().back().asColumn())
    return ZoneUse::OfColumn;
  bool convertsTime = isCast || name.starts_with("date_") ||
                      (name == "epoch" && readsDate) ||
                      count(llvm::IsaPred<IntervalType>);
  return (readsTime && readsDate) || (convertsTime && (readsTime || readsDate))
             ? ZoneUse::OfSession
             : ZoneUse::None;
}

/// `expr`, with a step that cannot fail anywhere for each that the profile says
/// is safe on its engine.
static ExprAttr withoutSafeSteps(const Profile &profile, ExprAttr expr,
                                 SchemaType row) {
  return replaceParts(expr, [&](ExprAttr part) -> ExprAttr {
    ArrayRef<ExprAttr> operands = part.getOperands();
    auto inner = [&](size_t index) {
      return withoutSafeSteps(profile, operands[index], row);
    };
    Type type = typeIn(part, row);
    if (part.getKind() == ExprKind::Call && operands.size() == 1 &&
        profile.has("never_fails.call." + part.getFunction()))
      return type.isF64() ? makeCast(inner(0), type) : inner(0);
    if (part.getKind() != ExprKind::Binary || isComparison(part.getOperator()))
      return {};
    if (intervalOf(operands[1]) && profile.has("never_fails.time_shift"))
      return inner(0);
    if (type.isInteger(64) && isInteger(typeIn(operands[0], row)) &&
        profile.has("never_fails.integer_arithmetic"))
      return makeCall(part.getContext(), "coalesce", {inner(0), inner(1)});
    return {};
  });
}

bool canFailOn(const Profile &profile, ExprAttr expr, SchemaType row) {
  return canFail(expr, row) &&
         canFail(withoutSafeSteps(profile, expr, row), row);
}

} // namespace asap::sql
