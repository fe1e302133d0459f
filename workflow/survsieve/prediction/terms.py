"""A model's formula as a table."""

import pandas as pd

from survsieve.prediction.formula import Formula


def term_table(model: Formula) -> pd.DataFrame:
    """The score is the sum of coefficient x (value - centre). A level's value is 1 if the patient has it, else 0."""
    clinical = [
        (column, "", "clinical", coefficient, centre, None)
        for term in model.clinical
        for column, coefficient, centre in zip(
            term.covariate.columns, term.coefficients, term.centres, strict=True
        )
    ]
    own = model.features
    genes = [
        (feature, symbol, "feature", coefficient, centre, coefficient * spread)
        for feature, symbol, coefficient, centre, spread in zip(
            own.ids, own.symbols, own.coefficients, own.centres, own.spreads, strict=True
        )
    ]
    genes.sort(key=lambda row: -abs(row[-1]))
    columns = ["feature", "symbol", "kind", "coefficient", "centre", "coefficient_per_sd"]
    return pd.DataFrame([*clinical, *genes], columns=columns)
