"""`survsieve.select`."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from survsieve.config.methods import Method
from survsieve.data import Ints, make_dataset
from survsieve.selection.choice import Choice
from survsieve.selection.fits import Fit
from survsieve.selection.registry import parse_method
from survsieve.selection.run import choose, run_fit

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Selection:
    method: Method
    choice: Choice
    fit: Fit
    names: NDArray[np.str_] | None = None  # of all features
    case: str | None = None  # binomial: the class that a direction of +1 points to

    @property
    def selected(self) -> Ints:
        """Column positions, in increasing order."""
        return np.sort(self.choice.selected).astype(np.int64)

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row per selected feature, the strongest evidence first."""
        import pandas as pd  # slow to load, and a loop over data sets rarely wants it

        choice = self.choice
        features = choice.selected if self.names is None else self.names[choice.selected]
        return pd.DataFrame({"feature": features, **choice.evidence, "direction": choice.direction})

    @cached_property
    def groups(self) -> "pd.DataFrame":
        """A row per group of near copies that holds a signal which no one member can claim (crt only)."""
        import pandas as pd

        rows = [
            ((g.members if self.names is None else self.names[g.members]).tolist(), g.q_value, g.direction)
            for g in self.choice.groups
        ]
        return pd.DataFrame(rows, columns=["features", "q_value", "direction"])

    @cached_property
    def runners_up(self) -> "pd.DataFrame":
        """If the list is empty, the features that came closest to it (crt only). They are no findings."""
        import pandas as pd

        return pd.DataFrame({"feature": self._closest, "q_value": list(self.choice.runners_up.values())})

    @property
    def _closest(self) -> list[Any]:
        return [j if self.names is None else str(self.names[j]) for j in self.choice.runners_up]

    @property
    def note(self) -> str:
        """Why the list is empty, or else what it guarantees."""
        if len(self.choice.selected):
            return self.method.guarantee
        closest = ", ".join(map(str, self._closest))
        return self.choice.why_empty + (f" Closest: {closest}." if closest else "")

    def __repr__(self) -> str:
        groups = f" and {len(self.choice.groups)} groups" if self.choice.groups else ""
        case = f"; the case is {self.case}" if self.case else ""
        return f"Selection({self.method.name}: {len(self.selected)} features{groups}{case}. {self.note})"


def select(
    X: Any,
    y: Any,
    method: str = "crt",
    *,
    family: str = "cox",
    ties: str = "breslow",
    adjust: Any = None,
    strata: Any = None,
    entry: Any = None,
    case: Any = None,
    seed: int = 1,
    **settings: Any,
) -> Selection:
    """Select features with one method.

    Parameters
    ----------
    X : array or DataFrame, samples x features
    y : array
        For Cox, `sksurv.util.Surv.from_arrays(event, time)`; else a vector.
    method : str
        Any method of the config.
    family : "cox", "gaussian" or "binomial"
    ties : "breslow" or "efron"
    adjust : array or DataFrame, optional
        Columns that are always in the model and never penalized; text becomes indicators.
    strata : array or DataFrame, optional
        Labels of groups that each get their own baseline.
    entry : array, optional
        Cox: the time from which each sample was at risk.
    case : optional
        Binomial: the label of the cases. Text needs it, unless y is an ordered Categorical.
    seed : int
    **settings
        The method's keys, as in a config, such as `fdr`.

    Returns
    -------
    Selection
        `selected` holds column positions, `table` the evidence, and `note` the guarantee. For crt, `z` and
        `direction` hold the other features fixed, `own_z` does not, and `reversed` marks opposite signs.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(100, 20))
    >>> select(X, X[:, 3] - X[:, 7], family="gaussian", fdr=0.05).selected
    array([3, 7])
    """
    rule = parse_method({"method": method, **settings})
    data = make_dataset(X, y, family, adjust, strata, ties, entry=entry, case=case)
    rule.require_family(family)
    fit = run_fit(data, rule.fit, seed)
    return Selection(rule, choose(fit, rule), fit, data.features, getattr(data.outcome, "case", None))
