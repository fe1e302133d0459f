"""Progress bars."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Sequence[Item], description: str) -> Iterable[Item]:
    """Show progress on the terminal once a loop has run for a few seconds."""
    from tqdm import tqdm  # light jobs do not pay for it

    interval = 1 if os.isatty(2) else 30
    return tqdm(items, desc=description, file=sys.__stderr__, delay=5, mininterval=interval, leave=False)
