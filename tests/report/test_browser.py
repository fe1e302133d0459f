"""The page in a real browser, without a network."""

import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from survsieve.io.tsv import write_table
from survsieve.report.page import render
from survsieve.report.paper.workbook import write_workbook
from survsieve.report.section import Section

ODD = ["<script>", "=1+1", "</script><img src=x onerror=console.error(1)>", "007"]
COUNT = 54_675


@pytest.fixture(scope="module")
def genes():
    generator = np.random.default_rng(0)
    table = pd.DataFrame({"feature": [f"{number}_s_at" for number in range(200_000, 200_000 + COUNT)]})
    table["symbol"] = [*ODD, *(f"GENE{number}" for number in range(len(ODD), COUNT))]
    for name in ("hazard ratio", "low", "high", "P-value", "q-value"):
        table[name] = generator.uniform(0.01, 1, COUNT)
    table.loc[[5, 4000, 9000], "q-value"] = [np.nan, 3e-12, 2e-9]
    return table.assign(signal="", chosen="")


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        yield browser.new_context(offline=True).new_page()


def test_contents_search_and_sort(page, genes, tmp_path):
    section = Section(tmp_path, "Cohort a")
    for heading in ("First", "Look up a gene"):
        for _ in range(60):
            section.text("Text.")
        section.heading(heading)
    section.lookup(genes, "All genes.")
    section.save()
    file = tmp_path / "report.html"
    file.write_text(render([tmp_path], ""), encoding="utf-8")
    assert file.stat().st_size < 10e6  # the figures have 5 MB more

    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith("http") and faults.append(request.url))
    page.goto(file.as_uri())
    heading, link = (page.get_by_role(role, name="Look up a gene") for role in ("heading", "link"))
    expect(heading).not_to_be_in_viewport()
    link.click()
    expect(heading).to_be_in_viewport()
    expect(link).to_be_in_viewport()

    symbols = page.locator(".lookup tbody td:nth-child(2)")
    assert symbols.all_inner_texts()[: len(ODD)] == ODD
    for wanted, found in (("gene54321", "GENE54321"), ("=1+1", "=1+1")):
        page.get_by_role("searchbox").fill(wanted)
        expect(symbols).to_have_text([found])
    page.get_by_role("searchbox").fill("")
    expect(symbols).to_have_count(15)
    page.locator("th", has_text="q-value").click()
    expect(symbols.first).to_have_text("GENE4000")
    expect(symbols.nth(1)).to_have_text("GENE9000")
    assert not faults


def test_odd_names_stay_text_in_the_workbook(genes, tmp_path):
    write_table(tmp_path / "genes.tsv", genes.head(6).assign(note="=2+2"))
    write_workbook(tmp_path / "book.xlsx", {"Genes": tmp_path / "genes.tsv"})
    rows = list(openpyxl.load_workbook(tmp_path / "book.xlsx")["S1 Genes"].iter_rows(min_row=2))
    assert [(row[1].value, row[1].data_type) for row in rows[: len(ODD)]] == [(name, "s") for name in ODD]
    assert (rows[0][-1].value, rows[0][-1].data_type) == ("=2+2", "s")
    assert rows[0][2].value == pytest.approx(genes["hazard ratio"][0]) and rows[5][6].value is None
