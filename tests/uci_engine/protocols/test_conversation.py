"""Chess with the pipe open and each answer waited for, which a script piped in whole hides."""

import time

import chess
import chess.engine
import pytest

from search.limits import Control
from tests.uci_engine.protocols.talking import COMMAND, Client, patched, starting
from uci_engine.protocols.lines import LONGEST_LINE

ERROR = "info string error: "


@pytest.fixture(scope="module")
def running():
    with Client() as client:
        client.ask("uci", "uciok")
        client.ask("isready", "readyok")
        client.ask("go depth 1", "bestmove")
        yield client


@pytest.fixture
def client(running):
    running.ask("ucinewgame\nisready", "readyok")
    return running


@pytest.mark.parametrize(
    ("words", "causes", "moves"),
    [
        ("wtime 100 btime 100 byoyomi 0", ["not 'byoyomi 0'"], None),
        ("quickly", ["not 'quickly'"], None),
        ("depth nodes 50", ["depth needs a number"], None),
        ("depth deep searchmoves h2h3", ["not 'deep'"], ["h2h3"]),
        ("depth 3 searchmoves e2e5 a2a3 x", ["illegal move 'e2e5'", "'x'"], ["a2a3"]),
        ("searchmoves e7e5 depth 2", ["illegal move 'e7e5'"], None),
    ],
)
def test_go_reports_what_it_skips_and_still_moves(client, words, causes, moves):
    lines = client.ask(f"go {words}", "bestmove")
    for error, cause in zip(starting(lines, ERROR), causes, strict=True):
        assert cause in error
    assert lines[-1].split()[1] in (moves or [move.uci() for move in chess.Board().legal_moves])


def test_a_go_too_long_to_read_ends_in_no_move(client):
    lines = client.ask("go searchmoves" + " e2e4" * LONGEST_LINE, "bestmove")
    assert lines == [f"{ERROR}a line has at most {LONGEST_LINE} bytes", "bestmove (none)"]


@pytest.mark.parametrize(
    "refused", ["startpos moves e2e5", "fen 8/8 w", "", "fen " + "8" * LONGEST_LINE], ids=range(4)
)
@pytest.mark.parametrize("mend", ["position startpos", "ucinewgame"])
def test_no_move_is_played_for_the_position_before_a_refused_one(client, refused, mend):
    client.send("position startpos moves g1f3", f"position {refused}")
    client.send("setoption name MultiPV value 1")
    for _ in range(2):
        *_, error, answer = client.ask("go depth 1", "bestmove")
        assert (error.startswith(ERROR), answer) == (True, "bestmove (none)")
    assert client.ask(f"{mend}\ngo depth 1 searchmoves e2e4", "bestmove")[-1] == "bestmove e2e4"


@pytest.mark.parametrize(("go", "release"), [("infinite", "stop"), ("ponder depth 1", "ponderhit")])
def test_no_move_is_held_back_like_any_other(client, go, release):
    client.ask(f"position fen 8\ngo {go}", f"{ERROR}there is nothing to search")
    assert client.ask("isready", "readyok") == ["readyok"]
    assert client.ask(release, "bestmove") == ["bestmove (none)"]


def test_a_search_that_fails_ends_in_no_move():
    fault = "from uci_engine import Engine; Engine.search = lambda *_: bytearray(1 << 60)"
    with Client(command=patched(fault), errors="MemoryError") as client:
        lines = client.ask("go depth 1", "bestmove")
        assert lines[-2:] == [f"{ERROR}go failed: MemoryError()", "bestmove (none)"]
        assert client.ask("go perft 1", "Nodes")[-1] == "Nodes searched: 20"


def test_an_engine_that_cannot_load_still_answers():
    with Client(command=patched("sys.modules['numpy'] = None"), errors="numpy") as client:
        assert "numpy" in client.ask("isready", "readyok")[0]
        assert client.ask("go depth 1", "bestmove")[-1] == "bestmove (none)"


def test_isready_waits_for_the_compiler_once():
    # Were each to wait, the last would be answered after an hour.
    endless_compile = """
from uci_engine.catalogue import compiling
from uci_engine.protocols import handler
compiling.Loader.is_alive = lambda self: True
handler._READY_PATIENCE = 1.0
"""
    with Client(command=patched(endless_compile)) as client:
        began = time.perf_counter()
        client.ask("isready", "readyok")
        assert time.perf_counter() - began >= 1
        client.ask("isready\n" * 3600 + "help", "Zermelo speaks")


def test_loading_is_not_counted_in_the_first_report():
    day_long_load = """
import time
from uci_engine.catalogue import compiling
clock, load = time.perf_counter, compiling.Loader._load
def slow_load(self):
    load(self)
    time.perf_counter = lambda: clock() + 86400
compiling.Loader._load = slow_load
"""
    with Client(command=patched(day_long_load)) as client:
        report = client.ask("go depth 1", "bestmove")[-2].split()
    assert int(report[report.index("time") + 1]) < 86400 * 1000


def test_loading_is_counted_on_the_clock(monkeypatch):
    monkeypatch.setattr(time, "perf_counter", lambda: 5.0)
    control = Control()
    monkeypatch.setattr(time, "perf_counter", lambda: 7.0)
    control.begin()
    assert (control.elapsed, control.clock_used) == (0, 2)


def test_options_from_the_command_line_are_declared_and_obeyed():
    with Client("--option", "multipv=3") as client:
        declared = client.ask("uci", "uciok")
        assert "option name MultiPV type spin default 3 min 1 max 256" in declared
        assert " multipv 3 " in client.ask("go depth 1", "bestmove")[-2]


def test_a_whole_game_through_python_chess_with_pondering():
    board = chess.Board()
    with chess.engine.SimpleEngine.popen_uci(COMMAND, timeout=300) as engine:
        engine.configure({"UCI_ShowWDL": True})
        while not board.is_game_over(claim_draw=True):
            limit = chess.engine.Limit(nodes=3000 if board.turn else 100)
            played = engine.play(board, limit, ponder=True, info=chess.engine.INFO_ALL)
            assert played.info["pv"][0] == played.move
            assert played.info["wdl"].white().total() == 1000
            board.push(played.move)
    assert board.ply() > 10
