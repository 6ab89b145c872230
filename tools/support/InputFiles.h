// Remembers which files this process takes as input, so that no output replaces
// one. A file is known by its identity, whatever path or link leads to it.

#ifndef ASAP_TOOLS_SUPPORT_INPUTFILES_H
#define ASAP_TOOLS_SUPPORT_INPUTFILES_H

#include <string>
#include <system_error>

namespace asap {

/// In an export's folder, lists the files that it wrote, one a line.
inline constexpr const char *exportListName = ".asap-export";

/// `path` is a file, a folder all of whose files are read, or `-` for standard
/// input. A PDLL file brings those that it includes.
void protectInput(const std::string &path);

/// An error if `path` is a protected file, or a library that is loaded.
std::error_code refuseIfInput(const std::string &path);

} // namespace asap

#endif // ASAP_TOOLS_SUPPORT_INPUTFILES_H
