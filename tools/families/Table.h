// Rows of text, printed in aligned columns or as CSV.

#ifndef ASAP_TOOLS_FAMILIES_TABLE_H
#define ASAP_TOOLS_FAMILIES_TABLE_H

#include <string>
#include <vector>

namespace asap::trials {

/// All rows are equally long. The first is the heading.
using Table = std::vector<std::vector<std::string>>;

std::string formatAligned(const Table &table);
std::string formatCsv(const Table &table);
Table transpose(const Table &table);

} // namespace asap::trials

#endif // ASAP_TOOLS_FAMILIES_TABLE_H
