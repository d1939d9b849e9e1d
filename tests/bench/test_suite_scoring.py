import json

import pytest

from bench import suite
from bench.support.problems import read_problems
from search.report import Report
from tests.uci_engine.tournament.mocks import START_FEN, mock_words
from uci_engine.client import Reply


@pytest.fixture
def problem(tmp_path):
    def read(operations, fen=START_FEN):
        (tmp_path / "one.epd").write_text(f"{fen} {operations}")
        return read_problems(tmp_path / "one.epd", "chess")[0][0]

    return read


@pytest.mark.parametrize(
    "operations",
    [
        'bm e4; c0 "e4=10, Nf3=3, Ke2=1";',
        'c0 "e4=10,Nf3=3";',
        'bm e4; c0 "a remark, x=1"; c8 "10 3"; c9 "e2e4 g1f3";',
        'bm e4; c7 "e4 Nf3"; c8 "10 3";',
    ],
)
def test_each_way_to_give_credit(problem, operations):
    read = problem(operations)
    assert [read.points(move) for move in ("e2e4", "g1f3", "d2d4", "e1e2")] == [10, 3, 0, 0]
    assert read.task == "bm e4"


def test_a_promotion_has_two_equal_signs_and_a_remark_gives_no_credit(problem):
    assert problem('c0 "a8=Q+=10, a8=R=4";', "7k/P7/8/8/8/8/8/K7 w - -").points("a7a8r") == 4
    assert not problem('bm e4; c0 "best by test, as e4=1 says"; c8 "no";').credits


def test_a_solution_dates_from_when_it_was_last_taken_up(problem):
    moves = "e2e4", "d2d4", "e2e4", "c2c4", "c2c4"
    reports = [(n / 10, Report(n, 0, None, 100 * n, pv=(move,))) for n, move in enumerate(moves, 1)]
    reply = Reply("c2c4", None, reports[-1][1], 0.9)
    assert suite._finding(problem("bm e4 c4;"), reply, reports) == suite.Finding(0.3, 300, 3)
    assert suite._finding(problem("bm c4;"), reply, reports[:2]).seconds == 0.9


def test_engines_are_compared_by_theme_and_by_time(tmp_path, capsys):
    tasks = [
        'bm e4; id "STS(v1.0) Centre/Pawns.001"; c0 "e4=10, Nf3=3";',
        'bm d4; id "STS(v1.0) Pawns/Centre.002"; c0 "d4=10, e4=6";',
        'bm Nf3 e4; id "STS(v2.0) Knights.001"; c0 "Nf3=10, e4=10";',
    ]
    (epd := tmp_path / "sts.epd").write_text("".join(f"{START_FEN} {t}\n" for t in tasks))
    engines = *mock_words("A"), *mock_words("B", "option.Moves=e2e4", "option.Delay=0.02")
    suite.main([str(epd), "--json", str(tmp_path / "out.json"), *engines, "--each", "depth=2"])
    first, second = json.loads((tmp_path / "out.json").read_text())["engines"]
    assert [(e["points"], e["most_points"], e["solved"]) for e in (first, second)] == [
        (13, 30, 1),
        (26, 30, 2),
    ]
    assert second["seconds_to_solution"] >= 0.02 and second["positions"][0]["found"]["nodes"] == 50
    printed = " ".join(capsys.readouterr().out.split())
    assert "STS(v1.0) Centre/Pawns 3/20 16/20" in printed and "on the 1 that all solved" in printed
    assert "B solved 2 of 3 (66.7%) at depth=2; 26 of 30 points" in printed
