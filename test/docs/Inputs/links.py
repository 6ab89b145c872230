#!/usr/bin/env python3
"""Checks the links of the manual in a folder, and that its index lists every page.

A link must stay within what is installed: the README, the changelog and docs/.
"""

import re
import sys
from pathlib import Path


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in targets if "://" not in target]


root = Path(sys.argv[1]).resolve()
docs, index = root / "docs", root / "docs" / "README.md"
top_pages, pages = [root / "README.md", root / "CHANGELOG.md"], sorted(docs.glob("**/*.md"))
problems = [f"the index does not list {page.relative_to(docs)}" for page in pages
            if page != index and str(page.relative_to(docs)) not in links(index)]
count = 0
for page in top_pages + pages:
    for link in links(page):
        count += 1
        path, _, anchor = link.partition("#")
        target, name = (page.parent / path).resolve() if path else page, page.relative_to(root)
        if not target.exists():
            problems.append(f"{name}: no such file: {link}")
        elif target not in top_pages and not target.is_relative_to(docs):
            problems.append(f"{name}: not an installed file: {link}")
        elif anchor and anchor not in anchors(target):
            problems.append(f"{name}: no such heading: {link}")
print("\n".join(problems) or f"{count} links resolve")
sys.exit(bool(problems))
