"""Reviewing a file of games on every core, in memory that does not grow with the file."""

import os
import re
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from movegen.errors import InputError, quoted
from movegen.position import Position
from uci_engine.coach.analyst import Stopped
from uci_engine.coach.coaching import known, positions_along
from uci_engine.coach.results import GameReview, MoveReview, Puzzle
from uci_engine.coach.reviewer import DEFAULT_NODES, Reviewer
from uci_engine.coach.summary import summarise
from uci_engine.formats.games import Entry, scan_games
from uci_engine.formats.notation import Notation, notation_of
from uci_engine.formats.record import Record
from uci_engine.formats.text import BadEntry, Skipped, Source, Upload
from uci_engine.registry import Game, load_game

_MOVES_AHEAD = 8
"""For each thread: the next game is begun while this one's last moves are in hand."""
_POLL_SECONDS = 0.1
_NAMES_OFFERED = 5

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

    @property
    def title(self) -> str:
        return " – ".join(self.players)

    @property
    def result(self) -> str:
        return self.record.result or "*"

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
    findings: list[Future[_Finding]]


def review_file(
    source: str | os.PathLike[str] | Upload,
    game: str | None = None,
    *,
    nodes: int = DEFAULT_NODES,
    player: str | None = None,
    puzzles: bool = False,
    threads: int | None = None,
    stop: threading.Event | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Iterator[ReviewedGame | Skipped]:
    """Each game of a file in order, or why it was skipped. `FileError` if the file cannot be read.

    `game` is assumed where the file names none. With `player`, other people's games and puzzles are
    left out. `on_progress` hears how many moves of the game in hand are done, and of how many. Once
    `stop` is set there are no more games.
    """
    threads = threads or _cores()
    workers, waiting = _Workers(nodes, threads, puzzles), deque[_Begun | Skipped]()
    path = source if isinstance(source, Upload) else Path(source)

    def is_full() -> bool:
        later = sum(len(it.findings) if isinstance(it, _Begun) else 1 for it in list(waiting)[1:])
        return later >= _MOVES_AHEAD * threads

    def finish() -> ReviewedGame | Skipped:
        first = waiting.popleft()
        return _finish(first, stop, on_progress) if isinstance(first, _Begun) else first

    try:
        for entry in _entries(path, game, player):
            if begun := workers.begin(entry, player):
                waiting.append(begun)
            while is_full():
                yield finish()
        while waiting:
            yield finish()
    except Stopped:
        return
    finally:
        workers.close()


def survey(source: Source, game: str | None, player: str | None) -> tuple[int, Game | None]:
    """How many games `review_file` will give at most, and what the first of them is a game of."""
    count, first = 0, None
    for entry in _entries(source, game, player):
        count += 1
        with suppress(BadEntry):
            first = first or load_game(entry.setup()[0].rules.spec)
    if player is not None and not count:
        raise InputError(f"nobody called {quoted(player)} plays{_others(source, game, player)}")
    return count, first


def _others(source: Source, game: str | None, player: str) -> str:
    """The file's players: those who share a word of this name first, and then the busiest."""
    tags = (entry.tags for entry in scan_games(source, game))
    games = Counter(name for it in tags for tag in Notation.player_tags if (name := known(it, tag)))
    names = sorted(games, key=lambda name: (not _words(name) & _words(player), -games[name]))
    offered = ", ".join(map(quoted, names[:_NAMES_OFFERED]))
    return f" in these games; try {offered}" if names else " in these games, which name nobody"


def _entries(source: Source, game: str | None, player: str | None) -> Iterator[Entry]:
    for entry in scan_games(source, game):
        is_unreadable = entry.text.fault and not entry.tags
        if player is None or is_unreadable or _words(player) in map(_words, entry.tags.values()):
            yield entry


class _Workers:
    """Threads that take one move at a time, so that a single game keeps them all busy."""

    def __init__(self, nodes: int, threads: int, wants_puzzles: bool) -> None:
        self._nodes, self._wants_puzzles = nodes, wants_puzzles
        self._pool = ThreadPoolExecutor(threads, "review")
        self._own, self._stop = threading.local(), threading.Event()
        self._load = lru_cache(maxsize=2)(load_game)

    def begin(self, entry: Entry, player: str | None) -> _Begun | Skipped | None:
        """None if the player did not play in it."""
        try:
            record = entry.read()
        except BadEntry as error:
            return error.skipped
        if not record.moves:
            return Skipped(entry.file, entry.line, "the game has no moves")
        game, side = self._load(record.game), None
        if player is not None:
            names = [_words(record.tags.get(tag, "")) for tag in notation_of(game).player_tags]
            if _words(player) not in names:
                return None
            side = names.index(_words(player))
        moves = record.main_line
        steps = zip(positions_along(game.position(record.start), moves), moves, strict=False)
        findings = [self._pool.submit(self._review, game, side, *step) for step in steps]
        return _Begun(record, game, entry.line, side, findings)

    def close(self) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)

    def _review(self, game: Game, side: int | None, position: Position, move: str) -> _Finding:
        reviewer: Reviewer | None = getattr(self._own, "reviewer", None)
        if not reviewer or reviewer.game is not game:
            reviewer = self._own.reviewer = Reviewer(game, self._nodes)
        review = reviewer.review_move(position, move, self._stop)
        is_wanted = self._wants_puzzles and side in (None, position.mover)
        return review, reviewer.puzzle(position, review, self._stop) if is_wanted else None


def _finish(
    begun: _Begun, stop: threading.Event | None, on_progress: Callable[[int, int], None] | None
) -> ReviewedGame:
    record, game, line, side, findings = begun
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
        summarise(game, game.position(record.start), reviews, tags),
        (first, second),
        game.rules.players,
        line,
        side,
        {index: puzzle for index, puzzle in enumerate(puzzles) if puzzle},
    )


def _words(name: str) -> set[str]:
    """So that "Ann Lee" is "Lee, Ann"."""
    return set(re.findall(r"[^\s,]+", name.casefold()))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
