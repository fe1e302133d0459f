"""Achieved false discovery rates beside the requested ones."""

from collections.abc import Mapping, Sequence

import pandas as pd

from survsieve.config.methods import Method


def against_targets(
    methods: Mapping[str, Sequence[Method]], summaries: Sequence[pd.DataFrame]
) -> pd.DataFrame:
    """A row per study, scenario and method with a target. A `series` is the variants that differ only in it."""
    parts = []
    for (study, own), summary in zip(methods.items(), summaries, strict=True):
        series: dict[str, str] = {}
        for method in own:
            settings = method.model_dump(exclude={"name"})
            if (target := settings.pop("fdr", None)) is None:
                continue
            name = series.setdefault(
                str(settings), method.name if method.method in series.values() else method.method
            )
            rows = summary.loc[
                summary["method"] == method.name, ["scenario", "method", "fdr", "fdr_se", "psr", "psr_se"]
            ]
            parts.append(rows.assign(study=study, rule=method.method, series=name, target=target))
    cells = pd.concat(parts, ignore_index=True)
    cells["above_target"] = cells["fdr"] > cells["target"] + 2 * cells["fdr_se"]
    front = ["study", "scenario", "method", "target"]
    return cells[front + [column for column in cells if column not in front]]
