"""How each array compares with the others, and which stand out."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from survsieve.microarray.frma import GNUSE_QUANTILES
from survsieve.microarray.probes import BOX

GNUSE_LIMIT = 1.25
ROBUST_SDS = 3
# In a uniform cohort a trivial difference is many SDs, so it must also be large: log2 units, or a ratio.
LEAST_INTENSITY_SHIFT, LEAST_RLE_SHIFT, LEAST_RLE_RATIO = 1.0, 0.1, 1.5


def quality_table(
    samples: Sequence[str], expression: np.ndarray, raw_boxes: np.ndarray, gnuse: np.ndarray | None = None
) -> pd.DataFrame:
    """A row per array: quantiles such as rle_q25, and the reasons for which it is an `outlier`, if any."""
    parts = np.array_split(expression, min(32, expression.shape[1]), axis=1)  # a median copies its input
    typical = np.concatenate([np.median(part, axis=0) for part in parts])
    rle = np.array([np.quantile(array - typical, BOX) for array in expression])
    table = pd.DataFrame({"sample": samples})
    for measure, values in {"intensity": raw_boxes, "rle": rle, "gnuse": gnuse}.items():
        if values is not None:
            table[[f"{measure}_q{round(100 * level)}" for level in GNUSE_QUANTILES[: values.shape[1]]]] = (
                values
            )
            table[f"{measure}_iqr"] = table[f"{measure}_q75"] - table[f"{measure}_q25"]
    spread = table["rle_iqr"]
    flags = {
        "unusual intensity": _far(table["intensity_q50"], LEAST_INTENSITY_SHIFT),
        "shifted RLE": _far(table["rle_q50"], LEAST_RLE_SHIFT),
        "wide RLE": _far(spread, (LEAST_RLE_RATIO - 1) * spread.median()) & (spread > spread.median()),
        "high GNUSE": table.get("gnuse_q50", 0) > GNUSE_LIMIT,
        "same values as another array": table.drop(columns="sample").duplicated(keep=False),
    }
    table.insert(1, "outlier", [", ".join(row.index[row]) for _, row in pd.DataFrame(flags).iterrows()])
    return table


def _far(values: pd.Series, least: float) -> pd.Series:
    distance = (values - values.median()).abs()
    return distance > max(ROBUST_SDS * 1.4826 * distance.median(), least)
