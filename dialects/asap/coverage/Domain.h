// The values that a column can hold, and where a constant falls among them
// when the column's language compares the two.

#ifndef ASAP_DIALECTS_ASAP_COVERAGE_DOMAIN_H
#define ASAP_DIALECTS_ASAP_COVERAGE_DOMAIN_H

#include "dialects/asap/coverage/ValueSet.h"
#include "dialects/pre/Attributes.h"

namespace asap {

/// Microseconds since 1970, if `text` has no time zone.
std::optional<__int128> readTime(llvm::StringRef text, bool isDate);

/// Numbers the values of any type but text with consecutive integers, called
/// ranks: an integer is its own rank, the decimal 1.25 has rank 125, and a
/// float's rank comes from its bits.
class Domain {
public:
  /// Nothing for a type with no order, such as a list.
  static std::optional<Domain> ofColumn(pre::SchemaType rows,
                                        pre::ColumnAttr column);
  /// The integers from 0 to `count` - 1.
  static Domain ofRemainders(mlir::MLIRContext *context, int64_t count);

  /// Everything but NULL.
  ValueSet values() const { return {{least}, {greatest + 1}}; }
  /// Empty unless the column is nullable.
  ValueSet null() const;
  ValueSet all() const { return values() | null(); }

  /// The values for which `column op constant` is true. Nothing if the engine's
  /// coercion of the two is not modelled exactly.
  std::optional<ValueSet> compare(pre::BinaryOperator op,
                                  pre::ExprAttr constant) const;
  /// The same for `column in (constants)`.
  std::optional<ValueSet> among(llvm::ArrayRef<pre::ExprAttr> constants) const;

  /// A value in `span` that is easy to read, as a constant.
  pre::ExprAttr example(const Span &span) const;

private:
  Domain(mlir::Type type, __int128 least, __int128 greatest)
      : type(type), least(least), greatest(greatest) {}

  struct Constant;
  static std::optional<Constant> read(pre::ExprAttr constant,
                                      mlir::Type target);
  /// The values that equal `constant`: if none do, an empty span at its place.
  std::optional<Span> locate(const Constant &constant) const;
  std::optional<Span> locateInFloats(const Constant &constant) const;
  std::optional<Span> locateInIntegers(double number) const;
  pre::ExprAttr exampleFloat(const Span &span) const;

  mlir::Type type;
  __int128 least, greatest;
  bool nullable = false;
  /// PromQL's NaN compares with nothing. SQL's is the greatest float.
  bool nanIsUnordered = false;
};

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_COVERAGE_DOMAIN_H
