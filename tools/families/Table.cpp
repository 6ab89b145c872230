#include "tools/families/Table.h"

#include "dialects/support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace asap::trials {

std::string formatAligned(const Table &table) {
  return llvm::join(alignColumns(table), "\n") + '\n';
}

std::string formatCsv(const Table &table) {
  std::string text;
  for (const auto &row : table) {
    llvm::ListSeparator comma(",");
    for (const std::string &cell : row) {
      text += llvm::StringRef(comma);
      if (cell.find_first_of(",\"\r\n") == std::string::npos)
        text += cell;
      else
        text += '"' + replaceAll(cell, "\"", "\"\"") + '"';
    }
    text += '\n';
  }
  return text;
}

Table transpose(const Table &table) {
  Table result(table[0].size());
  for (const auto &row : table)
    for (size_t i = 0; i < row.size(); ++i)
      result[i].push_back(row[i]);
  return result;
}

} // namespace asap::trials
