"""Grades, reasons and puzzles. The positions are plain enough for any network to agree on them."""

import random
import re
import threading

import chess
import msgspec
import pytest

from tests.playouts import NAMES, game, random_game
from tests.uci_engine.coach.test_reasons import check_phrases
from uci_engine import InputError
from uci_engine.coach import Coach, GameReview, Reviewer, Stopped
from uci_engine.coach.analyst import Worth
from uci_engine.coach.coaching import coaching_of, positions_along
from uci_engine.coach.grades import grade_of
from uci_engine.coach.reasons import score_in_words
from uci_engine.coach.summary import summarise

NODES = 10_000
IDEA = re.compile(r"(, (as|ignoring|starting|by) | by .*, a double threat).*")
CORNER = "-XO-----" + "--O-----" + "--O-----" + "---OX---" + "---XO---" + "-" * 24 + " X"
SCHOLAR = "e2e4 e7e5 d1h5 b8c6 f1c4 g8f6 h5f7"


def at(spec, text, moves=""):
    return game(spec).position(text).play(*moves.split())


def review(spec, text, moves):
    *before, last = moves.split()
    return Reviewer(game(spec), NODES).review_move(at(spec, text, " ".join(before)), last)


@pytest.mark.parametrize(
    ("lost", "grade"),
    [(0, "best"), (4.9, "good"), (5, "inaccuracy"), (10, "mistake"), (15, "blunder")],
)
def test_grades_go_by_points_of_expected_score(lost, grade):
    best = Worth(line=("a",), expected=0.6, score=100)
    played = Worth(line=("b",), expected=0.6 - lost / 100, score=100 - round(lost * 10))
    assert grade_of(best, played, 6) == grade


@pytest.mark.parametrize(
    ("spec", "text", "moves", "grade", "reason"),
    [
        ("chess", None, "f2f3 e7e5 g2g4", "blunder", "allows mate in 1"),
        ("chess", None, "e2e4 e7e5 d1h5 b8c6 h5e5", "blunder", "loses a queen for a pawn to Nxe5"),
        ("chess", None, "e2e4 e7e5 g1f3 d8h4 d2d3", "blunder", "misses Nxh4, which takes a queen"),
        ("chess", "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1f7", "blunder", "draws at once (stalemate)"),
        # Decided games, in which the expected score hardly moves.
        ("chess", "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1e1", "inaccuracy", "misses mate in 1"),
        ("chess", "6k1/8/7K/8/8/8/8/R7 b - - 0 1", "g8h8", "inaccuracy", "allows mate in 1"),
        ("tictactoe", None, "b2 b1 a1 a2", "inaccuracy", "allows a win in 1 move"),
        ("tictactoe", None, "b2 b1", "blunder", "allows a win in 3 moves"),
        ("tictactoe", None, "b2 b1 b3", "blunder", "misses a win in 3 moves"),
        ("oxo3d", None, "1a1 4d2 1b1 4b3 1c1 2a3", "blunder", "allows a win in 1 move"),
        ("connect4", None, "4 4 3 4", "blunder", "allows a win in 2 moves"),
        ("nim:piles=2,misere=true", None, "1:2", "blunder", "loses at once"),
        ("dots:rows=1,cols=2", None, "a1b1 a2b2 b1c1 b2c2 a1a2", "best", "loses by 2 boxes"),
        ("chess", None, "e2e4 c7c5", "book", ""),
        ("chess", None, SCHOLAR, "best", "wins the game"),
        ("nim", None, "4:1 1:1", "best", "wins in 8 moves"),
        ("nim:piles=1-4", None, "2:3", "great", "is the only good move"),
        ("chess", "r3k3/7p/8/3N4/8/8/P6P/4K3 w - - 0 1", "d5c7", "great", "is the only good move"),
    ],
)
def test_grades_and_their_reasons(spec, text, moves, grade, reason):
    found = review(spec, text, moves)
    # `test_reasons.py` has the ideas that follow these words.
    assert (found.grade, IDEA.sub("", found.reason)) == (grade, reason)
    assert 0 <= found.after <= found.before <= 1
    assert (found.best == found.move) == (grade in ("best", "great")) or grade == "book"


