#include "tools/support/Installation.h"

#include "llvm/Support/FileSystem.h"
#include <cstdlib>
#include <sstream>

namespace fs = std::filesystem;

namespace asap {

static fs::path prefix() {
  return fs::path(llvm::sys::fs::getMainExecutable(nullptr, nullptr))
      .parent_path()
      .parent_path();
}

fs::path shareFolder() { return prefix() / "share/asap"; }

tl::expected<Registry, std::string>
loadFamilies(const std::vector<std::string> &files) {
  fs::path bundled = prefix() / "lib/asap/families";
  std::error_code error;
  Registry registry;
  if (!fs::is_directory(bundled, error) || fs::is_empty(bundled, error))
    return tl::unexpected("the bundled families are missing from '" +
                          bundled.string() + "': keep bin/ and lib/ together");
  if (auto added = registry.addFolder(bundled); !added)
    return tl::unexpected(added.error());

  const char *searchPath = std::getenv("ASAP_PLUGIN_PATH");
  std::istringstream folders(searchPath ? searchPath : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (folder.empty())
      continue;
    if (auto added = registry.addFolder(folder); !added)
      return tl::unexpected("ASAP_PLUGIN_PATH: " + added.error());
  }

  for (const std::string &file : files)
    if (auto added = registry.addLibrary(file); !added)
      return tl::unexpected(added.error());
  return registry;
}

} // namespace asap
