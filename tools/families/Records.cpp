#include "tools/families/Records.h"

#include "tools/input/Messages.h"

#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace asap::trials {

bool Records::next() {
  while (!rest.empty()) {
    line = nextLine;
    fields.clear();
    do
      fields.push_back(field());
    while (separator && rest.consume_front({&*separator, 1}));
    rest.consume_front("\r");
    rest.consume_front("\n");
    ++nextLine;
    if (llvm::any_of(fields, [](auto &text) { return !text.empty(); }))
      return true;
  }
  return false;
}

StringRef Records::takeBare() {
  StringRef text = rest.take_until(
      [&](char c) { return c == '\n' || c == '\r' || c == separator; });
  rest = rest.drop_front(text.size());
  return text.trim();
}

std::string Records::field() {
  rest = rest.ltrim(' ');
  if (!separator || !rest.consume_front("\""))
    return takeBare().str();
  std::string text;
  while (true) {
    size_t close = rest.find('"');
    if (close == StringRef::npos)
      throw BadData{line, "a quote is never closed"};
    text += rest.take_front(close);
    rest = rest.drop_front(close + 1);
    if (!rest.consume_front("\""))
      break;
    text += '"';
  }
  nextLine += StringRef(text).count('\n');
  if (!takeBare().empty())
    throw BadData{line, "there is text after a closing quote"};
  return StringRef(text).trim().str();
}

size_t findColumn(const std::vector<std::string> &fields, StringRef column) {
  auto found = llvm::find(fields, column);
  if (found == fields.end())
    found = llvm::find_if(fields, [&](StringRef name) {
      return name.equals_insensitive(column);
    });
  return found - fields.begin();
}

Records findHeader(StringRef text, const std::string &column) {
  std::optional<Records> best;
  std::optional<BadData> problem;
  std::vector<std::string> seen;
  for (char separator : {',', ';', '\t', '|'}) {
    Records records(text, separator);
    try {
      for (int i = 0; i < 20 && records.next(); ++i) {
        if (records.fields.size() > seen.size())
          seen = records.fields;
        if (findColumn(records.fields, column) == records.fields.size())
          continue;
        if (!best || records.fields.size() > best->fields.size())
          best = records;
        break;
      }
    } catch (const BadData &bad) {
      problem = problem.value_or(bad); // Unless another separator fits.
    }
  }
  if (best && llvm::count(best->fields,
                          best->fields[findColumn(best->fields, column)]) > 1)
    throw BadData{best->line, "two columns are named " + input::quote(column)};
  if (best)
    return *best;
  if (seen.empty())
    throw problem.value_or(BadData{0, "it has no entries"});
  seen.resize(std::min<size_t>(seen.size(), 50));
  throw BadData{0, "no header names the column " + input::quote(column) + "; " +
                       input::suggest(column, std::vector<StringRef>(
                                                  seen.begin(), seen.end()))};
}

} // namespace asap::trials
