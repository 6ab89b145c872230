#include "tools/runtime/tables/SyntheticRows.h"

#include "dialects/pre/Expr.h"
#include "dialects/pre/Facts.h"
#include "dialects/pre/SqlTypes.h"
#include "dialects/pre/SqlUuid.h"
#include "tools/runtime/tables/Promises.h"
#include "tools/runtime/tables/Quote.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::formatv;

namespace asap::tables {
namespace {

constexpr double defaultRows = 1e6, nullShare = 0.01;

/// How far back from a run the module's windows reach, or 0 if it has none.
int64_t findReach(ModuleOp module) {
  int64_t reach = 0;
  for (Operation &op : *module.getBody())
    llvm::TypeSwitch<Operation *>(&op).Case<pre::TimeRangeOp, WindowMergeOp>(
        [&](auto window) {
          if (!window.getType().isSeries())
            reach = std::max(reach, window.getLength() + window.getOffset());
        });
  return reach;
}

/// The constants that any op tests a column of this name against for equality.
SetVector<pre::ExprAttr> findWanted(ModuleOp module, StringRef name) {
  SetVector<pre::ExprAttr> wanted;
  auto collect = [&](pre::ExprAttr part) {
    bool isTest = part.getKind() == pre::ExprKind::In ||
                  (part.getKind() == pre::ExprKind::Binary &&
                   part.getOperator() == pre::BinaryOperator::Eq);
    if (pre::ColumnAttr column =
            isTest ? part.getOperands()[0].asColumn() : nullptr;
        column && column.getName() == name)
      wanted.insert_range(part.getOperands().drop_front());
  };
  for (Operation &op : *module.getBody())
    op.getAttrDictionary().walk(collect);
  return wanted;
}

/// Writes the value of one column in row `i`.
class ColumnMaker {
public:
  ColumnMaker(pre::SourceOp source, pre::FieldAttr field, uint64_t seed,
              int64_t end)
      : source(source), name(field.getColumn().getName()),
        type(field.getType()), seed(seed), end(end) {
    std::tie(least, greatest) = pre::promisedRange(source, name)
                                    .value_or(std::pair(-INFINITY, INFINITY));
    distinct = pre::declaredDistinct(source, name);
    if (DictionaryAttr promised = source.getMaxDistinctAttr())
      if (auto most = promised.getAs<IntegerAttr>(name))
        distinct = std::min(distinct.value_or(most.getInt()), most.getInt());
    if (!distinct && !pre::isNumeric(type))
      distinct =
          isa<pre::TextType, pre::UuidType>(type) ? pre::defaultDistinct : 365;
    if (!std::isfinite(least))
      least = greatest > 0 ? 0 : greatest - 1000;
    if (!std::isfinite(greatest))
      greatest = isa<FloatType>(type) || !distinct ? least + 1000 : INFINITY;
    // Exact numbers are whole multiples of `unit`.
    if (auto decimal = dyn_cast<pre::DecimalType>(type)) {
      unit = std::pow(10, -static_cast<double>(decimal.getScale()));
      double most =
          std::pow(10, decimal.getPrecision() - decimal.getScale()) - unit;
      least = std::max(least, -most);
      greatest = std::min(greatest, most);
    }
    if (!isa<FloatType>(type))
      least = std::ceil(least / unit) * unit;
  }

  /// Uniform in [0, 1), and independent for each `stream`.
  std::string uniform(int stream) const {
    return formatv("(hash(xor(hash(i), hash({0}))) >> 11) / 9007199254740992",
                   quoteText(formatv("{0} {1} {2} {3}", seed, stream,
                                     source.getSymName(), name)
                                 .str()));
  }

  /// The value numbered `index`, from 0. No two are equal.
  std::string nth(const std::string &index) const {
    if (pre::isNumeric(type)) {
      double step = isa<FloatType>(type) && distinct
                        ? (greatest - least) / static_cast<double>(*distinct)
                        : unit;
      return formatv("{0} + {1} * {2}", quoteNumber(least), index,
                     quoteNumber(step));
    }
    if (isa<pre::TextType>(type))
      return formatv("{0} || {1}", quoteText((name + "_").str()), index);
    if (isa<pre::UuidType>(type))
      return formatv("md5(CAST({0} AS VARCHAR))", index);
    if (isa<pre::DateType>(type))
      return formatv("make_timestamp_ms({0}) - to_days(CAST({1} AS INTEGER))",
                     end, index);
    if (isa<pre::TimestampType>(type))
      return formatv("make_timestamp_ms({0} - {1} * 60000)", end, index);
    if (isa<pre::IntervalType>(type))
      return formatv("to_seconds({0})", index);
    if (type.isInteger(1))
      return index + " % 2 = 0";
    return isa<pre::ListType>(type) ? "[]" : "NULL";
  }

