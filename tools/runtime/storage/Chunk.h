// Compresses a fixed number of consecutive samples, so that any one of them can
// be read without the others.
//
// Times and values are each a column of integers, stored as their distances
// from a line:  x[i] = base + unit * (slope * i + residual[i]).  The residuals
// are packed into as many bits as the greatest needs: none for regular scrapes
// or a constant, and about a dozen for a counter. A value is an integer if it
// has at most nine decimals, and otherwise its 64 bits are taken as one.
//
// The bytes are the residuals of the times, those of the values, and a header.
// It comes last so that 8-byte loads of residuals stay inside the chunk.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_CHUNK_H
#define ASAP_TOOLS_RUNTIME_STORAGE_CHUNK_H

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

namespace asap::runtime {

class Chunk {
public:
  static constexpr size_t size = 128;
  /// `decode` works in groups of this many samples.
  static constexpr size_t group = 8;

  struct [[gnu::packed]] Line {
    uint64_t base;
    int32_t slope;
    uint32_t unit;
    uint8_t width;

    size_t bytes() const { return size / 8 * width; }
    uint64_t at(const uint8_t *residuals, size_t i) const {
      uint64_t word;
      std::memcpy(&word, residuals + i * width / 8, sizeof(word));
      if (width == 64)
        return word;
      word = word >> (i * width % 8) & ((uint64_t(1) << width) - 1);
      return base + unit * (uint64_t(slope) * i + word);
    }
  };
  struct [[gnu::packed]] Header {
    Line times, values;
    /// Values are divided by ten to this power, or are `asBits`.
    uint8_t decimals;
  };
  static constexpr uint8_t asBits = 255;
  static constexpr size_t maxBytes = 16 * size + sizeof(Header);

  /// Writes `size` samples into `out`, and returns the part that it used.
  static std::span<const uint8_t> encode(const int64_t *times,
                                         const double *values,
                                         std::span<uint8_t, maxBytes> out);
  /// Gives nothing if `encode` cannot have written these bytes.
  static std::optional<Chunk> parse(std::span<const uint8_t> bytes);

  /// `end` is just past the chunk's bytes.
  explicit Chunk(const uint8_t *end)
      : header(reinterpret_cast<const Header *>(end - sizeof(Header))) {}

  std::span<const uint8_t> bytes() const {
    return {timeBits(), reinterpret_cast<const uint8_t *>(header + 1)};
  }

  int64_t timeAt(size_t i) const {
    return int64_t(header->times.at(timeBits(), i));
  }
  double valueAt(size_t i) const {
    uint64_t number = header->values.at(valueBits(), i);
    if (header->decimals == 0)
      return double(int64_t(number));
    return header->decimals == asBits
               ? std::bit_cast<double>(number)
               : double(int64_t(number)) / powersOfTen[header->decimals];
  }
  /// How many samples are at or before `time`, which the first one is.
  size_t countUpTo(int64_t time) const;

  /// Writes the samples from `from` up to `to`, both multiples of `group`.
  void decode(size_t from, size_t to, int64_t *times, double *values) const;

private:
  static constexpr double powersOfTen[] = {1,   1e1, 1e2, 1e3, 1e4,
                                           1e5, 1e6, 1e7, 1e8, 1e9};
  /// Writes the integers that stand for the values, and returns `decimals`.
  static uint8_t toIntegers(const double *values, int64_t *integers);

  const uint8_t *valueBits() const {
    return reinterpret_cast<const uint8_t *>(header) - header->values.bytes();
  }
  const uint8_t *timeBits() const {
    return valueBits() - header->times.bytes();
  }

  const Header *header;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_CHUNK_H
