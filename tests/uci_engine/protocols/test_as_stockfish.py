"""What people point at Stockfish, pointed at us and at it."""

import os
import shlex
import sys
import warnings

import pytest

from tests.chess_games import KIWIPETE
from tests.uci_engine.protocols.talking import COMMAND, Client, pipe, starting

IN_CHECK = "4k3/8/8/8/7b/8/4r3/R3K2R w KQ - 3 20"
EN_PASSANT = "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w Kq f6 0 3"
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
QUEEN_UP = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1"


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    package = pytest.importorskip("stockfish")
    if sys.platform == "win32":
        pytest.skip("the package takes one program, with no arguments")
    script = tmp_path_factory.mktemp("engine") / "zermelo"
    script.write_text(f"#!/bin/sh\nexec {shlex.join(COMMAND)}\n")
    script.chmod(0o755)
    pipe("go depth 1\n")
    engine = package.Stockfish(str(script), depth=6)
    yield engine
    engine.send_quit_command()


@pytest.fixture(scope="module")
def theirs(program):
    engine = pytest.importorskip("stockfish").Stockfish(program("stockfish"), depth=6)
    yield engine
    engine.send_quit_command()


@pytest.mark.parametrize("fen", [KIWIPETE, IN_CHECK, EN_PASSANT, QUEEN_UP])
def test_the_package_sees_the_same_board_in_both(ours, theirs, fen):
    def view(engine):
        engine.set_fen_position(fen)
        total, counts = engine.get_perft(2)
        seen = [total, counts, engine.get_board_visual(), engine.get_board_visual(False)]
        seen += [engine.will_move_be_a_capture(move) for move in sorted(counts)[::4]]
        seen.append(engine.get_static_eval() is None)
        engine.flip()
        return [*seen, engine.get_fen_position()]

    assert view(ours) == view(theirs)


def test_the_package_plays_and_analyses(ours):
    ours.set_fen_position(MATE_IN_ONE)
    assert ours.get_best_move() == ours.get_best_move_time(20) == "a1a8"
    assert ours.get_evaluation() == {"type": "mate", "value": 1}
    assert ours.get_wdl_stats() == [1000, 0, 0]
    ours.make_moves_from_current_position(["a1a8"])
    assert (ours.get_best_move(), ours.get_top_moves()) == (None, [])
    ours.set_fen_position(QUEEN_UP)
    assert ours.get_static_eval() < -3
    with pytest.raises(ValueError, match="Incorrect move"):
        ours.make_moves_from_current_position(["e7e5", "e1e3"])
    assert ours.get_best_move(wtime=100, btime=100) in ours.get_perft(1)[1]


@pytest.mark.parametrize("threads", [3, 1])
def test_the_package_gets_each_top_move_once(ours, threads):
    ours.update_engine_parameters({"Threads": threads})
    ours.make_moves_from_start(["e2e4"])
    for nodes in (0, 10_000):
        top = ours.get_top_moves(4, verbose=True, num_nodes=nodes)
        assert [each["MultiPVNumber"] for each in top] == [1, 2, 3, 4]


def test_the_package_weakens_the_engine(ours):
    def nodes():
        ours.send_ucinewgame_command()
        ours.get_best_move()
        words = ours.raw_stockfish_output(ours.get_best_move)[-2].split()
        return int(words[words.index("nodes") + 1])

    ours.make_moves_from_start()
    ours.set_skill_level(0)
    weakest = nodes()
    ours.set_elo_rating(3190)
    assert weakest < 100 < nodes()
    with warnings.catch_warnings(action="ignore"):
        assert ours.get_evaluation()["type"] == "cp"
    ours.resume_full_strength()


def test_the_package_tells_a_legal_position(ours):
    assert ours.is_fen_valid(MATE_IN_ONE)
    assert not ours.is_fen_valid(IN_CHECK.replace(" w ", " b "))


def test_the_package_runs_a_benchmark(ours):
    assert int(ours.benchmark(ours.BenchmarkParameters(limit=2)).split(":")[1]) > 0


def test_the_other_words(tmp_path):
    fens, log = tmp_path / "two.fen", tmp_path / "a log.txt"
    fens.write_text(f"{KIWIPETE}\r\n\r\n{MATE_IN_ONE} moves a1a2\r\n")
    log.write_text("earlier\n")
    script = [
        f"setoption name Debug Log File value {tmp_path}",
        f"setoption name debug log file value {log}",
        f"position fen {IN_CHECK}",
        "d",
        "bench 1 1 1 two.fen perft",
        "bench 1 1 100 current nodes",
        "bench 1 1 1 default plies",
        "bench 1 1 1 none.fen",
        "setoption name Game value nim",
        "flip",
    ]
    lines = pipe("\n".join(script), cwd=tmp_path)
    assert "Checkers: e2 h4" in lines
    assert starting(lines, "Nodes searched") == [f"Nodes searched  : {n}" for n in (48 + 8, 100)]
    causes = ["cannot write", "not by 'plies'", "none.fen", "cannot be flipped"]
    for error, cause in zip(starting(lines, "info string error"), causes, strict=True):
        assert cause in error
    logged = log.read_text().splitlines()
    assert logged[0] == "earlier"
    assert starting(logged, ">> ") == [f">> {line}" for line in script[2:]]
    assert starting(logged, "<< ")[-len(lines) + 1 :] == [f"<< {line}" for line in lines[1:]]


def test_the_log_can_be_begun_on_the_command_line_and_ended(tmp_path):
    log = tmp_path / "log"
    script = "uci\nsetoption name Debug Log File value <empty>\nuci\n"
    pipe(script, "--option", f"Debug Log File={log}")
    logged = log.read_text().splitlines()
    assert (logged[0], logged.count("<< uciok"), logged[-1][:12]) == (">> uci", 1, ">> setoption")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs a full disk")
def test_a_full_disk_ends_only_the_log():
    with Client("--option", "Debug Log File=/dev/full", errors="the log ends here") as client:
        assert client.ask("uci", "uciok")
