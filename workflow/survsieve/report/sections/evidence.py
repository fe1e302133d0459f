"""How a cohort's lists vary with the seed, and how long they are when there is nothing to find."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

from survsieve.report.figures.style import panels, shared_legend
from survsieve.report.section import Section

Summary = dict[str, Any]  # as validation.evidence.summary_of gives it


def add_evidence(section: Section, summaries: Sequence[Summary]) -> None:
    section.heading("How far the lists can be trusted")
    section.text(_explain_columns(summaries[0]["lengths"]))
    _add_findings(section, summaries)
    for summary in summaries:
        if summary["failed_reruns"]:
            section.text(
                f"{summary['method']}: {summary['failed_reruns']} reruns failed and are left out. "
                f"The first reason: {summary['first_failure']}."
            )
    if not any("repeats" in summary or "permutations" in summary for summary in summaries):
        return
    caption = "The whole selection, run again."
    if "noise" in summaries[0]["lengths"]:
        caption += (
            " Noise is the outcome permuted within strata, with any adjusters keeping their effect, so every"
            " pick made on it is false."
        )
    section.table(pd.DataFrame(map(_row, summaries)), caption)
    section.figure(
        _lengths_figure(summaries),
        "list_lengths",
        "List lengths, a dot per rerun. A list that is no longer than those of noise may hold only chance picks.",
    )


def _explain_columns(kinds: dict[str, Any]) -> str:
    parts = {
        "repeats": "return_rate is the share of reruns with other seeds, on the same samples, that select the "
        "feature; a method that draws no random numbers always returns its list. ",
        "nested": "fold_rate is the share of the nested validation's training sets that select it, so it also "
        "shows what other samples would change. ",
    }
    text = "".join(sentence for kind, sentence in parts.items() if kind in kinds)
    return f"Beside each feature, {text}also_selected_by names the other methods that select it."


def _add_findings(section: Section, summaries: Sequence[Summary]) -> None:
    lead = summaries[0]
    if "repeats" in lead and lead["selected"]:
        section.finding(
            f"{lead['always_return']} of the {lead['selected']} features of {lead['method']} return with every "
            f"one of {lead['repeats']} other seeds."
        )
    if "permutations" in lead:
        text = (
            f"On pure noise, {lead['method']} selects {lead['noise_mean']:.1f} features on average and up to "
            f"{lead['noise_max']}"
        )
        if lead["selected"]:
            text += (
                f"; {lead['noise_as_long']} of {lead['permutations']} permuted outcomes gave a list as long as "
                f"its {lead['selected']}"
            )
        others = [f"{s['method']} {s['noise_mean']:.1f}" for s in summaries[1:] if "permutations" in s]
        section.finding(text + (f". The other methods average: {', '.join(others)}." if others else "."))


def _row(summary: Summary) -> dict[str, Any]:
    row = {"method": summary["method"], "selected": summary["selected"]}
    listed = summary["selected"] > 0
    if "repeats" in summary:
        row["with other seeds"] = f"{summary['repeat_min']} to {summary['repeat_max']}"
        row["return with every seed"] = (
            f"{summary['always_return']} of {summary['selected']}" if listed else ""
        )
    if "permutations" in summary:
        error = "" if summary["noise_se"] is None else f" ({summary['noise_se']:.1f})"
        row["on noise: mean (SE)"] = f"{summary['noise_mean']:.1f}{error}"
        row["on noise: most"] = summary["noise_max"]
        row["noise lists not empty"] = f"{summary['noise_nonempty']} of {summary['permutations']}"
        row["noise lists as long"] = (
            f"{summary['noise_as_long']} of {summary['permutations']}" if listed else ""
        )
    return row


def _lengths_figure(summaries: Sequence[Summary]) -> Figure:
    figure, ((axes,),) = panels(1, 1, width=6, height=0.42 * len(summaries) + 0.5)
    series = {"repeats": (-0.17, "#0072B2", "other seeds"), "noise": (0.17, "#999999", "permuted outcome")}
    for row, summary in enumerate(summaries):
        for kind, (offset, colour, label) in series.items():
            if lengths := summary["lengths"].get(kind):
                heights = row + offset + np.linspace(-0.1, 0.1, len(lengths))
                axes.plot(lengths, heights, "o", color=colour, alpha=0.6, markeredgewidth=0, label=label)
        axes.plot(
            [summary["selected"]] * 2, [row - 0.36, row + 0.36], color="black", label="the reported list"
        )
    if axes.get_xlim()[1] > 200:
        axes.set_xscale("symlog", linthresh=10)
        axes.xaxis.set_major_formatter(ScalarFormatter())
        axes.set_xlim(left=-1)
    else:
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.set_yticks(range(len(summaries)), [summary["method"] for summary in summaries])
    axes.set(xlabel="features selected", ylim=(len(summaries) - 0.5, -0.5))
    axes.grid(False, axis="y")
    shared_legend(figure)
    return figure
