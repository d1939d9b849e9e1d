"""Who may send which command, and what each one does to the game and to the sender's view."""

from itertools import accumulate
from typing import Literal, get_args

from movegen.errors import InputError
from uci_engine.library.scoresheet import START, Offer
from uci_engine.table import annotations
from uci_engine.table import commands as c
from uci_engine.table.snapshot import Line
from uci_engine.table.state import State
from uci_engine.table.tags import retag
from uci_engine.table.view import View

_LONGEST_LINE = 256
"""Plies."""

_NO_SUCH_MOVE = "There is no such move in this game."
_PAUSED = "The game is paused."
_OVER = "The game is over."
_NOT_FOR_RIVALS = (
    *(c.Redo, c.NextMistake, c.Promote, c.Prune, c.Restore, c.Comment, c.Reseat),
    *(c.PlayLine, c.Raise, c.Annotate, c.Sketch, c.Retag),
    *(c.Hint, c.Try, c.PlayBest, c.ShowValues, c.Analyse, c.Review),
)
_LOSING_SHARE, _LEVEL_SHARE = 0.4, 0.55
_LONG_GAME = 40
"""Plies. An engine takes a draw when it is losing, or when a long game is level."""


def is_rival(state: State, view: View) -> bool:
    """Whether the view plays one seat against somebody elsewhere, and so gets no help."""
    return view.side is not None and state.is_contested


def has_move(state: State, view: View) -> bool:
    """Whether the move at the cursor is for a person to make."""
    return state.is_human(view.cursor) or is_studying(state, view)


def play(state: State, view: View, move: str) -> None:
    view.cursor = (state.add if is_studying(state, view) else state.play)(view.cursor, move)


def accepted(state: State, view: View) -> list[str]:
    return [c.name_of(kind) for kind in get_args(c.Command) if not refusal(state, view, kind)]


def refusal(state: State, view: View, kind: type) -> str:
    """Why no command of this kind can be taken now, or nothing."""
    sheet, at = state.sheet, view.cursor
    is_private = kind in _NOT_FOR_RIVALS or (kind is c.Pause and not sheet.paused)
    if is_private and is_rival(state, view):
        return "That has to wait until this game is over."
    if kind in (c.Play, c.PlayBest, c.TakeBack, c.Redo, c.Promote) and _is_locked(state):
        return _PAUSED
    match kind:
        case c.Play:
            return _why_not_move(state, view)
        case c.PlayLine:
            return "That has to wait until this game is over." if state.is_contested else ""
        case c.Abort:
            return "" if _may_abort(state) else "A game is aborted before both sides have moved."
        case c.Hint:
            return _OVER if _is_closed(state, view) else ""
        case c.Try:
            return _OVER if state.position(at).result and not _is_unclaimed(state, at) else ""
        case c.PlayBest:
            is_engines = at == sheet.head and not state.is_human(at) and not state.ending(at)
            return "" if is_engines and not sheet.paused else _why_not_move(state, view)
        case c.TakeBack:
            return "" if _undone(state, view) is not None else "There is no move to take back."
        case c.Redo:
            return "" if sheet.onward(at) else "There is no move to redo."
        case c.NextMistake:
            return "" if _mistakes(state, view) else "No mistake has been found in this line."
        case c.Promote:
            return "The main line is the game as it was played." if sheet.is_fixed else ""
        case c.Resign | c.OfferDraw:
            if not state.is_contested:
                is_over = sheet.outcome or state.is_aborted
                return _OVER if is_over else "This game is not being played for a result."
            has_sides = state.people and not state.rules.is_solitaire
            return "" if has_sides else "That takes a person and an opponent."
        case c.Decline:
            return "" if sheet.offer else "Nothing has been offered."
        case c.Pause:
            is_moving = not all(seat.is_human for seat in sheet.seats) or sheet.clock
            is_running = is_moving and not state.ending(sheet.head)
            return "" if is_running or sheet.paused else "Nothing is running."
        case c.Rematch:
            return "This game is not over yet." if is_rival(state, view) else ""
        case c.Review:
            return "" if sheet.last != START else "There is no move to review."
    return ""


