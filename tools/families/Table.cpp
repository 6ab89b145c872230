#include "tools/families/Table.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <cmath>

namespace asap::trials {

std::string formatAligned(const Table &table) {
  std::vector<size_t> widths(table[0].size());
  for (const auto &row : table)
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], row[i].size());
  std::string text;
  for (const auto &row : table) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] + 2 - row[i].size(), ' ');
    text += llvm::StringRef(line).rtrim().str() + '\n';
  }
  return text;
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
        text += '"' + llvm::join(llvm::split(cell, '"'), "\"\"") + '"';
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

std::string brief(double value) {
  std::string text;
  bool isWide = std::abs(value) >= 999.5 && std::abs(value) < 1e15;
  llvm::raw_string_ostream(text)
      << llvm::format(isWide ? "%.0f" : "%.3g", value);
  return text;
}

} // namespace asap::trials
