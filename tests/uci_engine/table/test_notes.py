"""Marks, arrows, comments, tags and lines, and the file that they come out in."""

import io
import random

import chess.pgn
import pytest

from movegen.errors import InputError
from tests.uci_engine.table.playing import join, on_board, sit, when
from uci_engine.catalogue.registry import game_names
from uci_engine.coach import MoveReview
from uci_engine.coach.results import Phrase
from uci_engine.table import commands as c
from uci_engine.table.annotations import Shape
from uci_engine.table.export import exported
from uci_engine.table.lines import mark_of

GAME = """[Event "Club night"]
[Date "2026.12.26"]
[White "Lee, Ann"]
[Black "Müller/../Bo"]
[WhiteElo "1640"]
[Result "1-0"]

1. e4 e5 2. Bc4 $5 $14 {[%eval 0.1] Aims at f7. [%csl Rf7][%cal Gc4f7, Bd1h5,X?]} Nc6
(2... Nf6) (2... Ba3) 3. Qh5 Nf6 4. Qxf7# 1-0
"""


@pytest.fixture
def view(profile):
    return join(profile, *profile.import_games(GAME).ids, studies=True)


def read_back(profile, view, **options):
    """By python-chess."""
    name, text = exported(profile.library.sheet(view.snapshot().id), **options)
    game = chess.pgn.read_game(io.StringIO(text))
    assert not game.errors
    return name, game


def node_of(view, text):
    return next(move.id for move in view.snapshot().moves if move.text == text)


def test_a_files_marks_arrows_and_ratings_are_shown(view):
    shown = view.snapshot()
    move = shown.moves[3]
    assert (move.comment, move.glyphs, shown.ratings) == ("Aims at f7.", ("!?", "+="), ("1640", ""))
    assert move.shapes == (Shape("R", "f7", "f7"), Shape("G", "c4", "f7"), Shape("B", "d1", "h5"))


def test_words_arrows_and_marks_are_changed_apart_and_others_read_them(profile, view):
    view.send(c.Sketch(3, Shape("G", "c4", "f7")))
    view.send(c.Sketch(3, Shape("Y", "d1", "h5")))
    view.send(c.Comment(3, "Watch f7", was="Aims at f7."))
    view.send(c.Annotate(3, (16, 1)))
    node = list(read_back(profile, view)[1].mainline())[2]
    assert {arrow.pgn() for arrow in node.arrows()} == {"Rf7", "Yd1h5"}
    assert (node.nags, node.eval().white().score()) == ({1, 16}, 10)
    assert [it.comment for it in view.snapshot().deleted] == ["Aims at f7."]
    view.send(c.Sketch(3))
    assert profile.library.sheet(1).nodes[3].comment == "[%eval 0.1] Watch f7"
    for command in (
        c.Sketch(3, Shape("G", "e2", "z9")),
        c.Annotate(3, (256,)),
        c.Annotate(0, (1,)),
    ):
        with pytest.raises(InputError):
            view.send(command)


def test_arrows_between_any_games_cells_come_back_from_a_file(profile):
    chance = random.Random(1)
    for name in game_names():
        view = sit(profile, name, analysis=True)
        cells = [cell.name for cell in view.snapshot().scene.cells]
        ends = dict.fromkeys(
            [(cells[-1],) * 2, *(tuple(chance.sample(cells, 2)) for _ in range(20))]
        )
        for pair in ends:
            view.send(c.Sketch(0, Shape("B", *pair)))
        view.send(c.Play(view.position().moves[0]))
        text = profile.export(view.snapshot().id)[1]
        shapes = join(profile, *profile.import_games(text).ids).snapshot().moves[0].shapes
        assert [(it.origin, it.target) for it in shapes] == list(ends), name


def test_a_variation_rises_but_never_above_the_game(view):
    view.send(c.Raise(node_of(view, "Ba3")))
    shown = view.snapshot()
    assert [shown.moves[n].text for n in shown.moves[3].children] == ["Nc6", "Ba3", "Nf6"]
    with pytest.raises(InputError, match="No other variation"):
        view.send(c.Raise(node_of(view, "Ba3")))
    with pytest.raises(InputError, match="Only a variation"):
        view.send(c.Prune(3))


