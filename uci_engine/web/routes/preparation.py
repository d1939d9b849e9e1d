"""Drilling a repertoire, checking it, and setting games beside it."""

import asyncio
from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from typing import TypedDict, TypeVar

import msgspec
from aiohttp import web

from uci_engine.library import Filter
from uci_engine.study.departures import compare_played
from uci_engine.study.drill import Drill
from uci_engine.study.gaps import by_urgency, find_gaps
from uci_engine.study.repertoire import Line, Repertoire
from uci_engine.study.season import LEAVERS, Exit, compare_games, own_games, score_of
from uci_engine.study.soundness import Check, own_moves, unsound_moves
from uci_engine.table.annotations import words_in
from uci_engine.web.routes.repertoires import ShownPosition, shown_after, works
from uci_engine.web.site import Call, Json, answers, performs

_MOST_ROWS, _MOST_GAMES = 100, 5
_PATIENCE = 3.0
"""Seconds for the work of a page that has been left to give up its place."""
_ONE = "/api/repertoires/{id}"
_Item = TypeVar("_Item")

routes = web.RouteTableDef()
routes.delete(f"{_ONE}/check")(
    performs(lambda call: Check(call.profile.repertoires, call.id).forget())
)


class _Try(msgspec.Struct, frozen=True):
    node: int
    move: str | None = None


class _Dates(msgspec.Struct, frozen=True):
    since: str = ""
    until: str = ""


class DrillQuestion(TypedDict):
    node: int
    moves: tuple[str, ...]
    text: str
    is_new: bool
    shown: ShownPosition


class DrillStanding(TypedDict):
    question: DrillQuestion | None
    due: int
    new: int
    later: int
    returns: float | None


class DrillAnswer(TypedDict):
    right: bool
    move: str
    label: str
    comment: str
    shown: ShownPosition


@routes.post(f"{_ONE}/drill")
@answers
async def ask(call: Call) -> object:
    """The body is the line from which to drill, if there is one."""
    data = await call.request.read()
    line = await call.body(Line) if data else None
    return await asyncio.to_thread(_question, call, line)


@routes.post(f"{_ONE}/answer")
@answers
async def answer(call: Call) -> object:
    return await asyncio.to_thread(_answer, call, await call.body(_Try))


@routes.post(f"{_ONE}/check")
@answers
async def check(call: Call) -> object:
    """Grades a few more moves. The page asks until none is left, so closing it ends the work."""
    site, check = call.site, await asyncio.to_thread(Check, call.profile.repertoires, call.id)
    if await asyncio.to_thread(check.unchecked):
        async with site.reviews.held(call.visitor.name):
            await site.catalogue.prepare(check.repertoire.game)
            await asyncio.wrap_future(check.advance(site.workers))
    return await asyncio.to_thread(_checked, check)


@routes.get(f"{_ONE}/gaps")
@answers
async def gaps(call: Call) -> object:
    async with call.site.searches.held(call.visitor.name, _PATIENCE):
        return await asyncio.to_thread(_gaps, call)


@routes.get(f"{_ONE}/season")
@answers
async def season(call: Call) -> object:
    async with call.site.searches.held(call.visitor.name, _PATIENCE):
        return await asyncio.to_thread(_season, call, call.query(_Dates))


@routes.get("/api/games/{id}/repertoires")
@works
def departures(call: Call) -> object:
    """Where a game left the visitor's repertoires, and those to which its lines could be added."""
    profile, repertoires = call.profile, call.profile.repertoires
    sheet = profile.library.sheet(call.id)
    found = compare_played(repertoires, call.id, profile.settings.name)
    return {
        "start": sheet.start,
        "titles": [title for title in repertoires.titles() if title.game == sheet.game],
        "departures": [
            {"id": title.id, "ply": departure.ply, "text": text}
            | {"line": line.then(move) if (move := departure.move) else line}
            for title, departure, line, text in found
        ],
    }


def _question(call: Call, top: Line | None) -> DrillStanding:
    drill, question = Drill(call.profile.repertoires, call.id), None
    standing, repertoire = drill.standing(top), drill.repertoire
    if (node := standing.next) is not None:
        line = repertoire.line(node)
        question = DrillQuestion(
            node=node,
            moves=line.moves,
            text=repertoire.text(line),
            is_new=not standing.due,
            shown=shown_after(repertoire, line),
        )
    due, new, later, returns = standing
    return DrillStanding(
        question=question, due=len(due), new=len(new), later=later, returns=returns
    )


def _answer(call: Call, attempt: _Try) -> DrillAnswer:
    drill = Drill(call.profile.repertoires, call.id)
    right, branch, _ = drill.answer(attempt.node, attempt.move)
    line = drill.repertoire.line(attempt.node)
    return {
        "right": right,
        "move": branch.move,
        "label": drill.repertoire.labels(line, [branch.move])[0],
        "comment": words_in(branch.remarks),
        "shown": shown_after(drill.repertoire, line.then(branch.move)),
    }


def _checked(check: Check) -> Json:
    repertoire = check.repertoire
    unsound = unsound_moves(repertoire, check.verdicts())
    return {
        "moves": sum(1 for _ in own_moves(repertoire)),
        "unchecked": len(check.unchecked()),
        "total": len(unsound),
        "rows": [
            {"line": each.line.before, "text": repertoire.text(each.line)}
            | {"grade": each.review.grade, "verdict": each.text}
            for each in unsound[:_MOST_ROWS]
        ],
    }


def _gaps(call: Call) -> Json:
    repertoire = call.profile.repertoires.open(call.id)
    each_position = _while_wanted(call, find_gaps(repertoire, call.profile.library, Filter()))
    found = sorted(chain.from_iterable(each_position), key=by_urgency)
    rows = [gap._asdict() | {"text": repertoire.text(gap.line)} for gap in found[:_MOST_ROWS]]
    return {"total": len(found), "rows": rows}


def _season(call: Call, dates: _Dates) -> Json:
    profile, repertoire = call.profile, call.profile.repertoires.open(call.id)
    wanted = Filter(
        game=repertoire.graph.game, since=dates.since or None, until=dates.until or None
    )
    records = own_games(profile.library, wanted, profile.settings.name, repertoire.side)
    season = compare_games(repertoire, _while_wanted(call, records))
    groups = []
    for leaver, heading in LEAVERS.items():
        if played := season.games(leaver):
            exits = [each for each in season.exits if each.leaver == leaver]
            rows = [_exit(call, repertoire, each) for each in exits[:_MOST_ROWS]]
            tally = {"games": len(played), "score": score_of(played)}
            groups.append({"heading": heading, "total": len(exits), "rows": rows} | tally)
    return {"groups": groups}


def _exit(call: Call, repertoire: Repertoire, exit: Exit) -> Json:
    latest = exit.games[: -_MOST_GAMES - 1 : -1]
    return {
        "line": exit.line,
        "text": repertoire.text(exit.line),
        "prepared": repertoire.choice(exit.line.before, exit.prepared),
        "games": len(exit.games),
        "score": score_of(exit.games),
        "latest": [call.profile.library.entry(game.id) for game in latest],
    }


def _while_wanted(call: Call, items: Iterable[_Item]) -> Iterator[_Item]:
    return takewhile(lambda _: not call.is_abandoned, items)
