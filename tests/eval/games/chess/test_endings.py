import random

import pytest

from bench.endings import random_ending
from uci_engine import Engine, Limits


@pytest.mark.parametrize(
    ("pieces", "nodes"), [("KQ", 10_000), ("KR", 20_000), ("KBB", 40_000), ("KBN", 150_000)]
)
def test_a_bare_king_is_mated(pieces, nodes):
    attacker, defender = Engine(), Engine()
    position = attacker.game.position(random_ending(pieces, random.Random(1)).fen())
    while not position.result:
        engine = (attacker, defender)[position.mover]
        engine.position = position
        position = position.play(engine.search(Limits(nodes=nodes >> 2 * position.mover)).move)
    assert (position.result.winner, position.result.reason) == (0, "checkmate")
