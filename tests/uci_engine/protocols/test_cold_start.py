import contextlib
import time
from unittest.mock import MagicMock, Mock

import chess
import psutil
import pytest

from movegen.errors import MoveError, PositionError
from movegen.games.chess.rules import Chess
from search.limits import Control, Limits
from tests.uci_engine.protocols.talking import Client, patched, pipe, starting
from uci_engine.catalogue.registry import all_games
from uci_engine.commands import warmup
from uci_engine.games.chess.standby import Standby


@pytest.mark.slow
def test_a_low_clock_is_served_at_once_and_the_compile_outlives_the_engine(tmp_path):
    cache = {"ZERMELO_CACHE_DIR": str(tmp_path)}
    script = "uci\nposition startpos moves e2e5\nposition startpos moves e2e4 d7d5\n"
    lines = pipe(script + "go wtime 900 btime 900\n", **cache)
    assert "illegal move 'e2e5'" in starting(lines, "info string error")[0]
    assert "standby" in starting(lines, "info string still compiling")[-1]
    assert " score " in lines[-2]
    board = chess.Board("rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2")
    board.parse_uci(lines[-1].split()[1])

    deadline = time.monotonic() + 600
    while not list(tmp_path.glob("movegen.games.chess.kernels-*.object")):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    # A search with no clock waits for the compiler, and gets the position that was set meanwhile.
    lines = pipe("position startpos moves e2e4\ngo depth 5\ngo perft 2\n", **cache)
    assert starting(lines, "info depth 5 ")
    assert "Nodes searched: 600" in lines

    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.environ().get("ZERMELO_CACHE_DIR") == str(tmp_path):
                process.kill()  # This test's compiler, now on to what chess does not need.


def test_an_engine_that_quits_at_once_still_starts_its_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("ZERMELO_CACHE_DIR", str(tmp_path))
    slow_start = """
import os, time
from uci_engine.catalogue import compiling
def start(module, command, spec):
    time.sleep(1)
    os.mkdir(os.path.join(os.environ["ZERMELO_CACHE_DIR"], spec))
compiling.start_detached = start
"""
    with Client(command=patched(slow_start)) as engine:
        engine.send("isready")
    assert (tmp_path / "chess").exists()


def test_warming_up_every_game_takes_one_helper_and_ends_it(monkeypatch):
    start = MagicMock()
    monkeypatch.setattr(warmup, "start_detached", start)
    monkeypatch.setattr(warmup, "kernels", lambda game, optional: [Mock(is_compiled=False)])
    monkeypatch.setattr(warmup, "usable_cores", lambda: 2)
    assert warmup.main([]) == 0
    _, _, *specs = start.call_args.args
    assert specs == [game.rules.spec for game in all_games()][::-1]
    start.return_value.__enter__.return_value.kill.assert_called_once()
    assert warmup.main(specs) == 0  # As the helper does.
    start.assert_called_once()


def test_warming_up_leaves_nothing_for_a_search_to_compile():
    code = """
from uci_engine import Engine, Limits
from uci_engine.catalogue import compiling
engine = Engine()
print(*{kernel.module for kernel in compiling.kernels(engine.game)})
engine.search(Limits(depth=8))
families = [vars(module).get("__kernels__", {}) for module in list(sys.modules.values())]
print(*{k.module for family in families for k in family.values() if k._address})
"""
    with Client(command=patched(code)) as engine:
        warmed, used = (set(engine.until("")[0].split()) for _ in range(2))
    assert "search.alphabeta.root" in used
    assert used <= warmed


@pytest.mark.parametrize(
    ("fen", "move"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "a1a8"),
        ("4k3/8/2p5/3p3r/8/8/8/3QK3 w - - 0 1", "d1h5"),
        ("7k/5Q2/8/8/8/8/8/K7 b - - 0 1", None),
    ],
)
def test_the_standby_search_plays_sensibly(fen, move):
    assert Standby(Chess(), fen, []).search(Limits(), 600, Control()).move == move


def test_the_standby_reads_moves_as_the_engine_does():
    assert Standby(Chess(), "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1", ["O-O", "E8C8"]).mover == 0
    with pytest.raises(MoveError):
        Standby(Chess(), None, ["0000"])
    with pytest.raises(PositionError, match="a side has no king"):
        Standby(Chess(), "8/8/8/8/8/8/8/K7 w", [])
