"""One part of the report: a folder of figures, with their order and text in section.json."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from survsieve.io.atomic import write_json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_ROWS = 300
Question = Literal["cohort", "any", "genes", "signals", "unique", "prediction"]


def number(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return str(value)


class Section:
    """All text is plain: the page escapes it. Sections of one `chapter` stand together under that title."""

    def __init__(self, folder: str | Path, chapter: str) -> None:
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._content: dict[str, Any] = {"chapter": chapter, "findings": [], "blocks": []}
        self._content |= {"answers": [], "warnings": [], "methods": []}

    def finding(self, text: str) -> None:
        """A sentence for the top of the report."""
        self._content["findings"].append(text)

    def answer(self, question: Question, text: str) -> None:
        """A plain sentence or two for the first screen, on who is in a cohort or one of its five questions."""
        self._content["answers"].append({"question": question, "text": text})

    def warning(self, text: str) -> None:
        """What undermines the answers, and so stands before them."""
        self._content["warnings"].append(text)

    def methods(self, text: str, **references: str) -> None:
        """A paragraph of the Methods text. It cites by {key}, a key of `references` or of the common ones."""
        self._content["methods"].append({"text": text, "references": references})

    def heading(self, text: str) -> None:
        self._add("heading", text=text)

    def text(self, text: str) -> None:
        self._add("text", text=text)

    def table(self, table: pd.DataFrame, caption: str, folded: bool = False) -> None:
        """A folded table opens on a click."""
        if len(table) > MAX_ROWS:
            caption += f" The first {MAX_ROWS} of {len(table):,} rows; the TSV file has all."
        rows = [[number(value) for value in row] for row in table.head(MAX_ROWS).itertuples(index=False)]
        self._add(
            "table", columns=[str(name) for name in table.columns], rows=rows, caption=caption, folded=folded
        )

    def lookup(self, table: pd.DataFrame, caption: str) -> None:
        """A table of any length, which the reader can search and sort."""
        columns, cells = [], []
        for title, values in table.items():
            numeric = pd.api.types.is_float_dtype(values)
            columns.append({"title": title, "numeric": numeric})
            rounded = (float(f"{value:.4g}") if math.isfinite(value) else None for value in values)
            cells.append(list(rounded) if numeric else values.fillna("").astype(str).tolist())
        self._add("lookup", columns=columns, rows=list(zip(*cells, strict=True)), caption=caption)

    def references(self, entries: Sequence[str]) -> None:
        self._add("references", entries=list(entries))

    def figure(self, figure: "Figure", name: str, caption: str, lead: bool = False) -> None:
        """Saved as name.png and name.pdf, without dates, so that equal results give equal files.

        A cohort's first `lead` figure also stands on the first screen.
        """
        figure.savefig(self.folder / f"{name}.png")
        figure.set_layout_engine("none")
        figure.savefig(self.folder / f"{name}.pdf", metadata={"CreationDate": None})
        self._add("figure", file=f"{name}.png", caption=caption, lead=lead)

    def save(self) -> None:
        write_json(self.folder / "section.json", self._content)

    def _add(self, kind: str, **fields: Any) -> None:
        self._content["blocks"].append({"kind": kind, **fields})
