// Replaces the files of an export in a folder, all of them or none.

#ifndef ASAP_TOOLS_EXPORT_FOLDER_H
#define ASAP_TOOLS_EXPORT_FOLDER_H

#include <map>
#include <string>
#include <tl/expected.hpp>

namespace asap {

/// Writes `files`, by their relative paths, and removes what is left of an
/// earlier export. A file that no export wrote is never touched: if one is in
/// the way, nothing is written.
tl::expected<void, std::string>
writeExport(const std::string &folder,
            const std::map<std::string, std::string> &files);

} // namespace asap

#endif // ASAP_TOOLS_EXPORT_FOLDER_H
