import json
from pathlib import Path

import numpy as np
import pytest

from pool_examples import pooled, studies
from survsieve.association.columns import q_values
from survsieve.association.genes.random_effects import random_effects
from survsieve.association.genes.studies import scan_pool

REFERENCE = json.loads((Path(__file__).parents[1] / "reference" / "pooling.json").read_text())


def scanned(tables, folder, own=None):
    pool = pooled(tables, folder, own)
    return scan_pool(pool.cohort, pool.partial, 1).table.set_index("feature")


def test_estimates_are_those_of_coxph_and_metafor(tmp_path):
    table = scanned(studies(), tmp_path)
    for gene, expected in REFERENCE.items():
        assert table.loc[gene, list(expected)].tolist() == pytest.approx(
            list(expected.values()), rel=1e-4, abs=1e-9
        )
    assert table.loc[["partial", "lone"], ["studies", "samples"]].to_numpy().tolist() == [[2, 210], [1, 120]]
    assert table.loc["lone", ["i2", "effect_in_a"]].isna().all() and table["shrunk_effect"].notna().all()
    np.testing.assert_allclose(table["q_value"], q_values(table["p_value"].to_numpy()))


def test_a_study_without_an_adjuster_or_without_events(tmp_path):
    tables = studies()
    tables["b"] = tables["b"].drop(columns="age")
    table = scanned(tables, tmp_path, {"b": {"adjust": []}})
    assert table.loc["strong", "effect_in_a"] == pytest.approx(REFERENCE["strong"]["effect_in_a"], rel=1e-4)
    assert table.loc["strong", "effect_in_b"] == pytest.approx(REFERENCE["strong"]["effect_in_b"], abs=0.1)
    tables = studies()
    tables["b"].loc[tables["b"]["status"] == "dead", "age"] = np.nan
    tables["b"] = tables["b"].sort_values("status").head(tables["b"]["age"].count() + 3)
    table = scanned(tables, tmp_path, {"b": {"adjust": []}})
    assert table["effect_in_b"].isna().all() and table["random_effect"].notna().all()


def test_no_study_with_an_estimate_gives_none():
    assert all(np.isnan(values).all() for values in random_effects(*np.full((2, 3, 2), np.nan)).values())
