#include "tools/server/Log.h"

#include "dialects/support/Time.h"
#include "tools/report/Terminal.h"

#include <cstdio>
#include <ctime>

namespace asap::server {

void Log::warn(const std::string &text) {
  auto now = std::chrono::steady_clock::now();
  std::lock_guard lock(mutex);
  std::erase_if(recent, [&](const auto &entry) {
    return now - entry.second >= std::chrono::minutes(1);
  });
  if (recent.try_emplace(text, now).second)
    write("warning", text);
}

void Log::write(const char *level, const std::string &text) {
  // Unlike LLVM's stream, this does not end the process if the disk is full.
  std::fprintf(stderr, "%s %s: %s\n",
               formatTime(std::time(nullptr) * 1000).c_str(), level,
               terminal::printable(text).c_str());
}

} // namespace asap::server
