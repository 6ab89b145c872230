#include "passes/frontend/promql/Pattern.h"

#include "passes/frontend/promql/Error.h"

#include <llvm/ADT/StringExtras.h>
#include <re2/re2.h>

namespace asap::promql {
namespace {
RE2::Options options() {
  RE2::Options options;
  options.set_dot_nl(true);
  options.set_log_errors(false);
  return options;
}

/// The length of the escape, quoted text or character that `rest` starts with.
size_t atomSize(llvm::StringRef rest) {
  if (rest.starts_with("\\Q"))
    return std::min(rest.find("\\E"), rest.size());
  return rest.starts_with("\\") ? 2 : 1;
}

/// The length of the character class that `rest` starts with.
size_t classSize(llvm::StringRef rest) {
  size_t size = rest.starts_with("[^") ? 2 : 1;
  // A bracket that comes first is a member.
  do {
    llvm::StringRef member = rest.substr(size);
    if (member.starts_with("[:") && member.take_front(12).contains(":]"))
      size += member.find(":]") + 2;
    else
      size += atomSize(member);
  } while (size < rest.size() && rest[size] != ']');
  return size + 1;
}
} // namespace

tl::expected<std::string, std::string> checkPattern(std::string_view pattern) {
  auto fail = [&](const std::string &why) {
    return tl::unexpected(quote(pattern) +
                          " is not a valid regular expression: " + why);
  };
  // Go lacks `\C`, and older versions of RE2 lack `(?<name>`.
  std::string spelled;
  for (llvm::StringRef rest = pattern; !rest.empty();) {
    if (rest.starts_with("\\C"))
      return fail("invalid escape sequence");
    if (rest.consume_front("(?<")) {
      spelled += "(?P<";
      continue;
    }
    size_t size = rest.front() == '[' ? classSize(rest) : atomSize(rest);
    spelled += rest.take_front(size);
    rest = rest.substr(size);
  }

  RE2 regex(spelled, options());
  if (regex.ok())
    return spelled;
  if (llvm::StringRef(pattern).contains("(?<=") ||
      llvm::StringRef(pattern).contains("(?<!"))
    return fail("RE2 has no lookbehind");
  // What follows the colon repeats the pattern, however long.
  return fail(regex.error().substr(0, regex.error().find(':')));
}

std::string withoutDotMatchingNewline(std::string_view pattern) {
  constexpr std::string_view flag = "(?-s)";
  llvm::StringRef rest = pattern.starts_with(flag) ? "" : pattern;
  while (!rest.empty() && rest.front() != '.')
    rest = rest.substr(rest.front() == '[' ? classSize(rest) : atomSize(rest));
  return std::string(rest.empty() ? "" : flag).append(pattern);
}

bool patternMatches(std::string_view pattern, std::string_view text) {
  return RE2::FullMatch(text, RE2(pattern, options()));
}

} // namespace asap::promql
