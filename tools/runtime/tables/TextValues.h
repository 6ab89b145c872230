// SQL that reads typed values from text. DuckDB's own casts would round `3.7`
// to an integer, ignore a zone offset and take `01/02/24` for the year 1.

#ifndef ASAP_TOOLS_RUNTIME_TABLES_TEXTVALUES_H
#define ASAP_TOOLS_RUNTIME_TABLES_TEXTVALUES_H

#include "mlir/IR/Types.h"

namespace asap::tables {

/// SQL that parses the SQL expression `text` as `type`. It gives NULL unless
/// `type` holds the value exactly.
std::string parseAs(mlir::Type type, const std::string &text);

/// Describes what `parseAs` accepts, to complete the message "... is not".
std::string describeSpelling(mlir::Type type);

/// A type that a column of text may turn out to have.
struct Guess {
  /// As in CREATE TABLE.
  llvm::StringRef declaration;
  /// A SQL condition that holds for a value that suggests this type.
  std::string condition;
};

/// Narrowest first. `token` is the value as the file has it, which in JSON
/// tells the string "1" from the number.
llvm::SmallVector<Guess> guessesFor(mlir::MLIRContext *context,
                                    const std::string &text,
                                    const std::string &token);

/// SQL that tests if `text` is an integer with points for thousands: `1.200`.
std::string fitsThousandsPoints(const std::string &text);

/// SQL that tests if `text` looks like a number or a date, in any locale.
std::string looksTyped(const std::string &text);

} // namespace asap::tables

#endif // ASAP_TOOLS_RUNTIME_TABLES_TEXTVALUES_H
