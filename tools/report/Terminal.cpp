#include "tools/report/Terminal.h"

#include "dialects/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace asap::terminal {

static SmallVector<StringRef> charactersOf(StringRef text) {
  SmallVector<StringRef> characters;
  for (; !text.empty(); text = text.substr(characters.back().size()))
    characters.push_back(text.take_front(getNumBytesForUTF8(text[0])));
  return characters;
}

std::string printable(StringRef text) {
  std::string valid = toUtf8(text);
  std::string result;
  for (StringRef character : charactersOf(valid))
    result += sys::unicode::columnWidthUTF8(character) < 0 ? " " : character;
  return result;
}

std::string shortened(StringRef text, size_t width) {
  std::string clean = printable(text), head, tail;
  if (widthOf(clean) <= width)
    return clean;
  constexpr StringRef dots = "...";
  SmallVector<StringRef> characters = charactersOf(clean);
  size_t used = dots.size();
  for (auto at = characters.begin(); used + widthOf(*at) <= width * 2 / 3;
       used += widthOf(*at++))
    head += *at;
  for (auto at = characters.rbegin(); used + widthOf(*at) <= width;
       used += widthOf(*at++))
    tail.insert(0, *at);
  return head + dots.str() + tail;
}

void paragraph(raw_ostream &os, const std::string &prefix, StringRef text) {
  os << prefix;
  size_t column = prefix.size();
  std::string clean = printable(text);
  for (StringRef word : split(clean, ' ')) {
    if (word.empty())
      continue;
    if (column > prefix.size()) {
      bool fits = column + 1 + widthOf(word) <= lineWidth;
      os << (fits ? " " : "\n" + std::string(prefix.size(), ' '));
      column = fits ? column + 1 : prefix.size();
    }
    os << word;
    column += widthOf(word);
  }
  os << '\n';
}

void table(raw_ostream &os, ArrayRef<Row> rows, StringRef alignment,
           function_ref<void(size_t)> after) {
  std::vector<std::vector<std::string>> cells;
  for (const Row &row : rows)
    append_range(
        cells.emplace_back(),
        map_range(ArrayRef(row).take_front(alignment.size()), printable));
  std::vector<std::string> lines = alignColumns(cells, alignment);
  for (auto [index, line] : enumerate(lines)) {
    os << StringRef("  " + line).rtrim() << '\n';
    if (after)
      after(index);
  }
}

} // namespace asap::terminal
