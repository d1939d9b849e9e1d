"""Mancala, by the rules of Kalah.

A row of pits is one word with a byte for each pit, lowest first in sowing order, so that a whole
stretch is sown by one addition. No game has more than 255 stones, so no byte can overflow.

A move holds the pit's number from 1, then the mover, then the stones lifted.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import cycle, islice
from typing import Annotated

import numpy as np

from movegen.contract import NOISY, Header, MoveList
from movegen.errors import PositionError, quoted
from movegen.jit import U64, Array, inline, kernel, u64
from movegen.jit.intrinsics import scramble
from movegen.rules import Parameter, Rules
from movegen.scene import BLUE, ORANGE, Cell, Gesture, Ground, Scene

MAX_PITS = 8
MAX_STONES = 15

_ONE_IN_FIRST = np.array([(256**pits - 1) // 255 for pits in range(MAX_PITS + 1)], np.uint64)
"""By n: a row with one stone in each of its first n pits."""


class Board(Header):
    rows: Annotated[Array, np.uint64, 2]
    stores: Annotated[Array, np.int32, 2]
    """By player. A finished game has had its rows swept in."""
    pits: Annotated[int, np.int32]
    empty_capture: Annotated[int, np.int32]
    """Whether a last stone is captured even when the pit opposite is empty."""


@inline
def stones_in(row: U64, pit: int) -> int:
    return row >> u64(8 * pit) & u64(255)


@inline
def row_total(row: U64) -> int:
    return stones_in(row * _ONE_IN_FIRST[MAX_PITS], MAX_PITS - 1)


@inline
def pit_of(move: int) -> int:
    return (move & 15) - 1


@inline
def _ends_in_store(board: Board, pit: int, stones: int) -> bool:
    beyond = pit + stones - board.pits
    return beyond == 0 or (beyond > 2 * board.pits and beyond % (2 * board.pits + 1) == 0)


@inline
def prize(board: Board, side: int, pit: int, stones: int) -> int:
    """How many of the opponent's stones a sowing captures. No branch here could be predicted."""
    pits, circuit = board.pits, 2 * board.pits + 1
    laps = pit + stones >= circuit
    last = pit + stones - circuit * laps
    ends_at_home = (last < pits) & (stones > 0) & (stones <= circuit)
    last *= ends_at_home
    ends_alone = (last == pit) | (stones_in(board.rows[side], last) == 0)
    return (stones_in(board.rows[1 - side], pits - 1 - last) + laps) * (ends_at_home & ends_alone)


@inline
def encode(board: Board, pit: int, stones: int) -> int:
    """The move from a pit that holds `stones`. Extra turns and captures are noisy."""
    noisy = _ends_in_store(board, pit, stones) or prize(board, board.mover, pit, stones) > 0
    return pit + 1 | board.mover << 4 | min(stones, 31) << 5 | (NOISY if noisy else 0)


@kernel
def settle(board: Board) -> None:
    """End the game if a row is empty, and work out the key."""
    board.over = board.rows[0] == 0 or board.rows[1] == 0
    if board.over:
        for side in range(2):
            board.stores[side] += row_total(board.rows[side])
            board.rows[side] = 0
    banked = u64(board.stores[0] << 9 | board.stores[1] << 1 | board.mover | 1 << 20)
    board.key = scramble(board.rows[0] ^ scramble(banked) ^ scramble(~board.rows[1]))


@kernel
def legal_moves(board: Board, moves: MoveList) -> int:
    count = 0
    for pit in range(board.pits):
        stones = stones_in(board.rows[board.mover], pit)
        if stones:
            moves.moves[count] = encode(board, pit, stones)
            count += 1
    return count


