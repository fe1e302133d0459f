"""Which of thousands of genes predict survival, and how many of the picks are wrong.

Names load on first use, so that reading a config imports neither Numba nor scikit-learn.
"""

from typing import Any

from survsieve.errors import InputError
from survsieve.lookup import resolve

_PUBLIC = {
    "path": "survsieve.models.api:path",
    "select": "survsieve.selection.api:select",
    "Selector": "survsieve.selection.estimator:Selector",
    "network": "survsieve.networks.api:network",
}
__all__ = ["InputError", *_PUBLIC]


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'survsieve' has no attribute {name!r}")
    return resolve(_PUBLIC[name])
