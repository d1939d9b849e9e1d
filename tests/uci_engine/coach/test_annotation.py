"""A second review takes the place of the first, and of nothing else."""

from msgspec.structs import replace

from tests.playouts import game
from tests.uci_engine.formats.test_records import only
from uci_engine.coach import Reviewer, annotated
from uci_engine.coach.annotation import without_review
from uci_engine.formats.games import format_game

RELEASED = """\
[Annotator "Zermelo 0.1.0"]

1. f3 $6 {[%eval -0.80] Bold. f3?! is an inaccuracy: it leads to e5 Nc3. Best was e4.} ( 1. d4 )
( 1. e4 e5 ) 1... e5 $5 {[%eval -0.75]} 2. g4 $4 {[%eval #-1] g4?? is a blunder: it allows mate in \
1. Best was Nc3.} ( 2. Nc3 {Mine now} ) 2... Qh4# $1 {Qh4#! is a great move: it wins the game.} 0-1
"""


def review_of(record):
    return Reviewer(game("chess"), 1000).review_game(game("chess").position(), record.main_line)


def test_a_review_by_the_release_is_told_from_the_readers_own_notes():
    own = "1. f3 {Bold.} (1. d4) e5!? 2. g4 (2. Nc3 {Mine now}) Qh4# 0-1"
    assert without_review(only(RELEASED)) == only(own)


def test_marks_scores_and_lines_follow_the_later_review():
    record = only("1. f3 e5 2. g4 {Oops} Qh4# 0-1")
    review = review_of(record)
    changes = {"grade": "mistake", "score": 777, "best": "a7a6", "line": ("a7a6",)}
    hasty = replace(review.moves[1], text="e5? is a mistake. Best was a6.", **changes)
    first = annotated(record, replace(review, moves=(review.moves[0], hasty, *review.moves[2:])))
    assert "-7.77" in format_game(first)
    assert annotated(only(format_game(first)), review).moves == annotated(record, review).moves


def test_a_persons_words_are_not_taken_for_ours():
    record = only("1. f3 e5? {e5? is a mistake. Best was a6.} (1... a6) 2. g4? {g4? is a mistake.}")
    assert without_review(record) == record
    assert without_review(annotated(record, review_of(record))).moves == record.moves


def test_what_the_file_had_stays_though_we_would_have_written_the_same():
    review = review_of(only("1. f3 e5 2. g4 Qh4#"))
    best = review.moves[2].best_text
    record = only(f'[Annotator "Ann"]\n1. f3 {{[%eval -0.55]}} e5 2. g4?? (2. {best}) Qh4#')
    again = without_review(only(format_game(annotated(record, review))))
    assert (again.moves, again.tags["Annotator"]) == (record.moves, "Ann")
