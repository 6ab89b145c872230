#include "tools/run/TableResults.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "dialects/support/Time.h"
#include "tools/run/Results.h"

#include <cmath>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Unicode.h>

namespace asap::run {

using tables::Value;

/// Text that would break the table's lines, or pass for NULL, is quoted.
static std::string cellOf(llvm::StringRef text, bool isText) {
  if (isText &&
      (text == "NULL" || llvm::sys::unicode::columnWidthUTF8(text) < 0))
    return llvm::formatv("{0}", jsonText(text));
  return text.str();
}

void printRowsAsText(llvm::raw_ostream &os, llvm::StringRef query,
                     const tables::Evaluation &evaluation) {
  os << query << " at " << formatTime(evaluation.time);

  if (!evaluation.result || evaluation.result->rows.empty()) {
    os << (evaluation.result ? ": no rows"
                             : ": error: " + evaluation.result.error())
       << '\n';
    return;
  }
  os << ":\n";

  const auto &[columns, rows] = *evaluation.result;
  std::vector<std::vector<std::string>> lines(rows.size() + 1);
  std::string alignment(columns.size(), 'l');
  for (size_t i = 0; i < columns.size(); ++i) {
    lines[0].push_back(cellOf(columns[i], true));
    for (auto [row, line] : llvm::zip(rows, llvm::drop_begin(lines))) {
      line.push_back(cellOf(row[i].text, !row[i].isNull()));
      if (row[i].isNumber())
        alignment[i] = 'r';
    }
  }
  for (const std::string &line : alignColumns(lines, alignment))
    os << "  " << line << '\n';
}

static void printValue(llvm::json::OStream &json, const Value &value) {
  if (value.isNull())
    return json.value(nullptr);
  if (value.kind == Value::Kind::List || value.kind == Value::Kind::Struct)
    return json.array([&] {
      for (const Value &item : value.items)
        printValue(json, item);
    });
  if (value.kind == Value::Kind::Float && !std::isfinite(value.number))
    return json.value(formatNumber(value.number));
  // The text has every digit of a decimal or a long integer.
  if (value.isNumber() || value.kind == Value::Kind::Bool)
    return json.rawValue(value.text);
  json.value(jsonText(value.text));
}

void printRowsAsJson(llvm::raw_ostream &os, llvm::StringRef query,
                     const tables::Evaluation &evaluation) {
  llvm::json::OStream json(os);
  json.object([&] {
    json.attribute("query", jsonText(query));
    json.attributeBegin("time");
    json.rawValue(formatUnixSeconds(evaluation.time));
    json.attributeEnd();
    if (!evaluation.result)
      return json.attribute("error", jsonText(evaluation.result.error()));
    json.attributeArray("columns", [&] {
      for (const std::string &column : evaluation.result->columns)
        json.value(jsonText(column));
    });
    json.attributeArray("rows", [&] {
      for (const tables::Row &row : evaluation.result->rows)
        json.array([&] {
          for (const Value &value : row)
            printValue(json, value);
        });
    });
  });
  os << '\n';
}

} // namespace asap::run
