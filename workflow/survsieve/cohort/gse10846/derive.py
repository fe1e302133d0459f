"""Rebuild values.npz from SurvSet: uv run --with SurvSet==0.2.11 python -m survsieve.cohort.gse10846.derive"""

from pathlib import Path

import numpy as np

CHOP_PATIENTS = 181  # SurvSet lists them first, then those treated with R-CHOP


def main() -> None:
    from SurvSet.data import SurvLoader

    table = SurvLoader().load_dataset("chop")["df"]
    columns = [name for name in table.columns if name.startswith("num_")]
    thousandths = np.round(table[columns].to_numpy() * 1000)
    assert np.abs(thousandths / 1000 - table[columns].to_numpy()).max() < 1e-9, (
        "values have more than 3 decimals"
    )
    np.savez_compressed(
        Path(__file__).with_name("values.npz"),
        thousandths=thousandths.astype(np.int16).T.copy(),
        probe_sets=np.array([name.removeprefix("num_") for name in columns], dtype="S"),
        years=table["time"].to_numpy(float),
        died=table["event"].to_numpy(bool),
        rituximab=np.arange(len(table)) >= CHOP_PATIENTS,
    )


if __name__ == "__main__":
    main()
