import json

import pytest

from bench import suite
from bench._problems import read_problems
from tests.tournament.mocks import START_FEN, mock_words

MATE_IN_TWO = "7k/8/8/8/8/8/R7/1R4K1 w - -"


@pytest.fixture
def score(tmp_path):
    def run(lines, *words):
        (tmp_path / "suite.epd").write_text("\n".join(lines))
        result = tmp_path / "result.json"
        status = suite.main([str(tmp_path / "suite.epd"), "--json", str(result), *words])
        return status, json.loads(result.read_text())["positions"] if result.exists() else None

    return run


def test_best_moves_and_moves_to_avoid(score, capsys):
    tasks = ['bm e4 Nf3!; id "[bold]one";', "bm g1f3;", "bm e4;", "am Nf3;", "am e4", "dm 3;"]
    status, positions = score([f"{START_FEN} {task}" for task in tasks], *mock_words("A"))
    assert [each["solved"] for each in positions] == [True, True, False, False, True, False]
    printed = capsys.readouterr().out
    assert status == 0 and "[bold]one" in printed and "A solved 3 of 6" in printed


def test_mates_and_perft_counts(score, program):
    lines = [f"{MATE_IN_TWO} {task};" for task in ("dm 2", "bm #2", "bm #3", "bm #1")]
    lines += [f"{START_FEN} ;D1 20 ;D3 8,902 ;D9 2439530234167", f"{START_FEN} ;D2 401"]
    engine = ["--engine", f"cmd={program('stockfish')}", "depth=14"]
    status, positions = score(lines, *engine, "--perft-limit", "10000")
    assert [each["solved"] for each in positions] == [True, True, True, False, True, False]
    assert (status, positions[-1]["answer"]) == (1, "400 at depth 2, not 401")


def test_a_crash_costs_one_position(score, tmp_path):
    engine = mock_words("A", "option.Fault=crash", f"option.Marker={tmp_path / 'crashed'}")
    status, positions = score([f"{START_FEN} bm Nf3;"] * 2, *engine)
    assert (status, [each["solved"] for each in positions]) == (1, [False, True])


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("bm Ke2;", "suite.epd:2: 'Ke2' is not a legal move"),
        ("dm soon;", "suite.epd:2: a mate's length is a whole number"),
        ('id "x";', "suite.epd:2: there is nothing to test"),
        ("D1 20;", "A does not support `go perft`"),
    ],
)
def test_what_cannot_be_scored_is_named(score, capsys, task, cause):
    assert score(["", f"{START_FEN} {task}"], *mock_words("A")) == (2, None)
    assert cause in capsys.readouterr().err


def test_the_public_suites_are_read(shared):
    tactics = read_problems(shared / "data" / "suites" / "wacnew.epd", False)
    assert (len(tactics), tactics[0].name, tactics[0].task) == (300, "WAC.001", "bm Qg6")
    assert read_problems(shared / "data" / "perft" / "six.epd", False)[0].perft == {6: 119060324}
