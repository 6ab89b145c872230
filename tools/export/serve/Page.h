// Tells what moves to the server, and the steps to apply and undo that.

#ifndef ASAP_TOOLS_EXPORT_SERVE_PAGE_H
#define ASAP_TOOLS_EXPORT_SERVE_PAGE_H

#include "tools/export/serve/Split.h"

namespace asap::serve {

inline constexpr const char *serverRulesFile = "server-rules.yml";
inline constexpr const char *scrapeFile = "scrape.yml";
inline constexpr const char *scrapeResourceFile = "scrape-resource.yml";

struct Page {
  const Groups &groups;
  llvm::StringRef address;
  /// Each changed rule file, and the input that it replaces.
  std::vector<std::pair<std::string, std::string>> replaced;
  std::string alertFile;

  /// For standard output.
  std::string summarize() const;
  /// As Markdown.
  std::string spell() const;
};

} // namespace asap::serve

#endif // ASAP_TOOLS_EXPORT_SERVE_PAGE_H
