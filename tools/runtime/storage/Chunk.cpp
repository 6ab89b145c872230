#include "tools/runtime/storage/Chunk.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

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
  // Regular times and constants are on a line.
  int64_t first = column[1] - column[0];
  if (first >= 0 && first <= UINT32_MAX &&
      std::adjacent_find(column, column + Chunk::size, [&](auto a, auto b) {
        return b - a != first;
      }) == column + Chunk::size)
    return {uint64_t(least), first > 0, std::max<uint32_t>(first, 1), 0};
  uint32_t unit = unitOf(column);
  int64_t rise = (column[last] - column[0]) / unit;
  int64_t slope = (rise + (rise < 0 ? -last : last) / 2) / last;
  if (slope != int32_t(slope))
    slope = 0;

  Column residuals;
  // Most steps of a column of times are one unit, and need no division.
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

} // namespace asap::runtime
