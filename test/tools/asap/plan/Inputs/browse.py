"""Opens a report in headless Chromium, uses it, and prints what it then shows.

Usage: browse.py REPORT SEARCH [CHROMIUM FLAG...]

It searches the explorer for SEARCH, and clicks the first query that is left.
"""

import json
import pathlib
import sys

sys.dont_write_bytecode = True
sys.path.append(str(pathlib.Path(__file__).resolve().parents[4] / "Inputs"))
import browser  # noqa: E402

USER = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent);
const seen = {boxes_at_first: all("#detail svg rect").length};
const search = document.getElementById("search");
search.value = %s;
search.dispatchEvent(new Event("input"));
const found = all("#queries a").filter(link => link.offsetParent);
addEventListener("hashchange", () => {
  const width = node => node.getBBox().width;
  const overflows = text => width(text) > width(text.parentNode.querySelector("rect"));
  Object.assign(seen, {
    title: document.title,
    headline: texts("h1")[0],
    headings: texts("h2"),
    items: texts("section > ul > li"),
    stores: texts(".stores code"),
    tags: [...new Set(all("main *").map(node => node.localName))].sort(),
    loaded: performance.getEntriesByType("resource").length,
    background: getComputedStyle(document.body).backgroundColor,
    scrolls_sideways: document.body.scrollWidth > innerWidth,
    listed: all("#queries a").length,
    found: found.length,
    picked: texts("#detail h3")[0],
    text: texts("#detail pre")[0],
    boxes: all("#detail svg g").map(box => [box.getAttribute("class"), box.firstChild.textContent]),
    overflowing: all("#detail svg text").filter(overflows).length,
    candidates: all("#detail tr[class]").map(row => [row.className, row.lastChild.textContent]),
  });
  document.body.appendChild(document.createElement("output")).append(JSON.stringify(seen));
});
found[0].click();
</script>"""

report, wanted, *flags = sys.argv[1:]
print(browser.observe(pathlib.Path(report).read_bytes(), USER % json.dumps(wanted), flags))