  std::string any() const {
    if (!distinct && isa<FloatType>(type)) {
      // A range of many magnitudes is one of sizes or latencies, with a long
      // tail.
      if (least > 0 && greatest > 100 * least)
        return formatv("{0} * pow({1}, ({2} + {3} + {4}) / 3)",
                       quoteNumber(least), quoteNumber(greatest / least),
                       uniform(0), uniform(1), uniform(2));
      return formatv("{0} + {1} * {2}", quoteNumber(least),
                     quoteNumber(greatest - least), uniform(0));
    }
    double count = isa<FloatType>(type) || !pre::isNumeric(type)
                       ? INFINITY
                       : std::floor((greatest - least) / unit) + 1;
    if (distinct)
      count = std::min(count, static_cast<double>(*distinct));
    // Cubing makes a few values common, as a few are in real tables.
    std::string index = formatv("CAST(floor({0} * pow({1}, {2})) AS BIGINT)",
                                quoteNumber(std::min(count, 0x1p53)),
                                uniform(0), distinct ? 3 : 1);
    SmallVector<std::string> wanted;
    for (pre::ExprAttr value :
         findWanted(source->getParentOfType<ModuleOp>(), name)) {
      if (StringAttr text = value.asText(); text && isa<pre::TextType>(type))
        wanted.push_back(quoteText(text));
      else if (auto number = value.asInteger();
               number && pre::isInteger(type) &&
               static_cast<double>(*number) >= least &&
               static_cast<double>(*number) <= greatest)
        wanted.push_back(std::to_string(*number));
    }
    if (wanted.empty())
      return nth(index);
    return formatv("coalesce([{0}][{1} + 1], {2})", llvm::join(wanted, ", "),
                   index, nth(index));
  }

private:
  mutable pre::SourceOp source;
  StringRef name;
  Type type;
  uint64_t seed;
  int64_t end;
  double least, greatest, unit = 1;
  std::optional<int64_t> distinct;
};

} // namespace

tl::expected<double, std::string> synthesize(const Database &database,
                                             pre::SourceOp source,
                                             const runtime::Schedule &schedule,
                                             uint64_t seed, uint64_t mostRows) {
  auto schema = cast<pre::SchemaType>(source.getTableAttr().getValue());
  int64_t reach = findReach(source->getParentOfType<ModuleOp>());
  int64_t start = schedule.start - (reach ? reach : msPerDay);
  auto span = static_cast<double>(schedule.end - start);
  double calledFor = source.getRows()
                         ? static_cast<double>(source.getRowsAttr().getInt())
                         : std::min(defaultRows, static_cast<double>(mostRows));
  if (FloatAttr rate = source.getRowsPerSecondAttr();
      rate && rate.getValueAsDouble() > 0)
    calledFor = std::ceil(rate.getValueAsDouble() * span / msPerSecond);
  double count = std::min(calledFor, static_cast<double>(mostRows));

  SmallVector<std::string> outputs;
  for (pre::FieldAttr field : schema.getFields()) {
    ColumnMaker maker(source, field, seed, schedule.end);
    std::string value;
    if (field.getColumn() == schema.getTime())
      value = formatv(
          "make_timestamp({0} + CAST(floor((i + {1}) * {2}) AS BIGINT))",
          start * 1000, maker.uniform(0), quoteNumber(span * 1000 / count));
    else if (llvm::any_of(schema.getKeys(), [&](ArrayAttr key) {
               return !key.empty() &&
                      key.getValue().back() == field.getColumn();
             }))
      value = maker.nth("i");
    else if (field.getNullable())
      value = formatv("CASE WHEN {0} >= {1} THEN {2} END", maker.uniform(3),
                      nullShare, maker.any());
    else
      value = maker.any();
    outputs.push_back(formatv("CAST({0} AS {1}) AS {2}", value,
                              typeName(field.getType()),
                              quoteName(field.getColumn().getName())));
  }
  Status made = database.execute(
      formatv("CREATE TABLE {0} AS SELECT {1} FROM range({2}) AS t(i)",
              quoteName(source.getSymName()), llvm::join(outputs, ", "),
              static_cast<int64_t>(count)));
  if (std::optional<Fault> fault =
          made ? findBrokenPromise(database, source) : Fault{made.error()})
    return tl::unexpected(formatv("cannot generate rows for '{0}': {1}",
                                  source.getSymName(), fault->cause)
                              .str());
  return calledFor;
}

} // namespace asap::tables
