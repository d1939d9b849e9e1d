"""Positions that are at no table: previews, premoves, the editor, and why a move is refused."""

import asyncio
from dataclasses import replace
from typing import Annotated, Literal, TypedDict

import msgspec
from aiohttp import web

from movegen.errors import InputError, PositionError
from movegen.position import Position
from movegen.scene import Cell, Ground, Right, Scene
from uci_engine.catalogue.registry import load_game
from uci_engine.drawing.scenes import GestureJson, SceneJson, gesture_json, picture_of
from uci_engine.formats.notation import notation_of
from uci_engine.web.site import Call, answers

_LONGEST_LINE = 2000
"""Plies."""

routes = web.RouteTableDef()


class _Place(msgspec.Struct, frozen=True, kw_only=True):
    game: str
    position: str | None = None

    def read(self) -> Position:
        return load_game(self.game, files=False).position(self.position)


class _Preview(_Place, frozen=True, kw_only=True):
    shuffled: bool = False
    """With no position: one that a new game might have, if that is drawn by lot."""


class _Line(_Place, frozen=True, kw_only=True):
    moves: Annotated[list[str], msgspec.Meta(min_length=1, max_length=_LONGEST_LINE)]


class _Content(msgspec.Struct, frozen=True):
    name: str
    piece: int | None = None
    """An index into the scene's kit."""
    count: Annotated[int, msgspec.Meta(ge=0, le=9999)] | None = None
    stock: Annotated[int, msgspec.Meta(ge=0, le=9999)] = 0


class _Arrangement(_Place, frozen=True, kw_only=True):
    cells: list[_Content]
    mover: Literal[0, 1]
    rights: tuple[str, ...] = ()
    """The names of those that are held, where the pieces allow."""


class _Attempt(_Place, frozen=True, kw_only=True):
    origin: str | None
    target: str


class Described(TypedDict):
    game: str
    title: str
    solitaire: bool
    favoured_side: int
    position: str
    word: str
    mover: int
    result: str
    scene: SceneJson


class Glimpse(TypedDict):
    scene: SceneJson
    last: GestureJson | None


@routes.post("/api/position")
@answers
async def position(call: Call) -> object:
    place = await call.body(_Preview)
    await call.site.catalogue.games()
    if place.shuffled and place.position is None:
        start = notation_of(load_game(place.game, files=False)).fresh_start()
        place = msgspec.structs.replace(place, position=start)
    return await asyncio.to_thread(lambda: _described(place.read()))


@routes.post("/api/position/line")
@answers
async def line(call: Call) -> object:
    """The board at the end of a line of play."""
    return await asyncio.to_thread(_glimpse, await call.body(_Line))


@routes.post("/api/position/premoves")
@answers
async def premoves(call: Call) -> object:
    """Where each piece of the player who waits could go, after one reply or another."""
    return await asyncio.to_thread(_premoves, await call.body(_Place))


@routes.post("/api/position/arrange")
@answers
async def arrange(call: Call) -> object:
    return await asyncio.to_thread(_arranged, await call.body(_Arrangement))


@routes.post("/api/position/refusal")
@answers
async def refusal(call: Call) -> object:
    return {"text": await asyncio.to_thread(_refusal, await call.body(_Attempt))}


def _described(position: Position) -> Described:
    rules = position.rules
    return {
        "game": rules.spec,
        "title": rules.heading,
        "solitaire": rules.is_solitaire,
        "favoured_side": rules.favoured_side,
        "position": str(position),
        "word": notation_of(rules.spec, files=False).position_word,
        "mover": position.mover,
        "result": position.result.reason if position.result else "",
        "scene": picture_of(position),
    }


def _glimpse(line: _Line) -> Glimpse:
    before = line.read().play(*line.moves[:-1])
    after, last = before.play(line.moves[-1]), before.rules.scene(before.state).gestures
    return {"scene": picture_of(after), "last": gesture_json(last.get(line.moves[-1]))}


def _premoves(place: _Place) -> dict[str, list[str]]:
    position, targets = place.read(), dict[str, dict[str, None]]()
    for after in map(position.after, position.codes):
        if after.mover != position.mover:
            for it in after.rules.scene(after.state).gestures.values():
                for origin, target in ((it.origin, it.target), *it.shortcuts):
                    if origin and target:
                        targets.setdefault(origin, {})[target] = None
    return {origin: list(cells) for origin, cells in targets.items()}


def _arranged(wanted: _Arrangement) -> Described | dict[str, str]:
    """A position that is not sound yet has only its text, if it can have one, and its fault."""
    base = wanted.read()
    scene, contents = base.rules.scene(base.state), {each.name: each for each in wanted.cells}
    cells = [_filled(cell, contents.get(cell.name), scene) for cell in scene.cells]
    arranged, text = replace(scene, cells=cells, rights=[*map(Right, wanted.rights)]), ""
    try:
        text = base.rules.arrange(arranged, wanted.mover)
        return _described(Position.parse(base.rules, text))
    except PositionError as error:
        return {"position": text, "fault": str(error)}


def _filled(cell: Cell, content: _Content | None, scene: Scene) -> Cell:
    if content is None:
        return cell
    if cell.ground is Ground.POCKET:
        return replace(cell, stock=content.stock)
    if content.piece is not None and not 0 <= content.piece < len(scene.kit):
        raise InputError(f"this game has no piece number {content.piece}")
    piece = None if content.piece is None else scene.kit[content.piece]
    return replace(cell, piece=piece, count=None if cell.count is None else content.count or 0)


def _refusal(attempt: _Attempt) -> str:
    position = attempt.read()
    scene = position.rules.scene(position.state)
    if attempt.origin not in (None, *scene.steps[0].taps):
        raise InputError("nothing can be picked up there")
    if all(cell.name != attempt.target for cell in scene.cells):
        raise InputError("there is no such cell on this board")
    return position.rules.refusal(position.state, attempt.origin, attempt.target)
