#include "passes/target/sql/Reads.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Syntax.h"
#include "passes/target/sql/TimeAxis.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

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

static void addUpstream(Value root, Reads &reads) {
  auto addMentions = [&](Attribute attr) {
    attr.walk([&](pre::ColumnAttr column) { reads.columns.insert(column); });
  };
  anyUpstream(root, [&](Operation *op) {
    if (auto scan = dyn_cast<pre::ScanOp>(op)) {
      reads.tables.insert(sql::sourceOf(scan));
      if (scan.getPredicate())
        addMentions(scan.getPredicateAttr());
      return false;
    }
    // Panes compute only those columns of their projection that they use.
    if (auto panes = dyn_cast<PanesOp>(op)) {
      sql::Rollup rollup = sql::Rollup::of(panes);
      llvm::for_each(rollup.expressions(), addMentions);
      llvm::for_each(pre::conjunctsOf(rollup.condition), addMentions);
    } else if (op->use_empty() ||
               !llvm::all_of(op->getUsers(), llvm::IsaPred<PanesOp>)) {
      // The name of a projection's output may be that of an unread column.
      addMentions(isa<pre::ProjectOp>(op) ? op->getAttr("exprs")
                                          : op->getAttrDictionary());
    }
    for (Value input : inputsReadWhole(op))
      reads.columns.insert_range(pre::schemaOf(input).getColumns());
    if (isa<pre::TimeRangeOp, WindowMergeOp, PanesOp>(op))
      if (pre::FieldAttr time =
              timeFieldOf(pre::schemaOf(beneathProjection(op->getOperand(0)))))
        reads.columns.insert(time.getColumn());
    return false;
  });
}

/// Whether `test` holds for a part of any expression that feeds `query`.
static bool anyExpression(pre::QueryOp query,
                          function_ref<bool(Operation *, pre::ExprAttr)> test) {
  return anyUpstream(query.getInput(), [&](Operation *op) {
    bool isFound = false;
    op->getAttrDictionary().walk(
        [&](pre::ExprAttr expr) { isFound |= test(op, expr); });
    return isFound;
  });
}

/// The width of a `time_bucket`, or 0 for any other expression.
static int64_t bucketWidthOf(pre::ExprAttr expr) {
  return expr.getKind() == pre::ExprKind::Call &&
                 expr.getFunction() == "time_bucket"
             ? expr.getOperands()[1].asInteger().value_or(0)
             : 0;
}

static bool says(pre::QueryOp query, StringRef pattern) {
  return llvm::Regex(pattern, llvm::Regex::IgnoreCase)
      .match(query.getText().value_or(""));
}

/// For a profile that leaves the calendar to its engine. The IR has one kind of
/// timestamp, so it does not show which kind the text asked for.
static std::optional<ZoneNeed> needOfOwnCalendar(pre::QueryOp query) {
  bool cutsInUtc = anyExpression(query, [](Operation *op, pre::ExprAttr expr) {
    // Every zone's quarters of an hour start together.
    int64_t width = bucketWidthOf(expr);
    return width > 0 &&
           (isa<pre::ScanOp>(op) ? 15 * msPerMinute : msPerDay / 2) % width;
  });
  if (cutsInUtc || says(query, "timestamptz|with +time +zone|"
                               "'[-/0-9]{8,}[ T:.0-9]*(Z|UTC|[+-]00[:0]*) *'"))
    return ZoneNeed::Utc;
  if (says(query, "(timestamp|datetime)[[:space:]]*'|"
                  "(::|[[:space:]]as)[[:space:]]*(timestamp|datetime)"))
    return ZoneNeed::OfSession;
  return std::nullopt;
}

/// For a profile that reads the calendar in UTC.
static void addNeedsOfUtc(pre::QueryOp query, Reads &reads) {
  // INTERVAL 1 DAY goes by the calendar, and INTERVAL 24 HOUR does not.
  if (says(query, "interval[^a-z]*(day|week)"))
    reads.zoneNeeds.insert(ZoneNeed::FixedOffset);
  anyExpression(query, [&](Operation *, pre::ExprAttr expr) {
    if (bucketWidthOf(expr) >= msPerHour)
      reads.zoneNeeds.insert(ZoneNeed::WholeHours);
    if (expr.getKind() == pre::ExprKind::Cast
            ? isa<pre::DateType, pre::TimestampType>(expr.getCastType())
            : expr.getKind() == pre::ExprKind::Call &&
                  expr.getFunction().starts_with("date_"))
      reads.zoneNeeds.insert(ZoneNeed::Utc);
    return false;
  });
  // A date is compared with a time at some zone's midnight.
  for (pre::SourceOp table : reads.tables)
    for (pre::FieldAttr field : reads.fieldsOf(table))
      if (isa<pre::DateType>(field.getType()))
        reads.zoneNeeds.insert(ZoneNeed::Utc);
}

void Reads::add(pre::QueryOp query, const sql::Profile &profile) {
  columns.insert_range(pre::schemaOf(query.getInput()).getColumns());
  addUpstream(query.getInput(), *this);
  if (!sql::storesAnyRange(profile))
    addNeedsOfUtc(query, *this);
  else if (std::optional<ZoneNeed> need = needOfOwnCalendar(query))
    zoneNeeds.insert(*need);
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
         "is a fraction of an hour from UTC, in which this plan cuts hours."},
        {"zone.is_not_of_session",
         "is not the session's. Write the query's times as bare text."}};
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
