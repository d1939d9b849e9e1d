"""What the search may know of chess."""

from eval.chess import classical
from eval.chess.margins import CLASSICAL_MARGINS
from eval.knowledge import Knowledge
from movegen.chess import kernels
from movegen.jit import Record


class ClassicalKnowledge(Knowledge):
    """Chess with the hand-written evaluation."""

    evaluate = classical.evaluate
    noisy_moves = kernels.noisy_moves
    quiet_moves = kernels.quiet_moves
    forcing_moves = kernels.quiet_checks
    is_legal = kernels.accepts
    exchange = kernels.exchange
    pass_turn = kernels.pass_turn
    key_after = kernels.key_after
    margins = CLASSICAL_MARGINS

    def workspace(self) -> Record:
        return classical.Workspace.new()


class ChessKnowledge(ClassicalKnowledge):
    def __init__(self, rules, network=None):
        super().__init__(rules)