def test_an_analysis_loses_and_regains_any_line(profile):
    view = sit(profile, "tictactoe", moves=["a1", "b1", "a2", "b2", "a3"], analysis=True)
    view.send(c.Prune(3))
    assert (on_board(view.snapshot()), view.snapshot().outcome) == (["a1", "b1"], None)
    view.send(c.Restore(3))
    assert len(view.snapshot().main_line) == 5


def test_a_line_is_played_to_any_move_or_not_at_all(profile, view):
    view.send(c.PlayLine(1, ("c7c5", "g1f3", "d7d6"), plies=2))
    shown = view.snapshot()
    assert (on_board(shown), len(shown.line)) == (["e2e4", "c7c5", "g1f3"], 4)
    assert shown.opening.startswith("Sicilian") and len(shown.main_line) == 7
    with pytest.raises(InputError, match="illegal"):
        view.send(c.PlayLine(0, ("d2d4", "e2e4")))
    assert view.snapshot().moves == shown.moves
    with pytest.raises(InputError, match="until this game is over"):
        sit(profile, "chess").send(c.PlayLine(0, ("e2e4",)))


def test_tags_are_checked_changed_and_found(profile, view):
    view.send(c.Retag({"Black": " Bo  Dahl ", "Date": "2027-1-5", "WhiteElo": "", "Board": "3"}))
    name, game = read_back(profile, view)
    assert name == "2027-01-05_chess_Lee-Ann_vs_Bo-Dahl.pgn"
    assert (game.headers["Board"], "WhiteElo" in game.headers) == ("3", False)
    assert view.snapshot().seats[1].name == "Bo Dahl" and profile.library.page("dahl").total == 1
    for tag, value in {"FEN": "8", "Date": "5/1/27", "BlackElo": "good", "a b": "c"}.items():
        with pytest.raises(InputError):
            view.send(c.Retag({"Event": "Changed", tag: value}))
    assert view.snapshot().tags["Event"] == "Club night"


def test_a_review_grades_side_lines_quotes_better_ones_and_is_downloaded_if_asked(profile, view):
    with pytest.raises(InputError, match="not complete"):
        read_back(profile, view, reviewed=True)
    view.send(c.Review())
    shown = when(view, lambda s: s.review.summary and not s.review.side_moves)
    assert shown.moves[node_of(view, "Ba3")].review.is_error
    blunder = shown.moves[shown.main_line[5]]
    assert blunder.better.numbered[0] == f"3… {blunder.review.best_text}"
    assert blunder.better.numbered[1].startswith("4. ")
    assert blunder.review.best_text not in "".join(it.text for it in blunder.mark.riddle)
    for reviewed, nags in ((False, set()), (True, {chess.pgn.NAG_BLUNDER})):
        name, game = read_back(profile, view, reviewed=reviewed)
        assert name == f"2026-12-26_chess_Lee-Ann_vs_Müller-Bo{'_review' * reviewed}.pgn"
        assert list(game.mainline())[5].nags == nags


@pytest.mark.parametrize(
    ("reason", "rest", "has_phrases", "riddle"),
    [
        (
            "loses a rook to Qa4+",
            " Best was Nf3.",
            True,
            "a3? is a mistake: it loses a rook to Qa4+.",
        ),
        (
            "loses a rook to Qa4+",
            " Best was Nf3.",
            False,
            "a3? is a mistake: it loses a rook to Qa4+.",
        ),
        ("misses Nf3, which wins a rook", "", True, "a3? is a mistake."),
        ("draws, where Nf3 wins", "", False, "a3? is a mistake."),
    ],
)
def test_a_riddle_does_not_name_its_answer(reason, rest, has_phrases, riddle):
    text = f"a3? is a mistake: it {reason}.{rest}"
    review = MoveReview(
        **{"move": "a2a3", "best": "g1f3", "best_text": "Nf3", "before": 0.5, "after": 0.3},
        **{"grade": "mistake", "reason": reason, "text": text, "missed": has_phrases and not rest},
        phrases=tuple(Phrase(part) for part in text.partition("Nf3")) * has_phrases,
    )
    assert "".join(phrase.text for phrase in mark_of(review).riddle) == riddle
