"""The coach: hints, grades, reviews of whole games, and puzzles made from their mistakes."""

from uci_engine.coach.advice import Coach, Grade, Hint
from uci_engine.coach.analyst import Stopped
from uci_engine.coach.annotation import annotated
from uci_engine.coach.batch import ReviewedGame, review_file
from uci_engine.coach.player import PlayerReview, PlayerTally
from uci_engine.coach.results import GameReview, MoveReview, Puzzle
from uci_engine.coach.reviewer import Reviewer
from uci_engine.formats.text import Skipped

__all__ = [
    "Coach",
    "GameReview",
    "Grade",
    "Hint",
    "MoveReview",
    "PlayerReview",
    "PlayerTally",
    "Puzzle",
    "ReviewedGame",
    "Reviewer",
    "Skipped",
    "Stopped",
    "annotated",
    "review_file",
]
