import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from survsieve.cli import main
from survsieve.cohort.prepare import prepare_cohort
from survsieve.config.base import parse
from survsieve.config.cohorts import Cohort
from survsieve.io.tsv import write_table
from survsieve.validation.cohort_models import final_models


def read(file):
    """As text, so that equal means to the last digit."""
    return pd.read_csv(file, sep="\t", dtype=str, keep_default_na=False).set_index("sample")


class Clinic:
    """Sixty patients' tables in the working directory, the models that they train, and the command."""

    def __init__(self, capsys):
        self.capsys, self.rng = capsys, (rng := np.random.default_rng(3))
        ids = [f"S{number}" for number in range(60)]
        values = rng.normal(rng.uniform(6, 11, (40, 1)), 0.7, (40, 60))
        self.values = pd.DataFrame(values.round(4), pd.Index([f"G{j}" for j in range(40)], name="gene"), ids)
        days = np.ceil(900 * rng.exponential(np.exp(2 * (values[3].mean() - values[3]))))
        columns = {
            "days": days,
            "vital": rng.choice(["Dead", "Dead", "Alive"], 60),
            "age": rng.integers(40, 80, 60),
        }
        columns |= {"stage": rng.choice(["I", "II", "III"], 60), "site": ["north", "south"] * 30}
        self.clinical = pd.DataFrame(columns, pd.Index(ids, name="sample"))

    def train(self, **keys):
        self.values.to_csv("expr.tsv", sep="\t")
        self.clinical.to_csv("clinical.csv")
        usual = {"expression": "expr.tsv", "clinical": "clinical.csv", "time": "days", "panel_genes": 5}
        usual |= {"status": {"column": "vital", "event": ["Dead"], "censored": ["Alive"]}}
        usual |= {"name": "c", "adjust": ["age", "stage"], "strata": ["site"]}
        settings = parse(Cohort, usual | keys)
        cohort = prepare_cohort(settings, settings.files)[0]
        models, fitted = final_models(cohort, settings, settings.strata, pd.DataFrame({"model": []}), 1)
        for name, model in models.items():
            model.save(f"{name}.json")
        write_table("fitted.tsv", fitted)
        self.fitted = {name: rows.drop(columns="model") for name, rows in read("fitted.tsv").groupby("model")}
        self.panel = list(models["panel"].features.ids)

    def predict(self, values="expr.tsv", *options, model="panel", clinical="clinical.csv"):
        arguments = ["predict", f"{model}.json", _file(values, "new.csv"), *options]
        main(arguments if clinical is None else [*arguments, "--clinical", _file(clinical, "patients.csv")])
        out, self.told = self.capsys.readouterr()
        return read(io.StringIO(out)) if out else None

    def is_right(self, *arguments, model="panel", **options):
        """Each patient gets what the workflow gave him."""
        risks = self.predict(*arguments, model=model, **options).drop(columns="note")
        pd.testing.assert_frame_equal(risks, self.fitted[model].loc[risks.index])
        return risks

    def refuses(self, cause, *arguments, **options):
        with pytest.raises(SystemExit) as stop:
            self.predict(*arguments, **options)
        out, told = self.capsys.readouterr()
        assert stop.value.code == 1 and not out and cause in told, told


def _file(table, name):
    if isinstance(table, str | Path):
        return str(table)
    table.to_csv(name)
    return name


@pytest.fixture
def clinic(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Clinic(capsys)
