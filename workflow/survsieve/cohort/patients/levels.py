"""Categories too rare to estimate. The rule counts patients and never looks at the outcome."""

import pandas as pd

MIN_PATIENTS = 5
MIN_SHARE = 0.1  # in a small cohort, a level with this share is not rare
POOLED = "other (rare)"


def rare_levels(column: pd.Series) -> dict[str, str]:
    """Where each rare level goes: into one pool if that is large enough, and otherwise into the commonest level."""
    counts = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    least = min(MIN_PATIENTS, MIN_SHARE * len(column))
    rare = counts.iloc[1:][counts.iloc[1:] < least]
    return dict.fromkeys(rare.index, POOLED if rare.sum() >= least else counts.index[0])


def merge_rare_levels(adjust: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, dict[str, str]], list[str]]:
    """The adjusters, without any that has one value left; the merged levels by column; and notes."""
    columns, merged, notes = {}, {}, []
    for name, column in adjust.items():
        is_amount = pd.api.types.is_numeric_dtype(column) and column.nunique() > 2
        moves = {} if is_amount else rare_levels(column)
        columns[name] = column.replace(moves) if moves else column
        if not moves:
            continue
        rare = f"Values of {name} that fewer than {MIN_PATIENTS} patients have ({', '.join(map(str, moves))})"
        if columns[name].nunique() == 1:
            del columns[name]
            notes.append(
                f"{rare} cannot be estimated and leave only one other, so {name} is not in the model."
            )
        else:
            merged[name], target = moves, next(iter(moves.values()))
            fate = "pooled" if target == POOLED else f"merged with the commonest, {target}"
            notes.append(f"{rare} are too rare to estimate, and were {fate}.")
    return pd.DataFrame(columns, adjust.index), merged, notes
