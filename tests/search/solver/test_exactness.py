"""Both methods against plain minimax, each other, published values and other programs."""

import random

import chess
import pytest

from bench.solver import BitBully, random_connect4, read_endgames
from eval.games.lines.hints import LargeBoardHints
from eval.hints import Hints, hints_for
from movegen.position import Position
from search.solver import METHODS, Census, Solver
from tests.playouts import game, random_game
from tests.search.solver.positions import endings, exhausted, filled, start, worths

BIG = 1000


def minimax(position, known):
    """A margin, or `BIG` less the plies to a win, by the rules and nothing else."""
    if position.state.key not in known:
        if position.codes:
            value = max(move_value(position, code, known) for code in position.codes)
        else:
            value = position.rules.outcome(position.state)
            value = value if position.rules.scored else BIG * sign(value)
        known[position.state.key] = value
    return known[position.state.key]


def move_value(position, code, known):
    child = position.after(code)
    value = minimax(child, known) * (1 if child.mover == position.mover else -1)
    return value if position.rules.scored else value - sign(value)


def sign(value):
    return (value > 0) - (value < 0)


def worths_by_minimax(position, known):
    def worth(value):
        name = ("draw", "win", "loss")[sign(value)]
        if position.rules.scored:
            return name, None, value
        return name, BIG - abs(value) if value else None, None

    return {position.move_text(c): worth(move_value(position, c, known)) for c in position.codes}


def unhinted(rules):
    """The same game under a name that has no hints."""
    return type("Unhinted", (type(rules),), {"name": "unhinted"})(
        {name: str(value) for name, value in rules.settings.items() if value is not None}
    )


@pytest.mark.parametrize(
    ("spec", "plies_left"),
    [
        ("tictactoe", 5),
        ("domineering:size=4", 5),
        ("dots:rows=2,cols=2", 7),
        ("mancala:pits=2,stones=3", 12),
        ("mancala:pits=3,stones=1,capture=nonempty", 12),
        ("nim:piles=2-3-4,misere=true", 9),
        ("reversi", 5),
    ],
)
def test_every_method_values_every_move_as_minimax_does(spec, plies_left):
    known = {}
    for position in endings(spec, plies_left, 3):
        expected = worths_by_minimax(position, known)
        bare = Position(unhinted(position.rules), position.state)
        assert type(hints_for(bare.rules)) is Hints
        for method in METHODS:
            solution = Solver(4).solve(position, method=method, every_move=True)
            assert worths(solution) == expected, position
            assert (solution.value, solution.plies, solution.margin) == expected[solution.move]
            assert (solution.value, solution.plies, solution.margin) == expected[
                Solver(4).solve(bare, method=method).move
            ]
        assert worths(Solver(4).solve(bare, every_move=True)) == expected


ROOTS = {
    "connect4": lambda: filled("connect4", 26, 8),
    "reversi": lambda: endings("reversi", 10, 6),
    "domineering 5": lambda: filled("domineering:size=5", 2, 2),
    "domineering 8": lambda: endings("domineering", 8, 6),
    "dots 2x3": lambda: [start("dots:rows=2,cols=3")],
    "dots 1x5": lambda: [start("dots:rows=1,cols=5")],
    "dots 3x3": lambda: endings("dots:rows=3,cols=3", 15, 2),
    "dots in chains": lambda: exhausted("dots:rows=3,cols=3", 12),
    "dots 7x7": lambda: endings("dots:rows=7,cols=7", 13, 2),
    "mancala": lambda: [start("mancala:pits=3"), start("mancala:pits=4,stones=2,capture=nonempty")],
    "tictactoe 4": lambda: filled("tictactoe:size=4", 4, 3),
    "tictactoe 5": lambda: filled("tictactoe:size=5,line=4", 13, 3),
    "nim": lambda: [start("nim:piles=3-5-6-9"), start("nim:piles=1-2-4-7-7,misere=true")],
    "wolves": lambda: [game("wolves").position("e3 b6,d6,f6,h6 sheep")],
}


@pytest.mark.parametrize("name", ROOTS)
def test_a_games_hints_change_no_value(name):
    """Retrograde analysis uses none of them. The smallest table makes entries compete."""
    chance = random.Random(name)
    for root in ROOTS[name]():
        listing, searching = Solver(), Solver(1)
        for position in [p for _ in range(3) for p in random_game(root, chance)[:-1]]:
            expected = listing.solve(position, method="retrograde", every_move=True)
            found = searching.solve(position, method="alphabeta", every_move=True)
            assert found.is_proved
            assert worths(found) == worths(expected), position


