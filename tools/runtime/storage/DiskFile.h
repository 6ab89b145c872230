// Keeps bytes in files that have no name, and so are gone when the process is.
// An empty `directory` stands for `TMPDIR`.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_DISKFILE_H
#define ASAP_TOOLS_RUNTIME_STORAGE_DISKFILE_H

#include "plugins/host/StateArray.h"

#include <map>
#include <mutex>

namespace asap::runtime {

/// A copy of `bytes` in a file of its own, mapped into memory. Null if the file
/// cannot be written.
std::shared_ptr<const uint8_t> copyToMappedFile(std::span<const uint8_t> bytes,
                                                const std::string &directory);

/// Holds arrays of states. Methods throw `ReplayError` on an I/O error.
class DiskFile : public std::enable_shared_from_this<DiskFile> {
public:
  /// One array. Any thread may read it, and its space is reused once it is
  /// gone.
  class Extent {
  public:
    Extent(std::shared_ptr<DiskFile> owner, size_t bytes, size_t states);
    Extent(const Extent &) = delete;
    Extent &operator=(const Extent &) = delete;
    ~Extent();

    StateArray read(std::shared_ptr<Kernel> kernel) const;

  private:
    friend DiskFile;
    std::shared_ptr<DiskFile> file;
    size_t offset, bytes, states;
  };

  explicit DiskFile(const std::string &directory);
  DiskFile(const DiskFile &) = delete;
  DiskFile &operator=(const DiskFile &) = delete;
  ~DiskFile();

  std::shared_ptr<const Extent> write(const StateArray &states);
  size_t bytes() const { return end; }

private:
  size_t allocate(size_t bytes);
  void release(size_t offset, size_t bytes);

  int descriptor = -1;
  std::atomic<size_t> end = 0;
  std::mutex gapsLock;
  /// The free list, from offset to size. Adjacent gaps are merged.
  std::map<size_t, size_t> gaps;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_DISKFILE_H
