"""What the search may know of chess."""

from copy import copy
from pathlib import Path
from typing import Any

from eval.games.chess import classical
from eval.games.chess.bishop_knight import BishopKnightMate
from eval.games.chess.chances import CLASSICAL_MIDPOINTS, FITTED, chances, reported_unit
from eval.games.chess.features import ChessFeatures
from eval.games.chess.margins import CLASSICAL_MARGINS, NETWORK_MARGINS
from eval.games.chess.syzygy import probe
from eval.games.chess.syzygy.folders import Tables
from eval.knowledge import MAX_EVALUATION, Knowledge
from eval.nnue.learned import LearnedKnowledge
from eval.nnue.network import OtherGame, built_in_network, load_network
from eval.scales import ReportedScore, SearchScore
from movegen.games.chess import kernels
from movegen.jit import Kernel, Record
from movegen.position import Position
from movegen.rules import Rules


def _pieces(position: Position) -> int:
    return sum(map(int.bit_count, position.state.sides.tolist()))


class _ScaledKnowledge(Knowledge):
    """Reports scores so that +1.00 wins half of the time."""

    midpoints: tuple[float, float]

    def chances(self, position: Position, score: SearchScore) -> tuple[int, int, int]:
        pieces = _pieces(position)
        return chances(_scaled(score, reported_unit(pieces) / self._unit(position)), pieces)

    def reported(self, position: Position, score: SearchScore) -> ReportedScore:
        return ReportedScore(_scaled(score, 1 / self._unit(position)))

    def from_reported(self, position: Position, score: ReportedScore) -> SearchScore:
        return SearchScore(_scaled(score, self._unit(position)))

    def _unit(self, position: Position) -> float:
        return reported_unit(_pieces(position), self.midpoints)


class ClassicalKnowledge(_ScaledKnowledge):
    """Chess with the hand-written evaluation."""

    evaluate = classical.evaluate
    noisy_moves = kernels.noisy_moves
    quiet_moves = kernels.quiet_moves
    forcing_moves = kernels.quiet_checks
    is_legal = kernels.accepts
    exchange = kernels.exchange
    pass_turn = kernels.pass_turn
    key_after = kernels.key_after
    returns_to = kernels.returns_to
    probe = probe.probe
    margins = CLASSICAL_MARGINS
    midpoints = CLASSICAL_MIDPOINTS

    def __init__(self, rules: Rules[Any]) -> None:
        super().__init__(rules)
        self._bishop_knight = BishopKnightMate()
        self._casual = self
        self.tables: Tables | None = None
        """Given by `with_tables`."""

    def with_tables(self, tables: Tables) -> "ClassicalKnowledge":
        twin = copy(self)
        twin.tables = tables
        vars(twin).pop("table", None)
        return twin

    def kernels(self) -> dict[str, Kernel]:
        """Most players have no tables, and need not wait for their code to compile."""
        return {name: k for name, k in super().kernels().items() if name != "probe" or self.tables}

    def workspace(self) -> Record:
        return classical.Workspace.new()

    def prober(self, root: Position) -> Record | None:
        # Where distances lead to mate, a table's win would only tempt the search to give up pieces.
        if self.tables and not self.tables.has_distance(root):
            return self.tables.prober(self.rules)
        return None

    def known_win(self, position: Position, seconds: float) -> tuple[str, int] | None:
        return self._bishop_knight.best_move(position, seconds)

    def casual(self) -> "ClassicalKnowledge":
        return self._casual


class ChessKnowledge(_ScaledKnowledge, LearnedKnowledge):
    """Chess with a network: the one in a file, or the built-in one."""

    margins = NETWORK_MARGINS
    midpoints = FITTED[:2]
    has_own_search = True

    def __init__(
        self, rules: Rules[Any], network: Path | None = None, tables: Tables | None = None
    ) -> None:
        features, plain = ChessFeatures(rules), ClassicalKnowledge(rules)
        try:
            loaded = load_network(network, features) if network else built_in_network(features)
        except OtherGame as error:
            raise OtherGame(f"{error}; set Game first") from None
        super().__init__(plain.with_tables(tables) if tables else plain, features, lambda: loaded)


def _scaled(score: int, factor: float) -> int:
    if abs(score) > MAX_EVALUATION:
        return score
    return max(-MAX_EVALUATION, min(MAX_EVALUATION, round(score * factor)))