def test_a_plain_recapture_is_best_and_not_great():
    assert review("chess", None, "e2e4 e7e5 d2d4 d7d6 d4e5 d6e5 d1d8 e8d8").grade == "best"
    assert review("chess", None, "e2e4 e7e5 g1f3 d8h4 f3h4").grade == "best"


def test_a_decided_game_is_not_marked_for_small_things():
    position = at("chess", "4k3/pp6/8/8/8/8/PPP5/RQ2K1NR w - - 0 1")
    reviewer = Reviewer(game("chess"), NODES)
    assert not any(reviewer.review_move(position, move).is_error for move in ("a2a3", "g1f3"))


@pytest.mark.parametrize(
    ("spec", "text", "played", "best", "reason"),
    [
        ("chess", None, "g1f3 e7e5 b1c3", "e2e4 e7e5 g1f3", None),
        # An even trade, a pawn that is won back, and a line that stops before the recapture.
        ("chess", None, "e2e4 d7d5 b1c3 d5e4 c3e4 g8f6", "d2d4 d7d5", None),
        ("chess", None, "c2c4 d7d5 e2e3 d5c4 a2a3 a7a6 f1c4 h7h6", "d2d4 d7d5", None),
        ("chess", None, "e2e4 d7d5 b1c3 d5e4", "d2d4 d7d5", None),
        (
            "chess",
            "4k3/8/8/8/6n1/8/2P5/3QK3 b - - 0 1",
            "e8e7 d1g4 e7f6 c2c3",
            "g4f6 c2c3 e8e7",
            "ignores a threat, and loses a knight to Qxg4",
        ),
        (
            "chess",
            "4k3/8/8/8/1n6/8/8/3QK3 b - - 0 1",
            "b4a2 d1a4 e8e7 a4a2 e7d6 e1e2",
            "b4c6 e1e2 e8e7",
            "loses a knight to Qa4+, a fork of the king and knight",
        ),
        (
            "chess",
            "4k3/8/8/8/6n1/8/2P5/3QK3 b - - 0 1",
            "e8e7 c2c3 e7e8 d1g4 e8f8 c3c4",
            "g4f6 c2c3 e8e7",
            "loses a knight after c3 Ke8 Qxg4",
        ),
        (
            "chess",
            "8/8/1P6/8/3k4/8/8/K7 b - - 0 1",
            "d4e4 b6b7 e4e5 b7b8q e5e4 a1a2",
            "d4c5 b6b7 c5c6",
            "lets a pawn promote after b7 Ke5 b8=Q+",
        ),
        ("checkers", "B:W18,32:B1,10", "10-14 18x9 1-6", "1-5 32-28", "loses a piece to 18x9"),
        ("checkers", "B:W18,32:B5,10", "10-14 18x9 5x14 32-28", "5-9 32-28", None),
        (
            "checkers",
            "W:WK4,19,24,29,30:B6,9,12,21,22,K28",
            "24-20 6-10 20-16 28-24 16-11 24x15x8 4x11 9-14",
            "4-8 28-32",
            "loses a piece after 6-10 20-16 28-24 16-11 24x15x8 4x11",
        ),
        # The piece is won back after a quiet move.
        ("checkers", "B:W18,32:B1,2,10", "10-14 18x9 1-5 32-28 5x14 28-24", "1-5 32-28", None),
        ("reversi", CORNER, "f5 a1", "d1", "gives away the corner a1"),
        ("mancala", None, "6 1", "3 6 1", None),
    ],
)
def test_reasons_come_only_from_what_a_line_shows(spec, text, played, best, reason):
    found = coaching_of(game(spec)).explain(at(spec, text), played.split(), best.split())
    assert (found and IDEA.sub("", found.text)) == reason


def test_boxes_that_are_given_away_are_counted():
    corridor = "a1b1 b1c1 c1d1 a2b2 b2c2 c2d2"
    found = review("dots", None, f"{corridor} a1a2")
    assert (found.is_error, found.reason) == (True, "gives away 3 boxes, by opening a chain")


