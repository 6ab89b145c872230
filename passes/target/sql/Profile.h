// How one engine spells the parts of SQL in which engines differ.

#ifndef ASAP_PASSES_TARGET_SQL_PROFILE_H
#define ASAP_PASSES_TARGET_SQL_PROFILE_H

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <string>

namespace asap::sql {

/// What `$name` stands for in a spelling.
struct Placeholder {
  llvm::StringRef name, text;
};

struct Profile {
  /// From the `target` of a `pre.deployment`.
  static Profile of(mlir::DictionaryAttr target);

  /// Fills in a spelling: `$0` is the first argument, and `$*` all of them with
  /// commas between. Of two names that fit, the longer is meant, and a `$` that
  /// names nothing stays. What is filled in is not searched again.
  static std::string fill(llvm::StringRef spelling,
                          llvm::ArrayRef<std::string> arguments,
                          llvm::ArrayRef<Placeholder> placeholders = {});

  /// Any text as one name, or as one constant.
  std::string quoteName(llvm::StringRef text) const;
  std::string quoteText(llvm::StringRef text) const;

  bool has(const llvm::Twine &key) const {
    return spellings.contains(key.str());
  }
  /// The entries `key`, `key.1`, `key.2` and so on.
  llvm::SmallVector<llvm::StringRef> listAt(const llvm::Twine &key) const;

  llvm::StringRef name;
  /// The engine lacks whatever has no entry. docs/reference/profiles.md
  /// explains the keys.
  llvm::StringMap<llvm::StringRef> spellings;
};

const Profile &duckDBProfile();

} // namespace asap::sql

#endif // ASAP_PASSES_TARGET_SQL_PROFILE_H
