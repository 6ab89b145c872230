// Users' text on its way into a message, a file or a terminal. To escape text
// for a regular expression, use `llvm::Regex::escape`.

#ifndef ASAP_DIALECTS_SUPPORT_TEXT_H
#define ASAP_DIALECTS_SUPPORT_TEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace asap {

/// `text` in single quotes for a message: one short line of valid UTF-8.
std::string quote(llvm::StringRef text);
/// A string in double quotes that JSON and YAML both read back as `text`.
std::string quoteJson(llvm::StringRef text);
/// A YAML scalar on one line. Only a simple name goes without quotes.
std::string quoteYaml(llvm::StringRef text);

/// Consumes what follows a backslash in one of Go's strings, and appends what
/// it stands for to `out`. Returns false if it is no escape.
bool consumeGoEscape(llvm::StringRef &rest, char delimiter, std::string &out);

/// `text` with U+FFFD in place of any bytes that are not UTF-8.
std::string toUtf8(llvm::StringRef text);
std::string replaceAll(llvm::StringRef text, llvm::StringRef old,
                       llvm::StringRef with);

/// The candidate that `word` may be a misspelling of, or an empty string. The
/// default for `maxEdits` grows with the word.
llvm::StringRef findNearest(llvm::StringRef word,
                            llvm::ArrayRef<llvm::StringRef> candidates,
                            std::optional<unsigned> maxEdits = {});
/// `; did you mean 'x'?`, or an empty string if `nearest` is empty.
std::string didYouMean(llvm::StringRef nearest);
/// `did you mean 'x'?`, or a list of all the candidates if none is near.
std::string suggest(llvm::StringRef word,
                    llvm::ArrayRef<llvm::StringRef> candidates);

/// The number of columns that `text` takes in a terminal.
size_t widthOf(llvm::StringRef text);
/// A line for each row, with its cells in columns two spaces apart. A column is
/// set right if its letter in `alignment` is `r`.
std::vector<std::string>
alignColumns(llvm::ArrayRef<std::vector<std::string>> rows,
             llvm::StringRef alignment = "");

} // namespace asap

#endif // ASAP_DIALECTS_SUPPORT_TEXT_H
