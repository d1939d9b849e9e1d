"""The parts of a snapshot that are worked out from the state of the game."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import msgspec

from movegen.errors import excerpt
from movegen.position import Position
from movegen.scene import Cell, Gesture, Ground, Scene
from uci_engine.coach.coaching import coaching_of, known
from uci_engine.coach.summary import left_out_of, summarise
from uci_engine.formats.colours import by_colour
from uci_engine.formats.movetext import unread_in
from uci_engine.formats.notation import Notation
from uci_engine.formats.record import Record
from uci_engine.library.scoresheet import START, Ending
from uci_engine.table import narration
from uci_engine.table.annotations import glyphs_of, shapes_in, words_in
from uci_engine.table.conduct import deleted_variations
from uci_engine.table.lines import mark_of, no_mark, outlook_at_end, outlook_of, spelled
from uci_engine.table.snapshot import (
    Clocks,
    Deleted,
    Material,
    Move,
    Outlook,
    Progress,
    Quoted,
    Snapshot,
)
from uci_engine.table.state import ABORTED, State
from uci_engine.table.view import Picture, View

_LONGEST_REASON = 200
# All in plies.
_LONGEST_OPENING = 50
_LONGEST_NEWS = 100
_QUOTED_PLIES = 8


def moves(state: State, failures: dict[int, str], *, graded: bool) -> list[Move]:
    described, coaching = [], coaching_of(state.game)
    for id, (node, place) in enumerate(zip(state.sheet.nodes, state.places, strict=True)):
        review = node.review if graded else None
        mark = outlook = better = refutation = None
        if review:
            mark = mark_of(review)
            outlook = outlook_of(coaching, review)
            if review.is_error and review.line:
                before, line = state.position(node.parent), review.line[:_QUOTED_PLIES]
                better = _quoted(state.notation, before, line, place.number)
                line, number = review.refutation[:_QUOTED_PLIES], state.number_after(id)
                refutation = _quoted(state.notation, place.position, line, number)
        elif id in failures:
            mark = no_mark(failures[id])
        if not node.children and (result := place.position.result):
            outlook = outlook_at_end(result.winner)
        remarks = node.remarks
        move = Move(
            id=id,
            parent=node.parent,
            children=tuple(node.children),
            move=node.move,
            text=place.text,
            mover=place.mover,
            number=place.number,
            comment=words_in(remarks),
            nags=tuple(node.nags),
            glyphs=glyphs_of(node.nags) if node.nags else ("", ""),
            shapes=shapes_in(remarks) if remarks else (),
            clock=node.clock,
            mark=mark,
            outlook=outlook,
            review=review,
            better=better,
            refutation=refutation,
        )
        described.append(move)
    return described


@lru_cache(maxsize=1024)
def _quoted(notation: Notation, position: Position, line: tuple[str, ...], number: int) -> Quoted:
    _, numbered = spelled(notation, position, line, number)
    return Quoted(line[: len(numbered)], numbered)


def deleted(state: State) -> list[Deleted]:
    sheet = state.sheet

    def numbered(node: int) -> str:
        place = state.places[node]
        return f"{place.number}{'…' if place.mover else '.'} {place.text}" if node else "the start"

    found = []
    for node in deleted_variations(state):
        line = " ".join([numbered(node), *(state.places[n].text for n in sheet.onward(node))])
        found.append(Deleted(node, "", excerpt(line)))
    for node in sorted(sheet.reachable()):
        for comment in reversed(sheet.nodes[node].earlier_comments):
            found.append(Deleted(node, comment, f"On {numbered(node)}: {excerpt(comment)}"))
    return found


def picture(state: State, view: View) -> tuple[Picture, Gesture | None, Gesture | None]:
    """Of the cursor; how the move that led to it was made; and how a better one is."""
    at, shown = view.cursor, view.picture
    node = state.sheet.nodes[at]
    if not shown or shown.node != at:
        if shown and shown.node == node.parent:
            before = shown.scene
        else:
            before = state.rules.scene(state.position(node.parent).state)
        scene = _with_coloured_lines(state, at, state.rules.scene(state.position(at).state))
        shown = Picture(at, scene, before.gestures, _material(scene), _opening(state, at))
        view.picture = shown
    better = node.review.best if node.review and node.review.is_error else ""
    return shown, shown.earlier.get(node.move), shown.earlier.get(better)


def _with_coloured_lines(state: State, at: int, scene: Scene) -> Scene:
    """A position does not know who drew each line, but the game does."""
    if not any(cell.ground is Ground.EDGE and cell.piece for cell in scene.cells):
        return scene
    owners = {
        narration.deed_of(position, move).gesture.target: position.mover
        for position, move in _played(state, at)
    }

    def coloured(cell: Cell) -> Cell:
        if cell.ground is Ground.EDGE and cell.piece and cell.piece.owner is None:
            return replace(cell, piece=replace(cell.piece, owner=owners.get(cell.name)))
        return cell

    return replace(scene, cells=[coloured(cell) for cell in scene.cells])


def _played(state: State, at: int) -> Iterator[tuple[Position, str]]:
    """Each move that leads to a node, with the position before it, latest first."""
    nodes = (state.sheet.nodes[each] for each in state.sheet.back_from(at))
    return ((state.position(node.parent), node.move) for node in nodes)


def _material(scene: Scene) -> tuple[Material, Material]:
    if any(cell.ground is Ground.POCKET for cell in scene.cells):  # They show what was taken.
        return Material(), Material()
    counts = Counter((it.piece.owner, it.piece.name) for it in scene.cells if it.piece)

    def of(side: int) -> Material:
        surplus = {
            (place, piece.worth): counts[side, piece.name] - counts[1 - side, piece.name]
            for place, piece in enumerate(scene.kit)
            if piece.worth and piece.owner == 1 - side
        }
        pieces = (place for (place, _), count in surplus.items() for _ in range(count))
        lead = sum(worth * count for (_, worth), count in surplus.items())
        return Material(tuple(pieces), max(0, lead))

    return of(0), of(1)


def _opening(state: State, at: int) -> str:
    """The record's own name takes over where the main line leaves the known positions."""
    sheet, coaching = state.sheet, coaching_of(state.game)
    path = [START, *sheet.path(at)]
    is_tagged = at != START and sheet.leads_to(at, sheet.last)
    tags = sheet.tags if is_tagged and not coaching.is_book(state.position(at)) else {}
    positions = [state.position(node) for node in path[:_LONGEST_OPENING]]
    return excerpt(coaching.opening(positions, tags), _LONGEST_REASON)


