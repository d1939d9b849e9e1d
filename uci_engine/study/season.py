"""Where many games left a repertoire, summed up."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, get_args

from msgspec.structs import replace

from movegen.errors import InputError
from uci_engine.formats.record import Record
from uci_engine.library import Filter, game_ids
from uci_engine.library.library import Library
from uci_engine.study.departures import Leaver, departure_of
from uci_engine.study.repertoire import Line, Repertoire
from uci_engine.table.state import State

LEAVERS: dict[Leaver, str] = dict(
    zip(
        get_args(Leaver),
        ("You left first", "The opponent left first", "The line ran out", "Nobody left"),
        strict=True,
    )
)


class Played(NamedTuple):
    id: int
    """In the library."""
    ply: int
    """How many of its moves came before the one that left."""
    points: float | None
    """For the repertoire's side; None if it is unfinished."""


class Exit(NamedTuple):
    """One way out of the repertoire, and the games that took it."""

    leaver: Leaver
    line: Line
    """It ends with the move that left, if one did."""
    prepared: list[str]
    """The repertoire's moves in its place."""
    games: list[Played]


class Season(NamedTuple):
    exits: list[Exit]
    """The commonest first."""
    elsewhere: int
    """Games that never reached any of the repertoire's positions."""

    def games(self, leaver: Leaver | None = None) -> list[Played]:
        return [game for it in self.exits if leaver in (None, it.leaver) for game in it.games]


def compare_games(repertoire: Repertoire, records: Iterable[tuple[int, Record]]) -> Season:
    """Each record comes with its number in the library."""
    exits, elsewhere = dict[tuple[int, str | None], Exit](), 0
    for id, record in records:
        # A game's bare name finds it with any parameters.
        if record.game != repertoire.graph.game:
            continue
        if not (found := departure_of(repertoire, Line(record.start, tuple(record.main_line)))):
            elsewhere += 1
            continue
        leaver, ply, node, move, _ = found
        if (node, move) not in exits:
            line, prepared = repertoire.line(node), [it.move for it in repertoire.branches(node)]
            left = (line.then(move), prepared) if move else (line, [])
            exits[node, move] = Exit(leaver, *left, [])
        points = record.result.half_points(repertoire.side) / 2 if record.result else None
        exits[node, move].games.append(Played(id, ply, points))
    ranked = sorted(exits.values(), key=lambda it: (-len(it.games), len(it.line.moves)))
    return Season(ranked, elsewhere)


def score_of(played: Iterable[Played]) -> float | None:
    """From 0 to 1, over the games that are finished."""
    points = [game.points for game in played if game.points is not None]
    return sum(points) / len(points) if points else None


def own_games(
    library: Library, wanted: Filter, name: str, side: int
) -> Iterator[tuple[int, Record]]:
    """Those that bear the person's name, and those that they finished here under any name."""
    named = set[int]()
    with suppress(InputError):  # Several people have that name, so it tells nothing.
        named.update(game_ids(library, replace(wanted, player=name, side=side)) if name else ())
    for id in sorted(named.union(game_ids(library, replace(wanted, source="played")))):
        entry = library.entry(id)
        if entry.in_progress or entry.source == "analysis":
            continue
        record = library.record(id)
        if id in named or (record.result and State(library.sheet(id)).own_side(name) == side):
            yield id, record
