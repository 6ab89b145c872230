// Writes types, scalar expressions and measures in an engine's spelling.

#ifndef ASAP_PASSES_TARGET_SQL_EXPRESSIONS_H
#define ASAP_PASSES_TARGET_SQL_EXPRESSIONS_H

#include "dialects/pre/Attributes.h"
#include "passes/target/sql/Profile.h"

namespace asap::sql {

using Names = llvm::SmallVector<std::string>;

/// The columns and subqueries that an expression may read, with the SQL of
/// each.
struct RowScope {
  std::string operator[](pre::ColumnAttr column) const {
    return columns.lookup(column);
  }
  llvm::SmallVector<std::string>
  operator[](llvm::ArrayRef<pre::ColumnAttr> list) const {
    return llvm::map_to_vector(
        list, [&](pre::ColumnAttr column) { return columns.lookup(column); });
  }

  pre::SchemaType row;
  llvm::DenseMap<pre::ColumnAttr, std::string> columns;
  /// A SELECT for each `reads` operand.
  llvm::SmallVector<std::string> reads;
  llvm::SmallVector<mlir::Type> readTypes;
};

/// If the engine lacks a function or type, a method returns an empty string and
/// sets `refusal`.
class ExpressionWriter {
public:
  /// With no `now`, the statement reads the engine's clock.
  ExpressionWriter(const Profile &profile, std::optional<int64_t> now)
      : profile(profile), now(now) {}

  std::string spell(const llvm::Twine &key,
                    llvm::ArrayRef<std::string> arguments = {},
                    llvm::ArrayRef<Placeholder> placeholders = {});
  std::string type(mlir::Type type);
  std::string cast(const std::string &value, mlir::Type to);
  /// Casts `value` to `to`, the common type of a comparison's or union's sides.
  std::string widen(const std::string &value, mlir::Type from, mlir::Type to);
  std::string number(double value);
  std::string instant(int64_t microseconds);
  std::string expression(pre::ExprAttr expr, const RowScope &scope);
  /// `expr` where only true counts, so that NULL may come out as false.
  std::string condition(pre::ExprAttr expr, const RowScope &scope);
  /// Whether all the `failing` terms hold. They are evaluated only on rows that
  /// pass the `guards`, and the result is false for any other.
  std::string guarded(llvm::ArrayRef<pre::ExprAttr> failing, Names guards,
                      const RowScope &scope);
  /// `window` is what goes inside OVER, if it is a window function.
  std::string measure(pre::MeasureAttr measure, const RowScope &scope,
                      const std::optional<std::string> &window = {});

  void refuse(const llvm::Twine &what);

  const Profile &profile;
  /// Why the first thing that could not be written was refused.
  std::string refusal;

private:
  std::string junction(pre::ExprAttr expr, const RowScope &scope,
                       bool isCondition);
  /// For each of the `failing` terms, `test` of it, or true where it fails.
  /// Nothing if one is alone, or if the engine cannot catch an error.
  Names attempts(llvm::ArrayRef<pre::ExprAttr> failing, const RowScope &scope,
                 llvm::StringRef test);
  /// A time plus or less a constant interval, or nothing for any other `expr`.
  std::optional<std::string> shift(pre::ExprAttr expr, const RowScope &scope);
  std::string literal(pre::ExprAttr expr);
  std::string convert(pre::ExprAttr expr, const std::string &operand,
                      const RowScope &scope);
  std::string binary(pre::ExprAttr expr, const RowScope &scope,
                     llvm::MutableArrayRef<std::string> parts);
  void coerce(pre::ExprAttr expr, const RowScope &scope,
              llvm::MutableArrayRef<std::string> parts);
  std::string among(llvm::ArrayRef<std::string> parts);
  std::string call(llvm::StringRef kind, llvm::StringRef name,
                   llvm::ArrayRef<std::string> arguments,
                   llvm::SmallVector<Placeholder> placeholders = {});

  std::optional<int64_t> now;
  /// Inside an attempt no term is guarded, which keeps the text from doubling
  /// at each level of AND and OR.
  bool isAttempt = false;
};

} // namespace asap::sql

#endif // ASAP_PASSES_TARGET_SQL_EXPRESSIONS_H
