#include "tools/runtime/storage/Blocks.h"

#include "tools/runtime/storage/DiskFile.h"

#include <array>

namespace asap::runtime {

/// A new block takes a sixteenth of what its lane holds, within these bounds.
static constexpr size_t minBlockBytes = 4096, maxBlockBytes = 4 << 20;
/// A smaller block is not worth a file.
static constexpr size_t minFileBytes = 64 << 10;
static_assert(Chunk::maxBytes <= minBlockBytes);

uint32_t Blocks::open(Lane &lane) {
  if (lane.open && blocks[*lane.open].used >= minFileBytes)
    waiting.emplace(blocks[*lane.open].lastTime, *lane.open);
  std::vector<std::shared_ptr<const uint8_t>> &data = shared.edit().data;
  if (unused.empty()) {
    unused.push_back(blocks.size());
    blocks.emplace_back();
    data.emplace_back();
  }
  uint32_t index = unused.back();
  unused.pop_back();
  size_t capacity = std::clamp(lane.bytes / 16, minBlockBytes, maxBlockBytes);
  auto memory = std::make_shared_for_overwrite<uint8_t[]>(capacity);
  blocks[index] = {&lane, memory.get(), capacity};
  data[index] = std::shared_ptr<const uint8_t>(memory, memory.get());
  lane.bytes += capacity;
  inMemory += capacity;
  return lane.open.emplace(index);
}

ChunkRef Blocks::seal(Lane &lane, const int64_t *times, const double *values) {
  std::array<uint8_t, Chunk::maxBytes> room;
  std::span<const uint8_t> bytes = Chunk::encode(times, values, room);
  bool fits = lane.open && blocks[*lane.open].used + bytes.size() <=
                               blocks[*lane.open].capacity;
  uint32_t index = fits ? *lane.open : open(lane);
  Block &block = blocks[index];
  std::ranges::copy(bytes, block.memory + block.used);
  block.used += bytes.size();
  ++block.chunks;
  block.lastTime = std::max(block.lastTime, times[Chunk::size - 1]);
  newest = std::max(newest, block.lastTime);
  return {times[0], index, uint32_t(block.used)};
}

void Blocks::release(ChunkRef chunk) {
  Block &block = blocks[chunk.block];
  if (--block.chunks > 0)
    return;
  if (block.lane->open == chunk.block)
    block.lane->open.reset();
  block.lane->bytes -= block.capacity;
  (block.memory ? inMemory : onDisk) -= block.capacity;
  waiting.erase({block.lastTime, chunk.block});
  shared.edit().data[chunk.block].reset();
  unused.push_back(chunk.block);
}

void Blocks::moveOldToFiles() {
  while (!waiting.empty() && waiting.begin()->first <= newest - inMemoryFor) {
    uint32_t index = waiting.extract(waiting.begin()).value().second;
    Block &block = blocks[index];
    auto mapped = copyToMappedFile({block.memory, block.used}, directory);
    if (!mapped)
      continue;
    shared.edit().data[index] = std::move(mapped);
    block.memory = nullptr;
    inMemory -= block.capacity;
    onDisk += block.capacity;
  }
}

} // namespace asap::runtime
