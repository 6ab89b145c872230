#include "tools/runtime/storage/Chunk.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace asap::runtime {

static_assert(std::endian::native == std::endian::little);

namespace {

using Line = Chunk::Line;
using Column = std::array<int64_t, Chunk::size>;

/// A column that needs more bits than this is left as it is, with width 64.
constexpr unsigned maxPackedWidth = 48;

/// The greatest number that fits a `Line` and divides every step.
uint32_t unitOf(const int64_t *column) {
  uint64_t unit = 0;
  for (size_t i = 1; i < Chunk::size && unit != 1; ++i) {
    uint64_t step = uint64_t(std::max(column[i], column[i - 1])) -
                    uint64_t(std::min(column[i], column[i - 1]));
    if (step != unit)
      unit = std::gcd(unit, step);
  }
  if (unit > UINT32_MAX)
    unit = std::gcd(unit, uint64_t(1) << 31);
  return std::max<uint32_t>(unit, 1);
}

void pack(const Column &residuals, unsigned width, uint8_t *out) {
  uint64_t pending = 0;
  unsigned bits = 0;
  for (int64_t residual : residuals) {
    pending |= uint64_t(residual) << bits;
    bits += width;
    std::memcpy(out, &pending, sizeof(pending));
    out += bits / 8;
    pending >>= bits / 8 * 8;
    bits %= 8;
  }
}

Line encodeColumn(const int64_t *column, uint8_t *out) {
  constexpr int64_t last = Chunk::size - 1;
  auto leaveAsItIs = [&] {
    std::memcpy(out, column, sizeof(Column));
    return Line{0, 0, 1, 64};
  };
  auto [least, greatest] = std::ranges::minmax(std::span(column, Chunk::size));
  uint64_t range = uint64_t(greatest) - uint64_t(least);
  if (range >> 62)
    return leaveAsItIs();
  uint32_t unit = unitOf(column);
  int64_t rise = (column[last] - column[0]) / unit;
  int64_t slope = (rise + (rise < 0 ? -last : last) / 2) / last;
  if (slope != int32_t(slope))
    slope = 0;

  Column residuals;
  // Regular times, the most common column with a unit, need no division.
  int64_t units = (column[0] - least) / unit;
  for (int64_t i = 0; i <= last; ++i) {
    int64_t step = i ? column[i] - column[i - 1] : 0;
    units += unit == 1 ? step : step == unit ? 1 : step / unit;
    residuals[i] = units - slope * i;
  }
  auto [low, high] = std::ranges::minmax(residuals);
  auto width = unsigned(std::bit_width(uint64_t(high - low)));
  if (width > maxPackedWidth)
    return leaveAsItIs();
  for (int64_t &residual : residuals)
    residual -= low;
  if (width > 0)
    pack(residuals, width, out);
  return {uint64_t(least) + unit * uint64_t(low), int32_t(slope), unit,
          uint8_t(width)};
}

/// With a constant width, each sample is a load, a shift and a mask.
template <unsigned Width, typename Out>
void unpack(Line line, const uint8_t *bits, size_t from, size_t to, Out *out) {
  uint64_t unit = line.unit, step = unit * uint64_t(line.slope);
  uint64_t onLine = line.base + step * from;
  for (bits += from / 8 * Width; from < to; from += 8, bits += Width, out += 8)
#pragma clang loop unroll(full)
    for (unsigned i = 0; i < 8; ++i, onLine += step) {
      uint64_t word;
      std::memcpy(&word, bits + i * Width / 8, sizeof(word));
      word = word >> (i * Width % 8) & ((uint64_t(1) << Width) - 1);
      out[i] = Out(int64_t(onLine + unit * word));
    }
}

template <typename Out>
void decodeColumn(Line line, const uint8_t *bits, size_t from, size_t to,
                  Out *out) {
  static constexpr auto byWidth =
      []<unsigned... Widths>(std::integer_sequence<unsigned, Widths...>) {
        return std::array{&unpack<Widths, Out>...};
      }(std::make_integer_sequence<unsigned, 33>());
  if (line.width < byWidth.size())
    return byWidth[line.width](line, bits, from, to, out);
  for (size_t i = from; i < to; ++i)
    *out++ = Out(int64_t(line.at(bits, i)));
}

} // namespace

uint8_t Chunk::toIntegers(const double *values, int64_t *integers) {
  for (size_t decimals = 0; decimals < std::size(powersOfTen); ++decimals) {
    double scale = powersOfTen[decimals];
    size_t i = 0;
    for (; i < size; ++i) {
      double scaled = values[i] * scale;
      if (!(std::abs(scaled) < 0x1p52))
        break;
      integers[i] = int64_t(scaled + std::copysign(0.5, scaled));
      auto back = double(integers[i]);
      if (std::bit_cast<uint64_t>(decimals ? back / scale : back) !=
          std::bit_cast<uint64_t>(values[i]))
        break;
    }
    if (i == size)
      return decimals;
  }
  std::memcpy(integers, values, sizeof(Column));
  return asBits;
}

std::span<const uint8_t> Chunk::encode(const int64_t *times,
                                       const double *values,
                                       std::span<uint8_t, maxBytes> out) {
  Column integers;
  Header header;
  header.decimals = toIntegers(values, integers.data());
  header.times = encodeColumn(times, out.data());
  size_t used = header.times.bytes();
  header.values = encodeColumn(integers.data(), &out[used]);
  used += header.values.bytes();
  std::memcpy(&out[used], &header, sizeof(header));
  return out.first(used + sizeof(header));
}

std::optional<Chunk> Chunk::parse(std::span<const uint8_t> bytes) {
  if (bytes.size() < sizeof(Header))
    return std::nullopt;
  Chunk chunk(bytes.data() + bytes.size());
  auto [times, values, decimals] = *chunk.header;
  auto isValid = [](Line line) {
    return line.width <= maxPackedWidth || line.width == 64;
  };
  if (isValid(times) && isValid(values) &&
      (decimals < std::size(powersOfTen) || decimals == asBits) &&
      bytes.size() == times.bytes() + values.bytes() + sizeof(Header))
    return chunk;
  return std::nullopt;
}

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
  decodeColumn(header->times, timeBits(), from, to, times);
  Line line = header->values;
  size_t count = to - from;
  if (header->decimals != asBits) {
    decodeColumn(line, valueBits(), from, to, values);
    if (double scale = powersOfTen[header->decimals]; scale > 1)
      for (size_t i = 0; i < count; ++i)
        values[i] /= scale;
  } else if (line.width == 64) {
    std::memcpy(values, valueBits() + from * 8, count * 8);
  } else {
    Column integers;
    decodeColumn(line, valueBits(), from, to, integers.data());
    std::memcpy(values, integers.data(), count * 8);
  }
}

} // namespace asap::runtime
