// Where chunks live. A block takes chunks in the order in which they are
// sealed, so one stretch of time of many series lies together. Once a block is
// full and old it moves to a file, which is mapped into memory.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_BLOCKS_H
#define ASAP_TOOLS_RUNTIME_STORAGE_BLOCKS_H

#include "tools/runtime/storage/Chunk.h"
#include "tools/runtime/storage/Sharing.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace asap::runtime {

struct ChunkRef {
  int64_t firstTime;
  /// `end` is the offset just past the chunk.
  uint32_t block, end;
};

/// The bytes of each block, for readers.
struct BlockTable {
  std::vector<std::shared_ptr<const uint8_t>> data;

  Chunk operator[](ChunkRef ref) const {
    return Chunk(data[ref.block].get() + ref.end);
  }
  /// Fetches as much of the chunk as a counter's usually takes.
  void prefetch(ChunkRef ref) const {
    constexpr uint32_t line = 64;
    for (uint32_t back = 1; back <= 4 * line + 1; back += line)
      __builtin_prefetch(data[ref.block].get() + ref.end -
                         std::min(back, ref.end));
  }
};

class Blocks {
public:
  /// A block stays in memory until its newest sample is this old.
  static constexpr int64_t inMemoryFor = int64_t(2) * 60 * 60 * 1000;

  /// Series that are kept equally long share a lane, and lanes share no block.
  /// So a block's chunks all expire at about the same time.
  struct Lane {
    std::optional<uint32_t> open;
    size_t bytes = 0;
  };

  Blocks(Cow<BlockTable> &table, std::string directory)
      : shared(table), directory(std::move(directory)) {}

  const BlockTable &table() const { return *shared; }
  /// `reach` is any number that tells how long samples are kept.
  Lane &lane(int64_t reach) { return lanes[reach]; }

  /// Compresses `Chunk::size` samples.
  ChunkRef seal(Lane &lane, const int64_t *times, const double *values);
  /// A block is freed with its last chunk.
  void release(ChunkRef chunk);
  /// A block that cannot be written, as to a full disk, stays in memory.
  void moveOldToFiles();

  size_t memoryBytes() const { return inMemory; }
  size_t diskBytes() const { return onDisk; }

private:
  struct Block {
    Lane *lane = nullptr;
    /// Null once the block is in a file.
    uint8_t *memory = nullptr;
    size_t capacity = 0, used = 0, chunks = 0;
    int64_t lastTime = INT64_MIN;
  };

  uint32_t open(Lane &lane);

  Cow<BlockTable> &shared;
  std::string directory;
  std::map<int64_t, Lane> lanes;
  std::vector<Block> blocks;
  std::vector<uint32_t> unused;
  /// The full blocks that have yet to move, by the time of their newest sample.
  std::set<std::pair<int64_t, uint32_t>> waiting;
  int64_t newest = INT64_MIN / 2;
  size_t inMemory = 0, onDisk = 0;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_BLOCKS_H
