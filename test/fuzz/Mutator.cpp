// Changes text a word at a time. Most changes to a byte stop at the lexer,
// while a word of the same sort gets past the grammar, to the checks behind it.

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <random>

using llvm::StringRef;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t maxSize);

namespace {

enum class Sort { Name, Value, Alias, Number, Duration, Text };

struct Word {
  StringRef text;
  Sort sort;
};

bool isInWord(char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; }

std::vector<Word> wordsOf(StringRef rest) {
  std::vector<Word> words;
  while (!rest.empty()) {
    char first = rest.front();
    size_t end = first == '"' ? std::min(rest.find('"', 1), rest.size() - 1) + 1
                              : rest.find_if_not(isInWord, 1);
    StringRef text = rest.take_front(end);
    if (first == '"')
      words.push_back({text, Sort::Text});
    else if (first == '%' || first == '!')
      words.push_back({text, first == '%' ? Sort::Value : Sort::Alias});
    else if (llvm::isDigit(first))
      words.push_back(
          {text, llvm::isAlpha(text.back()) ? Sort::Duration : Sort::Number});
    else if (isInWord(first))
      words.push_back({text, Sort::Name});
    else
      text = rest.take_front();
    rest = rest.drop_front(text.size());
  }
  return words;
}

/// Words that lie on the edge of what their sort allows.
std::vector<StringRef> extremesOf(Sort sort) {
  switch (sort) {
  case Sort::Number:
    return {"0",
            "-1",
            "1",
            "0.0",
            "-0.5",
            "1.0e308",
            "4.9e-324",
            "2147483648",
            "4294967296",
            "99999999999",
            "NaN",
            "Inf",
            "1.0e19",
            "9223372036854775807",
            "9.3e15",
            "-9223372036854775808",
            "0x7FF0000000000000",
            "0x7FF8000000000000"};
  case Sort::Duration:
    return {"0s",
            "1ms",
            "-1ms",
            "292y",
            "-292y",
            "292471208y",
            "0.1ms",
            "9999999999999999i",
            "9223372036854775807ms"};
  case Sort::Text:
    return {R"("")",    R"("__name__")", R"("value")", R"("timestamp")",
            R"("le")",  R"("(")",        R"("$1")",    R"("\xff")",
            R"("\FF")", R"("a b")"};
  default:
    return {};
  }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  std::minstd_rand random(seed);
  StringRef text(data, size);
  std::vector<Word> words = wordsOf(text);
  if (random() % 2 == 0 || words.empty() || text.contains('\0'))
    return LLVMFuzzerMutate(data, size, maxSize);

  Word old = words[random() % words.size()];
  std::vector<StringRef> others = extremesOf(old.sort);
  if (others.empty() || random() % 2 == 0)
    for (Word word : words)
      if (word.sort == old.sort)
        others.push_back(word.text);
  size_t at = old.text.data() - data;
  std::string changed =
      text.str().replace(at, old.text.size(), others[random() % others.size()]);
  return changed.copy(data, maxSize);
}
