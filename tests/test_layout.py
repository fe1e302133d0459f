import doctest
import re
import tomllib
from collections import Counter

import pytest
import yaml

import survsieve
from conftest import ROOT
from survsieve.fingerprint import PACKAGE, reached


def test_no_folder_is_a_pile():
    folders = Counter(file.parent for root in (PACKAGE, ROOT / "scripts") for file in root.rglob("*.py"))
    assert not [folder for folder, count in folders.items() if count > 14]


def test_conda_pins_equal_the_projects():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needed = {re.match(r"[\w-]+", line)[0].lower() for line in project["project"]["dependencies"]}
    in_jobs = {name for name in needed if not name.startswith("snakemake-executor")}
    pins = {pin for pin in project["tool"]["uv"]["constraint-dependencies"] if pin.split("==")[0] in in_jobs}
    conda = yaml.safe_load((ROOT / "envs/survsieve.yaml").read_text())["dependencies"][-1]["pip"]
    assert set(conda) == pins and len(pins) == len(in_jobs)


def test_each_rule_hashes_its_own_script():
    text = "".join(file.read_text() for file in (ROOT / "workflow/rules").glob("*.smk"))
    hashed = re.findall(r'code_of\("(\S+)"\),\n +script:\n +"../../scripts/\1.py"', text)
    assert Counter(re.findall(r'"../../scripts/(\S+).py"', text)) - Counter(hashed) == {"report/publish": 2}


@pytest.mark.parametrize(
    ("start", "module", "expected"),
    [
        ("scripts/selection/fit_cohort.py", "selection/crt/saddlepoint.py", True),
        ("scripts/selection/draw_gene_lists.py", "selection/cv/rules.py", True),
        ("scripts/networks/estimate_network.py", "networks/estimators/glasso_solver.py", True),
        ("scripts/cohort/prepare_cohort.py", "cohort/gse10846/values.npz", True),
        ("scripts/cohort/prepare_cohort.py", "models/refit.py", False),
        ("scripts/simulation/fit_scenario.py", "report/section.py", False),
        ("workflow/survsieve/models/solver/path_following.py", "models/linalg/cholesky.py", True),
    ],
)
def test_code_hashes_follow_imports_and_registries(start, module, expected):
    assert (PACKAGE / module in reached(ROOT / start)) == expected


@pytest.mark.parametrize("name", sorted(set(survsieve.__all__) - {"InputError"}))
def test_public_names_are_listed_and_their_examples_run(name):
    public = getattr(survsieve, name)
    assert name in dir(survsieve) and "Parameters" in public.__doc__
    results = [doctest.DocTestRunner().run(test) for test in doctest.DocTestFinder().find(public)]
    assert sum(result.attempted for result in results) and not any(result.failed for result in results)
