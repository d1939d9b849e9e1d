"""mypy keeps the two scales of scores apart."""

from pathlib import Path

import pytest

MIXED = """
from eval.scales import ReportedScore, SearchScore
from search.report import Info, Report

def show(report: Report[ReportedScore]) -> None: ...
def grade(score: SearchScore) -> None: ...
def use(searched: Info[SearchScore], told: Info[ReportedScore]) -> None:
    show(told)
    grade(searched.score)
    show(searched)
    grade(told.score)
"""


def test_mypy_refuses_a_score_on_the_wrong_scale(monkeypatch):
    api = pytest.importorskip("mypy.api")
    monkeypatch.chdir(Path(__file__).parents[2])
    report, _, _ = api.run(["--config-file=", "--follow-imports=silent", "-c", MIXED])
    errors = [line.split(":")[1] for line in report.splitlines() if "[arg-type]" in line]
    assert errors == ["10", "11"], report
