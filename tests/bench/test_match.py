import json
import math
import signal
import statistics
import subprocess
import sys
import uuid
from collections import defaultdict

import chess.pgn
import pytest

from bench import match
from bench.support.cli import parse_engine
from tests.uci_engine.tournament.mocks import ROOT, START_FEN, mock_words, processes_of, wait_until

AWKWARD_NAMES = ['A "quoted" \\ [bold]name[/x]', "$\\frac{$ :smile: é {B}"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working directory, with a book of just the starting position."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "start.epd").write_text(START_FEN)
    return tmp_path


def read_games(path):
    with path.open(encoding="utf-8") as pgn:
        return list(iter(lambda: chess.pgn.read_game(pgn), None))


def test_the_figures_are_those_of_the_pgn(folder, program):
    engine = ["--engine", f"cmd={program('stockfish')}", "depth=1"]
    rest = [
        "--pairs",
        "8",
        "--concurrency",
        "2",
        "--resign",
        "--pgn",
        "games.pgn",
        "--json",
        "result.json",
    ]
    assert match.main([*engine, "name=A", *engine, "name=B", "depth=2", *rest]) == 0

    points = defaultdict(list)
    for game in read_games(folder / "games.pgn"):
        assert not game.errors
        assert "/" in game.end().comments[0]
        for_white = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}[game.headers["Result"]]
        pair = game.headers["Round"].split(".")[0]
        points[pair].append(for_white if game.headers["White"] == "A" else 1 - for_white)
    games = [score for two in points.values() for score in two]
    pairs = [sum(two) / 2 for two in points.values()]
    result = json.loads((folder / "result.json").read_text())
    assert [result["wins"], result["draws"], result["losses"]] == list(
        map(games.count, (1, 0.5, 0))
    )
    assert result["pentanomial"] == [pairs.count(quarters / 4) for quarters in range(5)]
    assert result["elo"] == pytest.approx(-400 * math.log10(1 / statistics.mean(pairs) - 1))


def test_chess960_games_satisfy_pgn_extract(folder, program):
    engines = [word for name in AWKWARD_NAMES for word in ("--engine", f"name={name}")]
    each = ["--each", f"cmd={program('stockfish')}", "depth=1"]
    assert match.main([*engines, *each, "--chess960", "--pairs", "1", "--pgn", "g.pgn"]) == 0
    check = subprocess.run([program("pgn-extract"), "-s", "g.pgn"], capture_output=True)
    assert (check.stderr, check.stdout.count(b'[Variant "fischerandom"]')) == (b"", 2)
    games = read_games(folder / "g.pgn")
    assert [(game.errors, game.board().chess960) for game in games] == [([], True)] * 2


