// Reads a file of bounded size, and writes one whole or not at all.

#ifndef ASAP_TOOLS_SUPPORT_FILES_H
#define ASAP_TOOLS_SUPPORT_FILES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <string>
#include <tl/expected.hpp>

namespace asap {

inline constexpr size_t mebibyte = size_t{1} << 20;

/// Calls `take` with each piece of `path`, or of standard input for `-`, until
/// it returns false.
std::error_code readInPieces(const std::string &path,
                             llvm::function_ref<bool(llvm::StringRef)> take);

/// Reads `path`, or standard input for `-`. Stops once it has more than `limit`
/// bytes, since a pipe may never end.
tl::expected<std::string, std::string> readFile(const std::string &path,
                                                size_t limit);

/// Why a file of more than `limit` bytes is not read.
std::string describeSizeLimit(size_t limit);

/// Replaces `path` with what `write` writes, if it returns true and all of that
/// reaches the disk. Otherwise the file stays as it was.
std::error_code writeFile(const std::string &path,
                          llvm::function_ref<bool(llvm::raw_ostream &)> write);

} // namespace asap

#endif // ASAP_TOOLS_SUPPORT_FILES_H
