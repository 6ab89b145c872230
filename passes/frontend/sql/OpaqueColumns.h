// Keeps a query from computing with an opaque column: one that is held as text,
// but whose values are of another type, such as JSON or a time of day. Its text
// compares and converts differently from those values.

#ifndef ASAP_PASSES_FRONTEND_SQL_OPAQUECOLUMNS_H
#define ASAP_PASSES_FRONTEND_SQL_OPAQUECOLUMNS_H

#include "dialects/pre/Attributes.h"

namespace asap::sql {

struct Plan;

class OpaqueColumns {
public:
  /// Call for each step, after its inputs. Rejects the query if the step does
  /// more with an opaque column than pass it on, count it, test it for NULL or
  /// cast it to text. An unparsed column may be used in any way but ordered.
  void follow(const Plan &step);

  /// Whether `expr` is an opaque column.
  bool contains(pre::ExprAttr expr) const { return find(expr) != nullptr; }

private:
  /// The table's column that a query's column is a copy of.
  struct Origin {
    llvm::StringRef name, type;
  };
  enum class Use { Value, Order };

  const Origin *find(pre::ExprAttr expr) const;
  void check(pre::ExprAttr expr, Use use, size_t position) const;
  void check(pre::MeasureAttr measure, size_t position) const;
  void passOn(pre::ExprAttr from, pre::ColumnAttr to, size_t position);

  llvm::DenseMap<pre::ColumnAttr, Origin> origins;
};

} // namespace asap::sql

#endif // ASAP_PASSES_FRONTEND_SQL_OPAQUECOLUMNS_H
