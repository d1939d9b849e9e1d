from functools import cache
from itertools import combinations_with_replacement

import pytest

from eval.games.dots.control import opener_value
from eval.games.dots.knowledge import BOX
from search.solver import Solver
from tests.eval.exhaustive import Minimax, considered, late_positions
from tests.playouts import game


def test_the_moves_left_out_are_never_the_only_good_ones_on_a_whole_board():
    spec, minimax = "dots:rows=2,cols=2", Minimax()
    assert minimax.value(game(spec).position()) == 2
    minimax.check_listed_moves(game(spec).knowledge)


def test_nor_in_the_endings_of_a_larger_one():
    spec, minimax = "dots:rows=3,cols=4", Minimax()
    for position in late_positions(spec, 8, lambda position: len(position.codes) <= 9):
        minimax.value(position)
    minimax.check_listed_moves(game(spec).knowledge)


def corridors(rows, cols):
    """Every horizontal line drawn, which makes each row a chain."""
    spec = f"dots:rows={rows},cols={cols}"
    position = game(spec).position()
    return spec, position.play(*(move for move in position.moves if move[1] == move[3]))


@pytest.mark.parametrize(
    ("rows", "cols", "boxes"),
    [(1, 5, -5), (2, 5, -6), (3, 7, -13), (2, 3, -2), (3, 3, -1), (2, 2, 0), (3, 1, -1)],
)
def test_chains_are_valued_with_control(rows, cols, boxes):
    spec, position = corridors(rows, cols)
    assert game(spec).knowledge.score(position) == boxes * BOX


def test_control_of_a_loop_costs_four_boxes():
    spec = "dots:rows=2,cols=6"
    two_loops = game(spec).position("hhhhhh/1h2h1/hhhhhh v2v2v/v2v2v 6/6 x")
    assert game(spec).knowledge.score(two_loops) == -4 * BOX
    opened = two_loops.play("a2b2", "b1b2", "c1c2")
    assert considered(spec, opened) in ({"c2d2", "c2c3"}, {"b2b3", "c2c3"})


def test_only_the_last_two_boxes_of_a_chain_may_be_declined():
    spec, position = corridors(2, 4)
    position = position.play("a1a2")
    assert considered(spec, position) == {"b1b2"}
    position = position.play("b1b2", "c1c2")
    assert considered(spec, position) == {"d1d2", "e1e2"}
    assert game(spec).knowledge.score(position) == 4 * BOX


def test_a_chain_of_two_is_opened_in_the_middle():
    assert considered(*corridors(2, 2)) == {"b1b2", "b2b3"}


@cache
def by_trying_everything(parts):
    """Each part is its length, and the price of declining it."""

    def opening(index):
        (length, price), rest = (
            parts[index],
            by_trying_everything(parts[:index] + parts[index + 1 :]),
        )
        return -length - max(rest, -rest - 2 * price)

    return max(map(opening, range(len(parts))), default=0)


def test_simple_endings_have_their_exact_values():
    kinds = [(length, 2) for length in (3, 4, 5, 7)] + [(length, 4) for length in (4, 6, 8, 10)]
    for count in range(8):
        for parts in combinations_with_replacement(kinds, count):
            if sum(length for length, _ in parts) <= 49:
                chains, loops = (
                    int(
                        "0" + "".join(f"{'1':0<{n}}" for n, paid in parts[::-1] if paid == price), 2
                    )
                    for price in (2, 4)
                )
                assert opener_value(chains, loops) == by_trying_everything(parts), parts


def test_the_evaluation_of_a_simple_ending_is_the_solvers_margin():
    two_loops_and_a_chain = game("dots:rows=3,cols=4").position(
        "hhhh/hhhh/4/hhhh 5/v1v1v/v1v1v 4/4/4 x"
    )
    for position in (two_loops_and_a_chain, corridors(3, 3)[1]):
        margin = Solver().solve(position, method="retrograde").margin
        assert game(position.rules.spec).knowledge.score(position) == margin * BOX
