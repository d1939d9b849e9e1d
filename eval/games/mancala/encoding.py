"""An action is a pit. The rows are the player's pits and store, and the opponent's."""

from eval.encoding import Encoding
from movegen.games.mancala import Board, Mancala, pit_of, stones_in
from movegen.jit import Bytes, kernel


@kernel
def action(board: Board, move: int) -> int:
    return pit_of(move)


@kernel
def observe(board: Board, out: Bytes, player: int) -> None:
    for side in range(2):
        first = side * (board.pits + 1)
        for pit in range(board.pits):
            out[first + pit] = stones_in(board.rows[player ^ side], pit)
        out[first + board.pits] = board.stores[player ^ side]


class MancalaEncoding(Encoding):
    action, observe = action, observe

    def __init__(self, rules: Mancala) -> None:
        super().__init__(rules)
        self.actions, self.shape = rules.pits, (2, rules.pits + 1)
        self.largest = 2 * rules.pits * rules.stones
