"""Openings made by seeded random walks."""

import random
from collections.abc import Callable, Iterable

from uci_engine.formats.board import Board
from uci_engine.formats.notation import Notation
from uci_engine.tournament.records import Opening

_MOST_WALKS = 2000
# After this many walks in a row that find nothing new, a small game or book is exhausted.
_MOST_MISSES = 200


def opening_of(notation: Notation, start: str | None, moves: Iterable[str] = ()) -> Opening:
    return Opening(start, tuple(moves), notation.rules.spec if notation.is_shuffled else None)


def random_walks(
    notation: Notation,
    choices: Callable[[Board], list[str]],
    plies: int,
    seed: int,
    most: int = _MOST_WALKS,
) -> list[Opening]:
    """Lines of up to `plies` moves that end in different, unfinished positions."""
    dice = random.Random(seed)
    found: dict[str, Opening] = {}
    misses = 0
    while len(found) < most and misses < _MOST_MISSES:
        board = notation.board()
        moves: list[str] = []
        while len(moves) < plies and not board.ending() and (legal := choices(board)):
            moves.append(board.play(dice.choice(sorted(legal))).move)
        position = board.position()
        if board.ending() or position in found:
            misses += 1
        else:
            found[position] = opening_of(notation, None, moves)
            misses = 0
    return list(found.values())
