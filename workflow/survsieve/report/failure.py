"""The report of a run in which some jobs failed: what did finish, and why the rest did not."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from survsieve.report.page import render

CHAPTERS = {
    "cohorts": "Cohort",
    "simulations": "Study",
    "networks": "Network",
    "network_studies": "Network study",
}
LONGEST_MESSAGE = 1500


def _chapter(file: str) -> str:
    """Of a result, a figure or a log."""
    parts = Path(re.sub(r"^(results|logs)/(figures/)?|\.log$", "", file)).parts
    return f"{CHAPTERS[parts[0]]} {parts[1]}" if parts[0] in CHAPTERS and parts[1:] else parts[0].title()


def _cause(log: Path, since: float) -> str:
    """Empty if the job did not fail in this run."""
    text = log.read_text("utf-8", "replace") if log.is_file() and log.stat().st_mtime >= since else ""
    if found := re.search(r"^survsieve: (.*)", text, re.MULTILINE | re.DOTALL):
        return f"{found[1].strip()[:LONGEST_MESSAGE]} (see {log})"
    return f"A fault in survsieve: {text.splitlines()[-1]} (see {log})" if "Traceback" in text else ""


def render_unfinished(
    sections: Sequence[str], unfinished: Collection[str], logs: Iterable[str], since: float, settings: str
) -> str:
    """`unfinished` and `logs` are the outputs and logs of the jobs that failed or never started."""
    causes = {(_chapter(log), cause) for log in logs if (cause := _cause(Path(log), since))}
    explained = {chapter for chapter, _ in causes}
    for chapter in {_chapter(section) for section in sections if section in unfinished} - explained:
        causes.add(
            (chapter, "Something that it needs failed, or the run was stopped; see the terminal and logs/.")
        )
    return render([section for section in sections if section not in unfinished], settings, sorted(causes))
