"""Finding the moves of a repertoire that a review would call errors."""

import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from typing import NamedTuple

from uci_engine.coach import MoveReview
from uci_engine.coach.results import ERRORS
from uci_engine.study.background import SLICE_TIME, submit
from uci_engine.study.repertoire import Line, Repertoire
from uci_engine.study.repertoires import Repertoires, note_key
from uci_engine.system.workers import Job, Workers
from uci_engine.table.adviser import borrow_reviewer

Verdict = MoveReview | None
"""None for a move that is sound."""


class Unsound(NamedTuple):
    line: Line
    """It ends with the move."""
    review: MoveReview

    @property
    def text(self) -> str:
        review = self.review
        article = "an" if review.grade == "inaccuracy" else "a"
        reason = f": it {review.reason}" if review.reason else ""
        return (
            f"{review.move_text} is {article} {review.grade}{reason}. Better is {review.best_text}."
        )


def own_moves(repertoire: Repertoire, top: int | None = None) -> Iterator[tuple[int, str]]:
    """Each with its node. The opponent's may be as bad as they like."""
    for node in filter(repertoire.is_own, repertoire.nodes(top)):
        yield from ((node, branch.move) for branch in repertoire.branches(node))


def unsound_moves(repertoire: Repertoire, verdicts: Mapping[str, Verdict]) -> list[Unsound]:
    """The worst grades first."""
    found = [
        Unsound(repertoire.line(node).then(move), review)
        for node, move in own_moves(repertoire)
        if (review := verdicts.get(note_key(node, move))) and review.is_error
    ]
    return sorted(found, key=lambda unsound: -ERRORS.index(unsound.review.grade))


class Check:
    """Of a repertoire in the library, which keeps the verdicts, so each move is graded once."""

    def __init__(self, repertoires: Repertoires, id: int) -> None:
        self._repertoires, self._id = repertoires, id
        self.repertoire = repertoires.open(id)

    def verdicts(self) -> dict[str, Verdict]:
        return self._repertoires.notes(self._id, "verdicts", Verdict)

    def unchecked(self) -> list[tuple[int, str]]:
        verdicts = self.verdicts()
        return [move for move in own_moves(self.repertoire) if note_key(*move) not in verdicts]

    def advance(self, workers: Workers) -> Future[None]:
        """Grade the next few moves. Nothing goes on unless this is called again."""

        def grade(job: Job) -> None:
            repertoire, found = self.repertoire, dict[str, Verdict]()
            with borrow_reviewer(workers, repertoire.game) as reviewer:
                deadline = time.monotonic() + SLICE_TIME
                for node, move in self.unchecked():
                    position = repertoire.position(repertoire.line(node))
                    review = reviewer.review_move(position, move, job.cancelled)
                    found[note_key(node, move)] = review if review.is_error else None
                    if time.monotonic() > deadline:
                        break
            with self._repertoires.noting(self._id, "verdicts", Verdict) as verdicts:
                verdicts.update(found)

        return submit(workers, grade)

    def forget(self) -> None:
        with self._repertoires.noting(self._id, "verdicts", Verdict) as verdicts:
            verdicts.clear()
