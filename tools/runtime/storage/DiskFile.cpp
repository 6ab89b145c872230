#include "tools/runtime/storage/DiskFile.h"

#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/storage/StateKeys.h"

#include <cstring>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <sys/mman.h>
#include <unistd.h>

namespace asap::runtime {

[[noreturn]] static void fail(const std::string &why) {
  throw ReplayError("cannot keep panes on disk: " + why);
}

static std::error_code openUnnamed(const std::string &directory,
                                   int &descriptor) {
  llvm::SmallString<128> path;
  std::error_code code =
      directory.empty()
          ? llvm::sys::fs::createTemporaryFile("asap", "", descriptor, path)
          : llvm::sys::fs::createUniqueFile(directory + "/block-%%%%%%%%",
                                            descriptor, path,
                                            llvm::sys::fs::OF_None, 0600);
  if (!code)
    unlink(path.c_str());
  return code;
}

/// Repeats `pread` or `pwrite` until all is moved. Returns the error, or null.
template <typename Call, typename Bytes>
static const char *transfer(Call call, int descriptor, Bytes &bytes,
                            size_t offset) {
  for (size_t done = 0; done < bytes.size();) {
    ssize_t count = call(descriptor, bytes.data() + done, bytes.size() - done,
                         off_t(offset + done));
    if (count <= 0)
      return count < 0 ? std::strerror(errno) : "the file was cut short";
    done += count;
  }
  return nullptr;
}

std::shared_ptr<const uint8_t> copyToMappedFile(std::span<const uint8_t> bytes,
                                                const std::string &directory) {
  int descriptor = -1;
  if (openUnnamed(directory, descriptor))
    return nullptr;
  size_t size = bytes.size();
  void *mapped =
      transfer(pwrite, descriptor, bytes, 0)
          ? MAP_FAILED
          : mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
  close(descriptor);
  if (mapped == MAP_FAILED)
    return nullptr;
  return {static_cast<const uint8_t *>(mapped),
          [mapped, size](const uint8_t *) { munmap(mapped, size); }};
}

DiskFile::DiskFile(const std::string &directory) {
  if (std::error_code code = openUnnamed(directory, descriptor))
    fail(code.message());
}

DiskFile::~DiskFile() { close(descriptor); }

size_t DiskFile::allocate(size_t bytes) {
  std::scoped_lock locked(gapsLock);
  auto gap = std::ranges::find_if(
      gaps, [&](const auto &entry) { return entry.second >= bytes; });
  if (gap == gaps.end())
    return end.fetch_add(bytes);
  auto [offset, size] = *gap;
  gaps.erase(gap);
  if (size > bytes)
    gaps.emplace(offset + bytes, size - bytes);
  return offset;
}

void DiskFile::release(size_t offset, size_t bytes) {
  if (bytes == 0)
    return;
  std::scoped_lock locked(gapsLock);
  auto gap = gaps.emplace(offset, bytes).first;
  auto joinNext = [&](auto first) {
    auto next = std::next(first);
    if (next != gaps.end() && first->first + first->second == next->first) {
      first->second += next->second;
      gaps.erase(next);
    }
  };
  joinNext(gap);
  if (gap != gaps.begin())
    joinNext(std::prev(gap));
}

std::shared_ptr<const DiskFile::Extent>
DiskFile::write(const StateArray &states) {
  // Each state follows its length.
  std::string bytes;
  for (size_t slot = 0; slot < states.size(); ++slot) {
    auto state = states.serialize(slot);
    if (!state)
      throw ReplayError(state.error());
    auto length = uint32_t(state->size());
    if (length != state->size())
      fail("one state takes more than 4 GB");
    bytes.append(reinterpret_cast<const char *>(&length), sizeof(length));
    bytes += *state;
  }
  auto extent =
      std::make_shared<Extent>(shared_from_this(), bytes.size(), states.size());
  if (const char *error = transfer(pwrite, descriptor, bytes, extent->offset))
    fail(error);
  return extent;
}

DiskFile::Extent::Extent(std::shared_ptr<DiskFile> owner, size_t bytes,
                         size_t states)
    : file(std::move(owner)), offset(file->allocate(bytes)), bytes(bytes),
      states(states) {}

DiskFile::Extent::~Extent() { file->release(offset, bytes); }

StateArray DiskFile::Extent::read(std::shared_ptr<Kernel> kernel) const {
  std::string contents(bytes, 0);
  if (const char *error = transfer(pread, file->descriptor, contents, offset))
    fail(error);
  StateArray loaded(std::move(kernel), states);
  std::string_view rest = contents;
  for (size_t slot = 0; slot < states; ++slot) {
    uint32_t length = 0;
    if (rest.copy(reinterpret_cast<char *>(&length), sizeof(length)) <
            sizeof(length) ||
        length > rest.size() - sizeof(length))
      fail("the file was damaged");
    check(loaded.deserialize(slot, rest.substr(sizeof(length), length)));
    rest.remove_prefix(sizeof(length) + length);
  }
  return loaded;
}

} // namespace asap::runtime
