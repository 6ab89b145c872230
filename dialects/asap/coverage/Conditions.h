// Simple conditions: those that compare one subject with constants, under any
// mix of `and`, `or` and `not`. A subject is a column, or `hash(columns) mod
// n`.

#ifndef ASAP_DIALECTS_ASAP_COVERAGE_CONDITIONS_H
#define ASAP_DIALECTS_ASAP_COVERAGE_CONDITIONS_H

#include "dialects/asap/coverage/Domain.h"

namespace asap {

/// `condition` over `rows` in its usual spelling, or null if it is not simple.
/// Alternatives, in an `or` or in a pattern, become a value set.
pre::ExprAttr asSimpleCondition(pre::ExprAttr condition, pre::SchemaType rows);

/// What a simple condition tests.
pre::ExprAttr subjectOf(pre::ExprAttr condition);

/// The conditions on one subject.
class Subject {
public:
  Subject(pre::ExprAttr subject, pre::SchemaType rows);

  const Domain &domain() const { return *known; }

  /// The values for which all of `terms`, which are simple, are true.
  ValueSet valuesWhere(llvm::ArrayRef<pre::ExprAttr> terms) const;

  /// A condition that is true exactly where `term` is false or NULL.
  pre::ExprAttr complement(pre::ExprAttr term) const;

  /// Writes `values` as conditions, using only `terms` and their constants.
  /// Nothing unless `values` is one list or one range.
  std::optional<llvm::SmallVector<pre::ExprAttr>>
  spell(const ValueSet &values, llvm::ArrayRef<pre::ExprAttr> terms) const;

private:
  friend pre::ExprAttr asSimpleCondition(pre::ExprAttr, pre::SchemaType);

  /// A condition is NULL for the values that are in neither.
  struct Truth {
    ValueSet whereTrue, whereFalse;
  };
  std::optional<Truth> evaluate(pre::ExprAttr condition) const;
  pre::ExprAttr isNull() const;

  pre::ExprAttr subject;
  bool isRelation;
  std::optional<Domain> known;
};

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_COVERAGE_CONDITIONS_H
