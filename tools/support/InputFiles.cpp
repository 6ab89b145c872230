#include "tools/support/InputFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <filesystem>
#include <link.h>
#include <set>

using namespace llvm;
namespace fs = std::filesystem;

namespace asap {
namespace {

struct InputCategory : std::error_category {
  const char *name() const noexcept override { return "asap.input"; }
  std::string message(int) const override {
    return "it is one of this command's inputs; write to another file";
  }
};

std::set<sys::fs::UniqueID> &protectedFiles() {
  static std::set<sys::fs::UniqueID> files;
  return files;
}

void protectFile(const fs::path &path) {
  sys::fs::file_status status;
  if (sys::fs::status(path.c_str(), status) ||
      !sys::fs::is_regular_file(status) ||
      !protectedFiles().insert(status.getUniqueID()).second ||
      path.extension() != ".pdll")
    return;
  if (auto text = MemoryBuffer::getFile(path.c_str()))
    for (StringRef line : split((*text)->getBuffer(), '\n'))
      if (line.ltrim().starts_with("#include"))
        protectFile(path.parent_path() /
                    line.split('"').second.split('"').first.str());
}

bool isLoadedLibrary(sys::fs::UniqueID file) {
  auto isSame = [](dl_phdr_info *library, size_t, void *wanted) -> int {
    sys::fs::UniqueID id;
    return !sys::fs::getUniqueID(library->dlpi_name, id) &&
           id == *static_cast<sys::fs::UniqueID *>(wanted);
  };
  return dl_iterate_phdr(isSame, &file) != 0;
}

} // namespace

void protectInput(const std::string &path) {
  protectFile(path == "-" ? "/dev/stdin" : path);
  // What cannot be listed is reported by whoever reads it.
  std::error_code error;
  for (fs::recursive_directory_iterator entry(path, error), end;
       !error && entry != end; entry.increment(error))
    if (entry->path().filename().string().starts_with('.'))
      entry.disable_recursion_pending();
    else
      protectFile(entry->path());
}

std::error_code refuseIfInput(const std::string &path) {
  static const InputCategory category;
  sys::fs::UniqueID id;
  if (!sys::fs::getUniqueID(path, id) &&
      (protectedFiles().contains(id) || isLoadedLibrary(id)))
    return {1, category};
  return {};
}

} // namespace asap
