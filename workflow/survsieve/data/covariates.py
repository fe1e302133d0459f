"""The one coding of a clinical column as numbers, the same for the samples that taught it and for any others."""

import unicodedata
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from survsieve.data.arrays import Floats
from survsieve.errors import InputError


def folded(text: str) -> str:
    """The form in which names and values are compared: letter case, spacing and 1 against 1.0 do not count."""
    plain = " ".join(unicodedata.normalize("NFKC", text).split()).casefold()
    whole, point, fraction = plain.partition(".")
    return whole if point and whole.lstrip("-").isdigit() and not fraction.strip("0") else plain


@dataclass(frozen=True)
class Covariate:
    """Numbers enter as they are; categories become indicators against the first level."""

    name: str
    levels: tuple[str, ...] = ()  # none for numbers
    merged: tuple[
        tuple[str, str], ...
    ] = ()  # values too rare to estimate, each with the level that it joined

    @classmethod
    def of(cls, name: str, values: Any) -> Self:
        import pandas as pd  # slow to load, and most simulation jobs never get here

        present = pd.Series(values).dropna().infer_objects()
        if pd.api.types.is_numeric_dtype(present):
            return cls(name)
        return cls(name, tuple(map(str, pd.Categorical(present).categories)))

    @property
    def columns(self) -> list[str]:
        return [f"{self.name}: {level}" for level in self.levels[1:]] if self.levels else [self.name]

    def encode(self, values: Any) -> Floats:
        """A row per value; NaN where it is missing, or is none of the levels."""
        import pandas as pd

        cells = pd.Series(values, dtype=object)
        if not self.levels:
            numbers = pd.to_numeric(cells, errors="coerce").to_numpy(float)
            if len(words := cells[np.isnan(numbers) & cells.notna()]):
                raise InputError(f"{self.name} must hold numbers, not {words.iloc[0]!r}")
            return numbers[:, None]
        meanings = [*self.merged, *((level, level) for level in self.levels)]
        place = {level: code for code, level in enumerate(self.levels)}
        known = {spell(value): place[level] for spell in (folded, str) for value, level in meanings}
        codes = cells.map(lambda cell: known.get(str(cell), known.get(folded(str(cell)))), na_action="ignore")
        position = codes.to_numpy(float, na_value=np.nan)[:, None]
        return np.where(np.isnan(position), np.nan, position == np.arange(1, len(self.levels)))
