"""`survsieve.Selector`."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from survsieve.data import Bools
from survsieve.data.arrays import require_unmasked
from survsieve.data.outcomes.families import family_of
from survsieve.errors import InputError
from survsieve.selection.api import select


class Selector(SelectorMixin, BaseEstimator):
    """`survsieve.select` as a scikit-learn feature selector.

    Parameters
    ----------
    method, ties, case, seed
        As in `select`.
    family : str
        With "auto", a structured y is a survival outcome, one with two values is binary and other numbers are
        continuous; a few whole numbers could be classes, and are refused.
    fdr, penalty : optional
        The method's keys of those names; None leaves its default.
    settings : dict, optional
        Any other keys of the method.

    Attributes
    ----------
    selection_ : Selection
        After `fit`: the list, with its table and guarantee.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(100, 20))
    >>> Selector(fdr=0.05).fit_transform(X, X[:, 3] - X[:, 7]).shape
    (100, 2)
    """

    def __init__(
        self,
        method: str = "crt",
        *,
        family: str = "auto",
        fdr: float | None = None,
        penalty: str | None = None,
        settings: dict[str, Any] | None = None,
        ties: str = "breslow",
        case: Any = None,
        seed: int = 1,
    ) -> None:
        self.method = method
        self.family = family
        self.fdr = fdr
        self.penalty = penalty
        self.settings = settings
        self.ties = ties
        self.case = case
        self.seed = seed

    def fit(self, X: Any, y: Any, adjust: Any = None, strata: Any = None, entry: Any = None) -> Self:
        """`adjust`, `strata` and `entry` have a row per sample; they inform the selection and are not passed on."""
        if y is None:
            raise InputError("Selector requires y to be passed, but the target y is None")
        require_unmasked(X, "X")
        matrix = validate_data(self, X, ensure_min_samples=2, ensure_min_features=2)
        named = {
            key: value for key, value in (("fdr", self.fdr), ("penalty", self.penalty)) if value is not None
        }
        self.family_ = family_of(y) if self.family == "auto" else self.family
        self.selection_ = select(
            X if hasattr(X, "columns") else matrix,  # a frame names its features and its samples
            y,
            self.method,
            family=self.family_,
            ties=self.ties,
            adjust=adjust,
            strata=strata,
            entry=entry,
            case=self.case,
            seed=self.seed,
            **(self.settings or {}) | named,
        )
        return self

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self, "selection_")
        return np.isin(np.arange(self.n_features_in_), self.selection_.selected)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags
