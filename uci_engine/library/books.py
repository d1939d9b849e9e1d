"""A Polyglot book of the openings in some of a library's games."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from movegen.errors import InputError
from movegen.files import replacing
from movegen.jit import Array, address_of
from uci_engine.formats.archiving import archiving_of
from uci_engine.library.filters import EVERY_GAME, Filter, choose
from uci_engine.library.library import Library
from uci_engine.library.lookup import list_choices
from uci_engine.library.parallel import in_order
from uci_engine.library.positions import Inquiry, layouts_of
from uci_engine.library.volumes import Volume

USUAL_PLIES = 24

_ENTRY = np.dtype([("key", ">u8"), ("move", ">u2"), ("weight", ">u2"), ("learning", ">u4")])
_HEAVIEST = 0xFFFF
_PART_BITS = 6
"""The first bits of a key choose one of the parts in which a book is added up, to spare memory."""


class _Choices(NamedTuple):
    """Columns, with a row for a move in a position."""

    keys: Array
    moves: Array
    games: Array
    points: Array


def write_book(
    library: Library,
    path: str | os.PathLike[str],
    wanted: Filter = EVERY_GAME,
    plies: int = USUAL_PLIES,
    least_games: int = 1,
) -> int:
    """Returns how many moves it has. The file appears whole or not at all."""
    parts = book_of(library, wanted, plies, least_games)
    with replacing(Path(path)) as draft, draft.open("wb") as file:
        file.writelines(parts)
    return sum(map(len, parts)) // _ENTRY.itemsize


def book_of(
    library: Library, wanted: Filter, plies: int = USUAL_PLIES, least_games: int = 1
) -> list[bytes]:
    """A move weighs the half points that it scored, and at least 1. If the filter has a player or
    a side, the opponents' moves are left out."""
    archiving = archiving_of(wanted.board().rules.spec)
    key = archiving.book_key()

    def ask() -> list[list[_Choices]]:
        catalog, sides, _ = choose(library, wanted, played=archiving.rules.spec)

        def gather(span: tuple[Volume, slice]) -> list[_Choices]:
            inquiry, layout = Inquiry(archiving.rules, sides), layouts_of([span])
            inquiry.question.measure = key.address
            lengths = span[0].heads["plies"]
            deepest = min(plies, int(lengths.max()))
            room = int(np.minimum(lengths, deepest).sum())
            columns = [np.empty(room, kind) for kind in (np.uint64, np.uint32, np.uint8)]
            used = list_choices(inquiry.question, address_of(layout), deepest, *columns)
            keys, codes, points = (column[:used] for column in columns)
            moves, games = archiving.book_moves(codes), np.ones(used, np.uint32)
            return _parts_of(_added_up(_Choices(keys, moves, games, points)))

        return list(in_order(gather, catalog.spans(sides)))

    def finish(parts: tuple[_Choices, ...]) -> bytes:
        whole = _Choices(*map(np.concatenate, zip(*parts, strict=True)))
        return _entries(_added_up(whole), least_games)

    if not any(book := list(in_order(finish, zip(*library.consult(ask), strict=True)))):
        often = f" {least_games} times" * (least_games > 1)
        raise InputError(f"the book would be empty: no move was played{often} in such games")
    return book


def _added_up(choices: _Choices) -> _Choices:
    """In the order of the keys' first bits, which the moves leave alone."""
    pairs = choices.keys ^ choices.moves
    order = np.argsort(pairs)
    pairs = pairs[order]
    starts = np.flatnonzero(np.concatenate([[True], pairs[1:] != pairs[:-1]])[: len(pairs)])
    sums = (np.add.reduceat(column[order], starts, dtype=np.uint32) for column in choices[2:])
    return _Choices(choices.keys[order[starts]], choices.moves[order[starts]], *sums)


def _parts_of(choices: _Choices) -> list[_Choices]:
    numbers = np.arange(1, 1 << _PART_BITS, dtype=np.uint64)
    cuts = np.searchsorted(choices.keys >> 64 - _PART_BITS, numbers)
    return list(map(_Choices, *(np.split(column, cuts) for column in choices)))


def _entries(choices: _Choices, least_games: int) -> bytes:
    keys, moves, _, points = (column[choices.games >= least_games] for column in choices)
    order = np.lexsort((~points, keys))
    keys, points, entries = keys[order], points[order], np.zeros(len(keys), _ENTRY)
    scales = np.minimum(1, _HEAVIEST / np.maximum(1, points[np.searchsorted(keys, keys)]))
    entries["key"], entries["move"] = keys, moves[order]
    entries["weight"] = np.maximum(1, np.round(points * scales))
    return entries.tobytes()
