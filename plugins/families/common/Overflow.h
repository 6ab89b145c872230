// Arithmetic on the fields of states. One that was deserialized may hold any
// count or time, and a count that wrapped would no longer match its arrays.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_OVERFLOW_H
#define ASAP_PLUGINS_FAMILIES_COMMON_OVERFLOW_H

#include <cstdint>
#include <stdexcept>

namespace asap::common {

inline constexpr const char *tooManyRows = "the state has too many rows";

/// Throws rather than wrap.
template <typename... Counts>
uint64_t sumOfRows(uint64_t sum, Counts... counts) {
  if ((__builtin_add_overflow(sum, uint64_t{counts}, &sum) || ...))
    throw std::overflow_error(tooManyRows);
  return sum;
}

/// For a state that keeps these counts apart, and adds them when it is read.
template <typename... Counts>
void requireCountable(Counts... counts) {
  sumOfRows(counts...);
}

/// In milliseconds. Exact for any times within 100,000 years of 1970.
inline double timeBetween(int64_t from, int64_t to) {
  return static_cast<double>(to) - static_cast<double>(from);
}

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_OVERFLOW_H
