#include "tools/runtime/histogram/Encoding.h"

#include "plugins/sdk/Encoding.h"

#include <algorithm>
#include <cmath>

namespace asap {
namespace {
using Buckets = std::vector<Histogram::Bucket>;
using sdk::Reader;
using sdk::Writer;

enum Flag : uint64_t {
  Present = 1,
  NewLayout = 2,
  NewIndices = 4,
  Partial = 8
};

uint64_t zigzag(int64_t value) { return uint64_t(value) << 1 ^ (value >> 63); }
int64_t unzigzag(uint64_t value) { return value >> 1 ^ -(value & 1); }

bool isWhole(double value) {
  return !std::signbit(value) && value < 0x1p52 && value == std::floor(value);
}

/// 0 announces the eight bytes of a float.
void writeNumber(Writer &out, double value, double before) {
  if (isWhole(value) && isWhole(before)) {
    out.varint(zigzag(int64_t(value - before)) + 1);
  } else {
    out.varint(0);
    out.real(value);
  }
}

void readNumber(Reader &in, double &value) {
  uint64_t code = in.varint();
  value = code == 0 ? in.real() : value + double(unzigzag(code - 1));
}

/// Gives `buckets` these indices. Those that it had keep their counts.
void reindex(Buckets &buckets, Buckets indices) {
  auto old = buckets.begin();
  for (auto &[index, count] : indices) {
    while (old != buckets.end() && old->index < index)
      ++old;
    count = old != buckets.end() && old->index == index ? old->count : 0;
  }
  buckets = std::move(indices);
}

void writeSide(Writer &out, const Buckets &buckets, Buckets &before,
               bool withIndices) {
  if (withIndices) {
    out.varint(buckets.size());
    int64_t last = 0;
    for (auto [index, count] : buckets) {
      out.varint(zigzag(index - last));
      last = index;
    }
    reindex(before, buckets);
  }
  for (size_t i = 0; i < buckets.size(); ++i)
    writeNumber(out, buckets[i].count, before[i].count);
}

void readSide(Reader &in, Buckets &buckets, bool withIndices) {
  if (withIndices) {
    Buckets indices(in.length(1));
    int64_t last = 0;
    for (size_t i = 0; i < indices.size(); ++i) {
      int64_t gap = unzigzag(in.varint());
      Reader::require(gap > (i == 0 ? INT32_MIN : 0) &&
                      gap <= INT32_MAX - last);
      indices[i].index = int32_t(last += gap);
    }
    reindex(buckets, std::move(indices));
  }
  for (Histogram::Bucket &bucket : buckets)
    readNumber(in, bucket.count);
}

void readLayout(Reader &in, Histogram &histogram) {
  histogram.schema = int32_t(unzigzag(in.varint()));
  Reader::require(histogram.hasCustomBuckets() ||
                  (histogram.schema >= Histogram::minSchema &&
                   histogram.schema <= Histogram::maxSchema));
  histogram.zeroThreshold = in.real();
  Reader::require(histogram.zeroThreshold >= 0);
  histogram.bounds.resize(in.length(sizeof(double)));
  for (double &bound : histogram.bounds) {
    bound = in.real();
    Reader::require(bound < HUGE_VAL);
  }
}

bool haveSameIndices(const Buckets &a, const Buckets &b) {
  return std::ranges::equal(a, b, {}, &Histogram::Bucket::index,
                            &Histogram::Bucket::index);
}
} // namespace

std::string encodeHistograms(std::span<const HistogramPtr> histograms) {
  Writer out;
  out.varint(histograms.size());
  Histogram before;
  for (const HistogramPtr &next : histograms) {
    if (!next) {
      out.varint(0);
      continue;
    }
    bool isNewLayout = !next->hasLayoutOf(before);
    bool hasNewIndices = !haveSameIndices(next->positive, before.positive) ||
                         !haveSameIndices(next->negative, before.negative);
    out.varint(Present | isNewLayout * NewLayout | hasNewIndices * NewIndices |
               next->isLayoutPartial * Partial);
    if (isNewLayout) {
      out.varint(zigzag(next->schema));
      out.real(next->zeroThreshold);
      out.varint(next->bounds.size());
      for (double bound : next->bounds)
        out.real(bound);
    }
    writeNumber(out, next->count, before.count);
    writeNumber(out, next->sum, before.sum);
    writeNumber(out, next->zeroCount, before.zeroCount);
    writeSide(out, next->positive, before.positive, hasNewIndices);
    writeSide(out, next->negative, before.negative, hasNewIndices);
    before = *next;
  }
  return out.bytes();
}

std::vector<HistogramPtr> decodeHistograms(std::string_view bytes) {
  Reader in(bytes);
  std::vector<HistogramPtr> histograms(in.length(1));
  Histogram current;
  for (HistogramPtr &next : histograms) {
    uint64_t flags = in.varint();
    if (!(flags & Present))
      continue;
    current.isLayoutPartial = flags & Partial;
    if (flags & NewLayout)
      readLayout(in, current);
    readNumber(in, current.count);
    readNumber(in, current.sum);
    readNumber(in, current.zeroCount);
    readSide(in, current.positive, flags & NewIndices);
    readSide(in, current.negative, flags & NewIndices);
    next = shareHistogram(current);
  }
  Reader::require(in.atEnd());
  return histograms;
}

} // namespace asap
