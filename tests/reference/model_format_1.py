"""Froze model_format_1.json, and what it gave three patients. Users keep such files, so never make it again."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from survsieve.data import make_dataset, survival_array
from survsieve.prediction.fit import Trainer, describe_strata
from survsieve.prediction.patients import score_patients

generator, n = np.random.default_rng(1), 60
X = pd.DataFrame(generator.normal(8, 2, (n, 6)).round(2), columns=[f"ENSG{j}" for j in range(6)])
clinical = pd.DataFrame({"age": generator.integers(40, 80, n), "stage": generator.choice(["I", "II"], n)})
clinical["site"] = ["north", "south"] * (n // 2)
waits = generator.exponential(40, (3, n)) * np.exp(
    [4 - X["ENSG1"] / 2, 3 - clinical["age"] / 20, np.zeros(n)]
)
y = survival_array(waits.argmin(axis=0) == 0, np.ceil(waits.min(axis=0) / 3) * 3)
data = make_dataset(
    X, y, "cox", clinical[["age", "stage"]], clinical["site"], competing=waits.argmin(axis=0) == 1
)
about = replace(describe_strata(clinical[["site"]], data.strata), symbols=list("ABCDEF"), time_unit="months")
model = Trainer(data, about, 1).model(3)
model.save(Path(__file__).with_suffix(".json"))
patients = X.join(clinical).head(3).assign(site=["north", "south", "elsewhere"])
frozen = {
    "patients": patients.to_dict("list"),
    "scores": score_patients(model, patients, patients).to_dict("list"),
}
Path(__file__).with_name("model_format_1_scores.json").write_text(json.dumps(frozen) + "\n")
