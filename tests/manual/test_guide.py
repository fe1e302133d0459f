"""The guide's commands and the manual's Python, taken from the pages and run on invented files."""

import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from manual_pages import DOCS, blocks, name_of, prose

GUIDE = DOCS / "guide"
# A whole report takes half a minute however small the cohort. One example builds it; in the others, a command
# without a target plans every job and runs those up to the models.
SHORTENED = """snakemake() {
    case "$1" in results/*) ;; *) set -- "$@" --until fit_models;; esac
    command snakemake "$@"
}
"""
N = 90


def follow(page, folder, whole=False):
    """Do as the page says. Returns what the last command printed."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, text in blocks(GUIDE / page):
        if named := language == "yaml" and re.match(r"# (\S+\.yaml)\n", text):
            (folder / named[1]).write_text(text)
        elif language == "sh":
            command = ["bash", "-euc", text if whole else SHORTENED + text]
            run = subprocess.run(
                command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
            )
            assert run.returncode == 0, f"{text}\n{run.stdout}{run.stderr}"
    return run.stdout


def invented(genes, scale):
    """Values with samples in rows, times, and who died. The first gene matters."""
    rng = np.random.default_rng(5)
    values = pd.DataFrame(rng.normal(size=(N, len(genes))).round(4), columns=genes)
    time = scale * rng.exponential(np.exp(-1.5 * values[genes[0]])).clip(0.01, 3)
    return rng, values, time.round(2), (rng.random(N) < 0.7) & (time < 3 * scale)


def assert_prints_the_pages_columns(printed, page):
    header, row = (line.split("\t") for line in printed.splitlines())
    assert f"| {' | '.join(header[:-1])} |" in prose(GUIDE / page) and 0 < float(row[-2]) < 1


def test_getting_started_and_new_patients(tmp_path):
    rng, values, years, dead = invented([f"GENE{j}" for j in range(30)], 4)
    values = (values + 8).set_axis(pd.Index([f"P{row}" for row in range(N)], name="sample"))
    columns = {
        "os_years": years,
        "vital": np.where(dead, "dead", "alive"),
        "age": rng.integers(40, 80, N),
    }
    clinical = pd.DataFrame(columns | {"site": rng.choice(["north", "south"], N)}, values.index)
    values[:75].T.to_csv(tmp_path / "expr.csv")
    clinical[:75].to_excel(tmp_path / "clinical.xlsx")
    values[75:].to_csv(tmp_path / "new_expr.csv")
    (2 * values[75:] - 12).to_csv(tmp_path / "other_platform.csv")
    clinical[75:][["age", "site"]].to_csv(tmp_path / "new_patients.csv")
    follow("getting-started.md", tmp_path)
    risks = pd.read_csv(tmp_path / "risks.tsv", sep="\t", index_col=0)
    assert risks["score"].corr(values["GENE0"]) > 0.5
    assert len(follow("new-patients.md", tmp_path).splitlines()) == 1 + 15


def test_kirc(tmp_path):
    rng, values, months, dead = invented(["AR|AR", *(f"GENE{j}|protein_{j}" for j in range(24))], 50)
    patients = [f"TCGA-ZZ-{row:04}" for row in range(N)]
    samples = [f"{patient}-01" for patient in patients]
    stages = rng.choice(["STAGE I", "STAGE II", "STAGE III"], N)
    columns = {"PATIENT_ID": patients, "AGE": rng.integers(40, 80, N), "AJCC_PATHOLOGIC_TUMOR_STAGE": stages}
    tables = {
        "patient": columns | {"OS_STATUS": np.where(dead, "1:DECEASED", "0:LIVING"), "OS_MONTHS": months},
        "sample": {"PATIENT_ID": patients, "SAMPLE_ID": samples},
    }
    (study := tmp_path / "source").mkdir()
    for name, table in tables.items():
        described = ("#" + "\t".join(["STRING"] * len(table)) + "\n") * 4
        (study / f"data_clinical_{name}.txt").write_text(
            described + pd.DataFrame(table).to_csv(sep="\t", index=False)
        )
    values.set_axis(samples).T.to_csv(
        study / "data_rppa_zscores.txt", sep="\t", index_label="Composite.Element.REF"
    )
    with tarfile.open(tmp_path / "kirc_tcga_pan_can_atlas_2018.tar.gz", "w:gz") as archive:
        archive.add(study, "kirc_tcga_pan_can_atlas_2018")
    assert_prints_the_pages_columns(follow("kirc.md", tmp_path), "kirc.md")
    assert (tmp_path / "results/cohorts/kirc/genes/AR.pdf").read_bytes().startswith(b"%PDF")


def test_metabric(tmp_path):
    genes = [
        "brca1",
        *(f"{stem}{j}" for stem in ("cdk", "e2f", "mmp", "stat") for j in range(1, 4)),
        "ugt2b7",
    ]
    rng, values, months, dead = invented(genes, 100)
    ended = np.where(dead, "Died of Disease", rng.choice(["Living", "Died of Other Causes"], N))
    columns = {
        "patient_id": np.arange(N) * 3,
        "age_at_diagnosis": rng.uniform(30, 90, N).round(2),
        "cohort": rng.choice([1.0, 2.0], N),
        "er_status": rng.choice(["Positive", "Negative"], N),
        "hormone_therapy": rng.integers(0, 2, N),
        "lymph_nodes_examined_positive": rng.poisson(2, N).astype(float),
        "overall_survival_months": months,
        "tumor_size": rng.integers(5, 60, N).astype(float),
        "death_from_cancer": ended,
    }
    table = pd.DataFrame(columns).join(values).assign(tp53_mut=rng.choice(["0", "R175H"], N))
    table.to_csv(tmp_path / "METABRIC_RNA_Mutation.csv", index=False)
    sets = [f"SET_{first}\tnone\t" + "\t".join(genes[first : first + 4]).upper() for first in (0, 4, 8)]
    (tmp_path / "h.all.v7.0.symbols.gmt").write_text("\n".join(sets) + "\n")
    assert_prints_the_pages_columns(follow("metabric.md", tmp_path, whole=True), "metabric.md")

    report = (tmp_path / "results/report.html").read_text(encoding="utf-8")
    for page in ("kirc.md", "metabric.md", "report.md"):
        questions = re.findall(r"^\| ([^|]+\?) \|", prose(GUIDE / page), re.MULTILINE)
        assert len(questions) == 5 and all(question in report for question in questions)
    sections = re.findall(r"^\| ([A-Z].*?) \|", prose(GUIDE / "report.md").split("## ")[3], re.MULTILINE)[1:]
    assert sections and not [name for name in sections if f"<h3>{name}" not in report.replace("&#39;", "'")]
    assert_tables_have_their_documented_columns(tmp_path / "results/cohorts/metabric")


def assert_tables_have_their_documented_columns(cohort):
    rows = re.findall(
        r"^\| `(\S+\.tsv)`.*? \| .*?`(\w+(?:, \w+)+)`", prose(DOCS / "reference/outputs.md"), re.MULTILINE
    )
    checked = [
        (file, names) for name, names in rows if (file := cohort / name.replace("{method}", "crt")).exists()
    ]
    assert len(checked) >= 10
    for file, names in checked:
        assert set(names.split(", ")) <= set(pd.read_csv(file, sep="\t").columns), file


def test_every_guide_page_with_commands_is_followed():
    with_commands = {page.name for page in GUIDE.glob("*.md") if blocks(page, "sh")}
    assert with_commands == {"getting-started.md", "new-patients.md", "kirc.md", "metabric.md"}


WITH_PYTHON = [
    page
    for part in ("guide", "methods")
    for page in sorted((DOCS / part).glob("*.md"))
    if blocks(page, "python")
]


@pytest.mark.parametrize("page", WITH_PYTHON, ids=name_of)
def test_python_examples_run(page, tmp_path, monkeypatch):
    """The method pages use the names of the guide's data."""
    monkeypatch.chdir(tmp_path)
    names = {}
    if page.parent != GUIDE:
        exec(blocks(GUIDE / "python.md", "python")[0][1], names)
    for _, code in blocks(page, "python"):
        exec(code, names)
