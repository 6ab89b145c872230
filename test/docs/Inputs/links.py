#!/usr/bin/env python3
"""Checks the links of the manual in a folder, and that its README lists every page."""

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


root = Path(sys.argv[1])
readme, pages = root / "README.md", sorted(root.glob("docs/*.md"))
problems = [f"README.md does not list docs/{page.name}"
            for page in pages if f"docs/{page.name}" not in links(readme)]
count = 0
for page in [readme, *pages]:
    for link in links(page):
        count += 1
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists():
            problems.append(f"{page.name}: no such file: {link}")
        elif anchor and anchor not in anchors(target):
            problems.append(f"{page.name}: no such heading: {link}")
print("\n".join(problems) or f"{count} links resolve")
sys.exit(bool(problems))
