#include "tools/runtime/data/SeriesText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

using llvm::StringRef;

namespace asap {
namespace {
constexpr StringRef blanks = " \t";
constexpr StringRef escapeLetters = "abfnrtv\\\"";
constexpr StringRef escapeMeanings = "\a\b\f\n\r\t\v\\\"";

bool isNameChar(char c) {
  return llvm::isAlnum(c) || !llvm::isASCII(c) ||
         StringRef("_:.-/").contains(c);
}

tl::unexpected<std::string> expectedAt(const std::string &what,
                                       StringRef rest) {
  return tl::unexpected("expected " + what + ", found " +
                        (rest.empty() ? "nothing" : quoteExcerpt(rest)));
}

/// Takes what follows a backslash.
bool takeEscape(StringRef &rest, std::string &out) {
  if (rest.empty())
    return false;
  char letter = rest.front();
  rest = rest.drop_front();
  if (size_t index = escapeLetters.find(letter); index != StringRef::npos) {
    out += escapeMeanings[index];
    return true;
  }
  size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  unsigned code = 0;
  if (rest.size() < digits || rest.take_front(digits).getAsInteger(16, code))
    return false;
  rest = rest.drop_front(digits);
  if (letter == 'x') {
    out += static_cast<char>(code);
    return true;
  }
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
  char *end = bytes.data();
  if (!llvm::ConvertCodePointToUTF8(code, end))
    return false;
  out.append(bytes.data(), end);
  return true;
}

tl::expected<std::string, std::string> takeString(StringRef &rest) {
  if (!rest.consume_front("\""))
    return expectedAt("a label value in double quotes", rest);
  std::string text;
  while (!rest.consume_front("\"")) {
    if (rest.empty())
      return tl::unexpected<std::string>("a string has no closing quote");
    StringRef here = rest;
    rest = rest.drop_front();
    if (here.front() != '\\')
      text += here.front();
    else if (!takeEscape(rest, text))
      return expectedAt(R"(an escape such as \\, \" or \n)", here);
  }
  return text;
}

std::string takeBareName(StringRef &rest) {
  StringRef name = rest.take_while(isNameChar);
  rest = rest.drop_front(name.size());
  return name.str();
}

/// Takes `name="value"`, or a quoted metric name.
tl::expected<Label, std::string> takeLabel(StringRef &rest) {
  StringRef start = rest;
  bool quoted = rest.starts_with("\"");
  auto name = quoted ? takeString(rest) : takeBareName(rest);
  if (!name)
    return tl::unexpected(name.error());
  if (name->empty())
    return expectedAt("a label name or '}'", start);
  rest = rest.ltrim(blanks);
  if (!rest.consume_front("=")) {
    if (quoted)
      return Label(metricNameLabel, *name);
    return expectedAt("'=' after the label name", rest);
  }
  rest = rest.ltrim(blanks);
  return takeString(rest).map(
      [&](const std::string &value) { return Label(*name, value); });
}

std::string quote(StringRef text) {
  bool isUtf8 = llvm::json::isUTF8(text);
  std::string out = "\"";
  for (char c : text) {
    if (size_t index = escapeMeanings.find(c); index != StringRef::npos)
      out += {'\\', escapeLetters[index]};
    else if (llvm::isASCII(c) ? !llvm::isPrint(c) : !isUtf8)
      out += "\\x" + llvm::toHex(StringRef(&c, 1), /*LowerCase=*/true);
    else
      out += c;
  }
  return out + '"';
}

bool isPlainName(StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         std::ranges::all_of(name, [](char c) {
           return llvm::isAlnum(c) || c == '_' || c == ':';
         });
}
} // namespace

size_t seriesTextLength(std::string_view line) {
  size_t nameEnd = 0;
  while (nameEnd < line.size() && line[nameEnd] != '{' &&
         line[nameEnd] != ' ' && line[nameEnd] != '\t')
    ++nameEnd;
  size_t i = line.find_first_not_of(blanks, nameEnd);
  // Two braces open a native histogram in Prometheus's test notation.
  if (i == std::string_view::npos || line[i] != '{' ||
      line.substr(i).starts_with("{{"))
    return nameEnd;
  for (bool inString = false; i < line.size(); ++i) {
    if (line[i] == '"')
      inString = !inString;
    else if (inString && line[i] == '\\')
      ++i;
    else if (!inString && line[i] == '}')
      return i + 1;
  }
  return line.size();
}

tl::expected<LabelSet, std::string> parseSeries(std::string_view text) {
  StringRef rest = text;
  if (!llvm::json::isUTF8(rest))
    return tl::unexpected<std::string>("the text is not UTF-8");
  LabelSet labels;
  if (std::string name = takeBareName(rest); !name.empty())
    labels.emplace_back(metricNameLabel, name);
  rest = rest.ltrim(blanks);
  if (rest.consume_front("{")) {
    while (!(rest = rest.ltrim(blanks)).consume_front("}")) {
      auto label = takeLabel(rest);
      if (!label)
        return tl::unexpected(label.error());
      labels.push_back(std::move(*label));
      rest = rest.ltrim(blanks);
      if (!rest.consume_front(",") && !rest.starts_with("}"))
        return expectedAt("',' or '}' after a label", rest);
    }
  }
  if (!rest.empty() || text.empty())
    return expectedAt(R"(a series such as name{label="value"})", text);

  std::ranges::sort(labels);
  auto twice = std::ranges::adjacent_find(labels, {}, &Label::first);
  if (twice != labels.end())
    return tl::unexpected("the label " + quoteExcerpt(twice->first) +
                          " is given twice");
  std::erase_if(labels, [](const Label &l) { return l.second.empty(); });
  return labels;
}

std::string formatSeries(const LabelSet &labels) {
  std::string metric;
  std::vector<std::string> items;
  for (const auto &[name, value] : labels) {
    if (name != metricNameLabel)
      items.push_back((isPlainName(name) ? name : quote(name)) + '=' +
                      quote(value));
    else if (isPlainName(value))
      metric = value;
    else
      items.insert(items.begin(), quote(value));
  }
  if (items.empty() && !metric.empty())
    return metric;
  return metric + '{' + llvm::join(items, ",") + '}';
}

std::optional<double> parseSampleValue(std::string_view text) {
  if (text == "stale")
    return staleMarker();
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  double value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end())
    return std::nullopt;
  return value;
}

std::string formatSampleValue(double value) {
  if (std::isnan(value))
    return isStaleMarker(value) ? "stale" : "NaN";
  if (std::isinf(value))
    return value > 0 ? "+Inf" : "-Inf";
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

std::string quoteExcerpt(std::string_view text) {
  constexpr size_t longest = 60;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(
      shown, [](char c) { return llvm::isASCII(c) && !llvm::isPrint(c); }, '?');
  if (!llvm::json::isUTF8(shown))
    shown = llvm::json::fixUTF8(shown);
  return "'" + shown + (text.size() > longest ? "...'" : "'");
}

} // namespace asap
