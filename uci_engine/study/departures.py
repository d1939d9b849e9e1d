"""Where a game left a repertoire, and who left it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias

from movegen.errors import InputError
from uci_engine.study.repertoire import Line, Repertoire
from uci_engine.study.repertoires import Repertoires, Title
from uci_engine.table.state import State

Leaver: TypeAlias = Literal["player", "opponent", "repertoire", "nobody"]
"""`repertoire` if it had no more moves, and `nobody` if the game stopped inside it."""

_LONGEST_DETOUR = 20
"""Plies outside the repertoire, after which a game is not expected to transpose back."""


class Departure(NamedTuple):
    leaver: Leaver
    ply: int
    """How many of the game's moves led to its last position in the repertoire."""
    node: int
    move: str | None
    """What was played there."""
    detour: int | None
    """The `ply` of an earlier departure, if the game transposed back after one."""


def departure_of(repertoire: Repertoire, game: Line) -> Departure | None:
    """None if the game never reached any of its positions."""
    position, last, detour = repertoire.game.position(game.start), None, None
    for ply, move in enumerate((*game.moves, None)):
        if (node := repertoire.find(position)) is not None:
            if last and detour is None and last[0] < ply - 1:
                detour = last[0]
            last = ply, node, move
        if move is None or (last and ply - last[0] >= _LONGEST_DETOUR):
            break
        position = position.play(move)
    if not last:
        return None
    _, node, move = last
    leaver: Leaver = "player" if repertoire.is_own(node) else "opponent"
    if move is None or not repertoire.branches(node):
        leaver = "nobody" if move is None else "repertoire"
    return Departure(leaver, *last, detour)


class Comparison(NamedTuple):
    title: Title
    departure: Departure
    line: Line
    """The repertoire's own way to the position."""
    text: str


def compare_game(
    repertoires: Repertoires, spec: str, game: Line, sides: Sequence[int]
) -> list[Comparison]:
    """For each of the sides, with the repertoire that the game followed furthest."""
    best = dict[int, Comparison]()
    for title in repertoires.titles():
        if title.game != spec or title.side not in sides:
            continue
        with suppress(InputError):  # One that cannot be read hides no other.
            repertoire = repertoires.open(title.id)
            if not (repertoire.size and (found := departure_of(repertoire, game))):
                continue
            if title.side not in best or found.ply > best[title.side].departure.ply:
                text = describe(repertoire, title.name, game, found, is_own=len(sides) == 1)
                best[title.side] = Comparison(title, found, repertoire.line(found.node), text)
    return list(best.values())


def describe(
    repertoire: Repertoire, name: str, game: Line, departure: Departure, *, is_own: bool
) -> str:
    """Unless the game `is_own`, its players are called by their sides."""
    roles, side = repertoire.game.rules.players, repertoire.side
    names = ("You", "Your opponent") if is_own else (roles[side], roles[1 - side])
    leaver, ply, node, _, detour = departure

    def played(ply: int) -> str:
        return repertoire.labels(Line(game.start, game.moves[:ply]), [game.moves[ply]])[0]

    if leaver == "nobody":
        text = f"The game never left “{name}”."
    elif leaver == "repertoire":
        text = f"The game followed “{name}” to the end of a line, and went on with {played(ply)}."
    else:
        moves = [branch.move for branch in repertoire.branches(node)]
        prepared = repertoire.choice(Line(game.start, game.moves[:ply]), moves)
        text = f"{names[leaver == 'opponent']} left “{name}” with {played(ply)}. It has {prepared}."
    if detour is None:
        return text
    return f"{text} Earlier, {played(detour)} led out of it, and the game transposed back."


def compare_played(repertoires: Repertoires, id: int, name: str) -> list[Comparison]:
    """For a game in the library of the person who has this name. A game that is being played gets
    no help."""
    if not repertoires.titles():
        return []
    state = State(sheet := repertoires.library.sheet(id))
    if state.is_contested:
        return []
    own = state.own_side(name)
    game = Line(sheet.start, tuple(sheet.record().main_line))
    return compare_game(repertoires, sheet.game, game, (0, 1) if own is None else (own,))
