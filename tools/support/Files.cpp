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

tl::expected<std::string, std::string> readFile(const std::string &path,
                                                size_t limit) {
  std::FILE *stream = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (!stream)
    return tl::unexpected(errnoAsErrorCode().message());
  std::string text;
  std::array<char, 65536> chunk;
  while (text.size() <= limit && !std::feof(stream) && !std::ferror(stream))
    text.append(chunk.data(),
                std::fread(chunk.data(), 1, chunk.size(), stream));
  int error = std::ferror(stream) ? errno : 0;
  if (stream != stdin)
    std::fclose(stream);
  if (error != 0)
    return tl::unexpected(std::generic_category().message(error));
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
