"""The manual's pages, as its tests read them."""

import os
import re
from pathlib import Path

from conftest import ROOT

DOCS = ROOT / "docs"
FENCE = re.compile(r"^(<!-- not run.*?-->\n)?```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def markdown_files():
    for folder, inner, files in os.walk(ROOT):
        inner[:] = sorted(name for name in inner if name[0] != "." and name not in ("results", "resources"))
        yield from (Path(folder, name) for name in sorted(files) if name.endswith(".md"))


def blocks(page, language=None):
    """The language and text of each block of code that is meant to run."""
    found = FENCE.findall(page.read_text(encoding="utf-8"))
    return [(own, text) for skipped, own, text in found if not skipped and language in (None, own)]


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def name_of(page):
    return page.relative_to(ROOT).as_posix()
