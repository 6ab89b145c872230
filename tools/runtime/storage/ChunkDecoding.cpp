#include "tools/runtime/storage/Chunk.h"

#include <algorithm>
#include <cmath>

namespace asap::runtime {

namespace {

using Line = Chunk::Line;

// Columns are decoded four numbers at a time.
using Words = uint64_t __attribute__((vector_size(32)));
using Reals = double __attribute__((vector_size(32)));

#ifdef __x86_64__
#define ASAP_ALSO_FOR_AVX2 [[gnu::target_clones("avx2", "default")]]
#else
#define ASAP_ALSO_FOR_AVX2
#endif

/// One 8-byte load holds four residuals of this many bits, or two of twice it.
constexpr unsigned narrowWidth = 14;

/// Calls `emit` with each four residuals of `count` that start at `bits`.
template <typename Emit>
[[gnu::always_inline]] inline void
forEachFour(const uint8_t *bits, uint64_t width, size_t count, Emit emit) {
  auto wordAt = [&](uint64_t index) {
    uint64_t word;
    std::memcpy(&word, bits + index * width / 8, sizeof(word));
    return word;
  };
  uint64_t mask = (uint64_t(1) << width) - 1;
  if (width <= narrowWidth) {
    Words low = Words{0, 1, 2, 3} * width, high = low + 4 * width % 8;
    for (; count > 0; count -= Chunk::group, bits += width) {
      emit((Words{} + wordAt(0)) >> low & mask);
      emit((Words{} + wordAt(4)) >> high & mask);
    }
    return;
  }
  Words second = Words{0, 1, 0, 1} * width;
  Words low = (Words{0, 0, 2, 2} * width & 7) + second;
  Words high = (Words{4, 4, 6, 6} * width & 7) + second;
  for (; count > 0; count -= Chunk::group, bits += width) {
    emit(Words{wordAt(0), wordAt(0), wordAt(2), wordAt(2)} >> low & mask);
    emit(Words{wordAt(4), wordAt(4), wordAt(6), wordAt(6)} >> high & mask);
  }
}

/// Writes the column's integers, as 8 bytes each.
ASAP_ALSO_FOR_AVX2 void decodeIntegers(const Line &packed, const uint8_t *bits,
                                       size_t from, size_t to, void *output) {
  Line line = packed;
  auto *out = static_cast<char *>(output);
  if (line.width > 2 * narrowWidth && line.width < 64) {
    for (size_t i = from; i < to; ++i, out += 8) {
      uint64_t number = line.at(bits, i);
      std::memcpy(out, &number, 8);
    }
    return;
  }
  if (line.width == 64) {
    std::memcpy(out, bits + from * 8, (to - from) * 8);
    return;
  }
  uint64_t unit = line.unit, step = unit * uint64_t(line.slope);
  Words onLine = line.base + step * (Words{0, 1, 2, 3} + from);
  auto emit = [&](const Words &residuals) {
    Words numbers = onLine + (residuals & UINT32_MAX) * unit;
    std::memcpy(out, &numbers, sizeof(numbers));
    out += sizeof(numbers);
    onLine += 4 * step;
  };
  if (line.width > 0)
    return forEachFour(bits + from / 8 * line.width, line.width, to - from,
                       emit);
  for (; from < to; from += Chunk::group) {
    emit(Words{});
    emit(Words{});
  }
}

/// Writes the column's integers, which are below 2^52, as doubles.
ASAP_ALSO_FOR_AVX2 void decodeReals(const Line &packed, const uint8_t *bits,
                                    size_t from, size_t to, double *out) {
  Line line = packed;
  double unit = line.unit, step = unit * line.slope;
  auto base = double(int64_t(line.base));
  // Arithmetic on doubles is exact while no term reaches 2^53.
  if (line.width > 2 * narrowWidth || std::abs(base) +
                                              std::abs(step) * Chunk::size +
                                              unit * (1 << line.width) >=
                                          0x1p53) {
    for (size_t i = from; i < to; ++i)
      *out++ = double(int64_t(line.at(bits, i)));
    return;
  }
  Reals onLine = base + step * (Reals{0, 1, 2, 3} + double(int(from)));
  forEachFour(bits + from / 8 * line.width, line.width, to - from,
              [&](const Words &residuals) {
                // The low bits of 2^52 + n are those of n.
                Words shifted = residuals | std::bit_cast<uint64_t>(0x1p52);
                Reals values = onLine + (Reals(shifted) - 0x1p52) * unit;
                std::memcpy(out, &values, sizeof(values));
                out += 4;
                onLine += 4 * step;
              });
}

} // namespace

size_t Chunk::countUpTo(int64_t time) const {
  Line line = header->times;
  // The answer is in [low, high].
  size_t low = 1, high = size;
  if (line.slope > 0) {
    // No sample is before the line, and none is far after it.
    uint64_t step = uint64_t(line.unit) * line.slope;
    high = std::min<uint64_t>(size, (uint64_t(time) - line.base) / step + 1);
    if (line.width == 0 || timeAt(high - 1) <= time)
      return high;
    low = high - std::min<uint64_t>(
                     high - 1, (uint64_t(1) << line.width) / line.slope + 1);
  }
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (timeAt(middle) <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void Chunk::decode(size_t from, size_t to, int64_t *times,
                   double *values) const {
  decodeIntegers(header->times, timeBits(), from, to, times);
  if (header->decimals == asBits)
    return decodeIntegers(header->values, valueBits(), from, to, values);
  decodeReals(header->values, valueBits(), from, to, values);
  if (double scale = powersOfTen[header->decimals]; scale > 1)
    for (size_t i = 0; i < to - from; ++i)
      values[i] /= scale;
}

} // namespace asap::runtime
