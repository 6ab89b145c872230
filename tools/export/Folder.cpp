#include "tools/export/Folder.h"

#include "tools/support/Files.h"
#include "tools/support/InputFiles.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>

namespace fs = std::filesystem;

namespace asap {
namespace {

bool isThere(const fs::path &path) {
  return fs::exists(fs::symlink_status(path));
}

/// Only files inside the folder, whatever its list says.
std::set<std::string> filesOfEarlierExport(const fs::path &folder) {
  std::set<std::string> names;
  std::ifstream list(folder / exportListName);
  if (list)
    names.insert(exportListName);
  for (std::string line; std::getline(list, line);) {
    fs::path name = llvm::StringRef(line).rtrim('\r').str();
    if (name.is_relative() && !llvm::is_contained(name, "..") &&
        isThere(folder / name) && !fs::is_directory(folder / name))
      names.insert(name);
  }
  return names;
}

void stage(const fs::path &path, const std::string &text) {
  fs::create_directories(path.parent_path());
  if (std::error_code error = writeFile(path, [&](llvm::raw_ostream &os) {
        os << text;
        return true;
      }))
    throw fs::filesystem_error("", path, error);
}

/// Holds signals back while it lives, so that an interrupt does not leave some
/// files old and some new.
class Uninterrupted {
public:
  Uninterrupted() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
  }
  ~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

private:
  sigset_t before;
};

/// Changes to the file system, which are undone unless they are kept.
class Changes {
public:
  ~Changes() {
    std::error_code ignored;
    for (auto &[from, to] : llvm::reverse(moves))
      fs::rename(to, from, ignored);
    fs::remove_all(scratch, ignored);
    for (const fs::path &folder : llvm::reverse(folders))
      fs::remove(folder, ignored);
  }

  void makeFolder(const fs::path &folder) {
    if (folder.empty() || fs::is_directory(folder))
      return;
    makeFolder(folder.parent_path());
    if (fs::create_directory(folder))
      folders.push_back(folder);
  }

  /// A folder that is removed either way.
  const fs::path &makeScratch(const fs::path &inside) {
    llvm::SmallString<128> path;
    if (std::error_code error = llvm::sys::fs::createUniqueDirectory(
            fs::absolute(inside / ".asap-writing").string(), path))
      throw fs::filesystem_error("", inside, error);
    return scratch = path.c_str();
  }

  void move(const fs::path &from, const fs::path &to) {
    makeFolder(to.parent_path());
    fs::rename(from, to);
    moves.emplace_back(from, to);
  }

  void keep() {
    moves.clear();
    folders.clear();
  }

private:
  fs::path scratch;
  std::vector<fs::path> folders;
  std::vector<std::pair<fs::path, fs::path>> moves;
};

} // namespace

tl::expected<void, std::string>
writeExport(const std::string &folderName,
            const std::map<std::string, std::string> &given) try {
  fs::path folder = folderName;
  std::map<std::string, std::string> files = given;
  files[exportListName] =
      llvm::join(llvm::make_first_range(given), "\n") + "\n";

  Uninterrupted uninterrupted;
  Changes changes;
  changes.makeFolder(folder);
  std::set<std::string> earlier = filesOfEarlierExport(folder);
  for (const std::string &name : llvm::make_first_range(files))
    if (isThere(folder / name) && !earlier.contains(name))
      return tl::unexpected("'" + (folder / name).string() +
                            "' is in the way, and no export wrote it: move it, "
                            "or name another folder");

  for (const std::string &name : earlier)
    if (refuseIfInput(folder / name))
      return tl::unexpected("'" + (folder / name).string() +
                            "' is one of this command's inputs: name another "
                            "folder");

  const fs::path &scratch = changes.makeScratch(folder);
  for (const auto &[name, text] : files)
    stage(scratch / "new" / name, text);
  for (const std::string &name : earlier)
    changes.move(folder / name, scratch / "old" / name);
  for (const std::string &name : llvm::make_first_range(files))
    changes.move(scratch / "new" / name, folder / name);
  changes.keep();

  // Only an empty folder can be removed.
  std::error_code ignored;
  for (fs::path name : earlier)
    while (!(name = name.parent_path()).empty() &&
           !fs::is_symlink(folder / name, ignored))
      fs::remove(folder / name, ignored);
  return {};
} catch (const fs::filesystem_error &error) {
  return tl::unexpected("cannot write to '" + folderName +
                        "': " + error.code().message());
}

} // namespace asap