def test_the_hints_for_large_boards_change_no_value_on_small_ones(monkeypatch):
    monkeypatch.setattr("eval.games.lines.hints.square_hints", LargeBoardHints)
    test_a_games_hints_change_no_value("tictactoe 5")


def test_nor_do_the_keys_that_dots_keeps_up_on_large_boards(monkeypatch):
    monkeypatch.setattr("eval.games.dots.hints._REFLECTED_BOXES", 0)
    for name in ("dots 2x3", "dots in chains"):
        test_a_games_hints_change_no_value(name)


@pytest.mark.parametrize(
    ("spec", "summary"),
    [
        ("tictactoe", "draw"),
        ("tictactoe:size=4", "draw"),
        ("tictactoe:size=5,line=4", "draw"),
        ("dots:rows=3,cols=3", "loss by 3"),
        ("mancala:pits=5,stones=3", "win by 8"),
        ("mancala:pits=5,stones=3,capture=nonempty", "win by 6"),
    ],
)
def test_published_values(spec, summary):
    solution = Solver().solve(start(spec))
    assert (solution.summary, solution.strength) == (summary, "weak")


def test_wolves_and_sheep_fits_in_the_engines_default_memory():
    solution = Solver(64).solve(start("wolves"))
    assert (solution.summary, solution.strength) == ("loss in 44 plies", "strong")
    assert solution.census.positions == 895_280


def test_a_game_that_cycles():
    solution = Solver().solve(start("mutorere"))
    assert (solution.value, solution.census) == ("draw", Census(won=208, drawn=844, lost=128))


@pytest.mark.slow
def test_connect4_agrees_with_bitbully():
    pytest.importorskip("bitbully")
    peer, solver, chance = BitBully(), Solver(), random.Random(4)
    for discs in [*range(15, 30)] * 2:
        moves, position = random_connect4(discs, chance)
        solution = solver.solve(position)
        assert (solution.value, solution.plies) == peer.solve(moves)[:2], moves


def test_reversi_endgames(shared):
    for position, margin in read_endgames(shared / "data/reversi/fforum-1-19.obf"):
        assert Solver().solve(position).margin == margin


def play_out(position):
    """Let the solver play both sides, checking that each move brings the end one ply nearer."""
    solver, moves = Solver(), []
    for plies in range(solver.solve(position).plies, 0, -1):
        solution = solver.solve(position)
        assert solution.plies == plies
        moves.append(solution.move)
        position = position.play(solution.move)
    assert position.result.winner is not None
    return moves


@pytest.mark.parametrize(
    ("fen", "plies"),
    [
        ("r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1", 3),
        ("r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1", 5),
        ("8/8/8/5k2/8/8/1Q6/K7 w - - 0 1", 19),  # The longest mate that there is with a queen.
    ],
)
def test_chess_mates(fen, plies):
    board = chess.Board(fen)
    for move in play_out(game("chess").position(fen)):
        board.push_uci(move)
    assert board.is_checkmate()
    assert len(board.move_stack) == plies


def test_two_kings_beat_one_from_the_double_corner():
    position = game("checkers").position("B:WK32:BK1,K2")
    solution = Solver().solve(position)
    assert (solution.value, solution.strength) == ("win", "strong")
    assert "40 moves" in solution.caveats[0]
    assert solution.caveats[0] in solution.notes
    play_out(position)


def test_search_finds_the_same_wins_as_listing_where_play_cycles():
    listing, chance, checked = Solver(), random.Random(3), 0
    root = game("checkers").position("B:WK18:BK1,7")
    for position in [p for _ in range(4) for p in random_game(root, chance)[:-1]]:
        expected = listing.solve(position)
        if expected.plies and expected.plies <= 11 and not position.earlier_keys[8:]:
            assert Solver(4).solve(position, method="alphabeta").summary == expected.summary
            checked += 1
    assert checked >= 5


@pytest.mark.parametrize(
    ("spec", "moves", "plies"),
    [
        ("gomoku", "h8 a1 i8 a3 j8 a5", 3),
        ("gomoku", "h8 a1 i8 a3 j8 a5 k8", 2),
        ("gomoku", "h8 g8 i8 a1 j8 a4 k9 a7 k10 o1", 5),
        ("oxo3d", "1a1 4b1 1b1 4c4 1d2 3a3 1d3 2b4", 3),
    ],
)
def test_forced_wins_on_boards_too_large_to_solve(spec, moves, plies):
    assert len(play_out(start(spec).play(*moves.split()))) == plies
