#include "plugins/host/Registry.h"

#include <algorithm>
#include <dlfcn.h>
#include <fstream>
#include <link.h>

namespace fs = std::filesystem;

namespace asap {
namespace {

/// The dynamic loader maps segments without checking that the file holds them,
/// so a half-copied library would end the process with SIGBUS.
bool isTruncated(const fs::path &file) {
  std::ifstream in(file, std::ios::binary | std::ios::ate);
  auto size = static_cast<uint64_t>(in.tellg());
  ElfW(Ehdr) header;
  if (!in.seekg(0).read(reinterpret_cast<char *>(&header), sizeof header) ||
      !std::equal(header.e_ident, header.e_ident + SELFMAG, ELFMAG) ||
      header.e_phentsize != sizeof(ElfW(Phdr)))
    return false; // The loader explains these itself.
  in.seekg(static_cast<std::streamoff>(header.e_phoff));
  for (unsigned i = 0; i < header.e_phnum; ++i) {
    ElfW(Phdr) segment;
    if (!in.read(reinterpret_cast<char *>(&segment), sizeof segment) ||
        segment.p_offset + segment.p_filesz > size)
      return true;
  }
  return false;
}

tl::expected<std::shared_ptr<void>, std::string> open(const fs::path &file) {
  std::error_code error;
  // Given a bare name, dlopen would search the system's folders.
  fs::path path = fs::canonical(file, error);
  if (error)
    return tl::unexpected(error.message());
  if (!fs::is_regular_file(path, error))
    return tl::make_unexpected("it is not a file");
  if (isTruncated(path))
    return tl::make_unexpected("the file is truncated");
  void *handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle)
    return std::shared_ptr<void>(handle, dlclose);
  std::string cause = dlerror();
  if (std::string prefix = path.string() + ": "; cause.starts_with(prefix))
    cause.erase(0, prefix.size());
  return tl::unexpected(cause);
}

} // namespace

tl::expected<void, std::string> Registry::addFolder(const fs::path &folder) {
  std::error_code error;
  std::vector<fs::path> files;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (entry->path().extension() == ".so" &&
        !entry->path().filename().string().starts_with('.'))
      files.push_back(entry->path());
  if (error)
    return tl::unexpected("cannot read family folder '" + folder.string() +
                          "': " + error.message());
  std::ranges::sort(files);
  for (const fs::path &file : files)
    if (auto added = addLibrary(file); !added)
      return added;
  return {};
}

tl::expected<void, std::string> Registry::addLibrary(const fs::path &file) {
  auto refuse = [&](const std::string &cause) {
    return tl::unexpected("cannot load family library '" + file.string() +
                          "': " + cause);
  };
  auto handle = open(file);
  if (!handle)
    return refuse(handle.error());
  auto describe = reinterpret_cast<decltype(&asapLibrary)>(
      dlsym(handle->get(), "asapLibrary"));
  if (!describe)
    return refuse("it does not export asapLibrary, so it is no ASAP plugin");
  const AsapLibrary *library = describe();
  if (library && library->abiVersion != ASAP_ABI_VERSION)
    return refuse("it was built for ABI version " +
                  std::to_string(library->abiVersion) +
                  ", and this ASAP needs version " +
                  std::to_string(ASAP_ABI_VERSION) + ": rebuild it");
  if (!library || library->familyCount == 0 || !library->families)
    return refuse("it has no families");

  decltype(entries) added;
  for (uint32_t i = 0; i < library->familyCount; ++i) {
    auto family = Family::create(library->families[i], *handle);
    if (!family)
      return refuse(family.error());
    std::string name(family->name());
    if (auto other = entries.find(name); other != entries.end()) {
      if (other->second.library == library)
        return {};
      return refuse("family '" + name + "' is already defined by '" +
                    other->second.file.string() + "'");
    }
    if (!added.emplace(name, Entry{std::move(*family), file, library}).second)
      return refuse("it defines family '" + name + "' twice");
  }
  entries.merge(added);
  return {};
}

const Family *Registry::find(std::string_view name) const {
  auto found = entries.find(name);
  return found == entries.end() ? nullptr : &found->second.family;
}

std::vector<const Family *> Registry::families() const {
  std::vector<const Family *> result;
  result.reserve(entries.size());
  for (const auto &[name, entry] : entries)
    result.push_back(&entry.family);
  return result;
}

} // namespace asap
