"""With its pruning off, the one search gives every game's minimax value."""

import copy

import pytest

from eval.margins import Margins
from search.scores import MATE, WON
from tests.playouts import NAMES, candidates, game, random_games, searched

_MOST_LEAVES = 700
_DEEPEST = 4
"""Any deeper and a line could repeat itself, which makes a value depend on its path."""


def minimax(knowledge, position, depth, ply=0):
    moves = candidates(knowledge, position) if depth and not position.state.over else []
    if position.state.over or (depth and not moves and not position.state.drawn):
        value = position.rules.outcome(position.state)
        size = WON + abs(value) if position.rules.scored else MATE - ply
        return size * ((value > 0) - (value < 0))
    if position.state.drawn:
        return 0
    if not depth:
        return knowledge.score(position)
    return max(value_of(knowledge, position, move, depth, ply) for move in moves)


def value_of(knowledge, position, move, depth, ply=0):
    child = position.after(move)
    value = minimax(knowledge, child, depth - 1, ply + 1)
    return value if child.mover == position.mover else -value


def affordable_depth(knowledge, position):
    child = position.after(position.codes[0])
    width = max(len(candidates(knowledge, position)), len(child.codes))
    return max(
        depth for depth in range(1, _DEEPEST + 1) if depth == 1 or width**depth < _MOST_LEAVES
    )


def early_middle_and_late(name):
    """Read afresh, so that they have no past to repeat."""
    for positions in random_games(name)[:2]:
        last = len(positions) - 2
        for ply in {last // 8, last // 2, max(0, last - 2), last}:
            yield game(name).position(str(positions[ply]))


@pytest.mark.parametrize("name", NAMES)
def test_alpha_beta_without_pruning_equals_minimax(name):
    knowledge = copy.copy(game(name).knowledge)
    knowledge.margins = Margins(quiescence_plies=0, deeper_entries=0)
    for position in early_middle_and_late(name):
        depth = affordable_depth(knowledge, position)
        moves = candidates(knowledge, position)
        values = {position.move_text(m): value_of(knowledge, position, m, depth) for m in moves}
        info = searched(knowledge, position, depth=depth)
        assert info.score == values[info.move] == max(values.values()), (str(position), depth)


@pytest.mark.parametrize("name", NAMES)
def test_the_games_own_margins_give_a_legal_line(name):
    for position in early_middle_and_late(name):
        info = searched(game(name).knowledge, position, nodes=3000)
        assert info.move in position.moves
        position.play(*info.pv)
