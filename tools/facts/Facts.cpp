#include "tools/facts/Facts.h"

#include "dialects/pre/Duration.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;

namespace asap::facts {

std::string quoteYaml(StringRef text) {
  bool isName = !text.ends_with(":") && all_of(text, [](char c) {
    return isAlnum(c) || c == '_' || c == ':';
  });
  // `null`, `true` and `1e3` are such names too.
  if (isName && !yaml::isNull(text) && !yaml::parseBool(text) &&
      !text.empty() && !isDigit(text[0]) && text[0] != ':')
    return text.str();
  return '"' + yaml::escape(text, /*EscapePrintable=*/false) + '"';
}

static void print(raw_ostream &os, const Source &source) {
  auto key = [&](StringRef name) -> raw_ostream & {
    return os << "    " << name << ": ";
  };
  os << "  " << quoteYaml(source.name) << ":\n";
  if (source.series)
    key("series") << *source.series << '\n';
  if (source.interval)
    key("interval") << formatDuration(*source.interval) << '\n';
  if (!source.type.empty())
    key("type") << source.type << '\n';
  if (!source.columns.empty())
    key("columns") << quoteYaml(source.columns) << '\n';
  if (source.rows)
    key("rows") << *source.rows << '\n';
  if (std::optional<double> rate = source.rowsPerSecond)
    key("rows_per_second") << format(*rate < 100 ? "%.3g" : "%.0f", *rate)
                           << '\n';
  if (!source.distinct.empty()) {
    key("distinct") << '{';
    interleaveComma(source.distinct, os, [&](const auto &entry) {
      os << quoteYaml(entry.first) << ": " << entry.second;
    });
    os << "}\n";
  }
  for (const std::string &remark : source.remarks)
    os << "    # " << remark << '\n';
}

std::string print(ArrayRef<Source> sources) {
  std::string text = "sources:\n";
  raw_string_ostream os(text);
  for (const Source &source : sources)
    print(os, source);
  return text;
}

} // namespace asap::facts
