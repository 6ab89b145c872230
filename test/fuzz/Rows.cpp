#include "test/fuzz/Rows.h"

#include <array>
#include <cmath>

namespace asap::fuzz {

StateArray::Status addRows(StateArray &state, const Family &family,
                           size_t count, int64_t start, int32_t type) {
  static const std::string letters = "the quick brown fox jumps over the dog";
  std::vector<int64_t> times(count), integers(count), groups(count);
  std::vector<double> values(count);
  std::vector<AsapBytes> texts(count);
  std::vector<uint8_t> nulls(count);
  for (size_t i = 0; i < count; ++i) {
    times[i] = start + 1000 * int64_t(i);
    integers[i] = int64_t(i * i % 101);
    groups[i] = int64_t(i % 3);
    values[i] = std::pow(1.1, integers[i]);
    texts[i] = {&letters[i % 19], i % 20};
    nulls[i] = i % 16 == 7;
  }
  std::array<const void *, 3> items = {integers.data(), values.data(),
                                       texts.data()};
  std::vector<AsapColumn> columns;
  if (family.holdsAllGroups())
    columns.push_back({AsapTypeInt64, groups.data()});
  if (family.takesItems())
    columns.push_back({type, items.at(type), nulls.data()});
  return state.update({{{0, count, times.data(), values.data()}}}, nullptr,
                      columns, family.holdsAllGroups());
}

} // namespace asap::fuzz
