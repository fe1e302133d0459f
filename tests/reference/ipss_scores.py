"""Freezes ipss_scores.json from PyPI's ipss: python tests/reference/ipss_scores.py, where ipss is installed."""

import json
from pathlib import Path

import numpy as np
from ipss.processing import postprocess_ipss

generator = np.random.default_rng(5)
p, pairs, lambdas = 300, 50, np.geomspace(1.0, 0.1, 25)
strength = np.concatenate([np.linspace(0.9, 0.2, 8), generator.uniform(0.02, 0.1, p - 8)])
chance = 1 / (1 + (lambdas[:, None] / strength) ** 3)
chosen = generator.random((pairs, 1, 2, p)) < chance[None, :, None, :]
frequency = chosen.mean(axis=(0, 2)).T
kept = np.flatnonzero(frequency.max(axis=1) > 0.5)
cases = []
for order in (1, 2, 3):
    for delta in (0, 0.4, 1):
        result = postprocess_ipss(
            chosen, lambdas, 25, p, p, np.arange(p), pairs, 0.05, delta, f"h{order}", 0.1, None
        )
        cases.append(
            {"order": order, "delta": delta, "selected": result["selected_features"]}
            | {key: [float(result[key][j]) for j in kept] for key in ("efp_scores", "q_values")}
        )
fit = {"lambdas": lambdas, "features": kept, "frequency": frequency[kept], "mean_size": frequency.sum(axis=0)}
frozen = {"fit": {key: values.tolist() for key, values in fit.items()} | {"p": p}, "cases": cases}
Path(__file__).with_suffix(".json").write_text(json.dumps(frozen) + "\n")
