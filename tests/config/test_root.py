import subprocess
import sys

import pytest
import yaml

from conftest import ROOT
from survsieve import InputError
from survsieve.config.reference import reference
from survsieve.config.root import load_config


def study(**keys):
    return {"simulations": [{"name": "s", "grid": {"n": [100]}} | keys]}


@pytest.mark.parametrize("file", sorted((ROOT / "config").glob("*.yaml")), ids=lambda file: file.name)
def test_shipped_configs_load_and_their_resolved_form_loads_again(file):
    config = load_config(yaml.safe_load(file.read_text()))
    assert load_config(config.resolved()).resolved() == config.resolved()


def test_scenario_ids_have_one_spelling():
    config = load_config(study(grid={"n": [100], "rho": [0.0, "1e-3", -0.5], "L": [3]}))
    assert list(config.simulations[0].scenarios) == ["n100_rho0_L3", "n100_rho0.001_L3", "n100_rho-0.5_L3"]


def test_methods_with_equal_fit_settings_share_a_fit():
    methods = load_config(
        {"methods": ["cv", "pcvl", "lasso", {"name": "cv5", "method": "cv", "folds": 5}]}
    ).methods
    assert [method.fit.id == "cv" for method in methods] == [True, True, True, False]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"sead": 1}, "sead: unknown key"),
        ({"seed": True}, "YAML reads yes"),
        ({"methods": ["cvv"]}, "unknown method 'cvv'; the methods are cv,"),
        ({"methods": ["cv", "cv"]}, "two methods are named 'cv'"),
        ({"methods": [{"method": "cv", "threshold": 0.6}]}, "threshold: unknown key"),
        ({"methods": [{"name": "../x", "method": "cv"}]}, "names a file"),
        (study(grid={"n": [100], "rho": [0, 0.0]}), "two scenarios"),
        (study(grid={"n": [100], "roh": [0]}), "roh: unknown key"),
        (study(rho=1.5), "rho: Input should be less than 1"),
        (study(p=100), "do not fit in p = 100"),
        (study(p=10**8), "above the limit"),
        (study(cohort="mine"), "not in cohorts"),
    ],
)
def test_a_bad_config_names_its_cause(config, message):
    with pytest.raises(InputError, match=message):
        load_config(config)


def test_reading_a_config_loads_nothing_heavy():
    code = (
        "import sys, survsieve.config.root as root, survsieve.selection.registry as methods;"
        "root.load_config({'methods': list(methods.METHODS)});"
        "print(*{'numba', 'sklearn', 'pandas', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=True, capture_output=True).stdout.strip() == b""


def test_the_table_of_keys_is_current_and_explains_each():
    assert (ROOT / "config/README.md").read_text() == reference()
    assert [line for line in reference().splitlines() if line.endswith("|  |")] == []


def test_a_key_given_twice_is_refused(tmp_path):
    (tmp_path / "config.yaml").write_text("cohorts:\n- name: a\n  adjust: [age]\n  adjust: [site]\n")
    with pytest.raises(InputError, match="lines 3 and 4: adjust is given twice"):
        load_config({}, [tmp_path / "config.yaml"])
    (tmp_path / "config.yaml").write_text("cohorts:\n- &a {name: a, adjust: [age]}\n- {<<: *a, name: b}\n")
    assert load_config({}, [tmp_path / "config.yaml"]).seed == 1
