// How Prometheus collects the moved rules' results: the server's own rule file,
// the scrape configuration, and the alert on failed scrapes.

#ifndef ASAP_TOOLS_EXPORT_SERVE_SCRAPES_H
#define ASAP_TOOLS_EXPORT_SERVE_SCRAPES_H

#include "tools/input/Yaml.h"

#include <map>

namespace asap::serve {

inline constexpr const char *scrapeJob = "asap-recorded";
inline constexpr const char *downAlert = "AsapServerDown";

/// Rules that one scrape evaluates, at one time.
struct Scrape {
  struct Recording {
    std::string metric, expr;
    std::map<std::string, std::string> labels;
  };

  /// Of their group in the server's file, and of the target's `instance`.
  std::string name;
  int64_t interval;
  std::vector<Recording> recordings;

  /// `metric`, or a failure while this scrape fails. An alert that reads it
  /// then keeps its state, as when its own query fails.
  std::string spellRead(llvm::StringRef metric) const;
};

std::string spellServerRules(llvm::ArrayRef<Scrape> scrapes);
/// For `prometheus.yml`.
std::string spellScrapeConfig(llvm::ArrayRef<Scrape> scrapes,
                              llvm::StringRef address);
/// For the Prometheus operator, beside `manifest` if there is one.
std::string spellScrapeResource(llvm::ArrayRef<Scrape> scrapes,
                                llvm::StringRef address,
                                const input::Node *manifest);
/// A rule file that is wrapped as `manifest` is, if there is one.
std::string spellDownAlerts(llvm::ArrayRef<Scrape> scrapes,
                            const input::Node *manifest);

} // namespace asap::serve

#endif // ASAP_TOOLS_EXPORT_SERVE_SCRAPES_H
