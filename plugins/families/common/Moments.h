// The mean and the population variance of some values, in a form that merges.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_MOMENTS_H
#define ASAP_PLUGINS_FAMILIES_COMMON_MOMENTS_H

#include "plugins/families/common/Overflow.h"
#include "plugins/families/common/Sum.h"
#include "plugins/sdk/Encoding.h"

#include <span>

namespace asap::common {

class Moments {
public:
  uint64_t count() const { return rows; }

  double mean() const {
    if (!std::isfinite(total.sum))
      return total.sum;
    auto n = static_cast<double>(rows);
    return (total.sum / n + total.lost / n) / (isShrunk ? shrink : 1);
  }

  /// NaN if any value is not finite.
  double variance() const {
    if (!std::isfinite(total.sum))
      return NAN;
    return std::isfinite(squares) ? squares / static_cast<double>(rows)
                                  : INFINITY;
  }

  void add(std::span<const double> values) {
    if (values.empty())
      return;
    Moments run;
    run.rows = values.size();
    run.pivot = values[0];
    for (double value : values) {
      run.total.add(value);
      run.offset += value - run.pivot;
    }
    run.offset /= static_cast<double>(run.rows);
    for (double value : values) {
      double distance = (value - run.pivot) - run.offset;
      run.squares += distance * distance;
    }
    if (!std::isfinite(run.total.sum)) {
      run.total = {};
      run.isShrunk = true;
      for (double value : values)
        run.total.add(value * shrink);
    }
    merge(run);
  }

  /// Chan, Golub and LeVeque's formula.
  void merge(const Moments &other) {
    if (other.rows == 0)
      return;
    if (rows == 0) {
      *this = other;
      return;
    }
    bool shrinks = isShrunk || other.isShrunk ||
                   !std::isfinite(total.sum + other.total.sum);
    Sum added = other.totalAt(shrinks);
    total = totalAt(shrinks);
    isShrunk = shrinks;
    total.add(added.sum);
    total.lost += added.lost;

    uint64_t allRows = sumOfRows(rows, other.rows);
    double gap = (other.pivot - pivot) + (other.offset - offset);
    double step =
        gap * (static_cast<double>(other.rows) / static_cast<double>(allRows));
    squares += other.squares + gap * step * static_cast<double>(rows);
    offset += step;
    rows = allRows;
  }

  void write(sdk::Writer &out) const {
    out.varint(rows);
    out.varint(isShrunk);
    for (double field : {total.sum, total.lost, pivot, offset, squares})
      out.real(field);
  }

  static Moments read(sdk::Reader &in) {
    Moments result;
    result.rows = in.varint();
    result.isShrunk = in.varint() != 0;
    for (double *field : {&result.total.sum, &result.total.lost, &result.pivot,
                          &result.offset, &result.squares})
      *field = in.real();
    sdk::Reader::require(!(result.squares < 0));
    return result;
  }

private:
  /// A total that would overflow is kept at this scale, which loses no digit.
  static constexpr double shrink = 0x1p-64;

  Sum totalAt(bool shrunk) const {
    return shrunk == isShrunk ? total
                              : Sum{total.sum * shrink, total.lost * shrink};
  }

  uint64_t rows = 0;
  Sum total;
  /// The variance is taken about pivot + offset, where the pivot is the first
  /// value. Large values that differ little then keep their digits.
  double pivot = 0, offset = 0, squares = 0;
  bool isShrunk = false;
};

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_MOMENTS_H
