"""The costly part of a method, as a result and as a file between jobs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from survsieve.errors import Failure
from survsieve.io.atomic import atomic
from survsieve.lookup import resolve


@dataclass(frozen=True)
class Fit:
    """Fields hold arrays and numbers. Those that default to None are details, for tables and figures only."""

    @property
    def details(self) -> dict[str, Any]:
        optional = (own.name for own in fields(self) if own.default is None)
        return {name: value for name in optional if (value := getattr(self, name)) is not None}

    def brief(self) -> Self:
        """Without details, as simulations and reruns store it."""
        return replace(self, **dict.fromkeys(self.details))


def save_fits(file: str | Path, fits: Sequence[Fit | Failure]) -> None:
    """Fits of one type. The values of a field are joined, since each zip member costs time."""
    done = [fit for fit in fits if isinstance(fit, Fit)]
    members: dict[str, Any] = {"failures": [fit.reason if isinstance(fit, Failure) else "" for fit in fits]}
    if done:
        members["type"] = f"{type(done[0]).__module__.removeprefix('survsieve.')}:{type(done[0]).__name__}"
        for name in (name for name, value in vars(done[0]).items() if value is not None):
            values = [np.asarray(getattr(fit, name)) for fit in done]
            members[f"values.{name}"] = np.concatenate([own.ravel() for own in values])
            members[f"shapes.{name}"] = np.array([own.shape for own in values], dtype=np.int64)
    with atomic(file) as partial, partial.open("wb") as handle:
        np.savez_compressed(handle, allow_pickle=False, **members)


def load_fits(file: str | Path) -> list[Any]:
    """Each a `Fit` of the type that was saved, or a `Failure`."""
    with np.load(file) as members:
        failures = members["failures"].tolist()
        done: list[dict[str, Any]] = [{} for _ in range(failures.count(""))]
        for name in (key.removeprefix("values.") for key in members if key.startswith("values.")):
            values, start = members[f"values.{name}"], 0
            for fit, shape in zip(done, members[f"shapes.{name}"].tolist(), strict=True):
                fit[name] = values[start : start + math.prod(shape)].reshape(shape)[()]
                start += math.prod(shape)
        kind: Any = done and resolve(f"survsieve.{members['type']}")
    remaining = (kind(**fit) for fit in done)
    return [Failure(reason) if reason else next(remaining) for reason in failures]
