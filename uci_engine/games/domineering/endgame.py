"""Who wins can be proved a move or two before the length of the win can."""

from movegen.position import Position
from uci_engine.early_proof import EarlyProof


class Endgame(EarlyProof):
    size_in_a_second, work_per_step = 56.5, 1.8

    def size(self, position: Position) -> int:
        return int(position.state.own).bit_count()
