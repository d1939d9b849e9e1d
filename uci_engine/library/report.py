"""What one player plays with each side, and where it goes badly. No engine is needed."""

import heapq
import math
from collections.abc import Iterator
from itertools import count

import msgspec
import numpy as np

from movegen.errors import InputError, quoted
from movegen.position import Position
from uci_engine.formats.notation import notation_of
from uci_engine.library.explorer import Continuation, explore_chosen, opening_of, played_games
from uci_engine.library.filters import Chosen, Filter
from uci_engine.library.library import Library

USUAL_LINES = 60

_DEVIATIONS = 1.96
_LEAST_JUDGED = 5
"""Finished games, for a line to be called weak."""
_MOST_WEAK = 5
_RARE_SHARE = 0.01
"""Of a side's games. A move that is rarer is left out of the tree."""


class PlayerScore(msgspec.Struct, frozen=True):
    """For the player. An unfinished game counts only in `games`."""

    games: int
    wins: int
    draws: int
    losses: int
    share: float | None
    """Of the points."""
    interval: tuple[float, float] | None
    """Wilson's, at 95%. It is a little wide where many games are drawn."""

    @property
    def finished(self) -> int:
        return self.wins + self.draws + self.losses


class PlayedLine(msgspec.Struct, frozen=True):
    """Its last move, in the games that reached the position before by any order of moves."""

    moves: tuple[str, ...]
    texts: tuple[str, ...]
    """Each move as people write it, after its number if that begins with it."""
    label: str
    """The last move, always with its number."""
    is_own: bool
    """Whether the player made that move."""
    opening: str
    score: PlayerScore
    transposes: bool
    """Whether a commoner line has the position, and so has what follows."""
    lines: "list[PlayedLine]"
    """The commonest first."""


class SideReport(msgspec.Struct, frozen=True):
    side: int
    role: str
    score: PlayerScore
    lines: list[PlayedLine]
    weakest: list[PlayedLine]
    """Those that are most surely below the side's own score, the surest first. None is part of
    another, and none has `lines`."""


class PlayerReport(msgspec.Struct, frozen=True):
    player: str
    game: str
    position: str
    """From which the lines begin."""
    sides: list[SideReport]


def player_report(
    library: Library, wanted: Filter, lines: int = USUAL_LINES, least_games: int | None = None
) -> PlayerReport:
    """Each side's tree has at most so many `lines`, the commonest. By default a move needs one game
    in a hundred, and two games unless it is the first move."""
    if not wanted.player:
        raise InputError("a report is of one player; give a name")
    start = wanted.board()

    def ask() -> PlayerReport:
        chosen, sides = played_games(library, wanted, start.rules.spec), []
        for side in range(2):
            own = chosen._replace(sides=chosen.sides & np.uint8(1 << side))
            if (report := _side_report(library, own, start, side, lines, least_games)).score.games:
                sides.append(report)
        if not sides:
            title, name = start.rules.heading, quoted(wanted.player or "")
            raise InputError(f"the library has no such game of {title} that {name} played")
        return PlayerReport(chosen.player, start.rules.spec, str(start), sides)

    return library.consult(ask)


def _side_report(
    library: Library, chosen: Chosen, start: Position, side: int, most: int, least: int | None
) -> SideReport:
    whole, _ = explore_chosen(library, chosen, start)
    score, seen, serials = _score(whole.games, whole.results, side), {start.state.key}, count()
    root = PlayedLine((), (), "", False, "", score, False, [])
    usual = max(2, math.ceil(_RARE_SHARE * whole.games))
    waiting = list[tuple[int, int, int, PlayedLine, Position, int, Continuation]]()

    def offer(
        line: PlayedLine, position: Position, number: int, branches: list[Continuation]
    ) -> None:
        for branch in branches:
            if branch.games >= (least or (usual if line.moves else usual - 1)):
                rank = -branch.games, len(line.moves), next(serials)
                heapq.heappush(waiting, (*rank, line, position, number, branch))

    number = notation_of(start.rules.spec, files=False).first_move_number(start)
    offer(root, start, number, whole.moves)
    for _ in range(most):
        if not waiting:
            break
        *_, parent, before, number, branch = heapq.heappop(waiting)
        position = before.play(branch.move)
        explored, places = explore_chosen(library, chosen, position)
        label = f"{number}{'...' if before.mover else '.'} {branch.text}"
        line = PlayedLine(
            (*parent.moves, branch.move),
            (*parent.texts, branch.text if before.mover and parent.moves else label),
            label,
            before.mover == side,
            _more_telling(opening_of(position, chosen.catalog, places), parent.opening),
            _score(branch.games, branch.results, side),
            position.state.key in seen,
            [],
        )
        parent.lines.append(line)
        if not line.transposes:
            seen.add(position.state.key)
            offer(line, position, number + (position.mover < before.mover), explored.moves)
    return SideReport(side, start.rules.players[side], score, root.lines, _weakest(root))


def _more_telling(name: str, earlier: str) -> str:
    """A family says less than the variation that led here."""
    return earlier if earlier.startswith(name) else name


def _score(games: int, results: tuple[int, int, int], side: int) -> PlayerScore:
    wins, draws, losses = results[::-1] if side else results
    if not (finished := wins + draws + losses):
        return PlayerScore(games, wins, draws, losses, None, None)
    share, prior = (wins + draws / 2) / finished, _DEVIATIONS**2
    centre = (share * finished + prior / 2) / (finished + prior)
    reach = _DEVIATIONS * math.sqrt(share * (1 - share) * finished + prior / 4) / (finished + prior)
    interval = round(max(0, centre - reach), 3), round(centre + reach, 3)
    return PlayerScore(games, wins, draws, losses, round(share, 3), interval)


def _weakest(root: PlayedLine) -> list[PlayedLine]:
    def shortfall(line: PlayedLine) -> float:
        """In proportion to its standard error."""
        return ((root.score.share or 0) - (line.score.share or 0)) * math.sqrt(line.score.finished)

    judged = (line for line in all_lines(root.lines) if line.score.finished >= _LEAST_JUDGED)
    weakest = list[PlayedLine]()
    for line in sorted(judged, key=lambda line: (-shortfall(line), len(line.moves))):
        is_apart = all(any(map(str.__ne__, line.moves, other.moves)) for other in weakest)
        if is_apart and shortfall(line) > 0 and len(weakest) < _MOST_WEAK:
            weakest.append(msgspec.structs.replace(line, lines=[]))
    return weakest


def all_lines(lines: list[PlayedLine]) -> Iterator[PlayedLine]:
    """Each before those that follow from it."""
    waiting = lines[::-1]
    while waiting:
        yield (line := waiting.pop())
        waiting += line.lines[::-1]
