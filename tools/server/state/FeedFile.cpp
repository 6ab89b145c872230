// A feed's state on disk: one file, which is replaced whole. It only spares
// reading history again, so a file that is in any doubt is passed over.

#include "tools/runtime/storage/StateFile.h"
#include "tools/server/state/Feed.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SHA256.h"

#include <filesystem>

namespace asap::server {

static std::string digestOf(llvm::StringRef text) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text)),
                     /*LowerCase=*/true)
      .substr(0, 32);
}

std::string Feed::filePath() const {
  return link.options.stateFolder + "/" + digestOf(spec.selector.spell()) +
         std::string(feedExtension);
}

static std::string ownerOf(const Link &link, const FeedSpec &spec) {
  return digestOf(link.options.identity + "\n" + spec.selector.spell());
}

void Feed::removeFile() {
  std::error_code ignored;
  if (!link.options.stateFolder.empty())
    std::filesystem::remove(filePath(), ignored);
}

void Feed::load(int64_t now) {
  std::error_code ignored;
  if (link.options.stateFolder.empty() ||
      !std::filesystem::exists(filePath(), ignored))
    return;
  auto note = runtime::loadState(*storage, filePath());
  if (!note)
    return startAgain("its state file is of no use: " + note.error());

  auto parsed = llvm::expectedToOptional(llvm::json::parse(*note));
  llvm::json::Path::Root root;
  llvm::json::Value fields = parsed.value_or(nullptr);
  llvm::json::ObjectMapper read(fields, root);
  std::string owner;
  Span saved{};
  if (!read || !read.map("owner", owner) || owner != ownerOf(link, spec) ||
      !read.map("start", saved.start) || !read.map("end", saved.end) ||
      !read.map("settled", settled))
    return startAgain("its state file is of another upstream or tenant");
  if (saved.start > now - spec.span || settled > now)
    return startAgain("its state file covers other times");
  covered = saved;
  isFirstFill = false;
  settled = std::max(saved.start, std::min(settled, saved.end - lateness));
  link.inform("loaded the state of " + spec.selector.spell());
}

void Feed::save(bool isLast) {
  std::unique_lock lock(mutex, std::defer_lock);
  if (isLast)
    lock.lock();
  if (link.options.stateFolder.empty() || !(lock || lock.try_lock()) ||
      !covered || savedRead == readsBegun ||
      !(isLast || (isReady && link.steadyNow() >= nextSave)))
    return;
  // After a kill, at most a 24th of the history is read again.
  nextSave = link.steadyNow() + std::max(10 * msPerMinute, spec.span / 24);
  FeedView held = view();
  uint64_t read = readsBegun;
  lock.unlock();

  llvm::json::Value note = llvm::json::Object{{"owner", ownerOf(link, spec)},
                                              {"start", held.covered.start},
                                              {"end", held.covered.end},
                                              {"settled", held.settled}};
  auto saved = runtime::saveState(held.snapshot, filePath(),
                                  llvm::formatv("{0}", note).str());
  lock.lock();
  // What was written may have been found wrong meanwhile.
  if (!covered || (!isReady && !isLast))
    removeFile();
  else if (saved)
    savedRead = read;
  if (!saved)
    nextSave = link.steadyNow() + 10 * msPerMinute;
  std::lock_guard reportLock(reportMutex);
  if (!saved && published.diskProblem.empty())
    link.warn("cannot save the state of " + spec.selector.spell() + ": " +
              saved.error());
  published.diskProblem = saved ? "" : saved.error();
}

} // namespace asap::server
