// Finds and loads the libraries of summary families, and looks families up.

#ifndef ASAP_PLUGINS_HOST_REGISTRY_H
#define ASAP_PLUGINS_HOST_REGISTRY_H

#include "plugins/host/Family.h"

#include <filesystem>
#include <map>

namespace asap {

/// Pointers to families stay valid as long as the registry, even if it moves.
class Registry {
public:
  /// Loads every `.so` file in `folder`.
  tl::expected<void, std::string>
  addFolder(const std::filesystem::path &folder);

  /// Adds all of a library's families or none. Naming one library twice is
  /// harmless; two libraries with a family of the same name are an error.
  tl::expected<void, std::string> addLibrary(const std::filesystem::path &file);

  /// Null if there is no such family.
  const Family *find(std::string_view name) const;

  /// Sorted by name.
  std::vector<const Family *> families() const;

private:
  struct Entry {
    Family family;
    std::filesystem::path file;
    const AsapLibrary *library;
  };
  std::map<std::string, Entry, std::less<>> entries;
};

} // namespace asap

#endif // ASAP_PLUGINS_HOST_REGISTRY_H
