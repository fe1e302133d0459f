"""What went into a cohort, what was left out, and whether its samples fall into batches."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from survsieve.cohort.components import FLAGGED_R2, MOST_VARIABLE
from survsieve.cohort.counts import MIN_SHARE, PRIOR_COUNT
from survsieve.config.preparation import SampleKeys
from survsieve.data.covariates import folded
from survsieve.report.figures.style import panels, shortened
from survsieve.report.section import Section

_MOST_COLUMNS = 15
_LONGEST_LABEL = 30
_NOTES_PER_PARAGRAPH = 4
_LEVEL_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000")


def add_preparation(section: Section, notes: Sequence[str], samples: pd.DataFrame) -> None:
    section.heading("Samples and features")
    for start in range(0, len(notes), _NOTES_PER_PARAGRAPH):
        section.text(" ".join(notes[start : start + _NOTES_PER_PARAGRAPH]))
    excluded = samples.loc[~samples["included"], ["sample", "reason"]]
    # A clinical table often covers more patients than were measured, and that loses nothing.
    unmeasured = excluded["reason"] == "not in the expression table"
    if len(excluded):
        excluded = pd.concat([excluded[~unmeasured], excluded[unmeasured]])
        section.table(excluded, f"Excluded samples ({len(excluded):,}).", folded=len(excluded) > 10)
    lost = excluded["reason"].astype(str).str.contains("^not in the clinical|missing$|^entry").sum()
    if 5 * lost > (measured := len(samples) - unmeasured.sum()):
        section.warning(
            f"{lost:,} of the {measured:,} measured samples were left out because their clinical data or values "
            "are incomplete. The results hold for the others; samples.tsv gives each reason."
        )


def add_studies(section: Section, preparation: Mapping[str, Any], events: str, common: int) -> None:
    """Of a pool. `events` is the outcome's word for them, and `common` counts the features of every study."""
    studies, partial = preparation["studies"], preparation["features_of_some_studies"]
    table = pd.DataFrame(studies)
    section.answer(
        "cohort",
        f"The studies are {', '.join(table['name'])}."
        + f" Features that some of them lack ({partial:,} more) are only tested one at a time."
        * bool(partial),
    )
    shown = {
        "name": "study",
        "samples": "patients",
        **({"events": events} if events else {}),
        "features": "features",
    }
    section.table(
        table[list(shown)].rename(columns=shown),
        "The studies of the pool. Each also has a chapter of its own, which says how it was prepared.",
    )
    for study in studies:
        if lacking := " or ".join(study["not_adjusted_for"]):
            section.warning(
                f"The patients of {study['name']} are not adjusted for {lacking}, which that study lacks."
            )
    if table["competing"].nunique() > 1:
        section.warning(
            f"No competing event is named in {', '.join(table.loc[~table['competing'], 'name'])}, unlike in the other "
            "studies. If such events count as censored there, absolute risks are too high."
        )
    if 2 * common < table["features"].min():
        section.warning(
            f"Only {common:,} features are in every study, though each has {table['features'].min():,} or more. The "
            "others are only tested one at a time; check that the studies name their genes alike."
        )


def add_normalization(section: Section, preparation: Mapping[str, Any]) -> None:
    if preparation.get("scale") == "counts":
        section.methods(
            f"Read counts were filtered by the rule of edgeR's filterByExpr (min.prop {MIN_SHARE}), scaled by the "
            "trimmed mean of M-values {tmm}, and expressed as log2 counts per million with a prior count of "
            f"{PRIOR_COUNT}.",
            tmm="Robinson MD, Oshlack A (2010). A scaling normalization method for differential expression analysis "
            "of RNA-seq data. Genome Biol 11:R25. doi:10.1186/gb-2010-11-3-r25",
        )


