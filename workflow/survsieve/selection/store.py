"""Fits on disk, between the job that makes them and the jobs that read them."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from survsieve.job import atomic
from survsieve.selection.choice import Arrays


def save_fits(file: str | Path, fits: Sequence[Arrays | str]) -> None:
    """A failed fit is given as its reason. Arrays of one key are joined, since each zip member costs time."""
    done = [fit for fit in fits if not isinstance(fit, str)]
    members: Arrays = {"status": np.array([fit if isinstance(fit, str) else "ok" for fit in fits])}
    for key in done[0] if done else ():
        members[f"values.{key}"] = np.concatenate([fit[key].ravel() for fit in done])
        members[f"shapes.{key}"] = np.array([fit[key].shape for fit in done], dtype=np.int64)
    with atomic(file) as partial, partial.open("wb") as handle:
        np.savez_compressed(handle, allow_pickle=False, **members)


def load_fits(file: str | Path) -> list[Arrays | str]:
    with np.load(file) as members:
        status = members["status"].tolist()
        done: list[Arrays] = [{} for _ in range(status.count("ok"))]
        for key in (name.removeprefix("values.") for name in members if name.startswith("values.")):
            values, start = members[f"values.{key}"], 0
            for fit, shape in zip(done, members[f"shapes.{key}"].tolist(), strict=True):
                fit[key] = values[start : start + math.prod(shape)].reshape(shape)
                start += math.prod(shape)
    remaining = iter(done)
    return [next(remaining) if reason == "ok" else reason for reason in status]


def load_fit(file: str | Path) -> Arrays:
    """A cohort's one fit."""
    (fit,) = load_fits(file)
    assert not isinstance(fit, str)
    return fit