@pytest.mark.parametrize("name", NAMES)
def test_every_game_is_reviewed_alike_in_any_order_and_in_plain_words(name):
    positions = random_game(game(name).position(), random.Random(name), 200)
    moves = [
        next(move for move in before.moves if before.play(move).state.key == after.state.key)
        for before, after in zip(positions[-6:], positions[-6:][1:], strict=False)
    ]
    start, reviewer = positions[-6:][0], Reviewer(game(name), 1000)
    whole = reviewer.review_game(start, moves)
    steps = list(zip(positions_along(start, moves), moves, strict=False))
    backwards = [reviewer.review_move(*step) for step in reversed(steps)]
    assert summarise(game(name), start, backwards[::-1]) == whole
    assert msgspec.json.decode(msgspec.json.encode(whole), type=GameReview) == whole
    for (position, _), move in zip(steps, whole.moves, strict=True):
        position.play(*move.line)
        position.play(move.move, *move.refutation)
        check_phrases(position, move)
        assert not {"ply", "plies", "ignores", "None"} & set(move.text.strip(".").split())


def test_a_whole_game():
    heard, chess_game = [], game("chess")
    whole = Reviewer(chess_game, NODES).review_game(
        chess_game.position(), SCHOLAR.split(), on_move=lambda index, move: heard.append(index)
    )
    assert heard == list(range(7))
    assert (whole.opening, whole.turning_points) == ("King's Pawn Game", (5,))
    assert whole.moves[5].label == "3..."
    assert whole.moves[5].text.startswith("Nf6?? is a blunder: it allows mate in 1, ignoring the")
    assert whole.accuracy[0] > 80 > whole.accuracy[1]
    assert whole.phases == {"opening": whole.accuracy}
    assert (len(whole.graph), whole.graph[-1]) == (8, 1)
    assert whole.counts[1]["blunder"] == 1


def test_a_game_may_go_on_after_a_draw_that_nobody_claimed():
    moves = ("g1f3 g8f6 f3g1 f6g8 " * 2 + "e2e4").split()
    whole = Reviewer(game("chess"), 1000).review_game(game("chess").position(), moves)
    assert [move.move for move in whole.moves] == moves


@pytest.mark.parametrize(
    ("spec", "text", "moves", "error"),
    [
        ("chess", "2r1k3/8/8/8/8/8/8/R3K3 b - - 120 90", "c8c1 a1c1", "loses a rook to Rxc1"),
        ("chess", "2r1k3/8/8/8/8/8/8/R3K3 b - - 99 90", "c8c1 a1c1", "loses a rook to Rxc1"),
        ("chess", "2r1k3/8/8/8/8/8/8/R3K3 b - - 99 90", "c8c1", None),
        ("chess", "2r1k3/8/8/8/8/8/8/R3K3 b - - 120 90", "c8c7 a1a2", None),
        ("chess", "6k1/8/7K/8/8/8/8/R7 b - - 110 90", "g8h8 a1a8", "allows mate in 1"),
        ("checkers", "B:WK19:BK10:H80", "10-15 19x10", "allows a win in 1 move"),
    ],
)
def test_a_draw_that_nobody_claimed_excuses_no_blunder(spec, text, moves, error):
    first = Reviewer(game(spec), 1000).review_game(at(spec, text), moves.split()).moves[0]
    assert (first.grade, IDEA.sub("", first.reason)) == (
        ("blunder", error) if error else ("best", "")
    )
    if error:
        assert first.before == 0.5
        assert not review(spec, text, first.best).is_error


