"""Studies that differ in scale, baseline and genes. As a script, it prints one pool's patients for R."""

import sys

import numpy as np
import pandas as pd

from survsieve.cohort.pool.combine import pool_cohorts
from survsieve.cohort.pool.member import Member
from survsieve.cohort.prepare import prepare_cohort
from survsieve.config.root import load_config

STATUS = {"column": "status", "event": ["dead"], "censored": ["alive"]}
SIZES = {"a": 90, "b": 60, "c": 120}


def studies(seed=4):
    """Per study, one table of clinical columns and then features. `partial` is not in b, and `lone` only in c."""
    generator, tables = np.random.default_rng(seed), {}
    for place, (name, n) in enumerate(SIZES.items()):
        names = ["strong", "uneven", "partial", "lone", *(f"G{j}" for j in range(30))]
        genes = pd.DataFrame(generator.normal(size=(n, len(names))), columns=names)
        age, mutated = generator.normal(60, 9, n).round(), generator.random(n) < 0.15 + 0.15 * place
        risk = genes.iloc[:, :3] @ [0.6, 0.7 * (place - 1), 0.5] + 0.03 * (age - 60) + 0.4 * (mutated + place)
        death, end = 40 * generator.exponential(size=(2, n)) * [np.exp(-risk), np.ones(n)]
        clinical = {"sample": [f"{name}{i}" for i in range(n)], "months": np.minimum(death, end).round(3)}
        clinical |= {"status": np.where(death < end, "dead", "alive"), "age": age}
        clinical |= {"sex": generator.choice(["female", "male"], n), "TP53_mut": mutated.astype(int)}
        genes = (genes * (0.5 + place) + 6 + 2 * place).round(3)
        genes = genes.drop(columns={"a": ["lone"], "b": ["partial", "lone"], "c": []}[name])
        tables[name] = pd.concat([pd.DataFrame(clinical), genes.iloc[:, :: (-1) ** place]], axis=1)
    return tables


def config(tables, folder, own=None, **keys):
    """Writes the tables. `own` has keys of single members, and `keys` are the pool's."""
    members = []
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
        member = {"name": name, "expression": str(folder / f"{name}.csv"), "features": {"first": "TP53_mut"}}
        member |= {"time": table.columns[1], "status": STATUS, "adjust": ["age"], "scale": "none"}
        members.append(member | (own or {}).get(name, {}))
    return {"cohorts": [*members, {"name": "all", "pool": list(tables), **keys}]}


def pooled(tables, folder, own=None, **keys):
    pool, *members = load_config(config(tables, folder, own, **keys)).cohorts
    return pool_cohorts(pool, [Member(member, *prepare_cohort(member, member.files)) for member in members])


if __name__ == "__main__":
    pd.concat(studies(), names=["study"]).reset_index(0).to_csv(sys.stdout, index=False)
