from functools import cache
from itertools import product

import pytest

from eval.games.nim.knowledge import NimKnowledge
from movegen.contract import MoveList
from movegen.games.nim import Nim
from movegen.position import Position


@cache
def mover_wins(piles, misere):
    options = [
        (*piles[:row], left, *piles[row + 1 :])
        for row, pile in enumerate(piles)
        for left in range(pile)
    ]
    return any(not mover_wins(option, misere) for option in options) if options else misere


@pytest.mark.parametrize("misere", [False, True])
def test_the_xor_rule_and_the_move_order_agree_with_brute_force(misere):
    rules = Nim({"misere": str(misere)})
    knowledge, listed = NimKnowledge(rules), MoveList.new()
    for piles in product(range(2), range(3), range(4), range(6)):
        position = Position.parse(rules, "-".join(map(str, piles)) + " 1")
        assert (knowledge.score(position) > 0) == mover_wins(piles, misere)
        for index in range(knowledge.quiet_moves(position.state, listed)):
            after = tuple(position.after(int(listed.moves[index])).state.piles[:4].tolist())
            assert (listed.scores[index] < 0) == mover_wins(after, misere)