@pytest.mark.parametrize(
    ("moves", "tags", "name"),
    [
        ("g1f3 g8f6 c2c4 e7e6 b1c3 f8b4 d2d4", {}, "Réti Opening"),
        ("c2c4 e7e6 d2d4 g8f6 b1c3 f8b4 a2a3", {}, "Nimzo-Indian Defence"),
        ("d2d4", {"ECOUrl": "/openings/Queens-Pawn-Opening-1...d5"}, "Queen's Pawn Opening"),
        ("a2a3", {"Opening": "?"}, ""),
        ("e2e4", {"Opening": "Sicilian", "Variation": "Najdorf"}, "Sicilian: Najdorf"),
        (
            "e2e4",
            {"ECOUrl": "https://www.chess.com/openings/Sicilian-Defense-Alapin-Variation-2...Nf6"},
            "Sicilian Defense: Alapin Variation",
        ),
    ],
)
def test_openings_are_named_by_tags_and_else_by_position(moves, tags, name):
    positions = positions_along(game("chess").position(), moves.split())
    assert coaching_of(game("chess")).opening(positions, tags) == name


def puzzle(spec, text, moves):
    *before, last = moves.split()
    reviewer, position = Reviewer(game(spec), NODES), at(spec, text, " ".join(before))
    return reviewer.puzzle(position, reviewer.review_move(position, last))


def test_a_missed_mate_makes_a_puzzle_that_python_chess_confirms():
    text = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 10"
    found = puzzle("chess", text, "e1d1")
    assert (found.goal, found.solution_text) == ("Find mate in 2", ("Nf6+", "gxf6", "Bxf7#"))
    board = chess.Board(found.position)
    for move in found.solution:
        board.push_uci(move)
    assert board.is_checkmate()


@pytest.mark.parametrize(
    ("spec", "text", "moves"),
    [
        ("chess", "6k1/5ppp/8/8/8/8/8/RR2K3 w - - 0 1", "e1e2"),
        ("chess", None, "e2e4 e7e5 d1h5 b8c6 h5e5"),
        ("tictactoe", None, "b2 b1"),
    ],
)
def test_there_is_no_puzzle_where_several_moves_will_do(spec, text, moves):
    assert puzzle(spec, text, moves) is None


def test_the_released_coach_gives_the_grade_of_a_review():
    position = at("chess", None, "e2e4 e7e5 d1h5 b8c6 f1c4")
    graded = Coach(game("chess")).grade(position, "g8f6")
    assert graded.review == Reviewer(game("chess")).review_move(position, "g8f6")
    assert graded.verdict == graded.review.grade == "blunder"


def test_a_hint_has_no_jargon():
    hint = Coach(game("chess")).hint(at("chess", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"), seconds=0.2)
    assert hint.text.startswith("Ra8#: wins in 1 move")
    assert hint.explanation == ()


@pytest.mark.parametrize(
    ("spec", "score", "mate", "short", "words"),
    [
        ("chess", 35, None, "+0.35", "+0.35"),
        ("chess", -31996, -2, "-M2", "loses in 2 moves"),
        ("checkers", 20000, None, "+win", "wins"),
        ("reversi", -91, None, "-5.7", "about 6 discs behind"),
        ("reversi", 3, None, "+0.2", "about level"),
        ("reversi", -20012, None, "-12.0", "loses by 12 discs"),
        ("mancala", 32, None, "+1.0", "about 1 stone ahead"),
        ("mancala", -1320, None, "-10.0", "about 10 stones behind"),
        ("dots", 20003, None, "+3.0", "wins by 3 boxes"),
    ],
)
def test_scores_are_shown_in_what_the_game_counts(spec, score, mate, short, words):
    coaching = coaching_of(game(spec))
    assert coaching.score_text(score, mate) == short
    assert score_in_words(coaching, score, mate) == words
    assert (coaching.expected_score(score) > 0.5) == (score > 0)


def test_bad_requests_and_a_stop():
    reviewer, stop = Reviewer(game("chess")), threading.Event()
    stop.set()
    with pytest.raises(Stopped):
        reviewer.review_move(at("chess", None), "e2e4", stop)
    with pytest.raises(InputError, match="illegal move"):
        reviewer.review_move(at("chess", None), "e2e5")
    with pytest.raises(InputError, match="the game is chess, not nim"):
        reviewer.review_move(at("nim", None), "1:1")
    with pytest.raises(InputError, match="at least 1 node"):
        Reviewer(game("chess"), 0)
