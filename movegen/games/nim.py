"""Nim, normal and misère.

A position is written `1-3-5-7 1`: the piles, and the number of the player who moves.
"""

import re
from collections.abc import Mapping
from functools import reduce
from itertools import zip_longest
from operator import xor
from typing import Annotated

import numpy as np

from movegen.contract import Header, MoveList
from movegen.errors import GameError, InputError, PositionError, quoted
from movegen.jit import Array, address_of, kernel, u64
from movegen.jit.intrinsics import copy_bytes, scramble
from movegen.rules import Parameter, Rules
from movegen.scene import BLUE, MATCHSTICK, ORANGE, Cell, Gesture, Ground, Scene

MAX_PILES = 8
PILE_BITS = 6
LARGEST_PILE = (1 << PILE_BITS) - 1

_PILES_ACCEPTED = f"1 to {MAX_PILES} numbers up to {LARGEST_PILE}, joined as in 1-3-5-7"
_HOW_TO_MOVE = (
    "Take turns to take matches away. Take as many as you like, but at least one, and all from the "
    "same row.\nPoint at a match to take it and every match to its right.\n"
)
_TIP = (
    "A tip: the numbers beside the rows are in binary. Try to leave an even number of ones in "
    "every column"
)


class Piles(Header):
    piles: Annotated[Array, np.int8, MAX_PILES]
    """Those past `rows` are empty."""
    rows: Annotated[int, np.int8]
    misere: Annotated[int, np.int8]


_POSITION_BYTES = Piles.dtype.itemsize


@kernel
def refresh(position: Piles) -> None:
    """Fill in the header from the piles and the mover."""
    packed = matches = 0
    for row in range(MAX_PILES):
        packed = packed << PILE_BITS | position.piles[row]
        matches += position.piles[row]
    packed = (packed << 4 | position.rows) << 2 | position.misere << 1 | position.mover
    position.key = scramble(u64(packed))
    position.over = matches == 0


@kernel
def legal_moves(position: Piles, moves: MoveList) -> int:
    """A move is `row << PILE_BITS | matches taken`."""
    count = 0
    for row in range(position.rows):
        for taken in range(position.piles[row], 0, -1):
            moves.moves[count] = row << PILE_BITS | taken
            count += 1
    return count


@kernel
def play(parent: Piles, child: Piles, move: int) -> None:
    copy_bytes(address_of(child), address_of(parent), _POSITION_BYTES)
    child.piles[move >> PILE_BITS] -= move & LARGEST_PILE
    child.mover = 1 - parent.mover
    refresh(child)


@kernel
def outcome(position: Piles) -> int:
    """The other player took the last match."""
    return 1 if position.misere else -1


class Nim(Rules[Piles]):
    name = "nim"
    title = "Nim"
    parameters = (
        Parameter("piles", "1-3-5-7", None, _PILES_ACCEPTED, "Matches in each row"),
        Parameter(
            "misere",
            "false",
            ("false", "true"),
            "whether taking the last match loses",
            "Whoever takes the last match",
            ("Wins", "Loses"),
        ),
    )
    tagline = "Take the last match"
    how_to_play = (
        f"{_HOW_TO_MOVE}Whoever takes the very last match wins.\n"
        f"{_TIP}, so that the sum shows only noughts."
    )
    example = "4:1"
    solvability = (
        "Solved at every size, by Bouton in 1901. Write the piles in binary and add each column "
        "without carrying (XOR). The mover loses exactly when the total is 0, so leave a 0 every "
        "time. Misère play is the same until no pile holds more than one match: then leave an "
        "odd number of piles."
    )

    state = Piles
    legal_moves = legal_moves
    play = play
    outcome = outcome

    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        super().__init__(settings)
        self._piles = _read_piles(self.settings["piles"], GameError)
        if not any(self._piles):
            raise GameError("piles must hold at least one match between them")
        self.settings["piles"] = "-".join(map(str, self._piles))
        if self.settings["misere"] == "true":
            self.tagline = "Do not take the last match"
            self.how_to_play = (
                f"{_HOW_TO_MOVE}Whoever takes the very last match loses.\n"
                f"{_TIP}. But when that would leave only single matches, leave an odd number."
            )

    def setting_text(self, parameter: Parameter) -> str:
        return "misère" if parameter.name == "misere" else f"rows {self.settings['piles']}"

    @property
    def favoured_side(self) -> int:
        is_reversed = self.settings["misere"] == "true" and max(self._piles) == 1
        return int(bool(reduce(xor, self._piles)) == is_reversed)

    def start(self) -> Piles:
        return self.parse(f"{self.settings['piles']} 1")

    def parse(self, text: str) -> Piles:
        words = text.split()
        if len(words) != 2 or words[1] not in ("1", "2"):
            raise PositionError(
                f"a position is the piles and the mover, 1 or 2, as in '1-3-5-7 1', "
                f"not {quoted(text)}"
            )
        piles = _read_piles(words[0], PositionError)
        state = Piles.new()
        state.piles[: len(piles)] = piles
        state.rows = len(piles)
        state.misere = self.settings["misere"] == "true"
        state.mover = int(words[1]) - 1
        refresh(state)
        return state

    def format(self, state: Piles) -> str:
        return f"{'-'.join(map(str, state.piles[: state.rows]))} {state.mover + 1}"

    def move_text(self, state: Piles, move: int) -> str:
        return f"{(move >> PILE_BITS) + 1}:{move & LARGEST_PILE}"

    def ending(self, state: Piles) -> str:
        return "the last match was taken"

    def refusal(self, state: Piles, origin: str | None, target: str) -> str:
        return "That match has already been taken."

    def arrange(self, scene: Scene, mover: int) -> str:
        rows = [cell.y for cell in scene.cells if cell.piece]
        return f"{'-'.join(str(rows.count(row)) for row in range(scene.height))} {mover + 1}"

    def scene(self, state: Piles) -> Scene:
        piles: list[int] = state.piles[: state.rows].tolist()
        # Rows keep their first length, so that the picture does not shift as matches go.
        lengths = [max(1, *sizes) for sizes in zip_longest(piles, self._piles, fillvalue=0)]
        digits = max(lengths).bit_length()
        cells, gestures = [], {}
        for row, pile in enumerate(piles):
            names = [f"{row + 1}.{place + 1}" for place in range(lengths[row])]
            for place, name in enumerate(names):
                cells.append(
                    Cell(name, place, row, Ground.BARE, MATCHSTICK if place < pile else None)
                )
            for left in range(pile):
                taken = names[left:pile]
                gestures[f"{row + 1}:{len(taken)}"] = Gesture(taken[0], route=tuple(taken[1:]))
        notes = [f"XOR of the piles: {reduce(xor, piles):0{digits}b}"]
        if state.misere:
            notes.append("Misere: taking the last match loses")
        return Scene(
            cells,
            gestures,
            colours=(BLUE, ORANGE),
            row_labels={row: str(row + 1) for row in range(len(piles))},
            row_notes={row: f"{pile:2} = {pile:0{digits}b}" for row, pile in enumerate(piles)},
            notes=notes,
            kit=(MATCHSTICK,),
        )


def _read_piles(text: str, error: type[InputError]) -> list[int]:
    if re.fullmatch(r"[0-9]{1,4}((-|, *| +)[0-9]{1,4})*", text):
        piles = list(map(int, re.findall("[0-9]+", text)))
        if len(piles) <= MAX_PILES and max(piles) <= LARGEST_PILE:
            return piles
    raise error(f"piles must be {_PILES_ACCEPTED}, not {quoted(text)}")
