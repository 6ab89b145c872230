#include "tools/runtime/tables/Compressed.h"

#include "llvm/Support/MemoryBuffer.h"

#include <array>
#include <zlib.h>
#include <zstd.h>

namespace asap::tables {

using Scratch = std::array<char, size_t{1} << 17>;

static constexpr const char *cutShort = "the file is cut short";

tl::expected<void, std::string> checkGzip(const std::string &path) {
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"),
                                                     gzclose);
  if (!file)
    return tl::unexpected(std::generic_category().message(errno));
  Scratch scratch;
  while (gzread(file.get(), scratch.data(), scratch.size()) > 0) {
  }
  int code = Z_OK;
  llvm::StringRef message = gzerror(file.get(), &code);
  if (code == Z_OK)
    return {};
  message.consume_front(path + ": ");
  return tl::unexpected(code == Z_BUF_ERROR ? cutShort : message.str());
}

tl::expected<void, std::string> checkZstd(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return tl::unexpected(file.getError().message());
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(
      ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer input{(*file)->getBufferStart(), (*file)->getBufferSize(), 0};
  Scratch scratch;
  // The library holds back a frame's last byte until all its output is taken.
  bool isInFrame = true;
  while (input.pos < input.size) {
    ZSTD_outBuffer output{scratch.data(), scratch.size(), 0};
    size_t result = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(result))
      return tl::unexpected<std::string>(ZSTD_getErrorName(result));
    isInFrame = result != 0;
  }
  if (isInFrame)
    return tl::unexpected<std::string>(cutShort);
  return {};
}

} // namespace asap::tables
