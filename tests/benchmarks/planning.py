"""CPU seconds of a dry run of the grid of Xu et al. (2018), and of one ten times its size."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]


def dry_run(times):
    config = yaml.safe_load((ROOT / "config/xu2018.yaml").read_text()) | {"cohorts": []}
    for study in config["simulations"]:
        study["grid"]["n"] = list(range(100, 100 + 6 * times))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(yaml.safe_dump(config))
        command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", "--dry-run"]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([*command, "--configfile", "config.yaml"], cwd=folder, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    for times in (1, 10):
        print(f"{192 * times} scenarios: {dry_run(times):.1f} s", flush=True)
