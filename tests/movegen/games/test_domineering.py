import random

import pytest

from movegen.errors import PositionError
from movegen.games.domineering import Domineering
from movegen.position import Position, Result


def naive_moves(empty, player):
    """The rules again, on a set of cell names."""
    pairs = (
        (cell, chr(ord(cell[0]) + 1) + cell[1] if player else cell[0] + str(int(cell[1]) + 1))
        for cell in empty
    )
    return sorted(cell + other for cell, other in pairs if other in empty)


@pytest.mark.parametrize("size", range(2, 9))
def test_random_games_agree_with_naive_rules(size):
    chance, rules = random.Random(size), Domineering({"size": str(size)})
    for _ in range(25):
        position, player = Position.start(rules), 0
        empty = {file + rank for file in "abcdefgh"[:size] for rank in "12345678"[:size]}
        while moves := naive_moves(empty, player):
            assert (sorted(position.moves), position.mover) == (moves, player)
            move = chance.choice(moves)
            position, player = position.play(move), 1 - player
            empty -= {move[:2], move[2:]}
        assert position.result == Result(1 - player, f"{rules.players[player]} has no room")


def test_the_text_and_the_scene_know_which_cells_make_a_domino():
    rules = Domineering({"size": "4"})
    position = Position.start(rules).play("a2a3", "c1d1", "b1b2")
    assert str(position) == "4/v3/vv2/1vhh h"
    joined = {cell.name: cell.joined for cell in rules.scene(position.state).cells if cell.piece}
    assert joined == {"a2": "a3", "a3": "a2", "b1": "b2", "b2": "b1", "c1": "d1", "d1": "c1"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3/3/vv1 h", "the v on a1 is half a domino"),
        ("v2/v2/v2 h", "the v on a3 is half a domino"),
        ("3/3/hh1 v", "not 0 against 1"),
        ("3/v2/v2 v", "h is to move"),
        ("3/3/x2", "it takes v, h"),
    ],
)
def test_impossible_positions_are_refused(text, cause):
    with pytest.raises(PositionError, match=cause):
        Position.parse(Domineering({"size": "3"}), text)
