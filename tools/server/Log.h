// The server's lines for its operator, on standard error.

#ifndef ASAP_TOOLS_SERVER_LOG_H
#define ASAP_TOOLS_SERVER_LOG_H

#include <chrono>
#include <map>
#include <mutex>
#include <string>

namespace asap::server {

/// Writes `TIME LEVEL: TEXT`, from any thread.
class Log {
public:
  void info(const std::string &text) { write("info", text); }
  /// The same warning is written at most once a minute.
  void warn(const std::string &text);

private:
  static void write(const char *level, const std::string &text);

  std::mutex mutex;
  std::map<std::string, std::chrono::steady_clock::time_point> recent;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_LOG_H
