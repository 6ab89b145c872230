#include "tools/run/TableResults.h"

#include "tools/run/Results.h"
#include "tools/runtime/data/Time.h"
#include "tools/runtime/math/Number.h"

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

static size_t widthOf(llvm::StringRef cell) {
  int width = llvm::sys::unicode::columnWidthUTF8(cell);
  return width < 0 ? cell.size() : width;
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
  std::vector<size_t> widths(columns.size());
  std::vector<bool> isNumeric(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    widths[i] = widthOf(lines[0].emplace_back(cellOf(columns[i], true)));
    for (auto [row, line] : llvm::zip(rows, llvm::drop_begin(lines))) {
      widths[i] = std::max(
          widths[i],
          widthOf(line.emplace_back(cellOf(row[i].text, !row[i].isNull()))));
      isNumeric[i] = isNumeric[i] || row[i].isNumber();
    }
  }
  for (const std::vector<std::string> &line : lines) {
    for (auto [i, cell] : llvm::enumerate(line)) {
      size_t padding = widths[i] - widthOf(cell);
      os.indent(2 + (isNumeric[i] ? padding : 0)) << cell;
      os.indent(isNumeric[i] || i + 1 == line.size() ? 0 : padding);
    }
    os << '\n';
  }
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
    return json.value(runtime::formatNumber(value.number));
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
