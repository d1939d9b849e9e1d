"""Threads that begin a game together must be lent the same memory."""

import threading
from concurrent.futures import ThreadPoolExecutor

from eval.games.reversi.knowledge import CasualKnowledge
from eval.nnue import network
from movegen.games.lines import geometry
from movegen.jit import kept_property
from tests.playouts import game


def in_step(make):
    """Neither of two threads returns from this until both are inside it."""
    barrier = threading.Barrier(2, timeout=30)
    return lambda *arguments: (make(*arguments), barrier.wait())[0]


def from_two_threads(ask):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda _: ask(), range(2)))


def test_a_property_keeps_its_first_value():
    class Owner:
        memory = kept_property(in_step(lambda self: object()))

    owner = Owner()
    assert from_two_threads(lambda: owner.memory) == [owner.memory] * 2


def test_a_board_has_one_geometry(monkeypatch):
    monkeypatch.setattr(geometry.Geometry, "new", in_step(geometry.Geometry.new))
    unplayed_board = 3, 2, 3, False, 4096
    first, second = from_two_threads(lambda: geometry.geometry(*unplayed_board))
    assert first is second


def test_a_built_in_network_is_not_replaced_while_in_use(monkeypatch):
    knowledge = CasualKnowledge(game("reversi").rules)
    monkeypatch.setattr(network, "_built_in", {})
    monkeypatch.setattr(network, "load_network", in_step(network.load_network))
    lent = from_two_threads(lambda: knowledge.workspace().weights)
    assert lent == [knowledge.workspace().weights] * 2
