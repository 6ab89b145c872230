// The file is `magic`, and then records: a length, that many bytes, and their
// hash. The first record has the note, the scans and the number of series, and
// each other has one series. Numbers take 8 bytes, and a string or an array
// follows its length in bytes.

#include "tools/runtime/storage/StateFile.h"

#include "tools/runtime/histogram/Encoding.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>
#include <queue>
#include <unistd.h>

namespace asap::runtime {

namespace {

/// It ends in the format's version.
constexpr std::string_view magic = "asap series state 1\n";

struct Writer {
  std::string bytes;

  void number(uint64_t value) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof(value));
  }
  void text(std::string_view value) {
    number(value.size());
    bytes += value;
  }
  template <typename T>
  void array(std::span<const T> items) {
    text({reinterpret_cast<const char *>(items.data()), items.size_bytes()});
  }
  /// Writes the bytes so far as one record.
  void flush(llvm::raw_ostream &out) {
    uint64_t length = bytes.size();
    number(llvm::xxh3_64bits(bytes));
    out.write(reinterpret_cast<const char *>(&length), sizeof(length));
    out << bytes;
    bytes.clear();
  }
};

void requireIntact(bool isIntact) {
  if (!isIntact)
    throw std::runtime_error("it is damaged");
}

struct Reader {
  std::string_view rest;

  std::string_view take(size_t count) {
    requireIntact(count <= rest.size());
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  }
  int64_t number() {
    int64_t value;
    std::memcpy(&value, take(sizeof(value)).data(), sizeof(value));
    return value;
  }
  std::string_view text() { return take(number()); }
  template <typename T>
  std::vector<T> array() {
    std::string_view bytes = text();
    requireIntact(bytes.size() % sizeof(T) == 0);
    std::vector<T> items(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, reinterpret_cast<char *>(items.data()));
    return items;
  }
  Reader record() {
    std::string_view bytes = text();
    requireIntact(uint64_t(number()) == llvm::xxh3_64bits(bytes));
    return {bytes};
  }
};

void writeSeries(const Series &series, const BlockTable &blocks, Writer &out) {
  out.number(series.labels->size());
  for (const auto &[name, value] : *series.labels) {
    out.text(name);
    out.text(value);
  }
  out.array(series.staleTimes.view());
  std::vector<std::string> pieces = series.histograms.encode();
  out.number(pieces.size());
  for (const std::string &piece : pieces)
    out.text(piece);
  out.number(series.chunks.size());
  for (ChunkRef chunk : series.chunks.view())
    out.array(blocks[chunk].bytes());
  out.array(series.headTimes.view());
  out.array(series.headValues.view());
}

/// Appends one saved series to a storage, a chunk at a time.
class SavedSeries {
public:
  explicit SavedSeries(Reader record) : in(record) {
    for (int64_t count = in.number(); count > 0; --count) {
      std::string_view name = in.text();
      labels.emplace_back(name, in.text());
    }
    staleTimes = in.array<int64_t>();
    for (int64_t count = in.number(); count > 0; --count)
      packedHistograms.push_back(in.text());
    std::ranges::reverse(packedHistograms);
    chunksLeft = in.number();
  }

  /// Appends the next chunk, or else the head. Returns the time of the last
  /// sample that it appended, or `never` if there is no more.
  int64_t appendNext(Storage &storage) {
    bool isHead = chunksLeft-- <= 0;
    SampleBuffer piece = isHead ? readHead() : readChunk();
    for (size_t i = 0; i < piece.values.size(); ++i)
      if (isHistogramMarker(piece.values[i])) {
        piece.histograms.resize(piece.values.size());
        piece.histograms[i] = nextHistogram();
      }
    int64_t last = isHead ? never : piece.times.back();
    if (size_t markers = countUpTo<int64_t>(staleTimes, last)) {
      SampleBuffer floats = std::move(piece);
      piece = {};
      piece.assign(floats.view(), std::span(staleTimes).first(markers));
      staleTimes.erase(staleTimes.begin(), staleTimes.begin() + markers);
    }
    Arrival arrival{&labels, piece.run(), &ref};
    storage.append({&arrival, 1});
    return last;
  }

private:
  HistogramPtr nextHistogram() {
    if (histograms.empty() && !packedHistograms.empty()) {
      histograms = decodeHistograms(packedHistograms.back());
      std::ranges::reverse(histograms);
      packedHistograms.pop_back();
    }
    requireIntact(!histograms.empty() && histograms.back());
    HistogramPtr next = std::move(histograms.back());
    histograms.pop_back();
    return next;
  }
  SampleBuffer readHead() {
    SampleBuffer head{in.array<int64_t>(), in.array<double>()};
    requireIntact(head.times.size() == head.values.size());
    return head;
  }
  SampleBuffer readChunk() {
    std::string_view bytes = in.text();
    std::optional<Chunk> chunk = Chunk::parse(
        {reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size()});
    requireIntact(chunk.has_value());
    SampleBuffer piece{std::vector<int64_t>(Chunk::size),
                       std::vector<double>(Chunk::size)};
    chunk->decode(0, Chunk::size, piece.times.data(), piece.values.data());
    return piece;
  }

