"""Scenes as a browser gets them: plain data, with each kind of piece described once.

The types in `movegen.scene` say what each field means.
"""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from msgspec import Struct

from movegen.position import Position
from movegen.scene import Border, Cell, Gesture, Piece, Right, Scene, Step

PICTURES: dict[str, str] = {}
"""The SVG of every piece that has been described, by the address at which it is served."""


class PieceJson(Struct, frozen=True):
    owner: int | None
    shape: str
    glyph: str
    name: str
    picture: str
    """A key of `PICTURES`, or blank."""


class CellJson(Struct, frozen=True, omit_defaults=True):
    name: str
    x: int
    y: int
    ground: str
    piece: int | None = None
    """An index into the scene's `pieces`."""
    count: int | None = None
    label: str = ""
    home: int | None = None
    height: int = 1
    joined: str | None = None
    stands_for: str | None = None
    stock: int = 0


class GestureJson(Struct, frozen=True, omit_defaults=True):
    target: str | None = None
    origin: str | None = None
    route: tuple[str, ...] = ()
    label: str = ""
    either_way: bool = False
    piece: PieceJson | None = None
    blast: tuple[str, ...] = ()


class SceneJson(Struct, frozen=True, kw_only=True):
    cells: list[CellJson]
    gestures: dict[str, GestureJson]
    steps: Sequence[Step]
    pieces: list[PieceJson]
    kit: int
    """How many of `pieces`, from the first, are the kit."""
    colours: tuple[str, str]
    column_labels: Mapping[int, str]
    row_labels: Mapping[int, str]
    column_titles: Mapping[int, str]
    row_notes: Mapping[int, str]
    notes: Sequence[str]
    tallies: tuple[int, int] | None
    thin_columns: Sequence[int]
    thin_rows: Sequence[int]
    links: Sequence[tuple[str, str]]
    borders: Sequence[Border]
    figure: Sequence[tuple[float, float]]
    alerts: Sequence[str]
    winning: Sequence[str]
    goals: Sequence[str]
    near_player: int | None
    rights: Sequence[Right]


def picture_of(position: Position, *, playable: bool = False) -> SceneJson:
    return scene_json(position.rules.scene(position.state), playable=playable)


def scene_json(scene: Scene, *, playable: bool = True) -> SceneJson:
    numbers = {piece: number for number, piece in enumerate(scene.kit)}
    cells = [_cell(cell, numbers) for cell in scene.cells]
    return SceneJson(
        cells=cells,
        gestures={move: _gesture(it) for move, it in scene.gestures.items()} if playable else {},
        steps=scene.steps if playable else [Step()],
        pieces=[_piece(piece) for piece in numbers],
        kit=len(scene.kit),
        colours=scene.colours,
        column_labels=dict(scene.column_labels),
        row_labels=dict(scene.row_labels),
        column_titles=dict(scene.column_titles),
        row_notes=dict(scene.row_notes),
        notes=list(scene.notes),
        tallies=scene.tallies,
        thin_columns=list(scene.thin_columns),
        thin_rows=list(scene.thin_rows),
        links=list(scene.links),
        borders=list(scene.borders),
        figure=list(scene.figure),
        alerts=list(scene.alerts),
        winning=list(scene.winning),
        goals=list(scene.goals),
        near_player=scene.near_player,
        rights=list(scene.rights),
    )


def gesture_json(gesture: Gesture | None) -> GestureJson | None:
    return _gesture(gesture) if gesture else None


def _gesture(it: Gesture) -> GestureJson:
    piece = _piece(it.piece) if it.piece else None
    route, blast = tuple(it.route), tuple(it.blast)
    return GestureJson(it.target, it.origin, route, it.label, it.either_way, piece, blast)


def _cell(cell: Cell, numbers: dict[Piece, int]) -> CellJson:
    piece = numbers.setdefault(cell.piece, len(numbers)) if cell.piece else None
    fields: dict[str, Any] = vars(cell) | {"ground": cell.ground.name.lower(), "piece": piece}
    return CellJson(**fields)


@cache
def _piece(piece: Piece) -> PieceJson:
    address = ""
    if piece.svg:
        name = hashlib.blake2b(piece.svg.encode(), digest_size=8).hexdigest()
        PICTURES[address := f"/pieces/{name}.svg"] = piece.svg
    return PieceJson(piece.owner, piece.shape.name.lower(), piece.glyph, piece.name, address)
