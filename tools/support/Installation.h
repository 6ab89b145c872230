// Finds the files that are installed with a tool, relative to its executable.
// The build tree has the same shape as an installation.

#ifndef ASAP_TOOLS_SUPPORT_INSTALLATION_H
#define ASAP_TOOLS_SUPPORT_INSTALLATION_H

#include "plugins/host/Registry.h"

namespace asap {

/// `share/asap`, which holds the bundled rules and the targets' profiles.
std::filesystem::path shareFolder();

/// The families that a tool starts with: the bundled ones, those in each folder
/// of ASAP_PLUGIN_PATH, and then those of the libraries `files`.
tl::expected<Registry, std::string>
loadFamilies(const std::vector<std::string> &files = {});

} // namespace asap

#endif // ASAP_TOOLS_SUPPORT_INSTALLATION_H
