// Reads Prometheus's query logs, a line at a time. All the logs among the
// inputs are one stream of traffic, since a log is often rotated.

#ifndef ASAP_TOOLS_INPUT_QUERYLOG_H
#define ASAP_TOOLS_INPUT_QUERYLOG_H

#include "tools/input/Builder.h"
#include "tools/traffic/Traffic.h"

namespace asap::input {

class QueryLogs {
public:
  /// Whether any line of `head`, the start of a file, is an entry of a log.
  static bool isLog(llvm::StringRef head);

  /// Call `take` with each piece of a log in turn, between these two.
  void open(const std::string &path);
  void take(llvm::StringRef piece);
  void close(Messages &messages);

  /// Call once the rule files are read: a group that is an input is left out.
  /// `defaultsOf` gives the settings for a log's path.
  void addQueries(llvm::function_ref<Settings(const std::string &)> defaultsOf,
                  Builder &builder) const;

private:
  struct Skipped {
    size_t count = 0, firstLine = 0;
  };
  /// Of the log that is open.
  struct Progress {
    std::string line;
    size_t lineNumber = 0;
    Skipped broken, foreign;
  };

  void endLine();

  traffic::Traffic learned{traffic::Traffic::Limits()};
  std::vector<std::string> paths;
  Progress progress;
};

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_QUERYLOG_H
