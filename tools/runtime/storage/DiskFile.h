// Stores arrays of states in a temporary file that is deleted on exit.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_DISKFILE_H
#define ASAP_TOOLS_RUNTIME_STORAGE_DISKFILE_H

#include "plugins/host/StateArray.h"

#include <map>

namespace asap::runtime {

/// Every method throws `ReplayError` on an I/O error.
class DiskFile {
public:
  struct Extent {
    size_t offset, bytes, states;
  };

  DiskFile() = default;
  DiskFile(const DiskFile &) = delete;
  DiskFile &operator=(const DiskFile &) = delete;
  ~DiskFile();

  /// The first call makes the file, in `TMPDIR`.
  Extent write(const StateArray &states);
  StateArray read(const Extent &extent, std::shared_ptr<Kernel> kernel) const;
  /// Frees the extent's space for later writes.
  void release(const Extent &extent);

  size_t bytes() const { return end; }

private:
  size_t allocate(size_t bytes);

  int descriptor = -1;
  size_t end = 0;
  /// The free list, from offset to size. Adjacent gaps are merged.
  std::map<size_t, size_t> gaps;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_DISKFILE_H