def add_components(
    section: Section,
    scores: pd.DataFrame,
    table: pd.DataFrame,
    clinical: Mapping[str, list[Any]],
    settings: SampleKeys,
    studies: Sequence[Mapping[str, Any]] = (),
) -> None:
    if table.empty:
        return
    section.heading("Principal components and clinical columns")
    best = table.sort_values("r2", ascending=False).drop_duplicates("column")
    section.figure(
        _figure(scores, table, best.head(_MOST_COLUMNS), clinical),
        "components",
        f"Components of the most variable features (at most {MOST_VARIABLE:,}), with their shares of the variance. "
        "Left: how much of each a clinical column explains (adjusted R²). Right: the samples, coloured by the "
        "closest column. components.tsv has every column.",
    )
    in_model = set(map(folded, settings.adjust + settings.strata))
    in_model |= {folded(name) for study in studies for name in study["strata"]}
    outcome = set(map(folded, settings.outcome_columns))
    sentences, open_columns = [], []
    for row in best[best["flagged"]].head(5).itertuples():
        sentence = f"{row.column} explains {row.r2:.0%} of {row.component}"
        if folded(row.column) in in_model:
            sentences.append(f"{sentence}, and is in the model.")
        elif folded(row.column) in outcome:
            sentences.append(f"{sentence}, and is part of the outcome.")
        else:
            sentences.append(f"{sentence}, and is not in the model.")
            open_columns.append(sentence)
    section.text(
        " ".join(sentences) or f"No clinical column clearly explains {FLAGGED_R2:.0%} of a leading component."
    )
    if open_columns:
        section.finding(
            f"Check for a batch: {'; '.join(open_columns)}. Genes can stand in for such a column unless it is "
            "under strata or adjust."
        )


def _figure(
    scores: pd.DataFrame, table: pd.DataFrame, best: pd.DataFrame, clinical: Mapping[str, list[Any]]
) -> Figure:
    figure, ((left, right),) = panels(1, 2, width=4.6, height=max(2.8, 0.24 * len(best)))
    shares = table.groupby("component")["variance_share"].first()
    grid = table.pivot(index="column", columns="component", values="r2").loc[best["column"]].fillna(0)
    left.imshow(grid, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for i, row in enumerate(grid.to_numpy()):
        for j, value in enumerate(row):
            left.text(
                j, i, f"{value:.2f}", ha="center", va="center", color="white" if value > 0.6 else "black"
            )
    left.set_xticks(range(grid.shape[1]), [f"{name}\n{shares[name]:.1%}" for name in grid.columns])
    left.set_yticks(range(len(grid)), [shortened(name, _LONGEST_LABEL) for name in grid.index])
    left.grid(False)
    column, closest = best.iloc[0][["column", "component"]]
    pair = sorted({closest, next((name for name in shares.index if name != closest), closest)})
    _scatter(
        figure,
        right,
        scores[pair[0]],
        scores[pair[-1]],
        pd.Series(clinical[column], name=shortened(column, _LONGEST_LABEL)),
    )
    right.set(xlabel=f"{pair[0]} ({shares[pair[0]]:.1%})", ylabel=f"{pair[-1]} ({shares[pair[-1]]:.1%})")
    return figure


def _scatter(figure: Figure, axes: Axes, x: pd.Series, y: pd.Series, values: pd.Series) -> None:
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > len(_LEVEL_COLOURS):
        figure.colorbar(axes.scatter(x, y, c=values, s=9, linewidths=0), label=str(values.name))
        return
    groups = values.value_counts().index[: len(_LEVEL_COLOURS)]
    points = [
        axes.scatter(x[values == group], y[values == group], s=9, linewidths=0, color=colour)
        for group, colour in zip(groups, _LEVEL_COLOURS, strict=False)
    ]
    labels = [
        f"{group:g}" if isinstance(group, float) else shortened(group, _LONGEST_LABEL) for group in groups
    ]
    if (rest := ~values.isin(groups)).any():
        points.append(axes.scatter(x[rest], y[rest], s=9, linewidths=0, color="#bbbbbb"))
        labels.append("other or missing")
    axes.legend(
        points, labels, title=str(values.name), loc="upper left", bbox_to_anchor=(1, 1), markerscale=2
    )