@pytest.mark.parametrize("names", [AWKWARD_NAMES, [*AWKWARD_NAMES, "_third"]])
def test_names_stay_text(folder, capsys, names):
    pytest.importorskip("matplotlib")
    engines = [word for name in names for word in mock_words(name, "depth=1")]
    rest = [
        "--openings",
        "start.epd",
        "--pairs",
        "1",
        "--pgn",
        "g.pgn",
        "--json",
        "r.json",
        "--plot",
        "p.svg",
        "--quiet",
    ]
    assert match.main([*engines, *rest]) == 0
    printed = capsys.readouterr().out
    assert all(name in printed for name in names)
    assert "+0" in printed and "nan" not in printed
    assert {game.headers["White"] for game in read_games(folder / "g.pgn")} == set(names)
    assert json.loads((folder / "r.json").read_text())["engines"] == names
    assert "$\\frac{$" in (folder / "p.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("how", ["kill", "ctrl-c"])
def test_a_match_that_is_cut_off_leaves_no_process_and_resumes(folder, how, ctrl_c):
    if how == "ctrl-c" and sys.platform == "win32":
        pytest.skip("Windows cannot send Ctrl-C to a single process")
    identity, marker = uuid.uuid4().hex, folder / "hung"
    marker.touch()
    words = [
        *mock_words("A", "option.Fault=hang", f"option.Marker={marker}", identity=identity),
        *mock_words("B", "option.Delay=0.005", identity=identity),
        *("--each", "depth=1", "--pairs", "10", "--openings", str(folder / "start.epd")),
        *("--pgn", str(folder / "g.pgn"), "--json", str(folder / "r.json")),
    ]
    with subprocess.Popen([sys.executable, "-m", "bench.match", *words], cwd=ROOT) as director:
        wait_until(lambda: (folder / "g.pgn").exists() and (folder / "g.pgn").stat().st_size)
        # The engine hangs on its next move, so it will not even notice its input close.
        marker.unlink()
        wait_until(marker.exists)
        director.kill() if how == "kill" else director.send_signal(signal.SIGINT)
    assert how == "kill" or director.returncode == 130
    wait_until(lambda: not processes_of(identity), 20)
    before = (folder / "g.pgn").read_bytes()

    assert match.main([*words, "--resume", "--concurrency", "2"]) == 0
    assert (folder / "g.pgn").read_bytes().startswith(before)
    rounds = [game.headers["Round"] for game in read_games(folder / "g.pgn")]
    assert len(rounds) == len(set(rounds)) == 20
    assert json.loads((folder / "r.json").read_text())["pentanomial"] == [0, 0, 10, 0, 0]


def test_with_no_limit_at_all_an_engine_is_told_to_stop(folder):
    words = [*mock_words("A", "tc=inf", "timeout=0.01"), *mock_words("B", "tc=inf", "depth=1")]
    words += ["--openings", "start.epd", "--pairs", "1", "--json", "r.json", "--log", "log"]
    assert match.main(words) == 0
    assert json.loads((folder / "r.json").read_text())["terminations"] == {"normal": 2}
    log = (folder / "log").read_text()
    assert log.count("A < go infinite") == log.count("A < stop") == log.count("B < go depth 1") == 8


def test_a_finished_game_among_the_openings_is_skipped_with_a_note(folder, capsys):
    (folder / "book.pgn").write_text("1. f3 e5 2. g4 Qh4# 0-1\n\n1. Nf3 *")
    words = [*mock_words("A"), *mock_words("B"), "--each", "depth=1", "--pairs", "1"]
    assert match.main([*words, "--openings", "book.pgn"]) == 0
    assert "skipped book.pgn:1: the game is already over" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_a_log_that_cannot_be_written_costs_no_game(folder, capsys):
    words = [*mock_words("A"), *mock_words("B"), "--each", "depth=1", "--pairs", "1"]
    assert match.main([*words, "--openings", "start.epd", "--log", "/dev/full"]) == 0
    printed = capsys.readouterr().out
    assert "cannot write /dev/full" in printed and "2 drawn" in printed


def test_an_engines_own_words_override_those_for_all():
    spec = parse_engine(["tc=10", "option.Hash=1", "cmd=a/b", "st=2", "option.hash=a=b"])
    assert (spec.name, spec.options) == ("b", {"hash": "a=b"})
    assert (spec.limits.time_control, spec.limits.move_time) == (None, 2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "A needs a limit"),
        ("--each dept=1", "did you mean depth=?"),
        ("--each depth=0", "depth must be above 0"),
        ("--each nodes=many", "nodes must be a number"),
        ("--each st=nan", "st must be a number"),
        ("--each depth=1 --sprt elo=3", "not a setting of --sprt"),
        ("--each depth=1 --engine cmd=x name=A", "2 engines are called 'A'"),
        ("--each depth=1 --engine name=C", "needs cmd="),
        ("--each depth=1 --openings absent.epd", "cannot read absent.epd"),
        ("--each depth=1 --pgn absent/g.pgn", "the folder absent does not exist"),
        ("--each depth=1 --log start.epd", "two different files"),
        ("--each depth=1 --resume", "--pgn or --json"),
        ("--each depth=1 --resume --pgn g.pgn", "nothing to resume"),
    ],
)
def test_a_bad_command_is_one_line_that_names_the_cause(folder, capsys, words, cause):
    command = [*mock_words("A"), *mock_words("B"), "--openings", "start.epd", *words.split()]
    assert match.main(command) == 2
    error = capsys.readouterr().err
    assert cause in error and error.count("\n") == 1
