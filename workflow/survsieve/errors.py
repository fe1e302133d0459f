"""The one error that users are meant to read, and that error as a result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

Result = TypeVar("Result")


class InputError(ValueError):
    """A config, file or data set cannot be used; the message names the cause."""


@dataclass(frozen=True)
class Failure:
    """Stands where a replicate, a fold or a rerun has no result."""

    reason: str


def attempt(function: Callable[..., Result], *arguments: Any) -> Result | Failure:
    try:
        return function(*arguments)
    except InputError as error:
        return Failure(str(error))
