"""The peers' held-out scores on the development data sets, kept in a folder since they take minutes to make."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold
from sksurv.ensemble import GradientBoostingSurvivalAnalysis


def folds_of(y, seed=1):
    folds = np.empty(len(y), int)
    for fold, (_, test) in enumerate(
        StratifiedKFold(5, shuffle=True, random_state=seed).split(y, y["event"])
    ):
        folds[test] = fold
    return folds


def peer_scores(name, X, y, cache):
    """A column per peer, and a row per sample."""
    file = Path(cache) / f"{name}.csv"
    if not file.exists():
        folds = folds_of(y)
        with tempfile.TemporaryDirectory() as folder:
            X.tofile(f"{folder}/x.bin")
            pd.DataFrame(y).astype(float).assign(fold=folds).to_csv(f"{folder}/rows.csv")
            subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), folder], check=True)
            scores = pd.read_csv(f"{folder}/scores.csv")
        for test in (folds == fold for fold in np.unique(folds)):
            boosting = GradientBoostingSurvivalAnalysis(max_features="sqrt", subsample=0.5, random_state=1)
            scores.loc[test, "boosting"] = boosting.fit(X[~test], y[~test]).predict(X[test])
        file.parent.mkdir(parents=True, exist_ok=True)
        scores.to_csv(file, index=False)
    return pd.read_csv(file)
