"""Join the sections into one HTML file that opens offline. Snakemake itself loads this after a failure."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from survsieve.io.atomic import read_json

HERE = Path(__file__).parent
QUESTIONS = {
    "any": "Is there anything beyond the clinical variables?",
    "genes": "Which genes go with the outcome?",
    "signals": "How many different things is that?",
    "unique": "Does any one gene tell what no other does?",
    "prediction": "How well can a new patient be predicted?",
}


@dataclass
class Chapter:
    title: str
    anchor: str
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    answers: dict[str, dict[str, str]] = field(default_factory=dict)  # by question: text and anchor
    findings: list[str] = field(default_factory=list)
    blocks: list[dict[str, Any]] = field(default_factory=list)

    def add(self, folder: Path, section: dict[str, Any]) -> None:
        start = f"{self.anchor}-{len(self.blocks)}"
        for block in section["blocks"]:
            block["anchor"] = f"{self.anchor}-{len(self.blocks)}"
            if block["kind"] == "figure":
                block["png"] = base64.b64encode((folder / block["file"]).read_bytes()).decode()
            self.blocks.append(block)
        for answer in section["answers"]:
            known = self.answers.setdefault(answer["question"], {"text": "", "anchor": start})
            known["text"] = f"{known['text']} {answer['text']}".strip()
        self.warnings += [warning for warning in section["warnings"] if warning not in self.warnings]
        self.findings += section["findings"]

    @property
    def lead(self) -> dict[str, Any] | None:
        return next((block for block in self.blocks if block.get("lead")), None)


def render(folders: Iterable[str | Path], settings: str, failures: Iterable[tuple[str, str]] = ()) -> str:
    """`failures` pairs a chapter's title with why a part of it is missing."""
    chapters: dict[str, Chapter] = {}

    def chapter(title: str) -> Chapter:
        return chapters.setdefault(title, Chapter(title, f"chapter{len(chapters) + 1}"))

    for title, message in failures:
        chapter(title).failures.append(message)
    for folder in map(Path, folders):
        section = read_json(folder / "section.json")
        chapter(section["chapter"]).add(folder, section)
    templates = Environment(
        loader=FileSystemLoader(HERE), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    has_lookup = any(block["kind"] == "lookup" for own in chapters.values() for block in own.blocks)
    scripts = ("dataTables.min.js", "lookup.js") if has_lookup else ()
    return templates.get_template("page.html").render(
        chapters=list(chapters.values()),
        questions=QUESTIONS,
        style=(HERE / "page.css").read_text(encoding="utf-8"),
        scripts=[(HERE / name).read_text(encoding="utf-8") for name in scripts],
        settings=settings,
        version=version("survsieve"),
    )
