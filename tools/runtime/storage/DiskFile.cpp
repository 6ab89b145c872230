#include "tools/runtime/storage/DiskFile.h"

#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/storage/StateKeys.h"

#include <cstring>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <unistd.h>

namespace asap::runtime {

[[noreturn]] static void fail(const std::string &why) {
  throw ReplayError("cannot keep panes on disk, in TMPDIR: " + why);
}

/// Repeats `pread` or `pwrite` until all of `bytes` has been moved.
template <typename Call>
static void transfer(Call call, int descriptor, std::string &bytes,
                     size_t offset) {
  for (size_t done = 0; done < bytes.size();) {
    ssize_t count = call(descriptor, bytes.data() + done, bytes.size() - done,
                         off_t(offset + done));
    if (count <= 0)
      fail(count < 0 ? std::strerror(errno) : "the file was cut short");
    done += count;
  }
}

DiskFile::~DiskFile() {
  if (descriptor >= 0)
    close(descriptor);
}

size_t DiskFile::allocate(size_t bytes) {
  auto gap = std::ranges::find_if(
      gaps, [&](const auto &entry) { return entry.second >= bytes; });
  if (gap == gaps.end())
    return std::exchange(end, end + bytes);
  auto [offset, size] = *gap;
  gaps.erase(gap);
  if (size > bytes)
    gaps.emplace(offset + bytes, size - bytes);
  return offset;
}

void DiskFile::release(const Extent &extent) {
  if (extent.bytes == 0)
    return;
  auto gap = gaps.emplace(extent.offset, extent.bytes).first;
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

DiskFile::Extent DiskFile::write(const StateArray &states) {
  if (descriptor < 0) {
    llvm::SmallString<128> path;
    if (std::error_code code = llvm::sys::fs::createTemporaryFile(
            "asap-panes", "", descriptor, path))
      fail(code.message());
    unlink(path.c_str());
  }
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
  Extent extent{allocate(bytes.size()), bytes.size(), states.size()};
  transfer(pwrite, descriptor, bytes, extent.offset);
  return extent;
}

StateArray DiskFile::read(const Extent &extent,
                          std::shared_ptr<Kernel> kernel) const {
  std::string bytes(extent.bytes, 0);
  transfer(pread, descriptor, bytes, extent.offset);
  StateArray states(std::move(kernel), extent.states);
  std::string_view rest = bytes;
  for (size_t slot = 0; slot < extent.states; ++slot) {
    uint32_t length = 0;
    if (rest.copy(reinterpret_cast<char *>(&length), sizeof(length)) <
            sizeof(length) ||
        length > rest.size() - sizeof(length))
      fail("the file was damaged");
    check(states.deserialize(slot, rest.substr(sizeof(length), length)));
    rest.remove_prefix(sizeof(length) + length);
  }
  return states;
}

} // namespace asap::runtime
