#include "dialects/catalog/Semantics.h"

#include "dialects/support/Text.h"

namespace asap {

tl::expected<Semantics, std::string>
Semantics::parse(std::string_view version) {
  llvm::StringRef rest = version;
  rest.consume_front("v");
  if (rest == "3")
    return Semantics();
  if (rest == "2")
    return tl::unexpected<std::string>(
        "'2' needs a minor version, as in 2.42, because "
        "2.51 changed how 'rate' extrapolates");
  uint8_t major = 0, minor = 0;
  if (rest.consumeInteger(10, major) || !rest.consume_front(".") ||
      rest.consumeInteger(10, minor) || (major != 2 && major != 3) ||
      !(rest.empty() || llvm::StringRef(".-+").contains(rest.front())))
    return tl::unexpected(quote(version) +
                          " is not a version of Prometheus 2 or 3, such as "
                          "2.42 or 3.5.1");
  return Semantics{major, minor};
}

} // namespace asap
