#include "passes/export/JsonParts.h"

#include "dialects/asap/Visit.h"
#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/support/Text.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"
#include <cmath>

using namespace mlir;

namespace asap {

using pre::ExprAttr, pre::ExprKind;

void JsonWriter::writeText(StringRef key, StringRef text) {
  attribute(key, toUtf8(text));
}

void JsonWriter::number(double number) {
  // LLVM's writer would give 17 digits.
  if (std::isfinite(number))
    rawValue(pre::formatNumber(number));
  else
    value(pre::formatNumber(number));
}

void JsonWriter::writeNumber(StringRef key, double number) {
  attributeBegin(key);
  this->number(number);
  attributeEnd();
}

void JsonWriter::write(StringRef key, Attribute attribute) {
  if (!attribute)
    return;
  attributeBegin(key);
  part(attribute);
  attributeEnd();
}

template <typename Range>
void JsonWriter::writeList(StringRef key, const Range &list) {
  attributeArray(key, [&] {
    for (Attribute entry : list)
      part(entry);
  });
}

//===- Types --------------------------------------------------------------===//

void JsonWriter::writeType(StringRef key, Type type) {
  attributeBegin(key);
  this->type(type);
  attributeEnd();
}

void JsonWriter::type(Type type) {
  auto kind = [&](StringRef name, function_ref<void()> rest) {
    object([&] {
      attribute("kind", name);
      rest();
    });
  };
  llvm::TypeSwitch<Type>(type)
      .Case([&](pre::DecimalType decimal) {
        kind("decimal", [&] {
          attribute("precision", decimal.getPrecision());
          attribute("scale", decimal.getScale());
        });
      })
      .Case([&](pre::ListType list) {
        kind("list", [&] {
          writeType("element", list.getElement());
          attribute("nullable", list.getNullable());
        });
      })
      .Case([&](pre::StructType record) {
        kind("struct", [&] { writeFields(record.getFields()); });
      })
      .Case([&](pre::MapType map) {
        kind("map", [&] {
          writeType("key", map.getKey());
          writeType("value", map.getValue());
          attribute("nullable", map.getNullable());
        });
      })
      .Case([&](StateType state) {
        kind("state", [&] {
          writeFamily(state.getFamily());
          writeType("element", state.getElement());
        });
      })
      .Case([&](PanesType panes) {
        kind("panes", [&] {
          writeFamily(panes.getFamily());
          writeType("element", panes.getElement());
          attribute("width_ms", panes.getWidth());
          attribute("closed", stringifyEnum(panes.getClosedEnd()));
        });
      })
      .Default([&](Type plain) { value(pre::spellType(plain)); });
}

void JsonWriter::writeName(pre::ColumnAttr column) {
  writeText("name", column.getName());
  if (!column.getQualifier().empty())
    writeText("qualifier", column.getQualifier());
}

void JsonWriter::writeFields(ArrayRef<pre::FieldAttr> fields) {
  attributeArray("fields", [&] {
    for (pre::FieldAttr field : fields)
      object([&] {
        writeName(field.getColumn());
        writeType("type", field.getType());
        attribute("nullable", field.getNullable());
      });
  });
}

/// Numbers the columns of `schema` after those that `positions` has.
static void addPositions(DenseMap<Attribute, int64_t> &positions,
                         pre::SchemaType schema) {
  for (pre::FieldAttr field : schema.getFields())
    positions.try_emplace(field.getColumn(), positions.size());
}

void JsonWriter::writeSchema(StringRef key, pre::SchemaType schema) {
  Positions own;
  addPositions(own, schema);
  attributeObject(key, [&] {
    attribute("kind", stringifyEnum(schema.getKind()));
    writeFields(schema.getFields());
    if (schema.getTime())
      attribute("time_index", own.at(schema.getTime()));
    attributeArray("unique_keys", [&] {
      for (ArrayAttr columns : schema.getKeys())
        array([&] {
          for (Attribute column : columns)
            value(own.at(column));
        });
    });
    attribute("closed", schema.getClosed());
  });
}

//===- Attributes ---------------------------------------------------------===//

void JsonWriter::writeFamily(FamilyAttr family) {
  writeText("family", family.getName());
  attributeObject("params", [&] {
    for (auto [parameter, number] :
         llvm::zip(family.getFamily().parameters(), family.getParams())) {
      if (parameter.isInteger)
        attribute(toUtf8(parameter.name), static_cast<int64_t>(number));
      else
        writeNumber(toUtf8(parameter.name), number);
    }
  });
}

void JsonWriter::members(pre::ColumnAttr column) {
  writeName(column);
  auto found = positions.find(column);
  attribute("position", found == positions.end()
                            ? llvm::json::Value(nullptr)
                            : llvm::json::Value(found->second));
}

void JsonWriter::writeOutput(StringRef key, Attribute columns) {
  std::swap(positions, outputs);
  write(key, columns);
  std::swap(positions, outputs);
}

void JsonWriter::writeLiteral(ExprAttr literal) {
  attribute("type", literal.isNull()      ? "null"
                    : literal.asBool()    ? "i1"
                    : literal.asInteger() ? "i64"
                    : literal.asNumber()  ? "f64"
                                          : "text");
  if (literal.isNull())
    attribute("value", nullptr);
  else
    write("value", literal.getPayload());
}

static StringRef nameOf(ExprKind kind) {
  static constexpr StringRef names[] = {
      "column", "literal", "scalar",   "negate", "binary",
      "not",    "and",     "or",       "in",     "matches",
      "call",   "cast",    "try_cast", "exists", "in_subquery"};
  static_assert(std::size(names) == size_t(ExprKind::InSubquery) + 1);
  return names[size_t(kind)];
}

void JsonWriter::writeTree(ExprAttr expr) {
  attribute("kind", nameOf(expr.getKind()));
  switch (expr.getKind()) {
  case ExprKind::Column:
    return members(expr.asColumn());
  case ExprKind::Literal:
    return writeLiteral(expr);
  case ExprKind::Scalar:
  case ExprKind::Exists:
  case ExprKind::InSubquery:
    attribute("index", expr.getScalarIndex());
    break;
  case ExprKind::Binary:
    attribute("operator", stringifyEnum(expr.getOperator()));
    break;
  case ExprKind::Matches:
    writeText("pattern", expr.getPattern());
    break;
  case ExprKind::Call:
    writeText("function", expr.getFunction());
    break;
  case ExprKind::Cast:
  case ExprKind::TryCast:
    writeType("type", expr.getCastType());
    break;
  default:
    break;
  }
  attributeArray("operands", [&] {
    for (ExprAttr operand : expr.getOperands())
      object([&] { writeTree(operand); });
  });
}

void JsonWriter::members(ExprAttr expr) {
  if (!expr.getOperands().empty())
    writeText("text", pre::toString(expr));
  writeTree(expr);
}

void JsonWriter::members(pre::MeasureAttr measure) {
  writeText("name", measure.getName());
  writeList("arguments", measure.getArguments());
  attribute("distinct", measure.getDistinct());
  write("filter", measure.getFilter());
  writeOutput("alias", measure.getAlias());
}

void JsonWriter::members(pre::ReductionAttr reduction) {
  attribute("kind", stringifyEnum(reduction.getKind()));
  writeList("keys", reduction.getKeys());
}

void JsonWriter::members(pre::SortKeyAttr key) {
  write("column", key.getColumn());
  attribute("descending", key.getDescending());
  attribute("nulls_first", key.getNullsFirst());
}

void JsonWriter::members(pre::AccuracyAttr accuracy) {
  attribute("metric", StringRef(nameOf(metricOf(accuracy))));
  if (accuracy.isExact())
    return;
  writeNumber("error", accuracy.getError());
  writeNumber("failure", accuracy.getFailure());
  attribute("scope", stringifyEnum(accuracy.getScope()));
  attribute("evidence", StringRef(nameOf(accuracy.getEvidence())));
  if (accuracy.getTolerant())
    attribute("thresholds", "tolerant");
}

void JsonWriter::writeGuarantee(pre::AccuracyAttr guarantee, bool isTopK,
                                ArrayRef<std::string> provenance) {
  attributeObject("guarantee", [&] {
    members(guarantee);
    if (guarantee.isExact())
      return;
    attributeArray("provenance", [&] {
      for (const std::string &line : provenance)
        value(toUtf8(line));
    });
    if (isTopK)
      writeNumber("membership_error", 2 * guarantee.getError());
  });
}

void JsonWriter::members(UpdateAttr update) {
  write("weight", update.getWeight());
  attribute("weight_domain",
            update.getNonNegative() ? "non_negative" : "unknown_or_signed");
  if (update.hasItem())
    writeList(update.getItemIsSeries() ? "item_without" : "item",
              update.getItem());
  write("filter", update.getFilter());
}

void JsonWriter::members(StatisticAttr statistic) {
  writeText("name", statistic.getName());
  write("arguments", statistic.getArgumentsAttr());
  if (!statistic.getItem().empty())
    writeList("item", statistic.getItem());
}

void JsonWriter::members(DictionaryAttr entries) {
  for (NamedAttribute entry : entries)
    write(toUtf8(entry.getName()), entry.getValue());
}

void JsonWriter::part(Attribute attribute) {
  llvm::TypeSwitch<Attribute>(attribute)
      .Case([&](UnitAttr) { value(true); })
      .Case([&](BoolAttr truth) { value(truth.getValue()); })
      .Case([&](IntegerAttr whole) { value(whole.getValue().getSExtValue()); })
      .Case([&](FloatAttr real) { number(real.getValueAsDouble()); })
      .Case<StringAttr, FlatSymbolRefAttr>(
          [&](auto text) { value(toUtf8(text.getValue())); })
      .Case([&](ArrayAttr list) {
        array([&] {
          for (Attribute entry : list)
            part(entry);
        });
      })
      .Case([&](DenseF64ArrayAttr list) {
        array([&] {
          for (double entry : list.asArrayRef())
            number(entry);
        });
      })
      .Case<pre::ColumnAttr, ExprAttr, pre::MeasureAttr, pre::ReductionAttr,
            pre::SortKeyAttr, pre::AccuracyAttr, FamilyAttr, UpdateAttr,
            StatisticAttr, DictionaryAttr>(
          [&](auto compound) { object([&] { members(compound); }); })
      // Only a dictionary that is written by hand can hold another kind.
      .Default([&](Attribute other) {
        std::string text;
        llvm::raw_string_ostream(text) << other;
        value(toUtf8(text));
      });
}

template <typename Enum>
static StringRef spellEnum(Attribute stored) {
  return stringifyEnum(static_cast<Enum>(cast<IntegerAttr>(stored).getInt()));
}

/// Enums are stored as integers, so their names come from the op. Null for any
/// other attribute.
static auto enumSpeller(Operation *op, StringRef name) {
  using Speller = StringRef (*)(Attribute);
  if (name == "kind")
    return visitOperator<Speller>(op, [](auto known) -> Speller {
      if constexpr (requires { known.getKind(); })
        return spellEnum<decltype(known.getKind())>;
      return nullptr;
    });
  return llvm::StringSwitch<Speller>(name)
      .Case("anchor", spellEnum<pre::Anchor>)
      .Case("arrival", spellEnum<pre::Arrival>)
      .Case("ends", spellEnum<pre::WindowEnds>)
      .Case("frame", spellEnum<pre::FrameUnit>)
      .Case("guard", spellEnum<pre::DivisionGuard>)
      .Case("language", spellEnum<pre::QueryLanguage>)
      .Case("many", spellEnum<pre::ManySide>)
      .Case("metric_type", spellEnum<pre::MetricType>)
      .Case("timing", spellEnum<Timing>)
      .Default(nullptr);
}

static bool namesOutput(Operation *op, StringRef name) {
  return llvm::is_contained({"alias", "copied", "label", "mark"}, name) ||
         (name == "columns" && isa<pre::ProjectOp>(op)) ||
         isa<pre::ConcatOp>(op);
}

void JsonWriter::writeAttributes(Operation *op, ArrayRef<StringRef> skipped) {
  positions.clear();
  outputs.clear();
  if (op->getNumResults() == 1) {
    addPositions(outputs, pre::schemaOf(op->getResult(0)));
    if (op->getNumOperands() == 0)
      positions = outputs;
    else
      addPositions(positions,
                   pre::schemaOf(op->getOperand(isa<pre::InfoOp>(op))));
    if (auto join = dyn_cast<pre::JoinOp>(op))
      addPositions(positions, pre::schemaOf(join.getRhs()));
  }

  attributeObject("attributes", [&] {
    auto own = cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
    for (NamedAttribute entry :
         own ? own.getValue() : ArrayRef<NamedAttribute>()) {
      StringRef name = entry.getName();
      if (llvm::is_contained(skipped, name))
        continue;
      if (auto spell = enumSpeller(op, name))
        attribute(name, spell(entry.getValue()));
      else if (auto table = dyn_cast<TypeAttr>(entry.getValue()))
        writeSchema(name, cast<pre::SchemaType>(table.getValue()));
      else if (namesOutput(op, name))
        writeOutput(name, entry.getValue());
      else
        write(name, entry.getValue());
    }
  });
}

} // namespace asap
