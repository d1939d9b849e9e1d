"""An action is a row and how many matches to take. The observation has a 1 for each match."""

from eval.encoding import Encoding, Size
from movegen.games.nim import LARGEST_PILE, PILE_BITS, Nim, Piles
from movegen.jit import Bytes, kernel


@kernel
def action(position: Piles, move: int, size: Size) -> int:
    taken = move & LARGEST_PILE
    # A position's piles may be larger than the game's.
    return (move >> PILE_BITS) * size.width + taken - 1 if taken <= size.width else -1


@kernel
def observe(position: Piles, out: Bytes, player: int, size: Size) -> None:
    for row in range(size.height):
        for place in range(size.width):
            out[row * size.width + place] = place < position.piles[row]


class NimEncoding(Encoding):
    action, observe = action, observe

    def __init__(self, rules: Nim) -> None:
        super().__init__(rules)
        piles = list(map(int, rules.settings["piles"].split("-")))
        self.actions, self.shape = len(piles) * max(piles), (len(piles), max(piles))
