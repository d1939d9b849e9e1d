"""Reviewing a file of games on every core, in memory that does not grow with the file."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import lru_cache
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


class _Begun(NamedTuple):
    record: Record
    game: Game
    line: int
    side: int | None
    steps: list[Step]
    left_out: list[str]
    findings: list[Future[_Finding]]


def review_file(
    source: str | os.PathLike[str] | Upload,
    game: str | None = None,
    *,
    nodes: int = DEFAULT_NODES,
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
    of how many. Once `stop` is set there are no more games.
    """
    threads = threads or usable_cores()
    path = source if isinstance(source, Upload) else Path(source)
    if isinstance(player, str):
        player = select(scan_games(path, game, encoding), player)
    names = player.names if player else None
    workers, waiting = _Workers(nodes, threads, puzzles), deque[_Begun | Skipped]()

    def is_full() -> bool:
        later = sum(len(it.findings) if isinstance(it, _Begun) else 1 for it in list(waiting)[1:])
        return later >= _MOVES_AHEAD * threads

    def finish() -> ReviewedGame | Skipped:
        first = waiting.popleft()
        return _finish(first, stop, on_progress) if isinstance(first, _Begun) else first

    try:
        for entry in scan_games(path, game, encoding):
            if stop and stop.is_set():
                break
            if is_selected(entry, names) and (begun := workers.begin(entry, names)):
                waiting.append(begun)
            while is_full():
                yield finish()
        while waiting:
            yield finish()
    except Stopped:
        return
    finally:
        workers.close()


class _Workers:
    """Threads that take one move at a time, so that a single game keeps them all busy."""

    def __init__(self, nodes: int, threads: int, wants_puzzles: bool) -> None:
        self._nodes, self._wants_puzzles = nodes, wants_puzzles
        self._pool = ThreadPoolExecutor(threads, "review")
        self._own, self._stop = threading.local(), threading.Event()
        self._load = lru_cache(maxsize=2)(load_game)

    def begin(self, entry: GameEntry, names: frozenset[str] | None) -> _Begun | Skipped | None:
        """None if the player of these names did not play in it."""
        try:
            record, unread = entry.transcript()
        except BadEntry as error:
            return error.skipped
        game, side = self._load(record.game), None
        notation = notation_of(game)
        steps = steps_of(notation, game.position(record.start), record.moves)
        if not steps:
            return Skipped(entry.file, entry.line, unread or "the game has no moves")
        if names is not None:
            is_theirs = [known(record.tags, tag) in names for tag in notation.player_tags]
            if not any(is_theirs):
                return None
            side = is_theirs.index(True)
        findings = [self._pool.submit(self._review, game, side, step) for step in steps]
        return _Begun(record, game, entry.line, side, steps, left_out_of(record, unread), findings)

    def close(self) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)

    def _review(self, game: Game, side: int | None, step: Step) -> _Finding:
        reviewer: Reviewer | None = getattr(self._own, "reviewer", None)
        if not reviewer or reviewer.game is not game:
            reviewer = self._own.reviewer = Reviewer(game, self._nodes)
        position = step.position
        review = reviewer.review_move(position, step.move, self._stop, goes_on=step.goes_on)
        is_wanted = self._wants_puzzles and side in (None, position.mover)
        return review, reviewer.puzzle(position, review, self._stop) if is_wanted else None


def _finish(
    begun: _Begun, stop: threading.Event | None, on_progress: Callable[[int, int], None] | None
) -> ReviewedGame:
    record, game, line, side, steps, left_out, findings = begun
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
        left_out,
    )
