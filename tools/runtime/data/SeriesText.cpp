#include "tools/runtime/data/SeriesText.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "tools/runtime/histogram/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <algorithm>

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
                        (rest.empty() ? "nothing" : quote(rest)));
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
    else if (!consumeGoEscape(rest, '"', text))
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

std::string spellString(StringRef text) {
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
  auto opensHistogram = [&](const char *start) {
    return line.substr(i).starts_with(start);
  };
  if (i == std::string_view::npos || line[i] != '{' || opensHistogram("{{") ||
      opensHistogram("{count:") || opensHistogram("{gcount:"))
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
    return tl::unexpected("the label " + quote(twice->first) +
                          " is given twice");
  std::erase_if(labels, [](const Label &l) { return l.second.empty(); });
  return labels;
}

std::string formatSeries(const LabelSet &labels) {
  std::string metric;
  std::vector<std::string> items;
  for (const auto &[name, value] : labels) {
    if (name != metricNameLabel)
      items.push_back((isPlainName(name) ? name : spellString(name)) + '=' +
                      spellString(value));
    else if (isPlainName(value))
      metric = value;
    else
      items.insert(items.begin(), spellString(value));
  }
  if (items.empty() && !metric.empty())
    return metric;
  return metric + '{' + llvm::join(items, ",") + '}';
}

std::optional<double> parseSampleValue(std::string_view text) {
  return text == "stale" ? staleMarker() : parseDouble(text);
}

std::string formatSampleValue(double value) {
  return isStaleMarker(value) ? "stale" : formatShortest(value);
}

std::string formatSampleValue(double value, const HistogramPtr &histogram) {
  return histogram ? formatHistogram(*histogram) : formatSampleValue(value);
}

} // namespace asap
