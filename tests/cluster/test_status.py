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
    ("squeue", "sacct", "status"),
    [
        *(
            (f"echo {state}", "exit 1", "running")
            for state in ("PENDING", "STAGE_OUT", "SIGNALING", "REQUEUE_HOLD")
        ),
        *(
            (f"echo {state}", "exit 1", "failed")
            for state in ("FAILED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL")
        ),
        ("echo COMPLETED", "exit 1", "success"),
        ("echo 'Socket timed out' >&2; exit 1", "exit 1", "running"),
        ("exit 1", "exit 1", "running"),
        (FORGOTTEN, "echo 'CANCELLED by 0'", "failed"),
        (FORGOTTEN, "exit 1", "success"),
    ],
)
def test_the_generic_profile_reads_slurms_states(tmp_path, squeue, sacct, status):
    for name, body in (("squeue", squeue), ("sacct", sacct)):
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert subprocess.check_output(f"{COMMAND} 12", shell=True, env=environment, text=True).strip() == status
