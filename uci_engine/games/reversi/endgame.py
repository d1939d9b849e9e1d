"""Who wins can be proved about two squares before the margin can."""

from movegen.position import Position
from uci_engine.early_proof import EarlyProof


class Endgame(EarlyProof):
    size_in_a_second, work_per_step = 22.5, 2.7

    def size(self, position: Position) -> int:
        return 64 - int(position.state.own | position.state.other).bit_count()