@kernel
def play(parent: Board, child: Board, move: int) -> None:
    mover, pits, pit = parent.mover, parent.pits, pit_of(move)
    own, other, store = parent.rows[mover], parent.rows[1 - mover], parent.stores[mover]
    stones = stones_in(own, pit)
    own -= u64(stones << 8 * pit)
    while stones > 2 * pits + 1:
        own += _ONE_IN_FIRST[pits]
        other += _ONE_IN_FIRST[pits]
        store += 1
        stones -= 2 * pits + 1

    # Places count on from the mover's pits: its store, the other row, its own pits again.
    end = pit + stones
    own += _ONE_IN_FIRST[min(end + 1, pits)] - _ONE_IN_FIRST[pit + 1]
    store += end >= pits
    other += _ONE_IN_FIRST[max(0, min(end - pits, pits))]
    if end > 2 * pits:
        end -= 2 * pits + 1
        own += _ONE_IN_FIRST[end + 1]

    if end < pits and stones_in(own, end) == 1:
        opposite = pits - 1 - end
        taken = stones_in(other, opposite)
        if taken or parent.empty_capture:
            own -= u64(1 << 8 * end)
            other -= u64(taken << 8 * opposite)
            store += taken + 1

    child.rows[mover], child.rows[1 - mover] = own, other
    child.stores[mover], child.stores[1 - mover] = store, parent.stores[1 - mover]
    child.pits, child.empty_capture = pits, parent.empty_capture
    child.mover = mover if end == pits else 1 - mover
    child.structure_keys[0] = child.structure_keys[1] = child.structure_keys[2] = 0
    child.reversible_plies = child.drawn = child.threatened = 0
    settle(child)


@kernel
def outcome(board: Board) -> int:
    return board.stores[board.mover] - board.stores[1 - board.mover]


