"""One player over many games: accuracy over time, by phase and by opening, and usual mistakes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct

from uci_engine.coach.batch import ReviewedGame
from uci_engine.coach.results import GRADES, LINE, PHASES, GradeName, Phase
from uci_engine.coach.time_trouble import TimeTrouble

_MOST_PERIODS = 12
_RUNS = 5
"""Games without dates are taken in the file's order, in this many runs."""
_DATE_LENGTHS = tuple(map(len, ("2026-01-31", "2026-01", "2026")))


class Row(Struct, frozen=True):
    name: str
    games: int
    accuracy: float
    score: float | None
    """The share of the points, in those games that have a result."""


class Theme(Struct, frozen=True):
    name: str
    allowed: int
    """The errors that let the opponent use it, or brought it on the player."""
    missed: int
    """Those that passed up a chance to use it."""


class PlayerReview(Struct, frozen=True, kw_only=True):
    overall: Row
    periods: list[Row]
    """Earliest first."""
    phases: list[Row]
    openings: list[Row]
    """The most played first."""
    counts: dict[GradeName, int]
    mistakes: dict[str, int]
    """How often each kind of error was made, the commonest first."""
    themes: list[Theme] = []
    """The ideas behind the errors, the commonest first."""
    time_trouble: TimeTrouble | None = None
    """None unless some of the games have clocks."""


class _Played(NamedTuple):
    accuracy: float
    score: float | None
    date: str = ""


class PlayerTally:
    """Takes games that `review_file` gave for one player, and keeps a few numbers of each."""

    def __init__(self) -> None:
        self._name = ""
        self._games: list[_Played] = []
        self._phases: dict[Phase, list[_Played]] = {phase: [] for phase in PHASES}
        self._openings = defaultdict[str, list[_Played]](list)
        self._grades, self._kinds = Counter[GradeName](), Counter[str]()
        self._allowed, self._missed = Counter[str](), Counter[str]()
        self._time_trouble = TimeTrouble()

    def add(self, game: ReviewedGame) -> None:
        side, review, result = game.side, game.review, game.record.result
        if side is None or (accuracy := review.accuracy[side]) is None:
            return
        date = re.match(r"\d{4}(\D\d\d(\D\d\d)?)?", game.date)
        played = _Played(
            accuracy,
            result.half_points(side) / 2 if result else None,
            re.sub(r"\D", "-", date[0]) if date else "",
        )
        self._name = game.players[side]
        self._games.append(played)
        self._time_trouble = self._time_trouble.plus(game, side)
        for phase, accuracies in review.phases.items():
            if (in_phase := accuracies[side]) is not None:
                self._phases[phase].append(_Played(in_phase, None))
        if family := re.split("[:,]", review.opening)[0].strip():
            self._openings[f"{family}, as {game.roles[side]}"].append(played)
        moves = [move for move in review.moves if move.mover == side]
        self._grades.update(move.grade for move in moves)
        self._kinds.update(
            move.kind for move in moves if move.is_error and move.kind not in ("", LINE)
        )
        for move in moves:
            (self._missed if move.missed else self._allowed).update(move.themes)

    def review(self) -> PlayerReview | None:
        """None until the player has made a move."""
        if not self._games:
            return None
        return PlayerReview(
            overall=_row(self._name, self._games),
            periods=_rows(self._periods()),
            phases=_rows(self._phases.items()),
            openings=sorted(_rows(self._openings.items()), key=lambda row: -row.games),
            counts={grade: self._grades[grade] for grade in GRADES},
            mistakes=dict(self._kinds.most_common()),
            themes=[
                Theme(name, self._allowed[name], self._missed[name])
                for name, _ in (self._allowed + self._missed).most_common()
            ],
            time_trouble=self._time_trouble if self._time_trouble.ample.moves else None,
        )

    def _periods(self) -> list[tuple[str, list[_Played]]]:
        """Days, months or years: the finest of which there are not too many."""
        games = self._games
        for length in _DATE_LENGTHS:
            periods = defaultdict[str, list[_Played]](list)
            for played in games:
                periods[played.date[:length] or "undated"].append(played)
            if len(periods) <= _MOST_PERIODS:
                break
        if len(periods) > 1 or len(games) == 1:
            return sorted(periods.items())
        size = -(-len(games) // _RUNS)
        runs = ((first, games[first : first + size]) for first in range(0, len(games), size))
        return [
            (f"games {at + 1} to {at + len(run)}" if run[1:] else f"game {at + 1}", run)
            for at, run in runs
        ]


def _rows(groups: Iterable[tuple[str, list[_Played]]]) -> list[Row]:
    return [_row(name, games) for name, games in groups if games]


def _row(name: str, games: list[_Played]) -> Row:
    scores = [played.score for played in games if played.score is not None]
    accuracy = round(fmean(played.accuracy for played in games), 1)
    return Row(name, len(games), accuracy, round(fmean(scores), 3) if scores else None)
