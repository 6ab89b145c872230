// Makes repeated names unique, with a numbered suffix.

#ifndef ASAP_TOOLS_INPUT_UNIQUENAMES_H
#define ASAP_TOOLS_INPUT_UNIQUENAMES_H

#include "llvm/ADT/StringMap.h"

#include <string>

namespace asap::input {

class UniqueNames {
public:
  /// Takes `name` if it is free, and says whether it was.
  bool tryTake(llvm::StringRef name) {
    return lastSuffix.try_emplace(name, 1).second;
  }

  bool contains(llvm::StringRef name) const {
    return lastSuffix.contains(name);
  }

  /// Takes the first of `name`, `name#2`, `name#3`... that is free.
  std::string take(llvm::StringRef name) {
    std::string result = name.str();
    while (!tryTake(result))
      result = name.str() + "#" + std::to_string(++lastSuffix[name]);
    return result;
  }

private:
  llvm::StringMap<unsigned> lastSuffix;
};

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_UNIQUENAMES_H
