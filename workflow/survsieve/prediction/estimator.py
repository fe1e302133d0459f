"""`survsieve.RiskModel`."""

from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from survsieve.data import Floats, make_dataset
from survsieve.data.arrays import finite_matrix, require_unmasked
from survsieve.data.covariates import folded
from survsieve.data.outcomes.families import family_of
from survsieve.errors import InputError
from survsieve.prediction.fit import Trainer, describe_strata
from survsieve.prediction.formula import Formula, Predictions
from survsieve.prediction.patients import coded_columns, feature_values, find_strata


class RiskModel(BaseEstimator):
    """A calibrated risk model that needs no tuning: clinical variables, and all genes or a short panel.

    Parameters
    ----------
    max_genes : int, optional
        The size of the panel. None gives the full model, and 0 the clinical model.
    family, ties, case, seed
        As in `Selector`. The seed draws the folds on which the model is calibrated.

    Attributes
    ----------
    formula_ : Formula
        After `fit` or `load`: all that the model's file holds.
    coef_ : array
        Per unit of each training feature; 0 for those outside the panel.

    Examples
    --------
    >>> from sksurv.util import Surv
    >>> X = np.random.default_rng(0).normal(size=(200, 50))
    >>> y = Surv.from_arrays(X[:, 0] < 1, np.exp(X[:, 7] - X[:, 3]))
    >>> model = RiskModel(max_genes=2).fit(X, y)
    >>> np.flatnonzero(model.coef_), model.score(X, y) > 0.9
    (array([3, 7]), True)
    """

    def __init__(
        self,
        max_genes: int | None = None,
        *,
        family: str = "auto",
        ties: str = "breslow",
        case: Any = None,
        seed: int = 1,
    ) -> None:
        self.max_genes = max_genes
        self.family = family
        self.ties = ties
        self.case = case
        self.seed = seed

    def fit(
        self, X: Any, y: Any, adjust: Any = None, strata: Any = None, entry: Any = None, competing: Any = None
    ) -> Self:
        """`competing` marks the censored samples whose follow-up ended in an event of another kind."""
        size = self.max_genes
        if size is not None and (not isinstance(size, Integral) or isinstance(size, bool) or size < 0):
            raise InputError(f"max_genes must be None or a whole number from 0, not {size!r}")
        if y is None:
            raise InputError("RiskModel requires y to be passed, but the target y is None")
        require_unmasked(X, "X")
        if hasattr(X, "columns"):  # a frame names its features and its samples
            validate_data(self, X, skip_check_array=True)
        else:
            X = validate_data(self, X, ensure_min_samples=2, ensure_min_features=0, ensure_all_finite=False)
        family = family_of(y) if self.family == "auto" else self.family
        # A selector before this step may pass on no feature, which leaves the clinical model.
        empty = X.shape[1] == 0
        X = np.zeros((len(X), 1)) if empty else X
        data = make_dataset(
            X, y, family, adjust, strata, self.ties, entry=entry, competing=competing, case=self.case
        )
        labels = {str(name): cells.tolist() for name, cells in pd.DataFrame(strata).items()}
        trainer = Trainer(data, describe_strata(labels, data.strata), self.seed)
        self.formula_ = trainer.model(0 if empty else size and int(size))
        if empty:
            training = self.formula_.training.model_copy(update={"features": 0})
            self.formula_ = self.formula_.model_copy(update={"training": training})
        return self

    @property
    def coef_(self) -> Floats:
        check_is_fitted(self, "formula_")
        coef = np.zeros(self.formula_.training.features)
        coef[list(self.formula_.features.positions)] = self.formula_.features.coefficients
        return coef

    def predict(self, X: Any, adjust: Any = None, strata: Any = None) -> Floats:
        """The risk score: a log hazard or odds ratio against the mean patient. For a continuous y, its value."""
        made = self._predict(X, adjust, strata, None)
        return made.expected[:, 0] if self.formula_.kind.has_variance else made.score

    def predict_risk(self, X: Any, times: Any, adjust: Any = None, strata: Any = None) -> Floats:
        """Samples x times: the probability of the event by then; with competing events, its cumulative incidence."""
        self._require("timed", "a survival")
        return self._predict(X, adjust, strata, np.atleast_1d(times).tolist()).expected

    def predict_survival_function(
        self, X: Any, return_array: bool = False, *, adjust: Any = None, strata: Any = None
    ) -> NDArray[Any]:
        """One minus `predict_risk`: a step function per sample, or their values at `unique_times_`."""
        from sksurv.functions import StepFunction

        times = self.unique_times_
        survival = 1 - self.predict_risk(X, times, adjust, strata)
        return survival if return_array else np.array([StepFunction(times, row) for row in survival])

    @property
    def unique_times_(self) -> Floats:
        self._require("timed", "a survival")
        return np.unique([0, *self.formula_.baseline.times, self.formula_.training.follow_up or 0])

    def predict_proba(self, X: Any, adjust: Any = None, strata: Any = None) -> Floats:
        """For a binary outcome: the probabilities of a control and of a case."""
        self._require("has_classes", "a binary")
        case = self._predict(X, adjust, strata, None).expected
        return np.hstack([1 - case, case])

    def score(
        self, X: Any, y: Any, adjust: Any = None, strata: Any = None, entry: Any = None, competing: Any = None
    ) -> float:
        """Harrell's C or the AUC, within strata; for a continuous y, R squared."""
        made, model = self._predict(X, adjust, strata, None), self.formula_
        case = _label_of(model.case, y) if model.case else None
        scores = pd.DataFrame(made.score, X.index if hasattr(X, "columns") else None)
        data = make_dataset(
            scores if hasattr(X, "columns") else scores.to_numpy(),
            y, model.family, None, strata, entry=entry, competing=competing, case=case,
        )  # fmt: skip
        return data.outcome.headline(
            made.score, made.expected[:, -1], np.full(data.n, data.y.mean()), data.strata
        ).value

    def save(self, file: str | Path) -> None:
        """As plain JSON."""
        check_is_fitted(self, "formula_")
        self.formula_.save(file)

    @classmethod
    def load(cls, file: str | Path) -> Self:
        """A model from `save` or from the workflow."""
        formula = Formula.load(file)
        model = cls(formula.max_genes, family=formula.family)
        model.formula_, model.n_features_in_ = formula, formula.training.features
        return model

    def _require(self, trait: str, name: str) -> None:
        check_is_fitted(self, "formula_")
        if not getattr(self.formula_.kind, trait):
            raise InputError(f"this needs {name} outcome, and the model is {self.formula_.family}")

    def _predict(self, X: Any, adjust: Any, strata: Any, times: Sequence[float] | None) -> Predictions:
        """Without times, at the last horizon."""
        check_is_fitted(self, "formula_")
        model, values = self.formula_, self._values(X)
        if adjust is not None and not model.clinical:
            raise InputError("this model was fitted without adjust")
        # Fitting puts numbers before categories, so only columns of one kind keep their order.
        in_order = len({bool(term.levels) for term in model.clinical}) == 1
        clinical = _table(adjust, "adjust", [term.name for term in model.clinical], in_order, X, len(values))
        levels = _table(strata, "strata", model.strata_columns, True, X, len(values))
        if strata is not None and (absent := set(model.strata_columns) - set(levels.columns.astype(str))):
            raise InputError(f"strata needs the column {min(absent)}")
        times = (model.horizons[-1:] or [0.0]) if times is None else times
        return model.predict(values, coded_columns(model, clinical), find_strata(model, levels), times)

    def _values(self, X: Any) -> Floats:
        """A frame's columns go by name, unless the model was fitted on unnamed ones."""
        own = self.formula_.features
        unnamed = own.ids == tuple(map(str, own.positions))
        if hasattr(X, "columns") and (not unnamed or set(own.ids) <= set(map(str, X.columns))):
            return feature_values(self.formula_, X)
        matrix = finite_matrix(X, "X")
        if matrix.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {matrix.shape[1]} features, but RiskModel is expecting {self.n_features_in_} features as "
                "input. To give only the model's own, name them in a DataFrame"
            )
        if not len(matrix):
            raise InputError("X has no samples")
        return matrix if len(own.ids) == matrix.shape[1] else matrix[:, list(own.positions)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def _label_of(case: str, y: Any) -> Any:
    """The model's case as y spells it: 0, 0.0 and False are one class."""

    def plain(label: Any) -> str:
        return {"false": "0", "true": "1"}.get(text := folded(str(label)), text)

    alike = [label for label in pd.unique(np.ravel(y)).tolist() if plain(label) == plain(case)]
    return min(alike, key=lambda label: str(label) != case, default=None)


def _table(values: Any, what: str, names: Sequence[str], in_order: bool, X: Any, n: int) -> pd.DataFrame:
    """Per-sample values, under the names that fitting saw."""
    if values is None:
        return pd.DataFrame(index=range(n))
    if np.isscalar(values) or len(table := pd.DataFrame(values)) != n:
        raise InputError(f"{what} takes a row for each of the {n} samples of X")
    labelled = hasattr(values, "iloc") and hasattr(X, "iloc")
    if labelled and not table.index.equals(X.index) and table.index.isin(X.index).any():
        raise InputError(f"X and {what} list different samples, or in different orders; reindex {what}")
    unnamed = isinstance(table.columns, pd.RangeIndex) or set(names) == set(map(str, range(len(names))))
    return (
        table.set_axis(list(names), axis=1)
        if unnamed and in_order and table.shape[1] == len(names)
        else table
    )
