#include "tools/report/Html.h"

#include "passes/select/explain/Quantities.h"
#include "tools/report/Terminal.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace asap::html {

#include "tools/report/Style.inc"

Html opening(StringRef title, StringRef moreStyle) {
  return "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
         "<meta name=\"viewport\" content=\"width=device-width\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src "
         "'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n" +
         element("title", escaped(title)) + '\n' +
         element("style", pageStyle + moreStyle.str()) + '\n';
}

Html escaped(StringRef text) {
  Html html;
  llvm::raw_string_ostream os(html);
  llvm::printHTMLEscaped(terminal::printable(text), os);
  return html;
}

Html element(StringRef tag, const Html &content, StringRef classes) {
  return formatv("<{0}{1}>{2}</{0}>", tag,
                 classes.empty() ? "" : " class=\"" + classes.str() + '"',
                 content);
}

/// `wrap` makes a whole table or list of some rows.
static Html folded(ArrayRef<Html> rows, function_ref<Html(const Html &)> wrap,
                   size_t shown = maxRows) {
  Html html = wrap(llvm::join(rows.take_front(shown), "\n"));
  if (rows.size() > shown)
    html += element(
        "details",
        element("summary", words::count(rows.size() - shown, "more", "more")) +
            wrap(llvm::join(rows.drop_front(shown), "\n")));
  return html;
}

Html list(ArrayRef<Html> items) {
  return folded(llvm::map_to_vector(
                    items, [](const Html &i) { return element("li", i); }),
                [](const Html &rows) { return element("ul", rows); });
}

Html row(ArrayRef<Html> cells, StringRef tag) {
  Html html;
  for (const Html &cell : cells)
    html += element(tag, cell);
  return element("tr", html);
}

Html table(StringRef name, ArrayRef<Html> headings, ArrayRef<Html> rows,
           size_t shown) {
  return folded(
      rows,
      [&](const Html &body) {
        return element("table", row(headings, "th") + body, name);
      },
      shown);
}

Html section(StringRef heading, const Html &content, StringRef classes) {
  return element("section", element("h2", heading.str()) + content, classes) +
         '\n';
}

Html bar(StringRef name, double share) {
  return formatv("<div class=\"{0}\" style=\"width:{1:f1}%\"></div>", name,
                 100 * share);
}

} // namespace asap::html
