"""The studies of Wang et al. (2021) and of the penalties: their configs, and their part of the report."""

import itertools
import json
from pathlib import Path

import pandas as pd
import yaml

from survsieve.config.root import load_config
from survsieve.report.section import Section
from survsieve.report.sections.study import add_study

RATES = {"fdr": 0.1, "psr": 0.5, "tnr": 0.9, "size": 5.0}


def shipped(name):
    return load_config(yaml.safe_load((Path(__file__).parents[2] / "config" / f"{name}.yaml").read_text()))


def drawn(config, folder, scenarios):
    """The figures and tables of the first study, from made-up rates."""
    study, figures = config.simulations[0], {}
    rows = [
        {"scenario": name, "method": method.name, "replicates": 10, "failed": 0}
        | {key: getattr(scenario, key) for key in (*study.grid, "family")}
        | RATES
        | {f"{rate}_se": 0.01 for rate in RATES}
        for (name, scenario), method in itertools.product(study.scenarios.items(), config.methods)
        if scenarios(scenario)
    ]
    section = Section(folder, "study")
    section.figure = lambda figure, name, caption: figures.update({name: figure})
    add_study(section, pd.DataFrame(rows), list(study.grid), config.methods)
    section.save()
    return figures, json.loads((folder / "section.json").read_text())["blocks"]


def test_the_five_method_study_has_the_papers_grid():
    for study, family in zip(shipped("wang2021").simulations, ("gaussian", "binomial"), strict=True):
        cells = {(s.family, s.n, s.n_features, s.rho) for s in study.scenarios.values()}
        grid = itertools.product((40, 80, 120, 160), (1, 2, 3, 4), (0, 0.5))
        assert study.replicates == 1000 and cells == {(family, n, n * ratio, rho) for n, ratio, rho in grid}


def test_the_papers_two_tables(tmp_path):
    config = shipped("wang2021")
    figures, blocks = drawn(config, tmp_path, lambda scenario: scenario.p_per_n < 3)
    tables = [block for block in blocks if block["caption"].startswith("TPR / TNR")]
    assert [table["caption"].split(",")[0] for table in tables] == [
        "TPR / TNR at rho = 0",
        "TPR / TNR at rho = 0.5",
    ]
    assert tables[0]["columns"] == ["n", "p_per_n", *(method.name for method in config.methods)]
    assert len(tables[0]["rows"]) == 8
    assert tables[0]["rows"][0][2].split() == ["0.500", "(0.010)", "/", "0.900", "(0.010)"]
    assert list(figures) == ["fdr", "psr", "tnr"]


def test_crossed_penalties_get_a_panel_each(tmp_path):
    panels = drawn(shipped("penalties"), tmp_path, lambda scenario: scenario.rho == 0)[0]["fdr"].axes
    assert [axes.get_title() for axes in panels] == [
        f"penalty = {name}" for name in ("lasso", "alasso", "scad", "mcp")
    ]
    assert all(len(axes.lines) == 7 for axes in panels)
