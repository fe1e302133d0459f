"""Lists refitted and starred as published tables show them, beside what noise earns."""

import pandas as pd

from survsieve.report.section import Section, number


def add_refits(section: Section, genes: pd.DataFrame, summary: pd.DataFrame) -> None:
    section.heading("Refitted lists, and the stars that noise earns")
    section.text(
        "Each list is refitted without a penalty on the samples that chose it. Such P-values are not evidence, "
        "because the features were picked for looking significant. For comparison, the outcome is permuted, the "
        "lasso is followed until it holds as many features as the list, and those are refitted in the same way."
    )
    compared = summary.dropna(subset="noise_starred")
    if len(compared):
        counts = "; ".join(
            f"{row.method} {row.starred:.0f} of {row.selected}, noise {row.noise_starred:.1f}"
            for row in compared.itertuples()
        )
        section.finding(
            f"Features with P < 0.05 when refitted, against noise lists of the same length: {counts}."
        )
    names = {
        "starred": "with P < 0.05",
        "noise_starred": "noise lists: with P < 0.05",
        "noise_starred_se": "its SE",
        "noise_lists": "noise lists refitted",
        "mean_largest_correlation": "mean largest correlation",
    }
    shown = summary.drop(columns="mean_largest_correlation_all").rename(columns=names)
    section.table(
        shown.rename(columns=lambda name: name.replace("shared_", "shared with ", 1)),
        "The mean largest correlation averages each feature's largest absolute correlation with another of its "
        f"list. Among all features it is {number(summary['mean_largest_correlation_all'].iloc[0])}.",
    )
    for name, table in genes.groupby("method", sort=False):
        unused = ["method"] + ["symbol"] * bool((table["symbol"] == "").all())
        section.table(
            table.drop(columns=unused),
            f"{name}: the unpenalized joint refit, per unit of each feature and biased away from no effect. "
            "* P < 0.05, ** P < 0.01, *** P < 0.001 (Wald).",
            folded=True,
        )
