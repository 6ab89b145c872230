// What each fuzzer defines, and how it reports a property that does not hold.

#ifndef ASAP_TEST_FUZZ_FUZZER_H
#define ASAP_TEST_FUZZ_FUZZER_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>
#include <tl/expected.hpp>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv);
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size);
// NOLINTEND(readability-identifier-naming)

namespace asap::fuzz {

/// Aborting is what makes libFuzzer keep the input.
inline void require(bool holds, const llvm::Twine &otherwise) {
  if (holds)
    return;
  llvm::errs() << "broken property: " << otherwise << '\n';
  std::abort();
}

template <typename T>
T must(tl::expected<T, std::string> result) {
  if (!result)
    require(false, result.error());
  if constexpr (!std::is_void_v<T>)
    return std::move(*result);
}

} // namespace asap::fuzz

#endif // ASAP_TEST_FUZZ_FUZZER_H
