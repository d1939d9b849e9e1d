"""Reviewing a file of games on every core, in memory that does not grow with the file."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, repeat, takewhile
from pathlib import Path
from typing import NamedTuple, TypeAlias

from search.cores import usable_cores
from uci_engine.catalogue.registry import Game, load_game
from uci_engine.coach.analyst import Stopped
from uci_engine.coach.coaching import known
from uci_engine.coach.results import GameReview, MoveReview, Puzzle
from uci_engine.coach.reviewer import DEFAULT_NODES, Reviewer
from uci_engine.coach.selection import Selection, is_selected, select
from uci_engine.coach.steps import Step, steps_of
from uci_engine.coach.summary import left_out_of, summarise
from uci_engine.engine.engine import Engine
from uci_engine.formats.games import GameEntry, scan_games
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import Record
from uci_engine.formats.text import BadEntry, Skipped, Upload

_MOVES_AHEAD = 8
"""For each thread: the next game is begun while this one's last moves are in hand."""
_POLL_SECONDS = 0.1

_Finding: TypeAlias = tuple[MoveReview, Puzzle | None]


@dataclass(frozen=True)
class ReviewedGame:
    record: Record
    review: GameReview
    players: tuple[str, str]
    """Their names, or else their roles."""
    roles: tuple[str, str]
    """Such as White and Black."""
    line: int
    """Where the game begins in its file."""
    side: int | None
    """That of the player who was asked for."""
    puzzles: dict[int, Puzzle]
    """By the index of the move that missed them."""
    steps: list[Step]
    """One for each move of the review. The record's null moves have none."""
    left_out: list[str]
    """A sentence for each part of the record that was not reviewed."""
    file: str = ""

    @property
    def title(self) -> str:
        return " – ".join(self.players)

    @property
    def result(self) -> str:
        return self.record.result or "*"

    @property
    def heading(self) -> str:
        """The players and the result, with the score if the record gives one."""
        score = known(self.record.tags, "Score")
        return f"{self.title}  {self.result}{f' ({score})' if score else ''}"

    @property
    def date(self) -> str:
        return known(self.record.tags, "Date") or known(self.record.tags, "UTCDate")

    @property
    def occasion(self) -> str:
        return ", ".join(filter(None, (known(self.record.tags, "Event"), self.date)))


class Assignment(NamedTuple):
    """A game that is to be reviewed."""

    record: Record
    file: str
    line: int
    side: int | None
    unread: str = ""
    """As in a `Transcript`."""
    graded: Sequence[MoveReview | None] = ()
    """What is known already of its first moves, and need not be searched again."""


class _Begun(NamedTuple):
    assignment: Assignment
    game: Game
    steps: list[Step]
    findings: list[Future[_Finding]]


