"""A cohort's matrices and its table of array quality."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from survsieve.io.affymetrix.cdf import Layout
from survsieve.io.atomic import atomic
from survsieve.io.tsv import write_table
from survsieve.microarray.quality import quality_table
from survsieve.microarray.store import Kept


def write_matrix(
    file: str, values: np.ndarray, samples: Sequence[str], layout: Layout, **made_by: str
) -> None:
    """From arrays x sets to probe sets in rows and samples in columns, each in order of name.

    The file also says how the values were made, for a risk model to treat a new array alike.
    """
    rows, columns = np.argsort(layout.probe_sets), np.argsort(samples)
    frame = pd.DataFrame(
        values[np.ix_(columns, rows)].T,
        index=pd.Index(layout.probe_sets[rows], name="feature"),
        columns=np.array(samples)[columns],
        copy=False,
    )
    frame.attrs = {"chips": layout.chips, "columns": layout.columns, "rows": layout.rows, **made_by}
    with atomic(file) as partial:
        frame.to_parquet(partial, compression=None, use_dictionary=False)


def write_quality(
    file: str,
    samples: Sequence[str],
    expression: np.ndarray,
    raw_boxes: np.ndarray,
    gnuse: np.ndarray | None = None,
) -> None:
    write_table(file, quality_table(samples, expression, raw_boxes, gnuse).sort_values("sample"))


def gather(kept: Kept, samples: Sequence[str], part: str) -> np.ndarray:
    """One part of the arrays' summaries, a row for each."""
    values = np.empty((len(samples), len(kept.load(samples[0], part))))
    for row, sample in zip(values, samples, strict=True):
        row[:] = kept.load(sample, part)
    return values


def write_frma(
    kept: Kept,
    samples: Sequence[str],
    layout: Layout,
    expression: str,
    errors: str,
    quality: str,
    **made_by: str,
) -> None:
    """One matrix at a time is in memory."""
    write_matrix(errors, gather(kept, samples, "standard_error"), samples, layout)
    values, raw_boxes, gnuse = (gather(kept, samples, part) for part in ("expression", "raw_box", "gnuse"))
    write_matrix(expression, values, samples, layout, **made_by)
    write_quality(quality, samples, values, raw_boxes, gnuse)
