"""Rewrite the measured part of docs/studies/wang2021.md, and its figure, from a run of config/wang2021.yaml.

uv run python tests/benchmarks/wang2021.py results
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from survsieve.config.root import load_config
from survsieve.report.sections.study import rate_figure

ROOT = Path(__file__).parents[2]
PAGE, MARKER = (
    ROOT / "docs" / "studies" / "wang2021.md",
    "<!-- tests/benchmarks/wang2021.py writes the rest of this page -->",
)
PRINTED = {"EN": "enet_budget", "LASSO": "lasso", "ALASSO": "alasso_budget", "PLS": "pls", "ridge": "ridge"}
TUNED = PRINTED | {"EN": "enet", "ALASSO": "alasso"}
CONTRASTS = {
    "n from 40 to 160": ("n", 40, 160),
    "n:p from 1:1 to 1:4": ("p_per_n", 1, 4),
    "correlation from 0 to 0.5": ("rho", 0, 0.5),
}
# What the paper says of each contrast, in that order.
CLAIMS = {
    "EN": ({"psr": "rises", "tnr": "rises"}, {"psr": "falls", "tnr": "rises"}, {"j": "falls"}),
    "LASSO": ({"psr": "rises", "tnr": "rises"}, {"psr": "falls", "tnr": "rises"}, {"j": "falls"}),
    "ALASSO": ({"psr": "rises", "tnr": "stays"}, {"psr": "falls", "tnr": "stays"}, {"j": "falls"}),
    "PLS": ({"psr": "rises", "tnr": "stays"}, {"psr": "falls", "tnr": "stays"}, {"j": "falls"}),
}
NAMES = {"psr": "TPR", "tnr": "TNR", "j": "J", "fdr": "FDR", "size": "selected"}
STAYS = 0.03  # a smaller change counts as none


def load(results, study):
    """The study's summary, with Youden's J from the replicates."""
    folder = results / "simulations" / study
    summary = pd.read_csv(folder / "summary.tsv", sep="\t").assign(outcome=study)
    for index, row in summary.iterrows():
        counts = pd.read_csv(folder / row["scenario"] / f"{row['method']}.tsv", sep="\t")
        youden = counts.eval("tp / (tp + fn) + tn / (tn + fp) - 1")
        summary.loc[index, ["j", "j_se"]] = youden.mean(), youden.sem()
    return summary


def mean(rows, rate):
    """Over independent scenarios, with its standard error."""
    return rows[rate].mean(), np.linalg.norm(rows[f"{rate}_se"]) / len(rows)


def change(summary, method, rate, key, start, end):
    rows = summary[summary["method"] == method]
    (before, first), (after, second) = (mean(rows[rows[key] == value], rate) for value in (start, end))
    return after - before, np.hypot(first, second)


def with_error(value, error):
    digits = 1 if value > 1 else 3
    return f"{value:.{digits}f} ({error:.{digits}f})"


def markdown(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def conclusions(summary):
    """What we measure beside each of the paper's general statements."""
    youden = summary.groupby("method")["j"].mean()
    lasso, ridge = (summary[summary["method"] == name] for name in ("lasso", "ridge"))
    moved = {name: abs(change(summary, name, "j", "rho", 0, 0.5)[0]) for name in youden.index}
    found = {}
    for how, names in (("as printed", PRINTED), ("tuned", TUNED)):
        ranked = sorted(names, key=lambda name: -youden[names[name]])
        found[f"EN > LASSO > ALASSO > PLS > ridge ({how})"] = " > ".join(
            f"{name} {youden[names[name]]:.3f}" for name in ranked
        )
        ranked = sorted(CLAIMS, key=lambda name: moved[names[name]])
        found[f"Correlation moves EN least and ALASSO most ({how})"] = "least to most: " + ", ".join(ranked)
    found["The lasso's TNR is always above its TPR"] = (
        f"in {(lasso.tnr > lasso.psr).sum()} of {len(lasso)} scenarios"
    )
    found["Ridge leaves nothing out"] = f"TNR is at most {ridge.tnr.max():.3f}"
    return found


def effects(summaries, position, contrast):
    for name, claims in CLAIMS.items():
        for method in dict.fromkeys([PRINTED[name], TUNED[name]]):
            for rate, claim in claims[position].items():
                cells = []
                for summary in summaries.values():
                    size, error = change(summary, method, rate, *contrast)
                    holds = {
                        "rises": size > 2 * error,
                        "falls": size < -2 * error,
                        "stays": abs(size) < STAYS,
                    }
                    cells.append(f"{size:+.3f} ({error:.3f}), {'yes' if holds[claim] else '**no**'}")
                yield f"`{method}`", f"{NAMES[rate]} {claim}", *cells


def sections(summaries):
    everything = pd.concat(summaries.values())
    replicates = (everything["replicates"] + everything["failed"]).max()
    yield "## Results"
    yield f"From **{replicates:,} replicates** of each scenario; {everything['failed'].sum()} fits failed."
    found = pd.DataFrame({outcome: conclusions(summary) for outcome, summary in summaries.items()})
    yield markdown(["The paper", *found.columns], found.itertuples())
    yield "![Youden's J against n, for every method and scenario](wang2021.png)"
    yield "### Means over the scenarios"
    yield markdown(
        ["Outcome", "Method", *NAMES.values()],
        [
            (outcome, f"`{method}`", *(with_error(*mean(rows, rate)) for rate in NAMES))
            for (outcome, method), rows in everything.groupby(["outcome", "method"], sort=False)
        ],
    )
    for position, (title, contrast) in enumerate(CONTRASTS.items()):
        yield f"### Effect of {title}"
        yield markdown(["Method", "The paper", *summaries], effects(summaries, position, contrast))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    results = parser.parse_args().results
    config = load_config(yaml.safe_load((ROOT / "config" / "wang2021.yaml").read_text(encoding="utf-8")))
    summaries = {study.name: load(results, study.name) for study in config.simulations}
    head = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    PAGE.write_text(head + "\n\n".join([MARKER, *sections(summaries)]) + "\n", encoding="utf-8")
    everything = pd.concat(summaries.values(), ignore_index=True)
    figure = rate_figure(everything, "j", "TPR + TNR - 1", "n", ["p_per_n", "outcome", "rho"], config.methods)
    figure.savefig(PAGE.with_suffix(".png"), dpi=90)


if __name__ == "__main__":
    main()
