#include "dialects/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;

namespace asap {

std::string quote(StringRef text) {
  constexpr size_t longest = 80;
  std::string quoted = "'";
  while (!text.empty() && quoted.size() <= longest && text[0] != '\n' &&
         !text.starts_with("\r\n")) {
    size_t size = getUTF8SequenceSize(text.bytes_begin(), text.bytes_end());
    bool isPlain = size > 1 || isPrint(text[0]);
    StringRef taken = text.take_front(isPlain ? size : 1);
    quoted += isPlain ? taken.str() : "\\x" + toHex(taken, /*LowerCase=*/true);
    text = text.drop_front(taken.size());
  }
  return quoted + (text.empty() ? "'" : "...'");
}

std::string quoteJson(StringRef text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const UTF8 *next = text.bytes_begin();
    UTF32 code = 0;
    if (convertUTF8Sequence(&next, text.bytes_end(), &code, strictConversion) !=
        conversionOK) {
      next = text.bytes_begin() + 1;
      code = ' ';
    }
    StringRef taken = text.take_front(next - text.bytes_begin());
    // YAML also forbids these controls, and takes the separators for breaks.
    bool isControl =
        code < ' ' || (code >= 0x7F && code < 0xA0) ||
        is_contained<UTF32>({0x2028, 0x2029, 0xFEFF, 0xFFFE, 0xFFFF}, code);
    if (code == '\n')
      quoted += "\\n";
    else if (isControl)
      quoted += "\\u" + utohexstr(code, /*LowerCase=*/true, /*Width=*/4);
    else
      quoted += (code == '"' || code == '\\' ? "\\" : "") + taken.str();
    text = text.drop_front(taken.size());
  }
  return quoted + "\"";
}

std::string quoteYaml(StringRef text) {
  bool isName = !text.ends_with(":") && all_of(text, [](char c) {
    return isAlnum(c) || c == '_' || c == ':';
  });
  // `null`, `true` and `1e3` are such names too.
  if (isName && !yaml::isNull(text) && !yaml::parseBool(text) &&
      !text.empty() && !isDigit(text[0]) && text[0] != ':')
    return text.str();
  return quoteJson(text);
}

bool consumeGoEscape(StringRef &rest, char delimiter, std::string &out) {
  constexpr std::string_view letters = "abfnrtv\\";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\";
  if (rest.empty())
    return false;
  char letter = rest.front();
  bool octal = isDigit(letter);
  if (!octal)
    rest = rest.drop_front();
  if (size_t i = letters.find(letter);
      i != letters.npos || letter == delimiter) {
    out += letter == delimiter ? delimiter : meanings[i];
    return true;
  }

  if (!octal && !StringRef("xuU").contains(letter))
    return false;
  size_t size = octal ? 3 : letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
  uint32_t code = 0;
  if (rest.size() < size ||
      rest.take_front(size).getAsInteger(octal ? 8 : 16, code))
    return false;
  rest = rest.drop_front(size);
  if (octal || letter == 'x') {
    out += static_cast<char>(code);
    return code <= UINT8_MAX;
  }
  char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
  char *end = bytes;
  if (!ConvertCodePointToUTF8(code, end))
    return false;
  out.append(bytes, end);
  return true;
}

std::string toUtf8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

std::string replaceAll(StringRef text, StringRef old, StringRef with) {
  return join(split(text, old), with);
}

StringRef findNearest(StringRef word, ArrayRef<StringRef> candidates,
                      std::optional<unsigned> maxEdits) {
  StringRef nearest;
  // Two edits cover a swap of neighbours.
  unsigned limit = maxEdits.value_or(word.size() < 4   ? 1
                                     : word.size() < 9 ? 2
                                                       : 3);
  unsigned best = limit + 1;
  for (StringRef candidate : candidates) {
    unsigned distance = word.edit_distance_insensitive(candidate, true, limit);
    if (distance < best) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string didYouMean(StringRef nearest) {
  return nearest.empty() ? "" : "; did you mean " + quote(nearest) + "?";
}

std::string suggest(StringRef word, ArrayRef<StringRef> candidates) {
  if (StringRef nearest = findNearest(word, candidates); !nearest.empty())
    return "did you mean " + quote(nearest) + "?";
  return (candidates.size() == 1 ? "expected " : "expected one of ") +
         join(candidates, ", ");
}

size_t widthOf(StringRef text) {
  int columns = sys::unicode::columnWidthUTF8(text);
  return columns < 0 ? text.size() : columns;
}

std::vector<std::string> alignColumns(ArrayRef<std::vector<std::string>> rows,
                                      StringRef alignment) {
  std::vector<size_t> widths;
  for (const std::vector<std::string> &row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (auto [cell, width] : zip(row, widths))
      width = std::max(width, widthOf(cell));
  }
  std::vector<std::string> lines(rows.size());
  for (auto [row, line] : zip(rows, lines)) {
    // Spaces are added only once there is text to follow them.
    size_t spaces = 0;
    for (auto [i, cell] : enumerate(row)) {
      size_t padding = widths[i] - widthOf(cell);
      bool isRight = alignment.substr(i).starts_with('r');
      spaces += isRight ? padding : 0;
      if (!cell.empty())
        line.append(std::exchange(spaces, 0), ' ').append(cell);
      spaces += 2 + (isRight ? 0 : padding);
    }
  }
  return lines;
}

} // namespace asap
