"""The coach: hints, grades, reviews of whole games, and puzzles made from their mistakes."""

from uci_engine.coach.advice import DEFAULT_SECONDS, Coach, Grade, Hint, Verdict, plays_perfectly
from uci_engine.coach.analyst import Stopped
from uci_engine.coach.annotation import annotated
from uci_engine.coach.batch import ReviewedGame, review_file
from uci_engine.coach.coaching import Coaching, Reason, coaching_of
from uci_engine.coach.player import PlayerReview, PlayerTally
from uci_engine.coach.results import GRADES, MARKS, PHASES, GameReview, MoveReview, Puzzle
from uci_engine.coach.reviewer import DEFAULT_NODES, Reviewer
from uci_engine.coach.summary import summarise
from uci_engine.formats.text import Skipped

__all__ = [
    "DEFAULT_NODES",
    "DEFAULT_SECONDS",
    "GRADES",
    "MARKS",
    "PHASES",
    "Coach",
    "Coaching",
    "GameReview",
    "Grade",
    "Hint",
    "MoveReview",
    "PlayerReview",
    "PlayerTally",
    "Puzzle",
    "Reason",
    "ReviewedGame",
    "Reviewer",
    "Skipped",
    "Stopped",
    "Verdict",
    "annotated",
    "coaching_of",
    "plays_perfectly",
    "review_file",
    "summarise",
]
