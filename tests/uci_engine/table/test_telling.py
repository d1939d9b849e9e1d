"""What a table tells a player in words, and how a game begins, is aborted and is played again."""

import random

import chess
import pytest

from movegen.errors import InputError
from search.solver import Solver
from tests.uci_engine.table.playing import BISHOP, join, play, sit, when
from uci_engine.catalogue.registry import load_game
from uci_engine.library.seats import ADAPTIVE, HUMAN, Seat
from uci_engine.table import commands as c

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


@pytest.mark.parametrize(
    ("spec", "start", "moves", "news"),
    [
        ("mancala", None, "3", "You go again."),
        ("mancala", None, "3 1", "You had an extra turn."),
        ("mancala", "1,0,4,4,4,4/7 4,4,4,4,4,4/0 1", "1", "You captured 5 stones."),
        ("mancala", None, "1 3", "Your friend goes again."),
        ("dots", None, "a1b1 a1a2 b1b2 a2b2", "Your friend won 1 box and goes again."),
        ("reversi", None, "d3 c3 b3 b2 f5 a3 a1 c1 pass", "You had no move and passed."),
        ("chess", None, "e2e4 d7d5 e4d5 d8d5", "You took a pawn. Your friend took a pawn."),
        ("chess", "8/P7/8/8/8/8/8/K6k w - - 0 1", "a7a8q", ""),
        ("checkers", "B:W6,14,32:B2", "2x9x18", "You took 2 pieces."),
    ],
)
def test_news(profile, spec, start, moves, news):
    id = profile.new_game(spec, start=start, moves=moves.split())
    assert join(profile, id, side=0).snapshot().news == news


@pytest.mark.parametrize(
    ("spec", "start", "words"),
    [
        ("nim:piles=1-4", None, "Take 3 from row 2. Keep finding good moves, and you will win."),
        ("nim:piles=1-1", None, "You need a slip from the other side"),
        ("chess", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "Move your rook from a1 to a8. That wins"),
        ("mancala", "0,0,0,0,3,1/20 1,1,1,1,1,1/18 1", "Pick up the stones in your pit"),
    ],
)
def test_a_hint_is_in_words(profile, spec, start, words):
    view = sit(profile, spec, start=start)
    view.send(c.Hint())
    hint = when(view, lambda s: s.hint).hint
    assert words in hint.words and "(" not in hint.words and "(" in hint.text
    view.send(c.Resign(0))
    assert view.snapshot().hint is None


def test_material_is_what_python_chess_counts(profile):
    view, board, chance = sit(profile, "chess"), chess.Board(), random.Random(3)
    for _ in range(60):
        moves = list(board.legal_moves)
        board.push(move := chance.choice([it for it in moves if board.is_capture(it)] or moves))
        shown = play(view, move.uci())
        more = {it: len(board.pieces(it, True)) - len(board.pieces(it, False)) for it in WORTH}
        lead = sum(WORTH[kind] * count for kind, count in more.items())
        for material, sign in zip(shown.material, (1, -1), strict=True):
            names = [chess.piece_name(kind) for kind, n in more.items() for _ in range(sign * n)]
            assert [shown.scene.kit[place].name for place in material.pieces] == names
            assert material.lead == max(0, sign * lead)


def test_lines_in_dots_belong_to_whoever_drew_them(profile):
    moves = ["a1b1", "a1a2", "b1b2", "a2b2", "c1d1"]
    cells = sit(profile, "dots", moves=moves).snapshot().scene.cells
    owners = {cell.name: cell.piece.owner for cell in cells if cell.piece}
    assert [owners[move] for move in moves] == [0, 1, 0, 1, 1]


@pytest.mark.parametrize(
    "spec",
    [
        *(
            f"nim:piles={piles},misere={misere}"
            for piles in ("1-3-5-7", "3-4-5", "1-1", "1-1-1", "2-2")
            for misere in ("false", "true")
        ),
        *("wolves", "domineering:size=4", "domineering:size=5"),
        *("dots:rows=1,cols=1", "dots:rows=2,cols=2"),
    ],
)
def test_the_side_that_a_person_gets_is_not_lost_by_force(spec):
    game = load_game(spec)
    value = Solver(16).solve(game.position(), value_only=True).value
    assert game.rules.favoured_side == {"win": 0, "loss": 1}[value]


def test_an_aborted_game_has_no_result_and_stays_over(profile):
    rating = profile.rating("chess")
    view = sit(profile, "chess", (ADAPTIVE, HUMAN), clock="60")
    id = when(view, lambda s: s.playable).id
    view.send(c.Abort())
    view.leave()
    shown = join(profile, id).snapshot()
    assert shown.aborted and shown.outcome.text == "The game was aborted, and has no result."
    assert not {"play", "resign", "abort", "promote"} & {*shown.can} and shown.thinking is None
    entry = profile.library.entry(id)
    assert (entry.in_progress, entry.result, profile.rating("chess")) == (False, "*", rating)
    assert '[Termination "abandoned"]' in profile.export(id)[1]


def test_a_game_in_which_both_have_moved_is_not_aborted_even_after_a_take_back(profile):
    view = sit(profile, "tictactoe", moves=["a1", "b2"])
    for _ in range(2):
        with pytest.raises(InputError, match="before both sides have moved"):
            view.send(c.Abort())
        view.send(c.TakeBack())


def test_a_loss_names_the_winner_and_the_next_game_may_be_easier(profile):
    view = sit(profile, "tictactoe", (HUMAN, BISHOP))
    view.send(c.Resign())
    assert view.snapshot().outcome.text == "Zermelo Bishop wins this time: you resigned."
    easier = Seat("level", "Knight")
    wishes = {c.Rematch(): (BISHOP, HUMAN), c.Rematch(False, easier): (HUMAN, easier)}
    for wish, seats in wishes.items():
        view.send(wish)
        assert profile.library.sheet(view.snapshot().rematch).seats == seats
    with pytest.raises(InputError, match="a level or a rating"):
        view.send(c.Rematch(opponent=Seat("engine", "Unlisted")))
