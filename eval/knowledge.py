"""What a game tells the search beyond its rules. Only `evaluate` is required."""

from typing import Any, ClassVar

from eval.margins import Margins
from eval.scales import ReportedScore, SearchScore
from movegen.contract import Header, MoveList
from movegen.jit import Kernel, Record, address_of, inline, kept_property
from movegen.jit.intrinsics import call
from movegen.position import Position
from movegen.rules import Rules

MAX_EVALUATION = 15000
"""Evaluations are clamped to this, which keeps them below every proved result."""

TABLE_LOSS, TABLE_DRAW, TABLE_WIN, NOT_IN_TABLES = -2, 0, 2, 3
"""What `probe` says of the mover. 1 and -1 are a win and a loss that a count of moves will draw."""


class KnowledgeTable(Record):
    """The addresses of the kernels that `Knowledge` describes; 0 for those that a game lacks."""

    evaluate: int
    anticipate: int
    noisy_moves: int
    quiet_moves: int
    forcing_moves: int
    is_legal: int
    exchange: int
    pass_turn: int
    key_after: int
    returns_to: int
    probe: int


class Knowledge:
    """A subclass names its kernels and its margins.

    The search plays only `noisy_moves` and `quiet_moves`. Together they may leave out legal moves
    that are plainly no better than the rest, but never all of them.
    """

    evaluate: ClassVar[Kernel]
    """`(position, workspace, height) -> score` for the mover, where about 100 is a clear edge.

    Trailing parameters may be left out. If `height` is above 0, the parent lies just before the
    position in memory, for evaluations that are updated and not recomputed."""
    anticipate: ClassVar[Kernel | None] = None
    """`(position, workspace, height)`: the part of `evaluate` that the position's children need
    as well. It is done while the table's entry is on its way from memory."""
    noisy_moves: ClassVar[Kernel | None] = None
    """`(position, MoveList) -> count`: the moves that must be played out before a position is
    judged. Each has the `NOISY` bit, and as its score the most that it is likely to gain."""
    quiet_moves: ClassVar[Kernel | None] = None
    """`(position, MoveList) -> count`: the other moves, each with a score that is added to its
    history, which spans about +-16,000. The default is every legal move, scored 0."""
    forcing_moves: ClassVar[Kernel | None] = None
    """`(position, MoveList) -> count`: quiet moves that leave the opponent `threatened`. They are
    tried in the first `Margins.forcing_plies` plies of quiescence, and may be spared pruning."""
    is_legal: ClassVar[Kernel | None] = None
    """`(position, move) -> bool`, for any 32 bits: whether `play` would make a legal move of them.
    It lets the hash move be searched before any are generated."""
    exchange: ClassVar[Kernel | None] = None
    """`(position, move, threshold) -> bool`: whether it gains that much once recaptures end."""
    pass_turn: ClassVar[Kernel | None] = None
    """`(parent, child) -> bool`: make the null move, or decline where zugzwang is likely."""
    key_after: ClassVar[Kernel | None] = None
    """`(position, move) -> key`: a quick guess at the child's key, to fetch its entry early."""
    returns_to: ClassVar[Kernel | None] = None
    """`(position, earlier) -> bool`: whether one move makes the earlier position again."""
    probe: ClassVar[Kernel | None] = None
    """`(position, prober, depth) -> result`: what endgame tables say, or `NOT_IN_TABLES`. It is
    asked at every node, so it must decline quickly, and may where `depth` is too small to pay."""

    margins = Margins()
    has_own_search: ClassVar[bool] = False
    """Whether the search is compiled again with these kernels and margins built in. It is then
    faster, for some seconds more of compiling."""
    point = 100
    """In a game that keeps a score: the evaluation that foresees a final lead of one."""

    def __init__(self, rules: Rules[Any]) -> None:
        self.rules = rules

    def workspace(self) -> Record | None:
        """New memory for one thread's `evaluate`: caches, or the address of large weights."""
        return None

    def prober(self, root: Position) -> Record | None:
        """New memory for one thread's `probe` in one search; None if that is to use no tables."""
        return None

    def casual(self) -> "Knowledge":
        """What the lower levels play with: a weaker evaluation, if the game has two."""
        return self

    def chances(self, position: Position, score: SearchScore) -> tuple[int, int, int] | None:
        """The mover's chances of a win, a draw and a loss in thousandths, if the game knows."""
        return None

    def reported(self, position: Position, score: SearchScore) -> ReportedScore:
        """A search's score, on the scale that the game's players know. Proved ones stay."""
        return ReportedScore(score)

    def from_reported(self, position: Position, score: ReportedScore) -> SearchScore:
        """The reverse of `reported`."""
        return SearchScore(score)

    def known_win(self, position: Position, seconds: float) -> tuple[str, int] | None:
        """The best move and the plies to a win, in an ending that the game can work out exactly."""
        return None

    def plan(self, position: Position) -> list[str] | None:
        """In a solitaire: the moves of a short way to the end, if the game can find one."""
        return None

    def score(self, position: Position) -> SearchScore:
        """The static evaluation, for the mover."""
        arguments = position.state, self.workspace(), 0
        value = self.evaluate(*arguments[: len(self.evaluate.parameters)])
        return SearchScore(int(max(-MAX_EVALUATION, min(MAX_EVALUATION, value))))

    def kernels(self) -> dict[str, Kernel]:
        named = {name: getattr(self, name) for name in KnowledgeTable.dtype.names or ()}
        return {name: kernel for name, kernel in named.items() if kernel}

    def reached_kernels(self) -> list[Kernel]:
        """All that a search may call."""
        return list(self.kernels().values())

    @kept_property
    def table(self) -> KnowledgeTable:
        table = KnowledgeTable.new()
        for name, kernel in self.kernels().items():
            setattr(table, name, kernel.address)
        return table


@inline
def evaluate(knowledge: KnowledgeTable, position: Header, workspace: int, height: int) -> int:
    value = call(knowledge.evaluate, address_of(position), workspace, height)
    return max(-MAX_EVALUATION, min(MAX_EVALUATION, value))


@inline
def probe(knowledge: KnowledgeTable, position: Header, prober: int, depth: int) -> int:
    return call(knowledge.probe, address_of(position), prober, depth) if prober else NOT_IN_TABLES


@inline
def list_moves(entry: int, position: Header, moves: MoveList) -> int:
    """Call one of the optional move generators."""
    return call(entry, address_of(position), address_of(moves), 0) if entry else 0
