"""Scenes as the page gets them: plain data, with each kind of piece described once."""

import hashlib
from functools import cache
from typing import Any, TypeAlias

from movegen.position import Position
from movegen.scene import Cell, Gesture, Piece, Scene

Json: TypeAlias = dict[str, Any]

PICTURES: dict[str, str] = {}
"""The SVG of every piece that has been sent, by the name under which it is served."""


def picture_of(position: Position, *, playable: bool = False) -> Json:
    return scene_json(position.rules.scene(position.state), playable=playable)


def scene_json(scene: Scene, *, playable: bool = True) -> Json:
    """A cell's `piece` is an index into `pieces`, which begin with the kit."""
    numbers = {piece: number for number, piece in enumerate(scene.kit)}
    cells = [_cell(cell, numbers) for cell in scene.cells]
    gestures = scene.gestures if playable else {}
    return {
        "cells": cells,
        "gestures": {move: gesture_json(gesture) for move, gesture in gestures.items()},
        "pieces": [_piece(piece) for piece in numbers],
        "kit": len(scene.kit),
        "colours": scene.colours,
        "column_labels": dict(scene.column_labels),
        "row_labels": dict(scene.row_labels),
        "column_titles": dict(scene.column_titles),
        "row_notes": dict(scene.row_notes),
        "notes": list(scene.notes),
        "tallies": scene.tallies,
        "thin_columns": list(scene.thin_columns),
        "thin_rows": list(scene.thin_rows),
        "links": list(scene.links),
        "figure": list(scene.figure),
        "alerts": list(scene.alerts),
        "winning": list(scene.winning),
        "near_player": scene.near_player,
        "rights": list(scene.rights),
        "hops": dict(scene.hops) if playable else {},
    }


def gesture_json(gesture: Gesture | None) -> Json | None:
    if gesture is None:
        return None
    described = {name: value for name, value in vars(gesture).items() if value}
    return described | {"piece": _piece(gesture.piece)} if gesture.piece else described


def _cell(cell: Cell, numbers: dict[Piece, int]) -> Json:
    described = {name: value for name, value in vars(cell).items() if value not in (None, "")}
    described["ground"] = cell.ground.name.lower()
    if cell.piece:
        described["piece"] = numbers.setdefault(cell.piece, len(numbers))
    if cell.height == 1:
        del described["height"]
    return described


@cache
def _piece(piece: Piece) -> Json:
    address = ""
    if piece.svg:
        name = hashlib.blake2b(piece.svg.encode(), digest_size=8).hexdigest()
        PICTURES[name], address = piece.svg, f"/pieces/{name}.svg"
    shape = piece.shape.name.lower()
    return {
        "owner": piece.owner,
        "shape": shape,
        "glyph": piece.glyph,
        "name": piece.name,
        "picture": address,
    }
