import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]


class Workflow:
    """Runs the real Snakefile in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results"

    def __call__(self, config, *arguments, cores=1, check=True, root=ROOT, **options):
        """Targets come first in `arguments`. Returns the finished process, with all its output in stdout."""
        (self.folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
        command = [sys.executable, "-m", "snakemake", *arguments, "--snakefile", root / "Snakefile"]
        command += ["--cores", str(cores), "--configfile", "config.yaml"]
        run = subprocess.run(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
        )
        assert not check or run.returncode == 0, run.stdout
        return run


@pytest.fixture
def workflow(tmp_path):
    return Workflow(tmp_path)


@pytest.fixture(scope="module")
def module_workflow(tmp_path_factory):
    """For one run that several tests read."""
    return Workflow(tmp_path_factory.mktemp("workflow"))


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data files are not beside the repository")
    return folder


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts at a download, which are recorded and not made."""
    slept = []
    monkeypatch.setattr("tenacity.nap.time.sleep", slept.append)
    return slept
