"""Waiting for the compiler, on a clock that moves only when the engine waits."""

import io
import math
from types import SimpleNamespace

import pytest

from search.report import Info
from uci_engine import Engine
from uci_engine.games.chess.standby import Standby
from uci_engine.protocols.gtp import Gtp
from uci_engine.protocols.lines import InputLine
from uci_engine.protocols.session import Session
from uci_engine.protocols.uci import Uci

TICK = 0.125


class Client:
    """Sends each line when the last has been answered. The compiler takes `seconds`."""

    def __init__(self, monkeypatch, seconds, protocol=Uci, **options):
        self.now, self.searches = 0.0, []
        loader = SimpleNamespace(is_alive=self._tick, join=lambda _: None, busy_until=seconds)
        monkeypatch.setattr("time.perf_counter", lambda: self.now)
        monkeypatch.setattr("uci_engine.protocols.loading.Loader", lambda *_, **__: loader)
        for module in ("loading", "handler"):
            monkeypatch.setattr(f"uci_engine.protocols.{module}.POLL_SECONDS", 0)
        for searcher in (Engine, Standby):
            monkeypatch.setattr(searcher, "search", self._noting(searcher))
        self._seconds, session = seconds, Session(options, io.BytesIO())
        self._protocol = protocol(session)
        session.enqueue = self._protocol.obey

    def send(self, *lines):
        for line in lines:
            self._protocol.receive(InputLine(line))

    def _tick(self):
        self.now += TICK * (self.now < self._seconds)
        return self.now < self._seconds

    def _noting(self, searcher):
        def search(_, limits, __, control):
            assert control.clock_used == 0
            self.searches.append((searcher, limits.clock or limits.movetime))
            return Info(score=0, pv=("f5",))

        return search


@pytest.mark.parametrize(
    ("go", "seconds", "left"),
    [("wtime 60000", 30, 30), ("wtime 10000 winc 100", 7, 3), ("movetime 10000", 9, 1)],
)
def test_the_real_engine_moves_if_the_clock_allows_with_what_is_left(
    monkeypatch, go, seconds, left
):
    client = Client(monkeypatch, seconds)
    client.send(f"go {go}")
    assert client.searches == [(Engine, left)]


def test_a_quarter_of_the_clock_is_kept_however_long_the_compiler_takes(monkeypatch):
    client = Client(monkeypatch, math.inf)
    client.send("go wtime 60000", "go wtime 15000")
    assert client.searches == [(Standby, pytest.approx(15, abs=3 * TICK))] * 2


def test_each_isready_waits_nearly_as_long_as_any_client_does(monkeypatch):
    client = Client(monkeypatch, 15)
    client.send("uci", "isready")
    assert 7 < client.now < 9
    client.send("ucinewgame", "isready", "go wtime 1000")
    assert client.searches == [(Engine, 1)]


@pytest.mark.parametrize(
    ("protocol", "lines"),
    [(Uci, ["go movetime 1000"]), (Gtp, ["time_settings 0 1 1", "genmove b"])],
)
def test_a_move_that_is_late_anyway_is_searched_in_full(monkeypatch, protocol, lines):
    client = Client(monkeypatch, 5, protocol, Game="reversi")
    client.send(*lines)
    assert client.searches == [(Engine, 1)]
