// The parts of a catalog row that say how it is used over relations.

#ifndef ASAP_DIALECTS_CATALOG_SQL_H
#define ASAP_DIALECTS_CATALOG_SQL_H

#include <llvm/ADT/StringExtras.h>

namespace asap::catalog {

struct SqlSignature {
  /// When the result is NULL. `IfAny` and `IfAll` speak of the arguments.
  enum Nulls { IfAny, IfAll, Sometimes, Never };

  /// A letter each: `n` number, `i` integer, `s` text, `b` condition, `t` date
  /// or timestamp, `T` that or an interval, `a` anything, `k` a constant
  /// number. Those after a `|` are optional, and `*` repeats the one before it.
  std::string_view parameters;
  /// `f` f64, `i` i64, `I` i128, `s` text, `b` i1, `t` timestamp, `d` date, `v`
  /// interval, `0` the first argument's type, `c` the type that all the
  /// arguments have in common, `S` that of a sum, `Q` that of an interpolated
  /// value. It is '\0' if the row does not apply to relations.
  char result = '\0';
  Nulls nulls = IfAny;

  explicit operator bool() const { return result != '\0'; }
};

/// How one SQL dialect reads and writes a row.
struct SqlSpelling {
  /// The names that a query may call it by, with spaces between. The default
  /// is the row's own name, and "" is none.
  std::string_view names = "$name";
  /// A profile's spelling, such as `var_pop($distinct$0)$over`. If it is empty,
  /// the row is written as a call of its own name.
  std::string_view written = "";

  bool reads(llvm::StringRef called, llvm::StringRef ownName) const {
    return names == "$name"
               ? called == ownName
               : llvm::is_contained(llvm::split(names, ' '), called);
  }
};

} // namespace asap::catalog

#endif // ASAP_DIALECTS_CATALOG_SQL_H