def obey(state: State, view: View, command: c.Command, reports: list[Line | None]) -> None:
    """For a command that `refusal` lets through, and that needs no more than these."""
    sheet = state.sheet
    match command:
        case c.Play(move, at):
            if at not in (None, view.cursor):
                raise InputError("The board has changed since that move was chosen.")
            play(state, view, state.notation.read(view.position(), move))
        case c.PlayLine(node, moves, plies):
            _play_line(state, view, _checked(state, node), moves, plies)
        case c.TakeBack():
            if not is_rival(state, view) or is_agreed(state, view, "take_back"):
                _take_back(state, view)
        case c.Redo():
            onward = sheet.onward(view.cursor)
            _go_to(state, view, next(iter(state.stops(onward, view.side)), onward[-1]))
        case c.GoTo(node):
            _go_to(state, view, _checked(state, node))
        case c.Step(plies):
            line = [START, *sheet.path(view.cursor), *sheet.onward(view.cursor)]
            place = state.places[view.cursor].ply + plies
            _go_to(state, view, line[max(0, min(place, len(line) - 1))])
        case c.NextMistake(backwards):
            here, sign = state.places[view.cursor].ply, -1 if backwards else 1
            mistakes = _mistakes(state, view)[::sign]
            beyond = (node for node in mistakes if sign * (state.places[node].ply - here) > 0)
            view.cursor = next(beyond, mistakes[0])
        case c.Promote(node):
            sheet.promote(_checked(state, node))
            sheet.outcome = None
            state.move_head(sheet.last)
            view.cursor = sheet.head if state.is_contested else view.cursor
        case c.Raise(node):
            _raise(state, _checked(state, node))
        case c.Prune(node):
            is_main = sheet.leads_to(_checked(state, node), sheet.last)
            if is_main and (sheet.source != "analysis" or node == START):
                raise InputError("Only a variation can be deleted.")
            sheet.nodes[sheet.nodes[node].parent].children.remove(node)
            sheet.head = sheet.nearest(sheet.head)
            sheet.outcome = None if is_main else sheet.outcome
        case c.Restore(node):
            if node not in deleted_variations(state):
                raise InputError("There is no such deleted move in this game.")
            sheet.nodes[sheet.nodes[node].parent].children.append(node)
            view.cursor = node
        case c.Comment(node, text, was):
            # Another window may have deleted the move, and the comment comes back with it.
            if not 0 <= node < len(sheet.nodes):
                raise InputError(_NO_SUCH_MOVE)
            annotations.write(sheet.nodes[node], text, was)
        case c.Annotate(node, nags):
            if _checked(state, node) == START:
                raise InputError(_NO_SUCH_MOVE)
            annotations.mark(sheet.nodes[node], nags)
        case c.Sketch(node, shape):
            scene = state.rules.scene(state.position(_checked(state, node)).state)
            if shape and {shape.origin, shape.target} - {cell.name for cell in scene.cells}:
                raise InputError("There is no such cell on this board.")
            annotations.sketch(sheet.nodes[node], shape)
        case c.Retag(tags):
            retag(state, tags)
        case c.Abort():
            state.abort()
            view.cursor = sheet.head
        case c.Resign(named):
            side = _resigning(state, view, named)
            state.concede(1 - side, f"{state.rules.players[side]} resigned")
            view.cursor = sheet.head
        case c.OfferDraw():
            _offer_draw(state, view, reports)
        case c.Decline():
            is_withdrawn = sheet.offer and sheet.offer.side == view.side
            sheet.declined, sheet.offer = None if is_withdrawn else sheet.offer, None
        case c.Try(move):
            view.adviser.try_move(move, state.notation.read(view.position(), move))
        case c.Pause(on):
            sheet.paused = on
        case c.ShowGrades(on):
            view.wants_grades = on
        case c.ShowValues(on):
            view.wants_values = on
        case c.Analyse(lines, is_deep):
            if not 0 <= lines <= c.MOST_LINES:
                raise InputError(f"An analysis has from 1 to {c.MOST_LINES} lines.")
            view.lines, view.goes_deep = lines, is_deep
        case c.Review(on):
            view.wants_review = on


def deleted_variations(state: State) -> list[int]:
    """The first move of each. One that lay within another is offered once that is back."""
    nodes, reachable = state.sheet.nodes, state.sheet.reachable()
    return [n for n, node in enumerate(nodes) if n not in reachable and node.parent in reachable]


def plies_set_aside(state: State, view: View) -> int:
    sheet = state.sheet
    if not state.is_contested:
        return 0
    return len({*sheet.back_from(sheet.head)} - {*sheet.back_from(view.cursor)})


def is_studying(state: State, view: View) -> bool:
    """Whether the view goes its own way in the tree, and leaves the head where it is."""
    return view.studies and (state.sheet.outcome is not None or state.sheet.is_fixed)


def _is_locked(state: State) -> bool:
    """Engines that are paused can still be stepped back, since no person's clock is cheated."""
    return state.sheet.paused and state.is_contested and bool(state.people)


def _may_abort(state: State) -> bool:
    """A move that was taken back has still been made."""
    sheet = state.sheet
    has_sides = state.is_contested and bool(state.people) and not state.rules.is_solitaire
    movers = {place.mover for place in state.places[1:]}
    return has_sides and len(movers) < 2 and sheet.head == sheet.last