def names(state: State, own: int | None) -> list[str]:
    """What each player is called in a sentence."""
    nameless = state.rules.players if own is None else ("Your friend",) * 2
    return [
        "You" if side == own else seat.title or nameless[side]
        for side, seat in enumerate(state.sheet.seats)
    ]


def news(state: State, view: View, own: int | None) -> str:
    if not state.is_contested:
        return ""
    played = list(islice(_played(state, view.cursor), _LONGEST_NEWS))
    return narration.news(coaching_of(state.game), played, names(state, own))


def ratings(state: State) -> tuple[str, str]:
    first, second = (known(state.sheet.tags, f"{tag}Elo") for tag in state.notation.player_tags)
    return excerpt(first), excerpt(second)


def with_outlook(shown: Snapshot) -> Snapshot:
    return msgspec.structs.replace(shown, outlook=next(filter(None, _opinions(shown)), None))


def _opinions(shown: Snapshot) -> Iterator[Outlook | None]:
    """Of the position on the board, the freshest first."""
    move, is_current = shown.moves[shown.cursor], shown.cursor == shown.head
    reports = [line.outlook if line and is_current else None for line in shown.reports]
    if shown.analysis:
        yield shown.analysis[0].outlook
    elif shown.result and not shown.aborted:
        yield outlook_at_end(shown.result.winner)
    # The coach judges better than a weak level does.
    if shown.thinking is not None and shown.seats[shown.thinking].thinks_long:
        yield reports[shown.thinking]
    yield move.outlook
    if move.id:
        yield reports[move.mover]
    while move.id:
        move = shown.moves[move.parent]
        yield move.outlook


def ending(state: State, view: View, result: Ending | None) -> Ending | None:
    if result is None or result is ABORTED:
        return result
    reason, people = excerpt(result.reason, _LONGEST_REASON), state.people
    if state.rules.is_solitaire:
        text = reason[:1].upper() + reason[1:]
    elif result.winner is None:
        text = f"Draw: {reason}"
    else:
        you = [view.side] if view.side is not None else people
        margin = f" by {result.margin}" if result.margin else ""
        if you == [result.winner]:
            text = f"You win{margin}: {reason}"
        elif len(you) == 1:
            yours = reason.removeprefix(f"{state.rules.players[you[0]]} ")
            why = reason if yours == reason else f"you {yours}"
            text = f"{names(state, you[0])[result.winner]} wins{margin} this time: {why}"
        else:
            text = f"A win for {state.rules.players[result.winner]}{margin}: {reason}"
    return msgspec.structs.replace(result, reason=reason, text=f"{text}.")


def clocks(state: State, view: View) -> Clocks | None:
    """Those of a finished game are as they stood at the cursor."""
    if not state.control:
        return None
    node = state.sheet.head if state.is_contested else view.cursor
    remaining = state.remaining(0, node), state.remaining(1, node)
    return Clocks(state.sheet.clock, remaining, state.running)


def progress(state: State, failures: dict[int, str]) -> Progress:
    sheet = state.sheet
    line = sheet.onward(START)
    reviews = [review for node in line if (review := sheet.nodes[node].review)]
    done = sum(bool(sheet.nodes[node].review) or node in failures for node in line)
    aside = sheet.reachable() - {START, *line, *failures}
    side_moves = sum(not sheet.nodes[node].review for node in aside)
    if len(reviews) < len(line):
        return Progress(done, len(line), (None, None), None, (), side_moves)
    summary = summarise(state.game, state.position(START), reviews, by_colour(sheet.tags))
    left_out = left_out_of(Record(sheet.game), unread_in(sheet.nodes[sheet.last].comment))
    return Progress(done, len(line), summary.accuracy, summary, tuple(left_out), side_moves)
