#include "tools/support/Files.h"

#include "tools/support/InputFiles.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

#include <array>
#include <cstdio>
#include <unistd.h>

using namespace llvm;

namespace asap {

std::string describeSizeLimit(size_t limit) {
  return "the file is larger than the limit of " +
         std::to_string(limit / mebibyte) + " MiB";
}

std::error_code readInPieces(const std::string &path,
                             function_ref<bool(StringRef)> take) {
  std::FILE *stream = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (!stream)
    return errnoAsErrorCode();
  std::array<char, 65536> piece;
  std::error_code error;
  for (bool goesOn = true; goesOn;) {
    size_t size = std::fread(piece.data(), 1, piece.size(), stream);
    if (std::ferror(stream))
      error = errnoAsErrorCode();
    goesOn = !error && take({piece.data(), size}) && !std::feof(stream);
  }
  if (stream != stdin)
    std::fclose(stream);
  return error;
}

tl::expected<std::string, std::string> readFile(const std::string &path,
                                                size_t limit) {
  std::string text;
  if (std::error_code error = readInPieces(path, [&](StringRef piece) {
        return (text += piece).size() <= limit;
      }))
    return tl::unexpected(error.message());
  if (text.size() > limit)
    return tl::unexpected(describeSizeLimit(limit));
  return text;
}

static std::error_code writeAll(raw_fd_ostream &os,
                                function_ref<bool(raw_ostream &)> write) {
  bool complete = write(os);
  os.flush();
  std::error_code error = os.error();
  os.clear_error();
  return complete ? error : std::make_error_code(std::errc::operation_canceled);
}

std::error_code writeFile(const std::string &path,
                          function_ref<bool(raw_ostream &)> write) {
  // A pipe or a device is written to, never replaced.
  sys::fs::file_status status;
  bool exists = !sys::fs::status(path, status);
  if (path == "-" || (exists && !sys::fs::is_regular_file(status))) {
    std::error_code error;
    raw_fd_ostream os(path, error);
    return error ? error : writeAll(os, write);
  }

  if (std::error_code error = refuseIfInput(path))
    return error;

  // What a link points to is replaced, and keeps its permissions.
  SmallString<128> target;
  if (!exists || sys::fs::real_path(path, target))
    target = path;
  Expected<sys::fs::TempFile> temporary = sys::fs::TempFile::create(
      target + ".tmp-%%%%%%",
      exists ? status.permissions() : sys::fs::all_read | sys::fs::all_write);
  if (!temporary)
    return errorToErrorCode(temporary.takeError());
  raw_fd_ostream os(temporary->FD, /*shouldClose=*/false);
  std::error_code error = writeAll(os, write);
  // Some file systems find only now that they are full.
  if (!error && fsync(temporary->FD) != 0)
    error = errnoAsErrorCode();
  if (!error)
    return errorToErrorCode(temporary->keep(target));
  consumeError(temporary->discard());
  return error;
}

} // namespace asap