def _play_line(
    state: State, view: View, node: int, moves: tuple[str, ...], plies: int | None
) -> None:
    if len(moves) > _LONGEST_LINE or not 0 <= (plies or 0) <= len(moves):
        raise InputError(f"A line has at most {_LONGEST_LINE} plies, and stops at one of them.")
    view.cursor = list(accumulate(moves, state.add, initial=node))[-1 if plies is None else plies]
    if not is_studying(state, view):
        state.move_head(view.cursor)


def _raise(state: State, node: int) -> None:
    """A line that is the main one gives way only to `Promote`."""
    sheet = state.sheet
    main = set(sheet.onward(START))
    for each in sheet.back_from(node):
        siblings = sheet.nodes[sheet.nodes[each].parent].children
        if (place := siblings.index(each)) and siblings[place - 1] not in main:
            siblings.insert(place - 1, siblings.pop(place))
            return
    raise InputError("No other variation stands above this one.")


def _resigning(state: State, view: View, named: int | None) -> int:
    sides = state.people if view.side is None else [view.side]
    if named is None and len(sides) > 1:
        raise InputError("Say which side resigns.")
    if named is not None and named not in sides:
        raise InputError("Only your own side can resign.")
    return sides[0] if named is None else named


def _is_closed(state: State, view: View) -> bool:
    """A resignation closes the game that was played here, but not the study of somebody else's."""
    is_binding = state.sheet.source == "played" and not is_studying(state, view)
    return bool(state.position(view.cursor).result or (is_binding and state.ending(view.cursor)))


def _is_unclaimed(state: State, node: int) -> bool:
    """Whether a record goes on from a position that the rules call drawn."""
    return bool(state.position(node).result and state.sheet.nodes[node].children)


def _why_not_move(state: State, view: View) -> str:
    at = view.cursor
    if _is_closed(state, view) and not _is_unclaimed(state, at):
        return _OVER
    if is_rival(state, view) and at != state.sheet.head:
        return "Go back to the latest move first."
    is_others = is_rival(state, view) and state.position(at).mover != view.side
    return "It is not your turn." if is_others or not has_move(state, view) else ""


def _checked(state: State, node: int) -> int:
    if not 0 <= node < len(state.places) or state.sheet.nearest(node) != node:
        raise InputError(_NO_SUCH_MOVE)
    return node


def _go_to(state: State, view: View, node: int) -> None:
    """Going on into moves that were taken back plays them again."""
    head = state.sheet.head
    view.cursor = node
    is_ahead = node != head and state.sheet.leads_to(head, node)
    if is_ahead and not (is_rival(state, view) or is_studying(state, view) or _is_locked(state)):
        state.move_head(node)


def _undone(state: State, view: View) -> int | None:
    """Where a take-back leads."""
    sheet = state.sheet
    node, side = view.cursor, None
    if is_rival(state, view):
        is_answer = sheet.offer and sheet.offer.kind == "take_back"
        node, side = sheet.head, sheet.offer.side if sheet.offer and is_answer else view.side
    earlier = (sheet.nodes[each].parent for each in sheet.back_from(node))
    return next(iter(state.stops(earlier, side)), None)


def _take_back(state: State, view: View) -> None:
    if (node := _undone(state, view)) is None:
        return
    view.cursor = node
    if not is_studying(state, view):
        state.move_head(node)
        # Or the engines would play the move again at once.
        state.sheet.paused |= not state.people


def _side_of(state: State, view: View) -> int:
    if view.side is not None:
        return view.side
    mover = state.position(state.sheet.head).mover
    return mover if mover in state.people else 1 - mover


def is_agreed(state: State, view: View, kind: Literal["draw", "take_back", "rematch"]) -> bool:
    """Make the offer, unless the other side has made it already."""
    side = _side_of(state, view)
    if state.sheet.offer == Offer(kind, 1 - side):
        return True
    state.sheet.offer, state.sheet.declined = Offer(kind, side), None
    return False


def _offer_draw(state: State, view: View, reports: list[Line | None]) -> None:
    sheet, other = state.sheet, 1 - _side_of(state, view)
    if other not in state.people:
        reviews = (sheet.nodes[node].review for node in sheet.back_from(sheet.head))
        report, graded = reports[other], next((each.outlook for each in reviews if each), None)
        share = report.share if report and report.share is not None else graded
        is_long = state.places[sheet.head].ply >= _LONG_GAME
        most = _LEVEL_SHARE if is_long else _LOSING_SHARE
        if share is None or (1 - share if other else share) > most:
            raise InputError(f"{sheet.seats[other].title} declines the draw.")
    elif view.side is not None and not is_agreed(state, view, "draw"):
        return
    state.concede(None, "by agreement")
    view.cursor = sheet.head


def _mistakes(state: State, view: View) -> list[int]:
    sheet = state.sheet
    line = [*sheet.path(view.cursor), *sheet.onward(view.cursor)]
    return [node for node in line if (review := sheet.nodes[node].review) and review.is_error]
