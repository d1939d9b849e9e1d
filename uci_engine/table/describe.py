"""The parts of a snapshot that are worked out from the state of the game."""

from collections.abc import Iterator

import msgspec

from movegen.errors import excerpt
from movegen.scene import Gesture, Scene
from uci_engine.coach.coaching import coaching_of
from uci_engine.coach.summary import left_out_of, summarise
from uci_engine.formats.colours import by_colour
from uci_engine.formats.movetext import unread_in
from uci_engine.library.scoresheet import START, Ending
from uci_engine.table.conduct import deleted_variations
from uci_engine.table.lines import mark_of, no_mark, outlook_at_end, outlook_of
from uci_engine.table.snapshot import Clocks, Deleted, Move, Outlook, Progress, Snapshot
from uci_engine.table.state import State
from uci_engine.table.view import View

_LONGEST_REASON = 200


def moves(state: State, failures: dict[int, str], *, graded: bool) -> list[Move]:
    described, coaching = [], coaching_of(state.game)
    for id, (node, place) in enumerate(zip(state.sheet.nodes, state.places, strict=True)):
        review, mark, outlook = node.review if graded else None, None, None
        if review:
            mark = mark_of(review)
            outlook = outlook_of(coaching, review)
        elif id in failures:
            mark = no_mark(failures[id])
        if not node.children and (result := place.position.result):
            outlook = outlook_at_end(result.winner)
        move = Move(
            id=id,
            parent=node.parent,
            children=tuple(node.children),
            move=node.move,
            text=place.text,
            mover=place.mover,
            number=place.number,
            comment=node.remarks,
            clock=node.clock,
            mark=mark,
            outlook=outlook,
            review=review,
        )
        described.append(move)
    return described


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


def picture(state: State, view: View) -> tuple[Scene, Gesture | None, Gesture | None]:
    """The scene at the cursor, how the move that led to it was made, and how a better one is."""
    node = state.sheet.nodes[view.cursor]
    if not view.picture or view.picture[0] != view.cursor:
        if view.picture and view.picture[0] == node.parent:
            before = view.picture[1]
        else:
            before = state.rules.scene(state.position(node.parent).state)
        now = state.rules.scene(state.position(view.cursor).state)
        view.picture = view.cursor, now, before.gestures
    _, scene, earlier = view.picture
    better = node.review.best if node.review and node.review.is_error else ""
    return scene, earlier.get(node.move), earlier.get(better)


def with_outlook(shown: Snapshot) -> Snapshot:
    return msgspec.structs.replace(shown, outlook=next(filter(None, _opinions(shown)), None))


def _opinions(shown: Snapshot) -> Iterator[Outlook | None]:
    """Of the position on the board, the freshest first."""
    move, is_current = shown.moves[shown.cursor], shown.cursor == shown.head
    reports = [line.outlook if line and is_current else None for line in shown.reports]
    if shown.analysis:
        yield shown.analysis[0].outlook
    elif shown.result:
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
    if result is None:
        return None
    reason, people = excerpt(result.reason, _LONGEST_REASON), state.people
    if state.rules.is_solitaire:
        text = reason[:1].upper() + reason[1:]
    elif result.winner is None:
        text = f"Draw: {reason}"
    else:
        you = [view.side] if view.side is not None else people
        winner = f"A win for {state.rules.players[result.winner]}"
        margin = f" by {result.margin}" if result.margin else ""
        text = f"{'You win' if you == [result.winner] else winner}{margin}: {reason}"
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
    if len(reviews) < len(line):
        return Progress(done, len(line), (None, None), None)
    summary = summarise(state.game, state.position(START), reviews, by_colour(sheet.tags))
    left_out = left_out_of(sheet.record(), unread_in(sheet.nodes[sheet.last].comment))
    return Progress(done, len(line), summary.accuracy, summary, tuple(left_out))
