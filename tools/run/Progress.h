// A line on standard error that says how far a long run has come.

#ifndef ASAP_TOOLS_RUN_PROGRESS_H
#define ASAP_TOOLS_RUN_PROGRESS_H

#include <chrono>
#include <llvm/Support/raw_ostream.h>

namespace asap::run {

/// Shows nothing unless standard error is a terminal and the run takes a while.
class Progress {
public:
  Progress() = default;
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() { clear(); }

  void show(llvm::StringRef what, bool backfilling, double share) {
    if (!onTerminal || Clock::now() < nextUpdate)
      return;
    nextUpdate = Clock::now() + std::chrono::milliseconds(200);
    // Results may go to the same terminal.
    llvm::outs().flush();
    llvm::errs() << eraseLine << what << ": "
                 << (backfilling ? "loading history" : "replaying") << ", "
                 << int(share * 100) << '%';
    shown = true;
  }

  void clear() {
    if (std::exchange(shown, false))
      llvm::errs() << eraseLine;
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr const char *eraseLine = "\r\033[K";

  bool onTerminal = llvm::errs().is_displayed(), shown = false;
  Clock::time_point nextUpdate = Clock::now() + std::chrono::milliseconds(500);
};

} // namespace asap::run

#endif // ASAP_TOOLS_RUN_PROGRESS_H
