// The markup and the style that the report and the server's status page share.

#ifndef ASAP_TOOLS_REPORT_HTML_H
#define ASAP_TOOLS_REPORT_HTML_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace asap::html {

/// Markup. Users' text becomes it only through `escaped`.
using Html = std::string;

/// A longer table or list folds the rest away.
inline constexpr size_t maxRows = 8;

/// All that comes before a page's content. The page can load nothing.
Html opening(llvm::StringRef title, llvm::StringRef moreStyle);

Html escaped(llvm::StringRef text);
Html element(llvm::StringRef tag, const Html &content,
             llvm::StringRef classes = "");
Html list(llvm::ArrayRef<Html> items);
Html row(llvm::ArrayRef<Html> cells, llvm::StringRef tag = "td");
Html table(llvm::StringRef name, llvm::ArrayRef<Html> headings,
           llvm::ArrayRef<Html> rows, size_t shown = maxRows);
Html section(llvm::StringRef heading, const Html &content,
             llvm::StringRef classes = "");
/// A bar of the class `before` or `after`, which fills `share` of the width.
Html bar(llvm::StringRef name, double share);

} // namespace asap::html

#endif // ASAP_TOOLS_REPORT_HTML_H
