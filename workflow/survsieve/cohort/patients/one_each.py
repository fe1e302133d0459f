"""The patient is the unit: of each patient's samples, one tumour is kept."""

import re
from collections.abc import Sequence

import pandas as pd

from survsieve.cohort.clinical import has_column
from survsieve.cohort.patients.barcodes import NORMAL, barcode
from survsieve.cohort.patients.ledger import Ledger
from survsieve.errors import InputError
from survsieve.io.files import listed

_TISSUE_COLUMN = re.compile(
    r"(samples\.)?((sample|tissue|specimen)[ _.]?type|tumou?r[ _.]descriptor|tissue|shortLetterCode)(:ch1)?",
    re.I,
)
_NOT_TUMOUR = re.compile(r"\b(normal|non[- ]?tumou?r(al|ous)?|healthy)\b(?!-like)|^adjacent", re.I)
_LATER_TUMOUR = re.compile("metasta|recurr|relaps|additional|^(mets?|tm|tr|blood)$", re.I)
_TUMOUR = re.compile(r"(primary )?(solid )?tumou?r( tissue)?|primary|tp?", re.I)
_NORMAL_IN_SHORT = ("n", "nt", "nb", "nat")
_PATIENT_COLUMN = re.compile(
    r"(.*[ _.])?(patient|subject|participant|donor|individual|case)[ _.]?(id|no|number)?", re.I
)


def patients_of(ledger: Ledger, column: str | None) -> pd.Series:
    """By included sample. A sample whose patient is not known is its own."""
    samples = ledger.included
    coded = pd.Series(
        [code.patient if (code := barcode(name)) else None for name in samples], samples, object
    )
    if not column:
        for name, cells in ledger.table.loc[samples].items():  # such as Xena's _PATIENT beside file ids
            if coded.isna().all() and len(cells) and all(map(barcode, cells)):
                coded = cells.map(lambda cell: barcode(cell).patient).rename(name)  # type: ignore[union-attr]
    named = ledger.cells(column, "patient") if column else coded
    return coded.fillna(named).fillna(samples.to_series()).rename("patient")


def tissue_ranks(ledger: Ledger, covariates: Sequence[str]) -> pd.Series:
    """0 for a primary tumour, more for a later one, and NORMAL, by barcode or by a column of sample types."""
    samples = ledger.included
    ranks = pd.Series(0, samples)
    for name, cells in ledger.table.items():
        if any(has_column([name], own) for own in covariates) and not _TISSUE_COLUMN.fullmatch(name):
            continue  # such as a margin that is tumour or normal
        if rank := _ranks_of_kinds(name, set(cells)):
            ranks = ranks.clip(lower=cells.loc[samples].map(rank))
    coded = {name: code.rank for name in samples if (code := barcode(name)) and code.kind}
    return pd.Series(coded, samples, float).fillna(ranks)


def _ranks_of_kinds(name: str, kinds: set[str]) -> dict[str, int]:
    """Empty unless the column is named for the tissue, or sets tumour against normal in words."""
    named = _TISSUE_COLUMN.fullmatch(name)
    if not named and len(kinds) > 8:
        return {}
    words = {kind: kind.replace("_", " ").lower() for kind in kinds}
    has_tumour = any(map(_TUMOUR.fullmatch, words.values()))
    short = _NORMAL_IN_SHORT if named and has_tumour else ()
    normal = {kind for kind, word in words.items() if word in short or _NOT_TUMOUR.search(word)}
    if not named and not (has_tumour and normal):
        return {}
    return {kind: NORMAL if kind in normal else int(bool(_LATER_TUMOUR.search(kind))) for kind in kinds}


def leave_out_normal_tissue(ledger: Ledger, ranks: pd.Series) -> None:
    """Unless nothing else is left: then normal tissue is what is studied."""
    normal = ranks.loc[ledger.included] == NORMAL
    if not normal.all():
        ledger.exclude(normal.index[normal], "normal tissue")


def keep_one_each(
    ledger: Ledger, patients: pd.Series, ranks: pd.Series, gaps: pd.Series, outcome: pd.DataFrame
) -> None:
    patients = patients.loc[ledger.included]
    several = patients.index[patients.duplicated(keep=False)]
    if several.empty:
        return
    order = pd.DataFrame({"patient": patients, "rank": ranks, "gaps": gaps}).loc[several]
    order = order.rename_axis("sample").sort_values(["rank", "gaps", "sample"])
    equals = order[order["rank"] == order.groupby("patient")["rank"].transform("min")]
    outcomes = outcome.loc[equals.index].groupby(equals["patient"]).nunique()
    if len(torn := outcomes.index[(outcomes > 1).any(axis=1)]):
        raise InputError(
            f"the samples {listed(equals.index[equals['patient'] == torn[0]], 4)} are of one patient, {torn[0]!r}, "
            "but have different outcomes. Check the column under patient, or choose among them with subset"
        )
    ledger.exclude(order.index[order["patient"].duplicated()], "another sample of the patient was kept")
    ledger.notes.append(
        f"Patients with several samples ({order['patient'].nunique():,}) count once: a primary tumour was kept "
        "before a recurrence or a metastasis, then the sample with the fewest missing values, then the first id "
        "in alphabetical order."
    )


def require_no_patient_column(ledger: Ledger, outcome: pd.DataFrame) -> None:
    """Stop if a column is named for patients and repeats together with the outcome, but was not declared."""
    samples = ledger.included
    for name in filter(_PATIENT_COLUMN.fullmatch, ledger.table.columns.drop_duplicates(keep=False)):
        if name in ledger.conflicts:
            continue
        cells = ledger.cells(name, "patient").dropna()
        repeated = cells[cells.duplicated(keep=False)]
        if len(repeated) and cells.nunique() > max(2, len(samples) / 10):
            agree = (outcome.loc[repeated.index].groupby(repeated).nunique() <= 1).all(axis=1)
            if agree.mean() > 0.8:
                raise InputError(
                    f"{len(repeated):,} samples share their {name!r} and their outcome with another, such as "
                    f"{listed(repeated.index[repeated == repeated.iloc[0]], 3)}. A patient who counts twice makes "
                    f"noise look like signal. Set patient: {name} to keep one sample of each"
                )
