// The haar family: sums, counts and means over any part of a series' time. It
// is an unbalanced Haar transform built from the bottom up: dropping a detail
// coefficient joins two neighbouring segments, and the smallest go first.

#include "plugins/families/common/Bounds.h"
#include "plugins/families/common/Overflow.h"

namespace asap {
namespace {
using namespace common;

/// Up to here a double counts exactly.
constexpr double maxCount = 0x1p53;

/// Samples that are taken to be equal, and evenly spaced from first to last.
struct Segment {
  int64_t first, last;
  double count, sum;

  /// How many are at or before `time`.
  double countUpTo(int64_t time) const {
    if (time < first)
      return 0;
    if (time >= last)
      return count;
    return 1 + std::floor(timeBetween(first, time) * (count - 1) /
                          timeBetween(first, last));
  }

  double countBefore(int64_t time) const {
    return time <= first ? 0 : countUpTo(time - 1);
  }

  Segment joined(const Segment &next) const {
    if (count + next.count > maxCount)
      throw std::overflow_error(tooManyRows);
    return {first, next.last, count + next.count, sum + next.sum};
  }
};

/// How many samples' worth of count and of sum a join would move across the
/// boundary. `typical` is the size of a value.
double detail(const Segment &left, const Segment &right, double typical) {
  Segment both = left.joined(right);
  double moved =
      std::abs(both.countUpTo(left.last) - left.count) +
      std::abs(both.countBefore(right.first) - left.count) +
      std::abs(both.sum / both.count * left.count - left.sum) / typical;
  return std::isnan(moved) ? INFINITY : moved;
}

class Haar {
  enum { Sum, Count, Avg };

public:
  static constexpr const char *name = "haar";
  static constexpr std::array parameters = {
      sizeParameter("coefficients", 4, 1 << 24)};
  static constexpr std::array statistics = {
      sdk::statistic("sum", 0, AsapMetricRelative),
      sdk::statistic("count", 0, AsapMetricRelative),
      sdk::statistic("avg", 0, AsapMetricRelative)};
  static constexpr int32_t mergeRule = AsapMergeOrdered;
  static constexpr uint32_t capabilities = 0;
  static constexpr unsigned formatVersion = 1;

  struct State {
    std::vector<Segment> segments;
    size_t heapBytes() const { return segments.capacity() * sizeof(Segment); }
  };

  /// A nominal rule: a range's two ends each cut one segment.
  static void sizeFor(const AsapQuestion &, double error, double,
                      double *params) {
    requireError(error);
    params[0] = std::max(parameters[0].min, std::ceil(2 / error));
  }

  static void bound(const double *, const AsapQuestion &, double,
                    AsapBound &bound) {
    setMeasured(bound);
  }

  static void costs(const double *params, double rows, const AsapPromises &,
                    AsapCosts &costs) {
    double kept = std::min(rows, 2 * params[0]);
    costs.stateBytes = baseBytes<State> + kept * sizeof(Segment);
    costs.updateNs = rows > kept ? 130 : 15;
    costs.mergeNs = 20 + 75 * kept;
    costs.estimateNs = 10 + 3 * kept;
  }

  Haar(const double *params, uint64_t) : kept(static_cast<size_t>(params[0])) {}

  void update(State &state, const sdk::Rows &rows) const {
    if (!rows.times)
      throw std::runtime_error("rows must have timestamps");
    for (size_t i = 0; i < rows.values.size(); ++i)
      append(state.segments, {rows.times[i], rows.times[i], 1, rows.values[i]});
  }

  void merge(State &state, const State &later) const {
    for (const Segment &segment : later.segments)
      append(state.segments, segment);
  }

  /// Unlike other families, it reads only the part of its rows in the window.
  void estimate(const State &state, const AsapRead &read,
                sdk::Output &out) const {
    const AsapWindow &window = read.window;
    double count = 0, sum = 0;
    for (const Segment &segment : state.segments) {
      auto upTo = [&](int64_t time, bool included) {
        return included ? segment.countUpTo(time) : segment.countBefore(time);
      };
      double inside = upTo(window.end, window.endClosed) -
                      upTo(window.start, !window.startClosed);
      if (inside > 0) {
        count += inside;
        sum += segment.sum * (inside / segment.count);
      }
    }
    if (count == 0)
      return read.statistic == Count ? addZeroCount(read, out) : out.addEmpty();
    out.add(read.statistic == Count ? count
            : read.statistic == Sum ? sum
                                    : sum / count);
  }

  void write(const State &state, sdk::Writer &out) const {
    out.varint(state.segments.size());
    for (const Segment &segment : state.segments) {
      out.word(segment.first);
      out.word(segment.last);
      out.varint(static_cast<uint64_t>(segment.count));
      out.real(segment.sum);
    }
  }

  State read(sdk::Reader &in) const {
    State state;
    for (size_t left = in.length(25); left > 0; --left) {
      Segment segment{static_cast<int64_t>(in.word()),
                      static_cast<int64_t>(in.word()),
                      static_cast<double>(in.varint()), in.real()};
      sdk::Reader::require(segment.count > 0 && segment.count <= maxCount &&
                           segment.first <= segment.last &&
                           (state.segments.empty() ||
                            state.segments.back().last <= segment.first));
      state.segments.push_back(segment);
    }
    return state;
  }

private:
  void append(std::vector<Segment> &segments, const Segment &segment) const {
    if (!segments.empty() && segment.first < segments.back().last)
      throw std::runtime_error("rows and states must come in increasing time");
    if (segments.size() >= 2 * kept)
      while (segments.size() > kept)
        joinSmallest(segments);
    segments.push_back(segment);
  }

  /// Joins the pairs whose details are in the least third.
  static void joinSmallest(std::vector<Segment> &segments) {
    double size = 0, count = 0;
    for (const Segment &segment : segments) {
      size += std::isfinite(segment.sum) ? std::abs(segment.sum) : 0;
      count += segment.count;
    }
    std::vector<double> details(segments.size() - 1);
    for (size_t i = 0; i < details.size(); ++i)
      details[i] =
          detail(segments[i], segments[i + 1], size > 0 ? size / count : 1);
    std::vector<double> ranked = details;
    auto limit = ranked.begin() + ranked.size() / 3;
    std::ranges::nth_element(ranked, limit);
    size_t written = 0;
    for (size_t i = 0; i < segments.size(); ++i) {
      bool joins = i < details.size() && details[i] <= *limit;
      segments[written++] =
          joins ? segments[i].joined(segments[i + 1]) : segments[i];
      i += joins;
    }
    segments.resize(written);
  }

  size_t kept;
};

} // namespace
} // namespace asap

const AsapLibrary *asapLibrary() {
  return asap::sdk::exportFamilies<asap::Haar>();
}
