import re
import runpy

import pytest
import yaml

from conftest import ROOT
from manual_pages import DOCS, blocks, markdown_files, name_of, prose
from survsieve.config.root import Config, load_config
from survsieve.fingerprint import PACKAGE

PAGES = list(markdown_files())


def anchors(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r'(?:\]\(|(?:src|href)=")([^)"\s]+)', prose(page)):
        if not re.match(r"\w+:", target):
            file, _, anchor = target.partition("#")
            yield (page.parent / file).resolve() if file else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_no_link_is_broken(page):
    broken = [
        (file, mark)
        for file, mark in links(page)
        if not file.exists() or (mark and mark not in anchors(file))
    ]
    assert not broken


def test_the_index_lists_every_page():
    assert set(DOCS.glob("*/*.md")) <= {file for file, _ in links(DOCS / "README.md")}
    assert list(DOCS.glob("*.md")) == [DOCS / "README.md"]


def test_paths_named_in_code_and_pages_exist():
    patterns = (
        "workflow/**/*.py",
        "workflow/**/*.smk",
        "workflow/**/*.yaml",
        "config/*",
        "tests/benchmarks/*.py",
    )
    for file in [*(file for pattern in patterns for file in ROOT.glob(pattern)), *DOCS.rglob("*.md")]:
        for path in re.findall(
            r"(?<![\w/])(?:docs|tests|config)/[\w/-]+\.\w+", file.read_text(encoding="utf-8")
        ):
            assert (ROOT / path).exists() or (PACKAGE / path).exists(), f"{name_of(file)} names {path}"


def test_the_generated_pages_are_current():
    for file, text in runpy.run_path(str(DOCS / "generate.py"))["pages"]().items():
        assert file.read_text(encoding="utf-8") == text, "run python docs/generate.py"


@pytest.mark.parametrize("name", ["kirc", "metabric"])
def test_an_example_shows_the_config_that_ships(name):
    ((_, shown),) = blocks(DOCS / "guide" / f"{name}.md", "yaml")
    assert (ROOT / "config" / f"{name}.yaml").read_text().endswith(shown)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "yaml")], ids=name_of)
def test_configs_on_the_pages_are_valid(page):
    for _, text in blocks(page, "yaml"):
        config = yaml.safe_load(text.replace("sha256: ...", f"sha256: {'f' * 64}"))
        assert isinstance(load_config({"cohorts": config} if isinstance(config, list) else config), Config)


def test_each_documented_output_is_made_by_a_rule(workflow):
    """Snakemake's own list of the rules' outputs, so that one that is only ever an input does not count."""
    snakefile = f"""include: "{ROOT / "workflow" / "Snakefile"}"
Path("outputs.txt").write_text("\\n".join(str(file) for rule in workflow.rules for file in rule.output))
"""
    (workflow.folder / "Snakefile").write_text(snakefile)
    study, cohort = {"name": "s", "grid": {"n": [100]}}, {"name": "c", "embedded": "gse10846"}
    workflow(
        {"simulations": [study], "cohorts": [cohort], "methods": ["crt"]},
        "--list-rules",
        root=workflow.folder,
    )
    wildcard = r"\{\w+(,(?:[^{}]|\{[^{}]*\})*)?\}"
    made = set(re.sub(wildcard, "*", (workflow.folder / "outputs.txt").read_text()).splitlines())
    made = {re.sub(r"(?<=/)(c|s|crt)(?=[/.])", "*", file) for file in made}  # some rules are made per name
    made = {file.replace("cohorts/*/network/", "*/") for file in made}
    documented = []
    for part in prose(DOCS / "reference" / "outputs.md").split("\n## In `")[1:]:
        for cell in re.findall(r"^\| (`.*?`) \|", part, re.MULTILINE):
            documented += [part.partition("`")[0] + name for name in re.findall("`(.*?)`", cell)]
    assert len(documented) > 50
    unmade = {re.sub(wildcard, "*", file) for file in documented} - made
    assert not unmade
