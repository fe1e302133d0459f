"""The calibration of crt, without the workflow's job overhead: on the same seeds.

    python tests/benchmarks/calibration.py run OUT COHORT_NPZ [--no-rivals] [--only STUDY ...]
    python tests/benchmarks/calibration.py table OUT

Beside the studies of config/calibration.yaml it runs `paper` (crt on the paper's grid at L = 3), `uneven_strata`,
and effects planted in two development matrices. It also scores groups, and compares power within replicates.
"""

import argparse
import itertools
import time
from dataclasses import replace
from pathlib import Path

import development
import numpy as np
import pandas as pd
import yaml

from survsieve.cohort.store import load_cohort
from survsieve.config.root import load_config
from survsieve.config.simulations import Study
from survsieve.errors import InputError
from survsieve.selection.run import choose, run_fit
from survsieve.simulation.generate import identity, simulate

CONFIG = load_config(yaml.safe_load((Path(__file__).parents[2] / "config/calibration.yaml").read_text()))
PAPER = Study(
    name="paper",
    replicates=200,
    grid={"n": [100, 120, 140, 160, 180, 200], "rho": [0, 0.3, 0.5, 0.8]},
)
SECOND = Study(
    name="second_matrix", replicates=200, cohort="other", n=240, effect=0.6, spacing=None, grid={"q": [6, 0]}
)
MUTATIONS = Study(
    name="mutations",
    replicates=200,
    cohort="mutations",
    n=1000,
    effect=0.25,
    spacing=None,
    grid={"q": [6, 0]},
)
# Two strata that differ in baseline, and so in their share of events, and by `_rescaled` in each feature's scale.
UNEVEN = Study(
    name="uneven_strata", replicates=200, n=300, effect=0.6, rho=0.5, batch=2, batch_known="strata", censored=0.5,
    grid={"q": [6, 0]},
)  # fmt: skip
RIVALS = ["ipss", "knockoff", "cpss", "stability", "ebic_refit", "ebic_mcp"]


def _rescaled(data, replicate):
    scales = np.random.default_rng([CONFIG.seed, replicate]).lognormal(0.5, 0.5, data.p)
    return replace(data, X=np.where(data.strata[:, None] == 1, scales * data.X, data.X))


def replicate_rows(methods, scenario, replicate, real):
    try:
        data, truth = simulate(scenario, CONFIG.seed, replicate, real)
    except InputError:  # a draw of samples with too few near copies; a spare replicate takes its place
        data, truth = simulate(scenario, CONFIG.seed, replicate + 200, real)
    if scenario in UNEVEN.scenarios.values():
        data = _rescaled(data, replicate)
    fits = {}
    for method in methods:
        if method.fit.id not in fits:
            start = time.process_time()
            fit = run_fit(data, method.fit, CONFIG.seed, identity(scenario), replicate)
            fits[method.fit.id] = fit, time.process_time() - start
        fit, seconds = fits[method.fit.id]
        choice = choose(fit, method)
        right = np.isin(choice.selected, truth)
        findings = np.append(right, [np.isin(group.members, truth).any() for group in choice.groups])
        covered = np.isin(truth, np.concatenate([choice.selected, *(g.members for g in choice.groups)]))
        yield {
            "replicate": replicate,
            "method": method.name,
            "fdr": (~right).sum() / max(len(right), 1),
            "psr": right.sum() / len(truth) if len(truth) else np.nan,
            "fdr_groups": (findings == 0).sum() / max(len(findings), 1),
            "psr_groups": covered.mean() if len(truth) else np.nan,
            "seconds": seconds,
        }


def run(folder, cohort, only, rivals):
    """crt on every cell first, then the other methods 50 replicates at a time. Finished parts are kept."""
    matrices = {"dlbcl": load_cohort(cohort).data.X}
    for key, name in (("other", "DLBCL"), ("mutations", "metabric_mutations")):
        matrices[key] = development.load(name).X.to_numpy()
    studies = {study.name: study for study in [*CONFIG.simulations, SECOND, MUTATIONS, UNEVEN, PAPER]}
    parts = {"crt": range(1, 201)} | {
        f"others{start}": range(start, start + 50) for start in range(1, 201, 50) if rivals
    }
    for (part, replicates), study in itertools.product(parts.items(), map(studies.get, only or studies)):
        methods = [m for m in CONFIG.methods_of(study).values() if (m.method == "crt") == (part == "crt")]
        for name, scenario in study.scenarios.items():
            file, real = folder / f"{study.name} {name}" / f"{part}.csv", matrices.get(scenario.cohort)
            # Under the null there is no power to compare, and on the paper's larger samples crt finds all.
            contested = scenario.effects and not (study is PAPER and scenario.n >= 140)
            if methods and not file.exists() and (part == "crt" or contested):
                rows = [row for r in replicates for row in replicate_rows(methods, scenario, r, real)]
                file.parent.mkdir(parents=True, exist_ok=True)
                pd.DataFrame(rows).to_csv(file, index=False)


def table(folder):
    """A Markdown row per cell. A star marks an FDR more than two standard errors above its target."""
    columns = ["cell", "FDR at 0.05", "at 0.1 (SE)", "at 0.2", "PSR", "with groups", "rivals", "beaten by"]
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    for parts in sorted(folder.iterdir()):
        cell = pd.concat(map(pd.read_csv, parts.iterdir())).pivot(index="replicate", columns="method")
        mean, error = cell.mean(), cell.sem()
        row = [parts.name]
        for name, target in (("crt05", 0.05), ("crt", 0.1), ("crt20", 0.2)):
            rate, spread = mean["fdr", name], error["fdr", name]
            row.append(
                f"{rate:.3f}" + f" ({spread:.3f})" * (name == "crt") + "*" * int(rate > target + 2 * spread)
            )
        row += [
            f"{mean['psr', 'crt']:.3f}",
            f"{mean['fdr_groups', 'crt']:.2f} / {mean['psr_groups', 'crt']:.2f}",
        ]
        ran = [m for m in RIVALS if m in cell["fdr"]]
        row.append(", ".join(f"{m} {mean['fdr', m]:.2f} / {mean['psr', m]:.2f}" for m in ran))
        leads = cell["psr"].sub(cell["psr", "crt"], axis=0)
        honest = [m for m in RIVALS if m in leads and mean["fdr", m] <= 0.1]
        row.append(", ".join(m for m in honest if leads[m].mean() > 2 * leads[m].sem()))
        print("| " + " | ".join(row).replace(" / nan", "").replace("nan", "") + " |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["run", "table"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("cohort", nargs="?")
    parser.add_argument("--no-rivals", action="store_true")
    parser.add_argument("--only", nargs="+")
    given = parser.parse_args()
    if given.action == "run":
        run(given.folder, given.cohort, given.only, not given.no_rivals)
    else:
        table(given.folder)
