#include "dialects/IRLimits.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace asap {
namespace {

bool isAliasOrDialect(StringRef token) {
  return token.starts_with("#") || token.starts_with("!");
}

bool isAffine(StringRef token) {
  return token == "affine_map" || token == "affine_set";
}

/// A string, a word, `->` or one character. Comments and blanks give nothing.
StringRef takeToken(StringRef &line) {
  line = line.ltrim();
  if (line.empty() || line.starts_with("//"))
    return {};
  size_t size = line.starts_with("->") ? 2 : 1;
  if (line.front() == '"') {
    while (size < line.size() && line[size] != '"')
      size += line[size] == '\\' ? 2 : 1;
    ++size;
  } else if (isAlnum(line.front()) || isAliasOrDialect(line)) {
    while (size < line.size() &&
           (isAlnum(line[size]) || StringRef("_$.").contains(line[size])))
      ++size;
  }
  StringRef token = line.take_front(size);
  line = line.substr(size);
  return token;
}

class Meter {
public:
  /// The limit that `token` passes, or nothing.
  std::string add(StringRef token) {
    if (token == "=" && open.empty() && isAliasOrDialect(previous)) {
      defined = previous;
      current = {};
    }
    if (isAffine(previous) && token == "<")
      affineDepth = open.size() + 1;
    track(token);
    if (open.size() < affineDepth)
      affineDepth = 0;
    affineTokens = affineDepth ? affineTokens + 1 : 0;
    previous = token;

    Size size = isAliasOrDialect(token) ? aliases.lookup(token) : Size();
    size_t depth = open.size() + size.height + affineTokens;
    if (depth > maxIRNesting)
      return "brackets nest more than " + utostr(maxIRNesting) + " deep";
    if (defined.empty())
      return "";
    current.height = std::max(current.height, depth);
    current.bytes += token.size() + size.bytes;
    if (current.bytes > maxIRAliasBytes)
      return "written out, the alias " + defined.take_front(80).str() +
             " is larger than the limit of " + utostr(maxIRAliasBytes >> 20) +
             " MiB";
    return "";
  }

  void endLine() {
    if (open.empty() && !defined.empty() && previous != "=")
      aliases[std::exchange(defined, {})] = current;
  }

private:
  struct Size {
    size_t height = 0, bytes = 0;
  };

  void track(StringRef token) {
    // Any other `<` may be a comparison.
    bool opensAngle =
        token == "<" &&
        (isAliasOrDialect(previous) || isAffine(previous) ||
         is_contained<StringRef>(
             {"tuple", "tensor", "memref", "vector", "complex"}, previous));
    if (opensAngle || token == "(" || token == "[" || token == "{") {
      open.push_back(token.front());
    } else if (token == ">" && open.ends_with('<')) {
      open.pop_back();
    } else if (token == ")" || token == "]" || token == "}") {
      size_t partner = open.find_last_not_of('<');
      open.resize(partner == std::string::npos ? 0 : partner);
    }
  }

  /// The brackets that are open, outermost first.
  std::string open;
  StringRef previous;
  /// The operators of an affine map nest with no brackets, so each token in one
  /// counts as a level. Both are 0 outside one.
  size_t affineDepth = 0, affineTokens = 0;
  DenseMap<StringRef, Size> aliases;
  /// The alias that is being defined, if any, and its size so far.
  StringRef defined;
  Size current;
};
} // namespace

std::optional<IRExcess> findIRExcess(StringRef text) {
  // Bytecode has no brackets to count.
  if (text.starts_with("ML\xEFR"))
    return std::nullopt;
  Meter meter;
  unsigned number = 0;
  for (StringRef line : split(text, '\n')) {
    ++number;
    StringRef rest = line;
    for (StringRef token; !(token = takeToken(rest)).empty();)
      if (std::string cause = meter.add(token); !cause.empty())
        return IRExcess{number, unsigned(token.data() - line.data() + 1),
                        cause};
    meter.endLine();
  }
  return std::nullopt;
}

} // namespace asap
