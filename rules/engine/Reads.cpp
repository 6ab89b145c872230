#include "rules/engine/Reads.h"

#include "dialects/asap/coverage/Conditions.h"
#include "dialects/pre/SqlTypes.h"
#include "dialects/pre/SqlUuid.h"
#include "rules/natives/Relational.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace asap {

using pre::ColumnAttr, pre::ExprAttr, pre::ReductionAttr, pre::ReductionKind;

Picks::Picks(ExprAttr condition, pre::SchemaType rows)
    : condition(condition), terms(pre::conjunctsOf(condition)),
      text(condition ? pre::toString(condition) : "") {
  llvm::MapVector<ExprAttr, SmallVector<ExprAttr>> bySubject;
  for (ExprAttr term : terms) {
    if (ExprAttr simple = asSimpleCondition(term, rows))
      bySubject[subjectOf(simple)].push_back(simple);
    else
      opaque.push_back(term);
  }
  for (auto &[expr, simple] : bySubject) {
    Subject subject(expr, rows);
    tested.push_back(
        {expr, subject.valuesWhere(simple), subject.domain().all()});
  }
}

const ValueSet *Picks::valuesOf(ExprAttr subject) const {
  for (const Tested &test : tested)
    if (test.subject == subject)
      return &test.values;
  return nullptr;
}

bool Picks::implies(const Picks &other) const {
  return llvm::all_of(
             other.opaque,
             [&](ExprAttr term) { return llvm::is_contained(opaque, term); }) &&
         llvm::all_of(other.tested, [&](const Tested &test) {
           const ValueSet *own = valuesOf(test.subject);
           return own && test.values.contains(*own);
         });
}

SmallVector<ExprAttr> termsBeyond(const Picks &reader, const Picks &wider) {
  return llvm::filter_to_vector(reader.terms, [&](ExprAttr term) {
    return !llvm::is_contained(wider.terms, term);
  });
}

static bool isKey(ReductionAttr keys, ColumnAttr column) {
  return llvm::is_contained(keys.getKeys(), column) ==
         (keys.getKind() == ReductionKind::By);
}

/// Each operator drops a metric's name, type and unit in its own way.
static bool isReserved(ColumnAttr column) {
  return column.isLabel() && column.getName().starts_with("__");
}

bool isAtLeastAsFine(ReductionAttr finer, ReductionAttr coarser) {
  if (finer == coarser)
    return true;
  if (finer.getKind() == ReductionKind::PerEntity ||
      coarser.getKind() == ReductionKind::PerEntity)
    return false;
  if (coarser.getKind() == ReductionKind::By)
    return llvm::all_of(coarser.getKeys(), [&](ColumnAttr key) {
      return isKey(finer, key) && !isReserved(key);
    });
  return finer.getKind() == ReductionKind::Without &&
         llvm::all_of(finer.getKeys(),
                      [&](ColumnAttr left) { return !isKey(coarser, left); });
}

/// Whether `term` gives one answer for all the rows of a group whose columns
/// pass `isFixed`, and no row can make it fail.
static bool picksGroups(ExprAttr term, pre::SchemaType rows,
                        function_ref<bool(ColumnAttr)> isFixed) {
  if (rows.isRelation() && (canFail(term, rows) || pre::readsClock(term)))
    return false;
  return !pre::anyPart(term, [&](ExprAttr part) {
    ColumnAttr column = part.asColumn();
    // Some equal values can be told apart, such as 0.0 and -0.0.
    return column && (isReserved(column) || !isFixed(column) ||
                      (rows.isRelation() &&
                       !isa<pre::TextType, pre::UuidType, IntegerType>(
                           rows.lookup(column))));
  });
}

bool Read::serves(const Read &reader, pre::SchemaType rows) const {
  if (*this == reader || !reader.picks->implies(*picks) ||
      !isAtLeastAsFine(keys, reader.keys))
    return false;
  if (picks == reader.picks)
    return true;
  // Of two spellings of one selection, only one reads the other.
  if (keys == reader.keys && picks->implies(*reader.picks) &&
      reader.picks->text < picks->text)
    return false;
  SmallVector<ExprAttr> beyond = termsBeyond(*reader.picks, *picks);
  return !beyond.empty() && llvm::all_of(beyond, [&](ExprAttr term) {
    return picksGroups(term, rows,
                       [&](ColumnAttr column) { return isKey(keys, column); });
  });
}

ReductionAttr keysToSlice(const Read &reader, const Picks &wider,
                          pre::SchemaType rows) {
  if (reader.keys.getKind() == ReductionKind::PerEntity)
    return reader.keys;
  SmallVector<ColumnAttr> listed(reader.keys.getKeys());
  for (ExprAttr term : termsBeyond(*reader.picks, wider)) {
    bool isRange = pre::anyPart(term, [](ExprAttr part) {
      return part.getKind() == pre::ExprKind::Binary &&
             part.getOperator() > pre::BinaryOperator::Ne;
    });
    bool fits = picksGroups(term, rows, [&](ColumnAttr column) {
      if (isKey(reader.keys, column))
        return true;
      llvm::erase(listed, column);
      if (reader.keys.getKind() == ReductionKind::By)
        listed.push_back(column);
      return !isRange;
    });
    if (!fits)
      return {};
  }
  return ReductionAttr::get(rows.getContext(), reader.keys.getKind(), listed);
}

} // namespace asap
