"""Random streams named by what they are for, so that no result depends on the order of the work."""

import hashlib
import json

import numpy as np

from survsieve.errors import InputError


def stream(seed: int, *purpose: object) -> np.random.Generator:
    """A generator that depends on the seed and on the JSON values that describe its purpose."""
    if not isinstance(seed, int | float | np.integer) or seed % 1:
        raise InputError(f"seed must be a whole number, not {seed!r}: results always follow from a seed")
    text = json.dumps([int(seed), *purpose], sort_keys=True, default=int)
    return np.random.default_rng(int.from_bytes(hashlib.sha256(text.encode()).digest()))
