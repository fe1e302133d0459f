"""Score the patients, and write their risks."""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from survsieve.cohort.new_samples import FAR, distances
from survsieve.cohort.patients.barcodes import NORMAL, barcode
from survsieve.cohort.sources.load import name_samples
from survsieve.errors import InputError
from survsieve.io.atomic import write_text
from survsieve.io.files import listed
from survsieve.io.tsv import as_text
from survsieve.new_patients.arrays import NewArrays
from survsieve.new_patients.clinical import clinical_values
from survsieve.new_patients.model_file import load_model
from survsieve.new_patients.request import Request
from survsieve.new_patients.tables import StarFile
from survsieve.new_patients.values import MOST_TO_LACK, frozen_values, open_source, own_scale_values, weights
from survsieve.prediction.formula import Formula
from survsieve.prediction.patients import score_patients

SLIGHT_GAPS = 0.01  # of the model's weight: a few genes of a full model, and hardly ever one of a panel


def predict(request: Request) -> None:
    request.check_paths()
    try:
        risks, notes = risk_table(request)
    except InputError as error:  # the readers advise in the config's terms
        advice = re.sub(r"set id_column:?", "add --id-column", str(error))
        raise InputError(re.sub("list it under missing", "name it with --missing", advice)) from None
    text = risks.assign(**{name: risks[name].map(as_text) for name in ("sample", "note")}).to_csv(
        sep="," if Path(request.output or "").suffix.lower() == ".csv" else "\t",
        index=False,
        float_format="%.10g",
        lineterminator="\n",
    )
    if request.output is None:
        sys.stdout.buffer.write(text.encode())
    else:
        write_text(request.output, text)
    print(*notes, sep="\n", file=sys.stderr)


def risk_table(request: Request) -> tuple[pd.DataFrame, list[str]]:
    """A row for every sample, in the file's order; and what to tell the user."""
    (model, record), file = load_model(request.model), request.expression
    if request.horizons and not model.kind.timed:
        raise InputError(f"--horizons needs a survival model, and this one is {model.family}")
    source = open_source(request, model, record)
    found = source.read()
    name_samples(found)
    named = bool(request.sample) or not (isinstance(source, StarFile) or found.values.columns[0] == "row 1")
    remarks = source.remarks if isinstance(source, NewArrays) else {}
    array_notes = list(found.notes) if isinstance(source, NewArrays) else []
    if request.rescale:
        values, notes = own_scale_values(model, source, found, file)
        notes.append(
            "Each feature was rescaled among these patients: a risk depends on who else is in the file."
        )
    else:
        values, notes = frozen_values(model, source, found, file), array_notes
    remark = pd.Series([remarks.get(sample, "") for sample in values.index], dtype=object)
    if request.sample:
        if len(values) > 1:
            raise InputError(f"--sample names one patient, and {file} has {len(values):,}")
        values.index = pd.Index([request.sample])
    clinical = clinical_values(model, source, request, values.index, named)
    obstacle = _obstacles(model, values, clinical, request.rescale)
    if (obstacle != "").all():
        raise InputError(f"no patient can be scored; for {values.index[0]!r}, {obstacle.iloc[0]}")
    scored = (obstacle == "").to_numpy()
    usable = values[scored]
    if (gaps := np.isnan(values.to_numpy()).any(axis=1) & scored).any():
        remark[gaps] += "; gaps among the features were taken as average"
        average = usable.mean().fillna(0) if request.rescale else np.array(model.features.centres)
        usable = pd.DataFrame(np.where(usable.isna(), average, usable), usable.index, usable.columns)
    if not request.rescale:
        remark[distances(values, model.preparation).to_numpy() > FAR] += (
            "; the values are far from training's"
        )
    horizons = request.horizons and sorted(set(request.horizons))
    risks = score_patients(model, usable, clinical[scored], horizons, request.rescale)
    if not np.isfinite(risks["score"]).all():
        raise InputError(f"{request.model} is damaged: it gives scores that are not finite")
    risks = risks.set_axis(np.flatnonzero(scored)).reindex(range(len(values))).assign(sample=values.index)
    note = risks["note"].astype(object).fillna("not scored: " + obstacle)
    risks["note"] = (note + "; " + remark.str.strip("; ")).str.strip("; ")
    return risks, [*notes, _summary(model, risks)]


def _obstacles(model: Formula, values: pd.DataFrame, clinical: pd.DataFrame, rescale: bool) -> pd.Series:
    """Why each patient cannot be scored; empty if they can."""
    reasons = np.full(len(values), "", object)
    gaps, names = np.isnan(values.to_numpy()), model.features.names
    for row in np.flatnonzero(gaps @ weights(model) > (MOST_TO_LACK if rescale else SLIGHT_GAPS)):
        reasons[row] = (
            f"there is no usable value of {listed((names[j] for j in np.flatnonzero(gaps[row])), 3)}"
        )
    for term in model.clinical:
        if not term.optional:
            reasons[clinical[term.name].isna()] = f"the clinical data have no {term.name}"
    if model.kind.timed:
        is_normal = [code is not None and code.rank == NORMAL for code in map(barcode, values.index)]
        reasons[is_normal] = "the barcode is that of normal tissue"
    return pd.Series(reasons)


def _summary(model: Formula, risks: pd.DataFrame) -> str:
    scored, notes = risks["score"].count(), risks["note"][risks["note"] != ""].value_counts()
    lines = [f"Scored {scored:,} of {len(risks):,} samples."]
    if model.kind.timed and model.time_unit:
        lines[0] += f" The times of the risks are in {model.time_unit}."
    lines += [f"  {count:,}: {note}" for note, count in notes.head(5).items()]
    return "\n".join(lines + ["  See the column `note` for the others."] * (len(notes) > 5))
