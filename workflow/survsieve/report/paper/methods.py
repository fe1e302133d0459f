"""The Methods text, from the settings, counts and versions of this very run."""

import platform
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import pandas as pd

from survsieve.cohort.store import PreparedCohort
from survsieve.config.arrays import ArrayKeys
from survsieve.config.evidence import EvidenceKeys
from survsieve.config.methods import Method
from survsieve.config.penalties import PenaltySettings
from survsieve.data import Dataset
from survsieve.report.citations import PENALTIES, REFERENCES


class Bibliography:
    """Numbers references in the order of first use."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def __call__(self, reference: str) -> str:
        """A key of REFERENCES, or a reference in full."""
        return f"[{self._numbers.setdefault(REFERENCES.get(reference, reference), len(self._numbers) + 1)}]"

    def fill(self, template: str, references: Mapping[str, str] = REFERENCES) -> str:
        """Braces hold keys of references; doubled, or around anything else, they are the user's text."""
        known = {**REFERENCES, **references}
        cited = re.sub(
            r"(?<!\{)\{(\w+)\}", lambda key: self(known[key[1]]) if key[1] in known else key[0], template
        )
        return cited.replace("{{", "{").replace("}}", "}")

    def entries(self) -> list[str]:
        return list(self._numbers)


def describe(
    cohort: PreparedCohort,
    methods: Sequence[Method],
    keys: EvidenceKeys,
    arrays: ArrayKeys,
    seed: int,
    evidence: pd.DataFrame,
    scores: Sequence[pd.DataFrame],
    sections: Iterable[Mapping[str, Any]],
) -> tuple[list[str], list[str]]:
    """The paragraphs and their references. `scores` follows `keys.validations`; `sections` bring their own text."""
    cite, selected = Bibliography(), evidence.set_index("method")["selected"]
    paragraphs = [[*_summarization(arrays, cite), *cohort.notes], [_model(cohort.data, cite)]]
    for section in sections:
        paragraphs += [[cite.fill(own["text"], own["references"])] for own in section["methods"]]
    selection = (
        "Features were selected by " + "; ".join(_method(m, selected[m.name], cite) for m in methods) + "."
    )
    paragraphs += [[selection, *_controls(cohort.data, keys)], _validation(cohort.data, keys, scores, cite)]
    paragraphs.append([_software(seed, cite)])
    return [" ".join(sentences) for sentences in paragraphs if sentences], cite.entries()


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
    labels = data.outcome.labels
    counted = f" ({data.event.sum():,} {labels.events})" if labels.events else ""
    model = cite.fill(labels.model.replace("{ties}", getattr(data.outcome, "ties", "").title()))
    return f"We analysed {data.n:,} samples{counted} and {data.p:,} features by {model}."


def _method(method: Method, selected: int, cite: Bibliography) -> str:
    phrase = f"{method.phrase} {cite(method.citation)}" if method.citation else method.phrase
    if penalty := getattr(method, "penalty", None):
        phrase += f" with {PENALTIES[penalty]} {cite(penalty)}"
    # Settings of the path, and switches, are worth words only where the user changed them.
    changed = method.model_dump(exclude_defaults=True)
    settings = [
        f"{key.replace('_', ' ')} {value:g}"
        if isinstance(value, float)
        else f"{key.replace('_', ' ')} {'from n and p' if value is None else value}"
        for key, value in method.model_dump().items()
        if key not in ("name", "method", "penalty")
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
        elif rerun.kind == "studies":
            text = "by leaving out one study at a time, with selection, tuning and fitting on the others"
        else:
            text = (
                f"by {first['folds']:.0f}-fold nested cross-validation, with selection, tuning and fitting "
            )
            text += "inside each fold"
        horizon = f", horizon {first['horizon']:g}" if data.outcome.timed else ""
        schemes.append(f"{text} ({first['samples']:,.0f} samples{horizon})")
    if not schemes:
        return []
    sentences = [
        f"Prediction was assessed {'; and '.join(schemes)}.",
        "Lists were refitted without a penalty, or with a cross-validated ridge penalty where there were fewer "
        f"than ten {data.outcome.labels.information} per feature or the refit diverged.",
        f"We report {cite.fill(data.outcome.labels.measures)}.",
    ]
    if clinical := ", ".join([*keys.clinical_model, *["the adjusters"] * bool(data.adjusters)]):
        sentences.append(f"The gain over a clinical model ({clinical}) was paired, on complete cases.")
    widened = ", with the variance doubled in cross-validation for the dependence between folds"
    sentences.append(
        f"Intervals (95%) use the infinitesimal jackknife{widened * bool(keys.nested_folds or keys.pool)}."
    )
    return sentences


def _software(seed: int, cite: Bibliography) -> str:
    tools = [f"Snakemake {version('snakemake')} {cite('snakemake')}"]
    tools += [f"{name} {version(name)}" for name in ("NumPy", "SciPy", "Numba")]
    return (
        f"The analysis used survsieve {version('survsieve')} with seed {seed}, on Python "
        f"{platform.python_version()} with {', '.join(tools)}."
    )
