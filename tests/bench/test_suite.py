import json
import random

import pytest

from bench import elo, suite
from bench.support.problems import CHESS960, read_problems
from tests.mangling import TRIES, check_message, mangle
from tests.uci_engine.tournament.mocks import START_FEN, mock_words
from uci_engine.tournament import TournamentError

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


def test_each_engine_is_scored(tmp_path, capsys):
    (epd := tmp_path / "suite.epd").write_text(f"{START_FEN} bm Nf3;")
    engines = *mock_words("A"), *mock_words("B", "option.Moves=e2e4")
    assert suite.main([str(epd), "--json", str(tmp_path / "out.json"), *engines]) == 0
    results = json.loads((tmp_path / "out.json").read_text())["engines"]
    assert [(each["engine"], each["solved"]) for each in results] == [("A", 1), ("B", 0)]
    first, second = capsys.readouterr().out.splitlines()[-2:]
    assert first.startswith("A solved 1 of 1") and second.startswith("B solved 0 of 1")


def test_a_command_for_one_engine_refuses_two(capsys):
    with pytest.raises(SystemExit):
        elo.main([*mock_words("A"), *mock_words("B"), "--minutes=0"])
    assert "--engine: it can be given only once" in capsys.readouterr().err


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
        ("bm Ke2;", "suite.epd:2: illegal move 'Ke2'"),
        ("dm soon;", "suite.epd:2: a mate's length is a whole number"),
        ('id "x";', "suite.epd:2: there is nothing to test"),
        ("D1 -20;", "suite.epd:2: a perft count cannot be negative"),
        ("D1 20;", "A does not support `go perft`"),
    ],
)
def test_what_cannot_be_scored_is_named(score, capsys, task, cause):
    assert score(["", f"{START_FEN} {task}"], *mock_words("A")) == (2, None)
    assert cause in capsys.readouterr().err


def test_a_line_that_cannot_be_scored_costs_only_itself(score, capsys):
    lines = [f"{START_FEN} {task}" for task in ("bm Nf3;", "dm 0;", "bm Ke2;", "am e4;")]
    status, positions = score(lines, *mock_words("A"))
    assert (status, [each["id"] for each in positions]) == (0, ["line 1", "line 4"])
    printed = capsys.readouterr().out
    assert "suite.epd:2: a mate in 0" in printed and "suite.epd:3: illegal move" in printed
    assert "solved 2 of 2" in printed and "2 skipped" in printed


def test_a_count_too_large_to_wait_for_is_still_compared(score, program):
    engine = ["--engine", f"cmd={program('stockfish')}"]
    _, [position] = score([f"{START_FEN} ;D1 {10**20}"], *engine)
    assert position["answer"] == f"20 at depth 1, not {10**20}"


def test_mangled_suites_give_problems_or_an_error(tmp_path):
    chance, path, kept = random.Random(0), tmp_path / "suite.epd", 0
    lines = [f'{MATE_IN_TWO} bm Ra7 #2; am Rb8+; id "a";', f"{START_FEN} ;D1 20 ;D3 8,902; dm 3"]
    for _ in range(3 * TRIES):
        path.write_bytes(mangle(chance.choice(lines), lines, chance).encode(errors="surrogatepass"))
        try:
            problems, _ = read_problems(path, CHESS960 if chance.random() < 0.2 else "chess")
        except TournamentError as error:
            check_message(error)
            continue
        for problem in problems:
            assert problem.task and problem.name.isprintable() and problem.fen
            assert {*problem.best, *problem.avoid} <= {*problem.position.codes}
            kept += 1
    assert kept


def test_the_public_suites_are_read(shared):
    tactics, skipped = read_problems(shared / "data" / "suites" / "wacnew.epd", "chess")
    assert (len(tactics), tactics[0].name, tactics[0].task) == (300, "WAC.001", "bm Qg6")
    assert not skipped
    assert read_problems(shared / "data" / "perft" / "six.epd", "chess")[0][0].perft == {
        6: 119060324
    }
