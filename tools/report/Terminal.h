// Paragraphs and tables for a terminal. Control characters in users' text
// become spaces, so a name stays on its line and cannot drive the terminal.

#ifndef ASAP_TOOLS_REPORT_TERMINAL_H
#define ASAP_TOOLS_REPORT_TERMINAL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace asap::terminal {

inline constexpr size_t lineWidth = 100;

/// Valid UTF-8 with no control characters.
std::string printable(llvm::StringRef text);
/// Printable, and with its middle cut out if it is wider than `width`.
std::string shortened(llvm::StringRef text, size_t width);

/// Wraps `text` after `prefix`, with later lines indented as far.
void paragraph(llvm::raw_ostream &os, const std::string &prefix,
               llvm::StringRef text);

using Row = llvm::SmallVector<std::string>;
/// An `r` in `alignment` right-aligns a column. `after(i)` runs after row i.
void table(llvm::raw_ostream &os, llvm::ArrayRef<Row> rows,
           llvm::StringRef alignment,
           llvm::function_ref<void(size_t)> after = {});

} // namespace asap::terminal

#endif // ASAP_TOOLS_REPORT_TERMINAL_H
