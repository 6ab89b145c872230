#include "tools/runtime/templates/Replacement.h"

#include <llvm/ADT/StringExtras.h>

namespace asap::runtime {

static int findGroup(llvm::StringRef name, const RE2 &pattern) {
  unsigned number;
  if ((name == "0" || name.front() != '0') && !name.getAsInteger(10, number))
    return number <= unsigned(pattern.NumberOfCapturingGroups()) ? int(number)
                                                                 : -1;
  auto named = pattern.NamedCapturingGroups().find(name.str());
  return named == pattern.NamedCapturingGroups().end() ? -1 : named->second;
}

std::string fillReplacement(std::string_view replacement, const RE2 &pattern,
                            const re2::StringPiece *groups) {
  std::string result;
  llvm::StringRef rest = replacement;
  while (true) {
    llvm::StringRef plain = rest.take_until([](char c) { return c == '$'; });
    result += plain;
    if (plain.size() == rest.size())
      return result;
    rest = rest.drop_front(plain.size() + 1);
    llvm::StringRef after = rest;
    bool braced = after.consume_front("{");
    llvm::StringRef name =
        after.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    after = after.drop_front(name.size());
    if (name.empty() || (braced && !after.consume_front("}"))) {
      result += '$';
      rest.consume_front("$");
      continue;
    }
    if (int group = findGroup(name, pattern); group >= 0)
      result.append(groups[group].begin(), groups[group].end());
    rest = after;
  }
}

} // namespace asap::runtime