  Reader in;
  LabelSet labels;
  SeriesRef ref;
  std::vector<int64_t> staleTimes;
  /// Both have the next one last.
  std::vector<std::string_view> packedHistograms;
  std::vector<HistogramPtr> histograms;
  int64_t chunksLeft = 0;
};

std::string load(Storage &storage, Reader file) {
  if (!file.rest.starts_with(magic))
    throw std::runtime_error("it is damaged, or of another version");
  file.take(magic.size());
  Reader first = file.record();
  std::string note(first.text());
  std::vector<std::pair<std::string_view, Span>> scans;
  for (int64_t count = first.number(); count > 0; --count) {
    std::string_view key = first.text();
    scans.emplace_back(key, Span{first.number(), first.number()});
  }
  std::vector<SavedSeries> all;
  for (int64_t count = first.number(); count > 0; --count)
    all.emplace_back(file.record());
  requireIntact(file.rest.empty());

  // The series that is furthest behind goes next, so that each block gets one
  // stretch of time.
  using Turn = std::pair<int64_t, size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  for (size_t i = 0; i < all.size(); ++i)
    turns.emplace(-never, i);
  while (!turns.empty()) {
    size_t i = turns.top().second;
    turns.pop();
    if (int64_t last = all[i].appendNext(storage); last != never)
      turns.emplace(last, i);
  }
  for (auto [key, covered] : scans)
    storage.setCovered(key, covered);
  return note;
}

void save(const Snapshot &snapshot, std::string_view note,
          llvm::raw_ostream &out) {
  out << magic;
  Writer record;
  record.text(note);
  record.number(snapshot.scans->size());
  for (const Scan &scan : *snapshot.scans) {
    record.text(scan.spec->key);
    record.number(scan.covered.start);
    record.number(scan.covered.end);
  }
  record.number(std::ranges::count_if(
      *snapshot.series, [](const Series &one) { return bool(one.labels); }));
  record.flush(out);
  for (const Series &series : *snapshot.series)
    if (series.labels) {
      writeSeries(series, *snapshot.blocks, record);
      record.flush(out);
    }
}

} // namespace

tl::expected<void, std::string> saveState(const Snapshot &snapshot,
                                          const std::string &path,
                                          std::string_view note) {
  // The name is fixed, so that kills leave at most one partial file.
  std::string partial = path + ".partial";
  int descriptor = -1;
  std::error_code code = llvm::sys::fs::openFileForWrite(
      partial, descriptor, llvm::sys::fs::CD_CreateAlways,
      llvm::sys::fs::OF_None, 0600);
  if (!code) {
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
    out.SetBufferSize(size_t(1) << 20);
    save(snapshot, note, out);
    out.close();
    code = out.error();
    out.clear_error();
  }
  if (!code)
    code = llvm::sys::fs::rename(partial, path);
  if (!code)
    return {};
  unlink(partial.c_str());
  return tl::unexpected("cannot write " + path + ": " + code.message());
}

tl::expected<std::string, std::string> loadState(Storage &storage,
                                                 const std::string &path) try {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    throw std::runtime_error(file.getError().message());
  return load(storage, {(*file)->getBuffer()});
} catch (const std::runtime_error &error) {
  return tl::unexpected("cannot read " + path + ": " + error.what());
}

} // namespace asap::runtime
