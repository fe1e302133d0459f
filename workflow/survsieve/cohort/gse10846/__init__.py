"""The cohort that ships with survsieve. README.md beside this file gives its credit and licence."""

from pathlib import Path

import numpy as np
import pandas as pd

SOURCE = (
    "This is a subset of GEO series GSE10846 (Lenz et al. 2008, through the SurvSet package): 3,833 of the "
    "chip's 54,675 probe sets, without gene symbols. It cannot reproduce gene lists made from the whole chip."
)


def load() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Expression with samples in rows, and the clinical columns years, status and arm."""
    with np.load(Path(__file__).with_name("values.npz")) as stored:
        samples = [f"patient{number:03d}" for number in range(1, len(stored["years"]) + 1)]
        expression = pd.DataFrame(stored["thousandths"].T / 1000, samples, stored["probe_sets"].astype(str))
        clinical = {
            "years": stored["years"],
            "status": np.where(stored["died"], "dead", "alive"),
            "arm": np.where(stored["rituximab"], "R-CHOP", "CHOP"),
        }
    return expression, pd.DataFrame(clinical, samples)