def review_file(
    source: str | os.PathLike[str] | Upload,
    game: str | None = None,
    *,
    nodes: int = DEFAULT_NODES,
    options: Mapping[str, str] | None = None,
    player: str | Selection | None = None,
    encoding: str | None = None,
    puzzles: bool = False,
    threads: int | None = None,
    stop: threading.Event | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Iterator[ReviewedGame | Skipped]:
    """Each game of a file in order, or why it was skipped. `FileError` if the file cannot be read.

    `game` is assumed where the file names none, and `encoding` where it is not Unicode. With
    `player`, other people's games and puzzles are left out; it is an `InputError` if that means
    nobody, or several people. `on_progress` hears how many moves of the game in hand are done, and
    of how many. Once `stop` is set there are no more games. Each of the engine's `options`, such
    as `SyzygyPath`, is set for the games that have it.
    """
    path = source if isinstance(source, Upload) else Path(source)
    if isinstance(player, str):
        player = select(scan_games(path, game, encoding), player)
    names = player.names if player else None
    entries = takewhile(lambda _: not (stop and stop.is_set()), scan_games(path, game, encoding))
    chosen = (_assign(entry, names) for entry in entries if is_selected(entry, names))
    yield from review_each(
        filter(None, chosen), nodes, options or {}, puzzles, threads, stop, on_progress
    )


def review_each(
    assignments: Iterable[Assignment | Skipped],
    nodes: int,
    options: Mapping[str, str],
    puzzles: bool,
    threads: int | None,
    stop: threading.Event | None,
    on_progress: Callable[[int, int], None] | None,
) -> Iterator[ReviewedGame | Skipped]:
    """As `review_file`, for games from anywhere."""
    threads = threads or usable_cores()
    workers, waiting = _Workers(nodes, options, threads, puzzles), deque[_Begun | Skipped]()

    def is_full() -> bool:
        later = sum(len(it.findings) if isinstance(it, _Begun) else 1 for it in list(waiting)[1:])
        return later >= _MOVES_AHEAD * threads

    def finish() -> ReviewedGame | Skipped:
        first = waiting.popleft()
        return _finish(first, stop, on_progress) if isinstance(first, _Begun) else first

    try:
        for each in assignments:
            if stop and stop.is_set():
                break
            waiting.append(each if isinstance(each, Skipped) else workers.begin(each))
            while is_full():
                yield finish()
        while waiting:
            yield finish()
    except Stopped:
        return
    finally:
        workers.close()


def _assign(entry: GameEntry, names: frozenset[str] | None) -> Assignment | Skipped | None:
    """None if the player of these names did not play in it."""
    try:
        record, unread = entry.transcript()
    except BadEntry as error:
        return error.skipped
    side = None
    if names is not None:
        tags = notation_of(record.game).player_tags
        if not any(is_theirs := [known(record.tags, tag) in names for tag in tags]):
            return None
        side = is_theirs.index(True)
    return Assignment(record, entry.file, entry.line, side, unread)


def _configured(options: Mapping[str, str], spec: str) -> Game:
    if not options:
        return load_game(spec)
    engine = Engine(spec)
    names = {option.name.lower() for option in engine.options}
    for name, value in options.items():
        if name.lower() in names:
            engine.set_option(name, value)
    return engine.game


class _Workers:
    """Threads that take one move at a time, so that a single game keeps them all busy."""

    def __init__(
        self, nodes: int, options: Mapping[str, str], threads: int, wants_puzzles: bool
    ) -> None:
        self._nodes, self._wants_puzzles = nodes, wants_puzzles
        self._pool = ThreadPoolExecutor(threads, "review")
        self._own, self._stop = threading.local(), threading.Event()
        self._load = lru_cache(maxsize=2)(partial(_configured, options))

    def begin(self, assignment: Assignment) -> _Begun | Skipped:
        record, file, line, side, unread, graded = assignment
        game = self._load(record.game)
        steps = steps_of(notation_of(game), game.position(record.start), record.moves)
        if not steps:
            return Skipped(file, line, unread or "the game has no moves")
        findings = [
            self._pool.submit(self._review, game, side, step, review)
            for step, review in zip(steps, chain(graded, repeat(None)), strict=False)
        ]
        return _Begun(assignment, game, steps, findings)

    def close(self) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)

    def _review(
        self, game: Game, side: int | None, step: Step, review: MoveReview | None
    ) -> _Finding:
        position = step.position
        review = review or self._reviewer(game).review_move(
            position, step.move, self._stop, goes_on=step.goes_on
        )
        if self._wants_puzzles and side in (None, position.mover):
            return review, self._reviewer(game).puzzle(position, review, self._stop)
        return review, None

    def _reviewer(self, game: Game) -> Reviewer:
        reviewer: Reviewer | None = getattr(self._own, "reviewer", None)
        if not reviewer or reviewer.game is not game:
            reviewer = self._own.reviewer = Reviewer(game, self._nodes)
        return reviewer


def _finish(
    begun: _Begun, stop: threading.Event | None, on_progress: Callable[[int, int], None] | None
) -> ReviewedGame:
    (record, file, line, side, unread, _), game, steps, findings = begun
    for done, finding in enumerate(findings):
        if on_progress:
            on_progress(done, len(findings))
        while not (stop and stop.is_set()) and not wait([finding], _POLL_SECONDS).done:
            pass
        if not finding.done():
            raise Stopped
    reviews, puzzles = zip(*(finding.result() for finding in findings), strict=True)
    tags = record.tags | ({"Result": record.result.value} if record.result else {})
    first, second = (
        known(tags, tag) or role
        for tag, role in zip(notation_of(game).player_tags, game.rules.players, strict=True)
    )
    return ReviewedGame(
        record,
        summarise(game, game.position(record.start), reviews, tags, steps),
        (first, second),
        game.rules.players,
        line,
        side,
        {index: puzzle for index, puzzle in enumerate(puzzles) if puzzle},
        steps,
        left_out_of(record, unread),
        file,
    )
