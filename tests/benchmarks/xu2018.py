"""The numbers and figure of docs/studies/xu2018.md, from a finished run.

uv run python tests/benchmarks/xu2018.py results
"""

import sys
from pathlib import Path

import pandas as pd

from survsieve.report.figures.style import line_styles, panels, shared_legend
from survsieve.report.sections.study import pooled
from survsieve.selection.registry import parse_method

SLICES = {
    "censoring": ["n > 0", "n == 100", "n == 140", "n == 200", "rho == 0", "rho == 0.8", "L == 2", "L == 5"],
    "sparsity": ["n > 0", *(f"n == {n} and q == {q}" for n in (100, 200) for q in (4, 10))],
}


def print_table(summaries, rate):
    methods = summaries["censoring"]["method"].unique()
    print(f"\n| {rate.upper()} | {' | '.join(methods)} |\n|{'---|' * (len(methods) + 1)}")
    for study, slices in SLICES.items():
        for where in slices:
            means = pooled(summaries[study].query(where), ["method"])
            cells = " | ".join(f"{m:.3f} ({1000 * e:.0f})" for m, e in means[[rate, f"{rate}_se"]].to_numpy())
            print(f"| {study}, {'all' if where == 'n > 0' else where.replace('==', '=')} | {cells} |")


def draw(summary):
    names = ["crt", "cv", "pcvl", "ebic", "ebic_refit", "stability"]
    methods = [*map(parse_method, names), parse_method({"name": "stability_weak", "method": "stability"})]
    means = pooled(summary, ["method", "n"])
    figure, (row,) = panels(1, 2, width=3.8, height=2.7)
    for axes, rate, label in zip(
        row, ("fdr", "psr"), ("false discovery rate", "share of true genes found"), strict=True
    ):
        mean, error = means[rate], means[f"{rate}_se"]
        for name, style in line_styles(methods).items():
            axes.plot(mean[name], **style)
            low, high = mean[name] - 2 * error[name], mean[name] + 2 * error[name]
            axes.fill_between(low.index, low, high, color=style["color"], alpha=0.15, linewidth=0)
        axes.set(xlabel="patients", ylabel=label, ylim=(-0.03, 1.03))
    row[0].axhline(0.1, color="0.3", linestyle=":", linewidth=0.9)
    shared_legend(figure)
    figure.savefig(Path(__file__).parents[2] / "docs/studies/xu2018.png")


if __name__ == "__main__":
    summaries = {s: pd.read_csv(Path(sys.argv[1], "simulations", s, "summary.tsv"), sep="\t") for s in SLICES}
    print_table(summaries, "fdr")
    print_table(summaries, "psr")
    draw(summaries["censoring"])
