#include "tools/facts/Facts.h"

#include "dialects/pre/Duration.h"
#include "dialects/support/Number.h"
#include "dialects/support/Text.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace asap::facts {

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
    key("rows_per_second") << formatBrief(*rate) << '\n';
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
