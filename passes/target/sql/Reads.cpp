#include "passes/target/sql/Reads.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Syntax.h"
#include "passes/target/sql/Expressions.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap {

/// The inputs of which `op` reads every column, without naming any.
static ValueRange inputsReadWhole(Operation *op) {
  auto dedup = dyn_cast<pre::DedupOp>(op);
  if (isa<pre::SetOp, pre::ConcatOp>(op) || (dedup && !dedup.getColumns()))
    return op->getOperands();
  if (isa<pre::FilterOp, pre::ProjectOp, pre::AggregateOp>(op))
    return op->getOperands().drop_front();
  return {};
}

/// Leaving its operands aside.
static std::optional<ZoneNeed> zoneNeedOf(pre::ExprAttr expr) {
  if (expr.getKind() == pre::ExprKind::Cast &&
      isa<pre::DateType, pre::TimestampType>(expr.getCastType()))
    return ZoneNeed::Utc;
  // As date_trunc('hour', ts) is. Every zone's minutes start together.
  if (expr.getKind() == pre::ExprKind::Call &&
      expr.getFunction() == "time_bucket" &&
      expr.getOperands()[1].asInteger() >= msPerHour)
    return ZoneNeed::WholeHours;
  return std::nullopt;
}

/// Returns whether a window reaches back a day or more.
static bool addUpstream(Value root, Reads &reads) {
  bool reachesDays = false;
  auto addMentions = [&](Attribute attr) {
    attr.walk([&](pre::ColumnAttr column) { reads.columns.insert(column); },
              [&](pre::ExprAttr expr) {
                if (std::optional<ZoneNeed> need = zoneNeedOf(expr))
                  reads.zoneNeeds.insert(*need);
              });
  };
  anyUpstream(root, [&](Operation *op) {
    if (auto scan = dyn_cast<pre::ScanOp>(op)) {
      reads.tables.insert(sql::sourceOf(scan));
      if (scan.getPredicate())
        addMentions(scan.getPredicateAttr());
      return false;
    }
    addMentions(op->getAttrDictionary());
    for (Value input : inputsReadWhole(op))
      reads.columns.insert_range(pre::schemaOf(input).getColumns());
    if (isa<pre::TimeRangeOp, WindowMergeOp, PanesOp>(op))
      reads.columns.insert(
          pre::schemaOf(beneathProjection(op->getOperand(0))).getTime());
    llvm::TypeSwitch<Operation *>(op).Case<pre::TimeRangeOp, WindowMergeOp>(
        [&](auto window) {
          reachesDays |= window.getLength() + window.getOffset() >= msPerDay;
        });
    return false;
  });
  return reachesDays;
}

void Reads::add(pre::QueryOp query) {
  columns.insert_range(pre::schemaOf(query.getInput()).getColumns());
  // INTERVAL 1 DAY goes by the calendar, and INTERVAL 24 HOUR does not.
  StringRef text = query.getText().value_or("");
  if (addUpstream(query.getInput(), *this) &&
      (text.contains_insensitive("day") || text.contains_insensitive("week")))
    zoneNeeds.insert(ZoneNeed::FixedOffset);
  // A date is compared with a time at some zone's midnight.
  for (pre::SourceOp table : tables)
    for (pre::FieldAttr field : fieldsOf(table))
      if (isa<pre::DateType>(field.getType()))
        zoneNeeds.insert(ZoneNeed::Utc);
}

void Reads::add(MaterializeOp level) { addUpstream(level, *this); }

SmallVector<pre::FieldAttr> Reads::fieldsOf(pre::SourceOp table) const {
  return llvm::filter_to_vector(
      cast<pre::SchemaType>(table.getTableAttr().getValue()).getFields(),
      [&](pre::FieldAttr field) {
        return columns.contains(field.getColumn());
      });
}

namespace {
/// Gathers conditions that fail, with a message, on an engine where they hold.
class Checks {
public:
  Checks(const Reads &reads, pre::SourceOp table, const sql::Profile &profile)
      : reads(reads), table(table), writer(profile, std::nullopt) {}

  void addZones() {
    // For each need, the spelling that holds where it is not met, and why.
    static constexpr std::pair<StringRef, StringRef> faults[] = {
        {"zone.is_not_utc", "is not UTC, in which this plan reads dates."},
        {"zone.has_summer_time",
         "has summer time, and this plan takes a day for 24 hours. Write the "
         "query's interval in hours."},
        {"zone.splits_hours",
         "is a fraction of an hour from UTC, in which this plan cuts hours."}};
    auto add = [&](const std::string &zone, const Twine &whose) {
      for (ZoneNeed need : reads.zoneNeeds) {
        auto [key, fault] = faults[static_cast<size_t>(need)];
        failIf(key, zone, "The time zone of " + whose + " " + fault);
      }
    };
    add(writer.spell("zone.session"), "the session");
    for (pre::FieldAttr field : reads.fieldsOf(table))
      if (isa<pre::TimestampType>(field.getType()))
        add(writer.spell("zone.column", spell(field)), describe(field));
  }

  void addTypes() {
    for (pre::FieldAttr field : reads.fieldsOf(table)) {
      auto decimal = dyn_cast<pre::DecimalType>(field.getType());
      std::string type = pre::spellType(field.getType());
      failIf("is_not." + (decimal ? "decimal" : type),
             {spell(field), std::to_string(decimal ? decimal.getScale() : 0)},
             "The workload declares " + describe(field) + " as " + type +
                 ", which it is not. Correct that, and export again.");
    }
  }

  bool empty() const { return conditions.size() == 1; }
  std::string select() const {
    return "SELECT " + llvm::join(conditions, "\n  AND ") + "\nFROM " +
           sql::nameOfTable(table, writer.profile) + " AS checked WHERE false";
  }

private:
  std::string spell(pre::FieldAttr field) const {
    return "checked." + writer.profile.quoteName(field.getColumn().getName());
  }
  std::string describe(pre::FieldAttr field) {
    return (table.getSymName() + "." + field.getColumn().getName()).str();
  }
  void failIf(const Twine &key, ArrayRef<std::string> arguments,
              const Twine &message) {
    if (writer.profile.has(key) && writer.profile.has("fail_if"))
      conditions.push_back(
          writer.spell("fail_if", {writer.spell(key, arguments),
                                   writer.profile.quoteText(message.str())}));
  }

  const Reads &reads;
  pre::SourceOp table;
  sql::ExpressionWriter writer;
  /// The aggregate makes one row of none.
  sql::Names conditions = {"count(*) = 0"};
};
} // namespace

std::string Reads::checkZones(const sql::Profile &profile) const {
  sql::Names selects;
  for (pre::SourceOp table : tables) {
    Checks checks(*this, table, profile);
    checks.addZones();
    if (!checks.empty())
      selects.push_back("(" + checks.select() + ")");
  }
  return llvm::join(selects, " AND ");
}

std::string Reads::checkTable(pre::SourceOp table,
                              const sql::Profile &profile) const {
  Checks checks(*this, table, profile);
  checks.addTypes();
  checks.addZones();
  return checks.select();
}

} // namespace asap
