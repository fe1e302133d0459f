"""Which of thousands of genes predict survival, and how many of the picks are wrong.

Names load on first use, so that reading a config imports neither Numba nor scikit-learn.
"""

from typing import TYPE_CHECKING

from survsieve.errors import InputError
from survsieve.lookup import lazy

__all__ = ["InputError", "RiskModel", "Selector", "associate", "network", "path", "select", "signals"]

if TYPE_CHECKING:
    from survsieve.association.api import associate
    from survsieve.association.signals.api import signals
    from survsieve.models.api import path
    from survsieve.networks.api import network
    from survsieve.prediction.estimator import RiskModel
    from survsieve.selection.api import select
    from survsieve.selection.estimator import Selector
else:
    __getattr__, __dir__ = lazy(
        globals(),
        "survsieve.association.api:associate",
        "survsieve.association.signals.api:signals",
        "survsieve.models.api:path",
        "survsieve.networks.api:network",
        "survsieve.prediction.estimator:RiskModel",
        "survsieve.selection.api:select",
        "survsieve.selection.estimator:Selector",
    )
