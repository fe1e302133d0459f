import json

import numpy as np
import pandas as pd


def test_calibration_and_groups_reach_the_results(workflow):
    generator = np.random.default_rng(4)
    X = generator.standard_normal((150, 40))
    X[:, 1] = X[:, 0] + 0.01 * X[:, 1]
    samples = pd.Index([f"s{i}" for i in range(150)], name="sample")
    time = generator.standard_exponential(150) * np.exp(X[:, 5] - X[:, 0])
    pd.DataFrame(X + 8, samples).add_prefix("g").to_csv(workflow.folder / "expression.csv")
    pd.DataFrame({"time": time, "status": ["dead"] * 145 + ["alive"] * 5}, samples).to_csv(
        workflow.folder / "clinical.csv"
    )
    cohort = {"name": "mine", "expression": "expression.csv", "clinical": "clinical.csv", "time": "time"}
    config = {
        "methods": [
            "ebic",
            {"name": "crt02", "method": "crt", "fdr": 0.02},
            {"name": "crt20", "method": "crt", "fdr": 0.2},
        ],
        "cohorts": [cohort | {"status": {"column": "status", "event": ["dead"], "censored": ["alive"]}}],
        "simulations": [
            {"name": "own", "replicates": 4, "cohort": "mine", "q": 2, "spacing": 10, "grid": {"n": [120]}}
        ],
    }
    targets = ["calibration.tsv", "cohorts/mine/groups/crt02.tsv", "figures/cohorts/mine/unique"]
    workflow(config, *(f"results/{target}" for target in targets))
    cells = pd.read_csv(workflow.results / targets[0], sep="\t")
    assert cells[["series", "target"]].to_numpy().tolist() == [["crt", 0.02], ["crt", 0.2]]
    assert sorted(pd.read_csv(workflow.results / targets[1], sep="\t")["feature"]) == ["g0", "g1"]
    (answer,) = json.loads((workflow.results / targets[2] / "section.json").read_text())["answers"]
    assert answer["question"] == "unique" and answer["text"].startswith("Yes: g5 tells something")
    assert "too alike to tell apart" in answer["text"] and "crt" not in answer["text"]
