"""Run one config locally and through each cluster profile, and compare the results. It needs a Slurm."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONFIG = """
methods: [crt, cv]
simulations: [{name: s, replicates: 4, p: 300, grid: {n: [60, 70, 80, 90], rho: [0, 0.5]}}]  # a full group
cohorts: [{name: c, embedded: gse10846, strata: [arm], top_variance: 300, repeats: 0, permutations: 0, nested_folds: 0}]
"""
RUNS = {
    "local": ["--cores", "2"],
    "cluster-generic": ["--profile", ROOT / "workflow/profiles/cluster-generic"],
    # A Slurm without an accounting database has no sacct.
    "slurm": [
        *(
            "--profile",
            ROOT / "workflow/profiles/slurm",
            "--slurm-status-command",
            "squeue",
            "--slurm-no-account",
        ),
        *("--slurm-init-seconds-before-status-checks", "3"),
    ],
}


def results_of(options):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(CONFIG)
        command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", *options]
        subprocess.run([*command, "--configfile", "config.yaml"], cwd=folder, check=True)
        files = [*Path(folder, "results").rglob("*.tsv"), Path(folder, "results/report.html")]
        return {file.relative_to(folder): file.read_bytes() for file in files}


if __name__ == "__main__":
    expected = results_of(RUNS.pop("local"))
    for name in sys.argv[1:] or RUNS:
        assert results_of(RUNS[name]) == expected, f"{name} gave other results"
        print(f"{name}: all {len(expected)} files equal the local run's", flush=True)
