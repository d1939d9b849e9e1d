"""Halma on 8x8, for two players or as a solitaire race.

A position is written as eight ranks from the top, the mover, and the number of the mover's turn:

    ----OOOO/-----OOO/------OO/-------O/X-------/XX------/XXX-----/XXXX---- X 1
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Annotated

import numpy as np

from movegen.contract import Header, MoveList
from movegen.errors import PositionError, quoted
from movegen.jit import U64, Array, address_of, inline, kernel, u64
from movegen.jit.intrinsics import bit, copy_bytes, lowest, popcount, scramble, without_lowest
from movegen.rules import Parameter, Rules
from movegen.scene import DISCS, Gesture, Scene, cell_name, coordinates, grid

ARMY = 10
CAMPS = np.array([0x0103070F, 0xF0E0C08000000000], np.uint64)
"""Where each player starts."""
LEAVE_BY_TURN = 40
"""From this turn on, a move that leaves a piece in the mover's own camp loses."""
PLY_LIMIT = 600

_NOT_FILE_A = u64(0xFEFEFEFEFEFEFEFE)
_NOT_FILE_H = u64(0x7F7F7F7F7F7F7F7F)
_NAMES = [cell_name(square % 8, square // 8) for square in range(64)]
_LETTERS = "XO"
_HOW_TO_MOVE = (
    "Step one square in any direction, or hop over a piece next to you to the empty square behind "
    "it. You can hop over any piece, and keep on hopping. Nothing is ever captured.\n"
    "Point at each landing in turn. To stop where you could hop on, point there again.\n"
)
_START = "----OOOO/-----OOO/------OO/-------O/X-------/XX------/XXX-----/XXXX---- X 1"


class Field(Header):
    pieces: Annotated[Array, np.uint64, 2]
    plies: Annotated[int, np.int32]
    solitaire: Annotated[int, np.int8]


_POSITION_BYTES = Field.dtype.itemsize


@inline
def around(squares: U64) -> U64:
    """The squares and all their neighbours."""
    row = squares | (squares & _NOT_FILE_H) << 1 | (squares & _NOT_FILE_A) >> 1
    return row | row << 8 | row >> 8


@inline
def _beyond(squares: U64, occupied: U64) -> U64:
    """What lies just past each occupied neighbour."""
    east, over_east = squares & _NOT_FILE_H, occupied & _NOT_FILE_H
    west, over_west = squares & _NOT_FILE_A, occupied & _NOT_FILE_A
    return (
        (squares << 8 & occupied) << 8
        | (squares >> 8 & occupied) >> 8
        | (east << 1 & over_east) << 1
        | (east << 9 & over_east) << 9
        | (east >> 7 & over_east) >> 7
        | (west >> 1 & over_west) >> 1
        | (west << 7 & over_west) << 7
        | (west >> 9 & over_west) >> 9
    )


@inline
def targets(origin: int, occupied: U64) -> U64:
    """Where a piece can go. Hops keep two squares apart, so none can pass over `origin`."""
    reached, newest = u64(0), bit(origin)
    while newest:
        newest = _beyond(newest, occupied) & ~(occupied | reached)
        reached |= newest
    return reached | around(bit(origin)) & ~occupied


@inline
def _has_arrived(position: Field, player: int) -> bool:
    return position.pieces[player] == CAMPS[1 - player]


@kernel
def _has_overstayed(position: Field, player: int) -> bool:
    turns_played = (position.plies + 1 - player) >> 1
    at_home = position.pieces[player] & CAMPS[player] != 0
    return at_home and turns_played >= LEAVE_BY_TURN and not position.solitaire


@kernel
def refresh(position: Field) -> None:
    """Fill in the header from the pieces and the count of plies."""
    position.mover = 0 if position.solitaire else position.plies & 1
    last = 0 if position.solitaire else 1 - position.mover
    # Both counting rules make the turn part of the position, and so no position ever repeats.
    mixed = scramble(position.pieces[0]) + u64(position.plies)
    position.key = scramble(scramble(mixed) ^ position.pieces[1])
    position.over = _has_arrived(position, last) or _has_overstayed(position, last)
    position.drawn = position.plies >= PLY_LIMIT and not position.over


@kernel
def legal_moves(position: Field, moves: MoveList) -> int:
    """A move is `origin << 6 | target`, whichever way the piece gets there."""
    pieces = u64(0) if position.over else position.pieces[position.mover]
    occupied = position.pieces[0] | position.pieces[1]
    count = 0
    while pieces:
        origin = lowest(pieces)
        pieces = without_lowest(pieces)
        squares = targets(origin, occupied)
        while squares:
            moves.moves[count] = origin << 6 | lowest(squares)
            count += 1
            squares = without_lowest(squares)
    return count


@kernel
def count_moves(position: Field) -> int:
    pieces = u64(0) if position.over else position.pieces[position.mover]
    occupied = position.pieces[0] | position.pieces[1]
    count = 0
    while pieces:
        count += popcount(targets(lowest(pieces), occupied))
        pieces = without_lowest(pieces)
    return count


@kernel
def play(parent: Field, child: Field, move: int) -> None:
    copy_bytes(address_of(child), address_of(parent), _POSITION_BYTES)
    child.pieces[parent.mover] ^= bit(move >> 6 & 63) | bit(move & 63)
    child.plies += 1
    refresh(child)


@kernel
def outcome(position: Field) -> int:
    return 1 if position.solitaire or _has_overstayed(position, 1 - position.mover) else -1


class Halma(Rules[Field]):
    name = "halma"
    title = "Halma"
    players = ("Black", "White")
    parameters = (
        Parameter(
            "players",
            2,
            range(1, 3),
            "1 is the solitaire race",
            "Kind of game",
            ("A race on your own", "Two sides"),
        ),
    )
    tagline = "Hop your pieces across the board"
    how_to_play = (
        "Be the first to fill the far corner with your ten pieces.\n"
        f"{_HOW_TO_MOVE}"
        f"Nobody may block a corner: from turn {LEAVE_BY_TURN} on, you lose if a piece of yours is "
        "still at home after your move.\n"
        f"The game is a draw after {PLY_LIMIT // 2} turns each."
    )
    example = "b1d3 g8e6 c2e4 f7d5 a2c2 h7f7 a1b1 h8g8 b2b4"
    solvability = (
        "Unsolved. Two armies can stand in about 4 x 10^21 ways, and nothing is ever captured, so "
        "the game never simplifies. Even one army can stand in 151 billion ways: the solitaire's "
        "hints always finish the race, but are not proved to be the shortest way."
    )

    state = Field
    legal_moves = legal_moves
    count_moves = count_moves
    play = play
    outcome = outcome

    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        super().__init__(settings)
        if self.is_solitaire:
            self.tagline = "Cross the board alone, in few turns"
            self.how_to_play = (
                "You play alone. Fill the far corner with your ten pieces, in as few turns as you "
                f"can.\n{_HOW_TO_MOVE}You have {PLY_LIMIT} turns at most."
            )

    def setting_text(self, parameter: Parameter) -> str:
        return "solitaire"

    @property
    def is_solitaire(self) -> bool:
        return bool(self.settings["players"] == 1)

    def start(self) -> Field:
        return self.parse(_START.replace("O", "-") if self.is_solitaire else _START)

    def parse(self, text: str) -> Field:
        players = self.settings["players"]
        found = re.fullmatch(r"((?:[XO-]{8}/){7}[XO-]{8})\s+([XO])\s+([0-9]{1,6})", text.upper())
        if not found:
            raise PositionError(
                "a position is eight ranks of X, O and -, the mover and the turn, as in "
                f"'{self.format(self.start())}', not {quoted(text)}"
            )
        board, mover, turn = "".join(reversed(found[1].split("/"))), found[2], int(found[3])
        if (board.count("X"), board.count("O")) != (ARMY, ARMY * (players - 1)):
            raise PositionError(
                f"with players={players} there must be {ARMY} X and {ARMY * (players - 1)} O, "
                f"not {board.count('X')} and {board.count('O')}"
            )
        if mover not in _LETTERS[:players]:
            raise PositionError("in the solitaire the mover is always X")
        if turn < 1:
            raise PositionError("turns are counted from 1, not 0")
        state = Field.new()
        for player, letter in enumerate(_LETTERS):
            state.pieces[player] = sum(1 << at for at in range(64) if board[at] == letter)
        state.plies = (turn - 1) * players + _LETTERS.index(mover)
        state.solitaire = self.is_solitaire
        refresh(state)
        arrived = state.pieces[state.mover] == CAMPS[1 - state.mover]
        if players == 2 and (arrived or _has_overstayed(state, state.mover)):
            cause = "filled the far camp" if arrived else f"been home after turn {LEAVE_BY_TURN}"
            raise PositionError(f"the game would have ended earlier: {mover} has {cause}")
        return state

    def format(self, state: Field) -> str:
        owners = _owners(state)
        board = "".join(_LETTERS[owners[at]] if at in owners else "-" for at in range(64))
        ranks = "/".join(board[first : first + 8] for first in range(56, -1, -8))
        return f"{ranks} {_LETTERS[state.mover]} {_turn(state)}"

    def move_text(self, state: Field, move: int) -> str:
        return _NAMES[move >> 6 & 63] + _NAMES[move & 63]

    def route(self, state: Field, move: int) -> list[str]:
        """Every square that a legal move touches, origin first, by the fewest hops."""
        origin, target = move >> 6 & 63, move & 63
        step = [_NAMES[origin], _NAMES[target]]
        return _hop_routes(origin, set(_owners(state))).get(target, step)

    def ending(self, state: Field) -> str:
        if not state.over:
            return super().ending(state)
        if state.solitaire:
            return f"camp filled in {state.plies} turn{'s' * (state.plies != 1)}"
        if _has_overstayed(state, 1 - state.mover):
            return f"{self.players[1 - state.mover]} is at home after turn {LEAVE_BY_TURN}"
        return "camp filled"

    def refusal(self, state: Field, origin: str | None, target: str) -> str:
        return (
            "Step to an empty square next door, or hop over one piece at a time." if origin else ""
        )

    def arrange(self, scene: Scene, mover: int) -> str:
        board = scene.letters("-")
        ranks = "/".join(board[first : first + 8] for first in range(56, -1, -8))
        return f"{ranks} {_LETTERS[mover]} 1"

    def scene(self, state: Field) -> Scene:
        owners = _owners(state)
        pieces = {square: DISCS[owner] for square, owner in owners.items()}
        cells = grid(8, 8, lambda file, rank: pieces.get(8 * rank + file))
        camps = [[at for at in range(64) if camp >> at & 1] for camp in CAMPS.tolist()]
        for player, camp in enumerate(camps):
            for square in camp:
                cells[square] = replace(cells[square], home=player)
        routes = {self.move_text(state, m): self.route(state, m) for m in self.moves(state)}
        arrived = [[at for at in camps[1 - side] if owners.get(at) == side] for side in (0, 1)]
        at_home = [_NAMES[at] for at in camps[state.mover] if owners.get(at) == state.mover]
        must_leave = at_home and not state.solitaire and not state.over
        occupied = set(owners)
        note = f"Turns taken: {state.plies}" if state.solitaire else f"Turn {_turn(state)}"
        return Scene(
            cells,
            {text: Gesture(way[-1], way[0], tuple(way[1:-1])) for text, way in routes.items()},
            notes=[f"{note}; leave camp by turn {LEAVE_BY_TURN}" if must_leave else note],
            tallies=None if state.solitaire else (len(arrived[0]), len(arrived[1])),
            alerts=at_home if must_leave and _turn(state) + len(at_home) > LEAVE_BY_TURN else (),
            winning=[_NAMES[at] for squares in arrived if len(squares) == ARMY for at in squares],
            near_player=0,
            kit=DISCS,
            hops={
                _NAMES[at]: [_NAMES[landing] for landing in landings]
                for at in range(64)
                if (landings := _landings(at, occupied))
            },
            **coordinates(8, 8),
        )


def _turn(state: Field) -> int:
    return 1 + (state.plies if state.solitaire else state.plies // 2)


def _owners(state: Field) -> dict[int, int]:
    armies = enumerate(state.pieces.tolist())
    return {at: player for player, army in armies for at in range(64) if army >> at & 1}


def _landings(square: int, occupied: set[int]) -> list[int]:
    """Where one hop leads."""
    landings = []
    for across, up in product((-1, 0, 1), repeat=2):
        over, landing = square + 8 * up + across, square + 16 * up + 2 * across
        on_board = 0 <= square % 8 + 2 * across < 8 and 0 <= landing < 64
        if on_board and over in occupied and landing not in occupied:
            landings.append(landing)
    return landings


def _hop_routes(origin: int, occupied: set[int]) -> dict[int, list[str]]:
    """A shortest chain of hops to each square that one reaches."""
    routes, queue = {origin: [_NAMES[origin]]}, [origin]
    for square in queue:
        for landing in _landings(square, occupied):
            if landing not in routes:
                routes[landing] = [*routes[square], _NAMES[landing]]
                queue.append(landing)
    return routes
