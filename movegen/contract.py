"""What compiled code may assume about any game. `rules.py` has the side that Python sees.

A position is a record that begins with `Header` and holds all of its state by value, so copying its
bytes copies it. Moves are made by copying: there is no undo. The player to move is whoever `mover`
says, since some games give extra turns. A forced pass is an ordinary move.

A move is a non-zero number of 32 bits. The search keeps statistics by parts of it, so a game should
put what best identifies a move lowest:

    bits 0-9    what arrives where (chess: target square and piece)
    bits 0-15   the move itself (chess adds the origin)
    bits 16-18  its circumstances (chess: the victim, or which of its squares are attacked)
    bit 31      `NOISY`, set on exactly the moves that the game's `noisy_moves` lists
"""

from typing import Annotated

import numpy as np

from movegen.jit import U64, Array, Record, address_of, inline
from movegen.jit.intrinsics import call

NO_MOVE = 0
NOISY = 1 << 31
MAX_MOVES = 512
FORCED = 2


class Header(Record):
    """What every position tells the search without a call. `play` keeps all of it up to date."""

    key: U64
    """A hash of all that affects the future: the mover and banked points too."""
    structure_keys: Annotated[Array, np.uint16, 3]
    """Optional hashes of slow-changing parts, by which the search learns the evaluation's bias."""
    reversible_plies: Annotated[int, np.int16]
    """How far back this position could have stood before; always 0 if nothing can repeat."""
    mover: Annotated[int, np.int8]
    """0 for player 1, 1 for player 2."""
    over: Annotated[int, np.int8]
    """The game has ended. It may be left 0 where that only shows in having no moves."""
    drawn: Annotated[int, np.int8]
    """Drawn by a move count or dead material. Such a position still has moves, for perft."""
    threatened: Annotated[int, np.int8]
    """The mover has few real choices and cannot stand still: check, or a capture that is due.
    It may be `FORCED` in place of 1 where one move alone is worth playing."""


class MoveList(Record):
    """Filled from index 0. `scores` belongs to the ordering entries; rules leave it alone."""

    moves: Annotated[Array, np.uint32, MAX_MOVES]
    scores: Annotated[Array, np.int32, MAX_MOVES]


class RulesTable(Record):
    """The addresses of a game's kernels, which `Rules` describes."""

    position_bytes: int
    legal_moves: int
    count_moves: int
    play: int
    outcome: int
    scored: int


@inline
def legal_moves(rules: RulesTable, position: Header, moves: MoveList) -> int:
    return call(rules.legal_moves, address_of(position), address_of(moves), 0)


@inline
def count_moves(rules: RulesTable, position: Header, scratch: MoveList) -> int:
    if rules.count_moves:
        return call(rules.count_moves, address_of(position), 0, 0)
    return legal_moves(rules, position, scratch)


@inline
def play(rules: RulesTable, parent: Header, child: Header, move: int) -> None:
    call(rules.play, address_of(parent), address_of(child), move)


@inline
def outcome(rules: RulesTable, position: Header) -> int:
    return call(rules.outcome, address_of(position), 0, 0)


@inline
def next_slot(rules: RulesTable, position: Header) -> Header:
    """The place for a child, in a stack of positions that lie end to end."""
    return Header(address_of(position) + rules.position_bytes)
