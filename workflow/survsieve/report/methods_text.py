"""A Methods paragraph from the settings, counts and versions of this very run."""

import platform
from collections.abc import Sequence
from importlib.metadata import version

import pandas as pd

from survsieve.cohort.store import PreparedCohort
from survsieve.config.arrays import ArrayKeys
from survsieve.config.evidence import EvidenceKeys
from survsieve.config.fits import PenaltySettings
from survsieve.config.methods import METHODS, Method
from survsieve.data import Dataset
from survsieve.report.citations import PENALTIES, REFERENCES, RULES


class Bibliography:
    """Numbers references in the order of first use."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def __call__(self, key: str) -> str:
        return f"[{self._numbers.setdefault(key, len(self._numbers) + 1)}]"

    def entries(self) -> list[str]:
        return [f"[{number}] {REFERENCES[key]}" for key, number in self._numbers.items()]


def describe(
    cohort: PreparedCohort,
    methods: Sequence[Method],
    keys: EvidenceKeys,
    arrays: ArrayKeys,
    seed: int,
    evidence: pd.DataFrame,
    scores: Sequence[pd.DataFrame],
) -> tuple[str, list[str]]:
    """The paragraph and its references. `scores` follows `keys.validations`."""
    cite, selected = Bibliography(), evidence.set_index("method")["selected"]
    sentences = [
        *_summarization(arrays, cite),
        *cohort.notes,
        _model(cohort.data, cite),
        "Features were selected by " + "; ".join(_method(m, selected[m.name], cite) for m in methods) + ".",
        *_controls(cohort.data, keys),
        *_validation(cohort.data, keys, scores, cite),
        _software(seed, cohort.data.family == "cox" and bool(scores), cite),
    ]
    return " ".join(sentences), cite.entries()


def _summarization(arrays: ArrayKeys, cite: Bibliography) -> list[str]:
    if arrays.summarization == "submitted":
        return []
    name = {"rma": "RMA", "frma": "fRMA"}[arrays.summarization]
    text = f"Raw arrays were summarized by {name} {cite(arrays.summarization)}"
    if arrays.summarization == "frma":
        vectors = "vectors trained on these arrays" if arrays.train_vectors else "frozen vectors"
        text += f", with {vectors} and the {arrays.frma_estimator} estimator"
    return [text + "."]


def _model(data: Dataset, cite: Bibliography) -> str:
    events = int(data.event.sum())
    counted = {"cox": f" ({events:,} events)", "binomial": f" ({events:,} cases)"}.get(data.family, "")
    model = {"gaussian": "linear regression", "binomial": "logistic regression"}.get(data.family)
    model = model or f"Cox regression {cite('cox')} with {data.ties.title()}'s handling of ties"
    return f"We analysed {data.n:,} samples{counted} and {data.p:,} features by {model}."


def _method(method: Method, selected: int, cite: Bibliography) -> str:
    phrase, reference = RULES.get(method.method, (method.method, None))
    if reference:
        phrase += f" {cite(reference)}"
    if isinstance(method, PenaltySettings):
        phrase += f" with {PENALTIES[method.penalty]} {cite(method.penalty)}"
    # Settings of the path, and switches, are worth words only where the user changed them.
    changed = method.model_dump(exclude_defaults=True)
    settings = [
        f"{key.replace('_', ' ')} {value:g}"
        if isinstance(value, float)
        else f"{key.replace('_', ' ')} {value}"
        for key, value in method.model_dump().items()
        if key not in ("name", "method", "penalty", *METHODS[method.method].fixed)
        and (key in changed or not (value is None or value is False or key in PenaltySettings.model_fields))
    ]
    return f"{phrase} ({method.name}: {', '.join([*settings, f'{selected:,} selected'])})"


def _controls(data: Dataset, keys: EvidenceKeys) -> list[str]:
    sentences = []
    if keys.repeats:
        sentences.append(f"Each selection was repeated with {keys.repeats} other seeds.")
    if keys.permutations:
        text = (
            f"As a noise control, each selection was rerun on {keys.permutations} permutations of the outcome"
        )
        text += " within strata" * bool(data.strata.max())
        text += " that kept the adjusters' relation to the outcome and to the features" * bool(data.adjusters)
        sentences.append(text + ".")
    if keys.refit_table:
        sentences.append(
            "Wald P-values of lists refitted after selection are descriptive only, and are shown beside those "
            "of equally long lists chosen by the lasso on permuted outcomes."
        )
    return sentences


def _validation(
    data: Dataset, keys: EvidenceKeys, scores: Sequence[pd.DataFrame], cite: Bibliography
) -> list[str]:
    schemes = []
    for rerun, table in zip(keys.validations.values(), scores, strict=True):
        if "samples" not in table:
            continue
        first = table.dropna(subset="samples").iloc[0]
        if rerun.holdout:
            text = f"on the samples with {rerun.holdout.column} {' or '.join(rerun.holdout.value)}, after "
            text += "selection and fitting on the others"
        elif rerun.external:
            text = f"in the external cohort {rerun.external}, with features matched by id or symbol and "
            text += "rescaled to their training spread"
        else:
            text = (
                f"by {first['folds']:.0f}-fold nested cross-validation, with selection, tuning and fitting "
            )
            text += "inside each fold"
        horizon = f", horizon {first['horizon']:g}" if data.family == "cox" else ""
        schemes.append(f"{text} ({first['samples']:,.0f} samples{horizon})")
    if not schemes:
        return []
    unit = {"cox": "events", "binomial": "samples of the rarer class"}.get(data.family, "samples")
    sentences = [
        f"Prediction was assessed {'; and '.join(schemes)}.",
        "Lists were refitted without a penalty, or with a cross-validated ridge penalty where there were fewer "
        f"than ten {unit} per feature or the refit diverged.",
        f"We report {_measures(data.family, cite)}.",
    ]
    if clinical := ", ".join([*keys.clinical_model, *["the adjusters"] * bool(data.adjusters)]):
        sentences.append(f"The gain over a clinical model ({clinical}) was paired, on complete cases.")
    widened = ", with the variance doubled in cross-validation for the dependence between folds"
    sentences.append(f"Intervals (95%) use the infinitesimal jackknife{widened * bool(keys.nested_folds)}.")
    return sentences


def _measures(family: str, cite: Bibliography) -> str:
    if family == "gaussian":
        return "out-of-sample R², the root mean squared error and calibration"
    if family == "binomial":
        return "the AUC within strata, the Brier score and calibration"
    return (
        f"Harrell's {cite('harrell')} and Uno's {cite('uno')} concordance and the time-dependent AUC within "
        f"strata, the Brier score {cite('brier')}, calibration, and Kaplan-Meier curves of risk groups split at "
        "the training median"
    )


def _software(seed: int, survival_scores: bool, cite: Bibliography) -> str:
    tools = [f"Snakemake {version('snakemake')} {cite('snakemake')}"]
    tools += [f"{name} {version(name)}" for name in ("NumPy", "SciPy", "Numba")]
    if survival_scores:
        tools.append(f"scikit-survival {version('scikit-survival')} {cite('sksurv')}")
    return (
        f"The analysis used survsieve {version('survsieve')} with seed {seed}, on Python "
        f"{platform.python_version()} with {', '.join(tools)}."
    )
