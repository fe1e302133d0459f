"""Join the sections into one HTML file that opens offline."""

import base64
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from survsieve.io.atomic import read_json


def render(folders: Iterable[str | Path], settings: str) -> str:
    chapters: dict[str, dict[str, list[Any]]] = {}
    for folder in map(Path, folders):
        section = read_json(folder / "section.json")
        for block in section["blocks"]:
            if block["kind"] == "figure":
                block["png"] = base64.b64encode((folder / block["file"]).read_bytes()).decode()
        chapter = chapters.setdefault(section["chapter"], {"findings": [], "blocks": []})
        chapter["findings"] += section["findings"]
        chapter["blocks"] += section["blocks"]
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("page.html").render(
        chapters=chapters, settings=settings, version=version("survsieve")
    )