class Mancala(Rules[Board]):
    name = "mancala"
    title = "Mancala"
    players = ("South", "North")
    parameters = (
        Parameter("pits", 6, range(1, MAX_PITS + 1), "pits in each row", "Pits on each side"),
        Parameter(
            "stones",
            4,
            range(1, MAX_STONES + 1),
            "stones in each pit at the start",
            "Stones in each pit",
        ),
        Parameter(
            "capture",
            "always",
            ("always", "nonempty"),
            "whether a capture needs stones in the pit opposite",
            "Landing in an empty pit",
            ("Always captures", "Captures only if stones lie across from it"),
        ),
    )
    tagline = "Sow stones, and fill your store"
    how_to_play = (
        "Pick up all the stones from one pit on your side. Drop them one by one into the pits "
        "that follow, going anticlockwise.\n"
        "Drop one into your own store as you pass, but skip the other player's.\n"
        "If your last stone lands in your store, go again.\n"
        "If it lands in an empty pit on your side, it goes to your store, and so do all the "
        "stones across from it.\n"
        "When one side's pits are all empty, the other side keeps the stones in its own. The "
        "fuller store wins."
    )
    example = "3 6 2 1 5 4"
    solvability = (
        "Stones never leave a store, so the game only shrinks, and its endings are small enough to "
        "search to the last stone. Kalah with six pits and four stones was solved in 2000: the "
        "first player wins by 10. Smaller boards take moments; larger ones grow quickly."
    )
    scored = True

    state = Board
    legal_moves = legal_moves
    play = play
    outcome = outcome

    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        super().__init__(settings)
        self.pits: int = self.settings["pits"]
        self.stones: int = self.settings["stones"]
        if self.settings["capture"] == "nonempty":
            self.how_to_play = self.how_to_play.replace(
                "across from it.", "across from it. If there are none, it stays where it is."
            )

    def setting_text(self, parameter: Parameter) -> str:
        if parameter.name == "capture":
            return "no empty captures"
        count = self.settings[parameter.name]
        return f"{count} {parameter.name.removesuffix('s' * (count == 1))}"

    def start(self) -> Board:
        return self._board([[self.stones] * self.pits] * 2, [0, 0], mover=0)

    def parse(self, text: str) -> Board:
        words = text.split()
        sides = [word.partition("/") for word in words[:2]]
        counts = [[*row.split(","), store] for row, _, store in sides]
        if (
            len(words) != 3
            or words[2] not in ("1", "2")
            or any(len(side) != self.pits + 1 for side in counts)
            or not all(n.isascii() and n.isdigit() and len(n) < 4 for s in counts for n in s)
        ):
            raise PositionError(
                f"a mancala position is each player's {self.pits} pits and store, then the player "
                f"to move, as in {self.format(self.start())}; not {quoted(text)}"
            )
        numbers = [list(map(int, side)) for side in counts]
        total, expected = sum(map(sum, numbers)), 2 * self.pits * self.stones
        if total != expected:
            raise PositionError(f"the position has {total} stones, but this game has {expected}")
        rows, stores = [side[:-1] for side in numbers], [side[-1] for side in numbers]
        return self._board(rows, stores, mover=int(words[2]) - 1)

    def _board(self, rows: list[list[int]], stores: list[int], mover: int) -> Board:
        board = Board.new()
        for side in range(2):
            board.rows[side] = int.from_bytes(bytes(rows[side]), "little")
        board.stores = stores
        board.pits = self.pits
        board.empty_capture = self.settings["capture"] == "always"
        board.mover = mover
        settle(board)
        return board

    def row(self, state: Board, side: int) -> list[int]:
        """The stones in a player's pits, in sowing order."""
        return list(int(state.rows[side]).to_bytes(MAX_PITS, "little")[: self.pits])

    def format(self, state: Board) -> str:
        rows = (",".join(map(str, self.row(state, side))) for side in range(2))
        sides = (f"{row}/{store}" for row, store in zip(rows, state.stores, strict=True))
        return f"{' '.join(sides)} {state.mover + 1}"

    def move_text(self, state: Board, move: int) -> str:
        return str(move & 15)

    def ending(self, state: Board) -> str:
        return "a row is empty"

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        if target.endswith("store"):
            return "Stones stay in a store. Pick a pit on your side."
        return (
            "That pit is empty."
            if target[0] == "sn"[state.mover]
            else "Pick a pit on your own side."
        )

    def arrange(self, scene: Scene, mover: int) -> str:
        counts = [[str(cell.count) for cell in scene.cells if cell.home == side] for side in (0, 1)]
        return " ".join([*(f"{','.join(row)}/{store}" for *row, store in counts), str(mover + 1)])

    def scene(self, state: Board) -> Scene:
        """South sows to the right along the bottom, and North to the left along the top."""
        pits, ring = self.pits, list[Cell]()
        for side, initial in enumerate("sn"):
            for pit, stones in enumerate(self.row(state, side), start=1):
                place = (pits + 1 - pit, 0) if side else (pit, 1)
                cell = Cell(f"{initial}{pit}", *place, Ground.PIT, count=stones, home=side)
                ring.append(replace(cell, label=str(pit)))
            store = Cell(f"{self.players[side]}'s store", 0 if side else pits + 1, 0, Ground.PIT)
            ring.append(replace(store, count=int(state.stores[side]), home=side, height=2))

        first = state.mover * (pits + 1)
        circuit = [cell.name for cell in (ring[first:] + ring[:first])[:-1]]
        gestures = {}
        for pit, stones in enumerate(self.row(state, state.mover)):
            if stones:
                sown = islice(cycle(circuit), pit + 1, pit + 1 + stones)
                gestures[str(pit + 1)] = Gesture(circuit[pit], route=tuple(sown))
        return Scene(
            ring,
            gestures,
            colours=(ORANGE, BLUE),
            column_labels={pit: str(pit) for pit in range(1, pits + 1)},
            column_titles={pits + 1 - pit: f"{pit:3}" for pit in range(1, pits + 1)},
            row_notes=dict(enumerate(reversed(self.players))),
            tallies=(int(state.stores[0]), int(state.stores[1])),
            near_player=0,
        )
