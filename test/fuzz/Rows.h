// Rows that any family accepts, for the fuzzer of states and its seeds.

#ifndef ASAP_TEST_FUZZ_ROWS_H
#define ASAP_TEST_FUZZ_ROWS_H

#include "plugins/host/StateArray.h"

namespace asap::fuzz {

/// Adds `count` rows to the first state, a second apart from `start` on. Their
/// items and groups are of the given `AsapType`.
StateArray::Status addRows(StateArray &state, const Family &family,
                           size_t count, int64_t start, int32_t type);

} // namespace asap::fuzz

#endif // ASAP_TEST_FUZZ_ROWS_H
