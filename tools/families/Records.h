// Splits lines or CSV into records, and finds a CSV file's header.

#ifndef ASAP_TOOLS_FAMILIES_RECORDS_H
#define ASAP_TOOLS_FAMILIES_RECORDS_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace asap::trials {

/// Thrown for a fault of the file. Line 0 is the file as a whole.
struct BadData {
  size_t line;
  std::string cause;
};

/// With no separator, each line is one field.
class Records {
public:
  Records(llvm::StringRef text, std::optional<char> separator)
      : rest(text), separator(separator) {}

  /// Passes over records that have only empty fields.
  bool next();

  std::vector<std::string> fields;
  size_t line = 0;

private:
  llvm::StringRef takeBare();
  std::string field();

  llvm::StringRef rest;
  std::optional<char> separator;
  size_t nextLine = 1;
};

/// Case matters only where it tells columns apart. `fields.size()` if none
/// fits.
size_t findColumn(const std::vector<std::string> &fields,
                  llvm::StringRef column);

/// The header is the first of the first 20 records to name the column, and the
/// separator is the one that splits it into the most fields.
Records findHeader(llvm::StringRef text, const std::string &column);

} // namespace asap::trials

#endif // ASAP_TOOLS_FAMILIES_RECORDS_H
