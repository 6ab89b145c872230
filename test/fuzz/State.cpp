// Fuzzes the serialized states of every family. An input is a line such as
// `cms 8 3`, and then a state without its checksum, which no mutation could get
// right.

#include "plugins/host/Registry.h"
#include "plugins/sdk/Encoding.h"
#include "test/fuzz/Fuzzer.h"
#include "test/fuzz/Rows.h"

#include "tools/support/Installation.h"
#include "llvm/ADT/StringExtras.h"

using namespace asap;
using namespace asap::fuzz;
using llvm::StringRef;

namespace {

const Registry &families() {
  static const Registry registry = must(loadFamilies());
  return registry;
}

/// As FamilyWrapper.h signs a state of a kernel whose seed is 0.
std::string withChecksum(StringRef body, const Family &family,
                         const Params &params) {
  sdk::Writer settings, sum;
  settings.word(0);
  for (double param : params)
    settings.real(param);
  sum.word(sdk::checksum(
      body, sdk::checksum(settings.bytes(), sdk::checksum(family.name()))));
  return body.str() + sum.bytes();
}

/// A read may be refused, as a counter's is outside its window.
void readAll(const StateArray &state, const Family &family) {
  int64_t one = 1;
  AsapColumn item{AsapTypeInt64, &one};
  Estimates out;
  for (const Family::Statistic &statistic : family.statistics())
    for (double argument : {0.0, 0.5, 1.0}) {
      std::vector<double> arguments(statistic.argumentCount, argument);
      for (int32_t language : {AsapLanguagePromQL, AsapLanguageSQL})
        std::ignore = state.estimate({.statistic = statistic.name,
                                      .arguments = arguments,
                                      .window = {-1000, 1'000'000, 0, 1},
                                      .language = language,
                                      .item = {&item, 1}},
                                     out);
      if (arguments.empty())
        break;
    }
}

void checkState(const std::shared_ptr<Kernel> &kernel,
                const StateArray &state) {
  readAll(state, kernel->family());
  std::string bytes = must(state.serialize(0));
  StateArray copy(kernel, 1);
  must(copy.deserialize(0, bytes));
  require(must(copy.serialize(0)) == bytes, "a copy has other bytes");
}

/// Any change may be refused. One that is not must leave a sound state.
void checkChanges(const std::shared_ptr<Kernel> &kernel,
                  const StateArray &state, StringRef bytes) {
  const Family &family = kernel->family();
  auto check = [&](auto change) {
    StateArray copy(kernel, 1);
    must(copy.deserialize(0, bytes));
    if (change(copy))
      checkState(kernel, copy);
  };
  StateArray other(kernel, 1);
  must(addRows(other, family, 20, 500'000, AsapTypeInt64));

  check([&](StateArray &copy) {
    return addRows(copy, family, 20, 500'000, AsapTypeInt64);
  });
  check([&](StateArray &copy) { return copy.merge(state); });
  check([&](StateArray &copy) { return copy.merge(other); });
  check([&](StateArray &copy) { return copy.subtract(state); });
  check([&](StateArray &copy) { return copy.subtract(other); });
  if (other.merge(state))
    checkState(kernel, other);
}

} // namespace

int LLVMFuzzerInitialize(int *, char ***) {
  // Were the checksum made otherwise, every input would be refused unnoticed.
  const Family &kll = *families().find("kll");
  std::string bytes =
      must(StateArray(must(Kernel::create(kll, {8})), 1).serialize(0));
  require(withChecksum(StringRef(bytes).drop_back(8), kll, {8}) == bytes,
          "the checksum is not the SDK's");
  return 0;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  auto [line, body] = StringRef(data, size).split('\n');
  auto [name, numbers] = line.split(' ');
  const Family *family = families().find(name);
  if (!family)
    return -1;
  Params params;
  if (!numbers.empty())
    for (StringRef number : llvm::split(numbers, ' '))
      // Larger parameters take the same paths, slowly.
      if (number.getAsDouble(params.emplace_back()) || params.back() > 12)
        return -1;
  auto kernel = Kernel::create(*family, params);
  if (!kernel)
    return -1;

  std::string bytes = withChecksum(body, *family, params);
  StateArray state(*kernel, 1);
  std::string empty = must(state.serialize(0));
  if (!state.deserialize(0, bytes)) {
    require(must(state.serialize(0)) == empty, "a refusal changed the state");
    return 0;
  }
  checkState(*kernel, state);
  checkChanges(*kernel, state, bytes);
  return 0;
}
