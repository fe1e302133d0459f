import copy
import re
import resource
import shutil

import pandas as pd
import pytest
import yaml

from conftest import ROOT
from survsieve.cli import main

STUDY = {
    "name": "small",
    "replicates": 3,
    "p": 60,
    "q": 2,
    "spacing": 5,
    "grid": {"n": [50], "rho": [0, 0.5]},
}
CONFIG = {"seed": 4, "methods": ["cv", "pcvl", "stability"], "simulations": [STUDY]}
SUMMARY = "results/simulations/small/summary.tsv"


@pytest.fixture(scope="module")
def built(module_workflow):
    module_workflow(CONFIG, cores=2)
    return module_workflow


def tables(workflow):
    return {
        str(file.relative_to(workflow.results)): file.read_text() for file in workflow.results.rglob("*.tsv")
    }


def planned(run):
    return set(re.findall(r"^(?:local)?rule (\w+):", run.stdout, re.MULTILINE))


def test_a_config_stands_alone_and_gives_an_offline_report(built):
    summary = pd.read_csv(built.folder / SUMMARY, sep="\t")
    assert {"scenario", "method", "n", "rho", "fdr", "fdr_se", "psr", "psr_se", "tnr", "tnr_se"} <= set(
        summary
    )
    assert len(summary) == 6 and summary.query("method == 'cv'")["psr"].min() > 0.8
    assert not (built.results / "cohorts").exists()
    page = (built.results / "report.html").read_text()
    assert page.count("data:image/png") >= 3 and not re.search(r'(src|href)="(?!data:|#)', page)
    assert (built.results / "figures/simulations/small/fdr.pdf").is_file()
    assert yaml.safe_load((built.results / "config.yaml").read_text())["seed"] == 4


def test_a_second_run_does_nothing(built):
    assert "Nothing to be done" in built(CONFIG).stdout


def test_snakemakes_own_report_builds(built):
    built(CONFIG, "--report", "own.html")
    assert "fdr.png" in (built.folder / "own.html").read_text()


def test_values_do_not_depend_on_cores_scenarios_replicates_or_other_methods(built, workflow):
    larger = copy.deepcopy(CONFIG) | {"methods": ["stability", "ebic", "cv"]}
    larger["simulations"][0] |= {"replicates": 5, "grid": {"n": [40, 50], "rho": [0.5]}}
    targets = [f"simulations/small/n50_rho0.5/{method}.tsv" for method in ("cv", "stability")]
    workflow(larger, *(f"results/{target}" for target in targets), cores=1)
    assert {name.split("/")[2] for name in tables(workflow)} == {"n50_rho0.5"}
    for target in targets:
        assert tables(workflow)[target].splitlines()[:4] == tables(built)[target].splitlines()


@pytest.mark.parametrize(
    ("edited", "refits"),
    [
        ("models/solver/path_following.py", True),
        ("config/penalties.py", True),
        ("selection/cv/rules.py", True),
        ("report/sections/study.py", False),
        ("report/figures/style.mplstyle", False),
    ],
)
def test_an_edit_reruns_what_depends_on_it(built, tmp_path, edited, refits):
    root = shutil.copytree(
        ROOT, tmp_path / "copy", ignore=shutil.ignore_patterns(".*", "__pycache__", "results")
    )
    with (root / "workflow/survsieve" / edited).open("a") as file:
        file.write("# edited\n")
    rules = planned(built(CONFIG, "--dry-run", root=root))
    assert "draw_study" in rules and ("fit_scenario" in rules) == refits


def test_a_bad_config_gets_one_message(workflow):
    run = workflow(CONFIG | {"sead": 2}, check=False)
    assert run.returncode and "sead: unknown key" in run.stdout and "Traceback" not in run.stdout


def test_a_failed_write_reaches_the_terminal_and_the_rerun_finishes(built, workflow):
    workflow(CONFIG, SUMMARY)
    run = workflow(
        CONFIG, check=False, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (90_000,) * 2)
    )
    assert (
        run.returncode and "File too large" in run.stdout and not (workflow.results / "report.html").exists()
    )
    workflow(CONFIG)
    assert (workflow.results / "report.html").read_bytes() == (built.results / "report.html").read_bytes()


def test_init_writes_a_project_and_never_overwrites(workflow, capsys):
    main(["init", str(workflow.folder)])
    assert "fit_scenario" in planned(workflow(CONFIG, "--dry-run", root=workflow.folder))
    (workflow.folder / "config/config.yaml").write_text("seed: 9")
    with pytest.raises(SystemExit):
        main(["init", str(workflow.folder)])
    assert "already exists" in capsys.readouterr().err
    assert (workflow.folder / "config/config.yaml").read_text() == "seed: 9"
