import os
import subprocess

import pytest
import yaml

from conftest import ROOT

COMMAND = yaml.safe_load((ROOT / "workflow/profiles/cluster-generic/config.yaml").read_text())[
    "cluster-generic-status-cmd"
]
FORGOTTEN = "echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1"


@pytest.mark.parametrize(
    ("squeue", "status"),
    [
        *((f"echo {state}", "running") for state in ("PENDING", "STAGE_OUT", "SIGNALING", "REQUEUE_HOLD")),
        *((f"echo {state}", "failed") for state in ("FAILED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL")),
        ("echo COMPLETED", "success"),
        ("echo 'Socket timed out' >&2; exit 1", "running"),
        ("exit 1", "running"),
        (FORGOTTEN, "success"),
    ],
)
def test_the_generic_profile_reads_slurms_states(tmp_path, squeue, status):
    (tmp_path / "squeue").write_text(f"#!/bin/sh\n{squeue}\n")
    (tmp_path / "squeue").chmod(0o755)
    assert len(COMMAND) < 256
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert subprocess.check_output(f"{COMMAND} 12", shell=True, env=environment, text=True).strip() == status
