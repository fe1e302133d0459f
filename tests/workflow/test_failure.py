STUDY = {"name": "small", "replicates": 2, "p": 30, "q": 2, "spacing": 5, "grid": {"n": [50]}}


def test_a_failing_cohort_is_shown_in_the_report_of_the_others(workflow):
    (workflow.folder / "values.csv").write_text("gene,a,b\nx,1,<b>low\ny,2,3\nz,4,5\n")
    config = {
        "methods": ["ebic"],
        "simulations": [STUDY],
        "cohorts": [{"name": "bad", "expression": "values.csv"}],
    }
    assert workflow(config, "results/report.html", check=False).returncode
    page = (workflow.results / "report.html").read_text()
    assert "Study small" in page and "data:image/png" in page
    assert "Not finished." in page and "&lt;b&gt;low" in page and "<b>low" not in page
    assert "write_report" in workflow(config, "results/report.html", "--dry-run").stdout

    (workflow.folder / "values.csv").write_text("gene,a,b\nx,1,2\ny,2,3\nz,4,5\n")
    workflow(config, "results/report.html")
    assert "Not finished." not in (workflow.results / "report.html").read_text()
