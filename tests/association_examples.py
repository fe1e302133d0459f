"""A small cohort with tied times, entry times, strata and awkward features, for the gene scan's tests."""

import numpy as np
import pandas as pd

from survsieve.data import make_dataset, survival_array

GENES = ["strong", "null", "skewed", "rare", "shifted", "with_age"]
MODELS = ["breslow", "efron", "breslow_entry", "efron_entry", "binomial", "gaussian"]


def patients(n=150):
    generator = np.random.default_rng(11)
    table = pd.DataFrame(generator.normal(size=(n, 7)), columns=[*GENES, "age"])
    table["skewed"] = np.exp(1.5 * table["skewed"])
    table["rare"] = 2.0 + 3 * (table["rare"] > 1.1)
    table["shifted"] = 1e4 + table["shifted"] / 10
    table["with_age"] += 2 * table["age"]
    table["stage"] = generator.choice(["I", "II", "III"], n)
    table["site"], table["arm"] = generator.integers(3, size=n), generator.integers(2, size=n)
    risk = table["strong"] * (0.6 + 0.6 * table["arm"]) + 0.5 * table["age"] + 0.4 * table["site"]
    time = np.ceil(10 * generator.exponential(size=n) * np.exp(-risk))
    end = generator.integers(1, 30, n)
    table["time"], table["event"] = np.minimum(time, end), (time <= end).astype(int)
    table["entry"] = np.floor(table["time"] * generator.uniform(size=n))
    table["response"] = risk + generator.normal(size=n)
    return table.round(6)


def dataset(table, model, adjusted=True):
    rule, _, late = model.partition("_")
    given = {"adjust": table[["age", "stage"]], "strata": table["site"]} if adjusted else {}
    if rule in ("binomial", "gaussian"):
        return make_dataset(table[GENES], table["event" if rule == "binomial" else "response"], rule, **given)
    y = survival_array(table["event"] == 1, table["time"])
    return make_dataset(table[GENES], y, ties=rule, entry=table["entry"] if late else None, **given)


if __name__ == "__main__":
    print(patients().to_csv(index=False))
