#include "dialects/asap/coverage/ValueSet.h"

#include <algorithm>

namespace asap {

ValueSet::ValueSet(std::vector<Span> spans) {
  std::ranges::sort(spans, {}, &Span::from);
  for (Span &span : spans) {
    if (span.from >= span.to)
      continue;
    if (parts.empty() || parts.back().to < span.from)
      parts.push_back(std::move(span));
    else
      parts.back().to = std::max(parts.back().to, span.to);
  }
}

std::vector<Span>::const_iterator
ValueSet::firstAfter(const Point &point) const {
  return std::ranges::upper_bound(parts, point, {}, &Span::to);
}

bool ValueSet::contains(const ValueSet &other) const {
  return std::ranges::all_of(other.parts, [&](const Span &span) {
    auto around = firstAfter(span.from);
    return around != parts.end() && around->from <= span.from &&
           span.to <= around->to;
  });
}

ValueSet ValueSet::operator|(const ValueSet &other) const {
  std::vector<Span> spans = parts;
  spans.insert(spans.end(), other.parts.begin(), other.parts.end());
  return ValueSet(std::move(spans));
}

ValueSet ValueSet::operator&(const ValueSet &other) const {
  return *this - (*this - other);
}

ValueSet ValueSet::operator-(const ValueSet &other) const {
  ValueSet rest;
  for (Span span : parts) {
    for (auto hole = other.firstAfter(span.from);
         hole != other.parts.end() && hole->from < span.to; ++hole) {
      if (span.from < hole->from)
        rest.parts.push_back({span.from, hole->from});
      span.from = hole->to;
    }
    if (span.from < span.to)
      rest.parts.push_back(std::move(span));
  }
  return rest;
}

} // namespace asap
