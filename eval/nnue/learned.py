"""Running any game's network along the lines of a search."""

from collections.abc import Callable

import numpy as np

from eval.knowledge import Knowledge, KnowledgeTable
from eval.nnue.accumulators import (
    HEIGHTS,
    NO_STAGE,
    Accumulators,
    accumulator_at,
    start_accumulators,
    sums_of,
    update,
    update_views,
)
from eval.nnue.features import FINE_BITS, Features, Sight
from eval.nnue.heads import (
    HEAD_BYTES,
    OUTPUT_SCALE,
    UNIT,
    Head,
    Values,
    multiply_fine_halves,
    run_head,
    run_layers,
)
from eval.nnue.network import TERM_UNIT, Network, built_in_network
from eval.nnue.older import FlatLayer, flat_score
from eval.scales import ReportedScore, SearchScore
from movegen.contract import Header
from movegen.jit import (
    Array,
    Bytes,
    Kernel,
    Record,
    address_of,
    inline,
    kept_property,
    kernel,
)
from movegen.jit.intrinsics import call, divide
from movegen.position import Position

_FURTHEST_ANCESTOR = 4
_EVALUATING = {"evaluate", "anticipate"}
"""The kernels that are given the workspace. The game's own would take the network's for theirs."""


class Describer(Record):
    """How compiled code asks a game for the features of a position."""

    kernel: int
    data: int
    terms: int
    """The address of the terms' weights."""
    term_count: int
    stage_bytes: int
    sight: Sight


class Workspace(Record):
    heads: int
    is_flat: int
    position_bytes: int
    describer: Describer
    stack: Accumulators
    values: Values


def start_describer(
    describer: Describer, features: Features, data: Record | None, terms: Array
) -> None:
    """The data and the terms must outlive the record."""
    describer.kernel, describer.data = features.describe.address, data.address if data else 0
    describer.terms, describer.stage_bytes = address_of(terms), terms.shape[1]
    describer.term_count = features.terms


@inline
def describe(describer: Describer, position: Header) -> bool:
    sight = address_of(describer.sight)
    return call(describer.kernel, address_of(position), sight, describer.data) != 0


@inline
def total_of_terms(sight: Sight, count: int, table: int, stage_bytes: int) -> int:
    weights, total = Bytes(table + sight.stage * stage_bytes), 0
    for index in range(count):
        total += int(np.int8(weights[sight.terms[index]]))
    return TERM_UNIT * total


@inline
def score_before_layers(describer: Describer) -> int:
    sight, count = describer.sight, describer.term_count
    return sight.base + total_of_terms(sight, count, describer.terms, describer.stage_bytes)


@inline
def _ancestor(workspace: Workspace, position: Header, plies: int) -> Header:
    return Header(address_of(position) - plies * workspace.position_bytes)


@inline
def _source(workspace: Workspace, position: Header, height: int) -> int:
    """The height of the sums from which this position's are most cheaply made."""
    stack, plies, most = workspace.stack, 1, min(height, _FURTHEST_ANCESTOR)
    while plies <= most:
        if (
            accumulator_at(stack, height - plies, 0).key
            == _ancestor(workspace, position, plies).key
        ):
            break
        plies += 1
    source = height - plies if plies <= most else height
    if height and plies > 1:
        # A parent that was never evaluated is brought up to date once, for all of its children.
        parent = _ancestor(workspace, position, 1)
        if not parent.threatened and describe(workspace.describer, parent):
            update(stack, workspace.describer.sight, parent.key, height - 1, source)
            return height - 1
    return source


@kernel
def evaluate(position: Header, workspace: Workspace, height: int) -> int:
    """With one view, whose sums are narrow and are made only when they are needed."""
    height, stack, describer = min(height, HEIGHTS - 1), workspace.stack, workspace.describer
    source, sight, values = _source(workspace, position, height), describer.sight, workspace.values
    if not describe(describer, position):
        return sight.base
    score, length = score_before_layers(describer), stack.rows.length
    update(stack, sight, position.key, height, source)
    sums = sums_of(stack, accumulator_at(stack, height, 0))
    multiply_fine_halves(address_of(values.products), sums, length, FINE_BITS)
    head = Head(workspace.heads + (2 * sight.stage + position.mover) * HEAD_BYTES)
    layers = divide(run_layers(head, values, length >> 1) * UNIT, OUTPUT_SCALE)
    return score + (-layers if position.mover else layers)


@kernel
def anticipate(position: Header, workspace: Workspace, height: int) -> None:
    """The wide sums of two views are made while the table's entry is on its way."""
    height, describer = min(height, HEIGHTS - 1), workspace.describer
    kept = accumulator_at(workspace.stack, height, 0)
    if kept.key == position.key:
        return
    kept.key = position.key
    if describe(describer, position):
        update_views(workspace.stack, describer.sight, height)
        kept.stage, kept.score = describer.sight.stage, score_before_layers(describer)
    else:
        kept.stage, kept.score = NO_STAGE, describer.sight.base


@kernel
def evaluate_views(position: Header, workspace: Workspace, height: int) -> int:
    height, stack, length = min(height, HEIGHTS - 1), workspace.stack, workspace.stack.rows.length
    if (kept := accumulator_at(stack, height, 0)).key != position.key:
        anticipate(position, workspace, height)
    if kept.stage == NO_STAGE:
        return kept.score
    own = sums_of(stack, accumulator_at(stack, height, position.mover))
    other = sums_of(stack, accumulator_at(stack, height, position.mover ^ 1))
    if workspace.is_flat:
        return kept.score + flat_score(workspace.heads, kept.stage, own, other, length)
    head = Head(workspace.heads + kept.stage * HEAD_BYTES)
    output = run_head(head, workspace.values, own, other, length)
    return kept.score + divide(output * UNIT, OUTPUT_SCALE)


class LearnedKnowledge(Knowledge):
    """A game's own knowledge, with a network in place of its evaluation. `source` is asked for the
    network when it is first needed."""

    evaluate = evaluate

    def __init__(self, plain: Knowledge, features: Features, source: Callable[[], Network]) -> None:
        super().__init__(plain.rules)
        self.plain, self.features, self._source = plain, features, source
        self.margins, self.point = features.margins or plain.margins, plain.point
        if features.players == 2:
            vars(self).update(evaluate=evaluate_views, anticipate=anticipate)
        for name in set(KnowledgeTable.dtype.names or ()) - _EVALUATING:
            setattr(self, name, getattr(plain, name))
        self._data = features.data()

    @kept_property
    def network(self) -> Network:
        return self._source()

    def workspace(self) -> Workspace:
        workspace, network = Workspace.new(), self.network
        start_describer(workspace.describer, self.features, self._data, network.terms)
        vars(workspace)["memory"] = start_accumulators(workspace.stack, self.features, network)
        workspace.heads = address_of(network.packed_heads)
        workspace.is_flat = isinstance(network.heads, FlatLayer)
        workspace.position_bytes = self.rules.state.dtype.itemsize
        return workspace

    def kernels(self) -> dict[str, Kernel]:
        kept = {name: k for name, k in self.plain.kernels().items() if name not in _EVALUATING}
        return kept | {name: k for name in sorted(_EVALUATING) if (k := getattr(self, name))}

    def reached_kernels(self) -> list[Kernel]:
        return [*super().reached_kernels(), self.features.describe]

    def prober(self, root: Position) -> Record | None:
        return self.plain.prober(root)

    def casual(self) -> Knowledge:
        return self.plain.casual()

    def chances(self, position: Position, score: SearchScore) -> tuple[int, int, int] | None:
        return self.plain.chances(position, score)

    def reported(self, position: Position, score: SearchScore) -> ReportedScore:
        return self.plain.reported(position, score)

    def from_reported(self, position: Position, score: ReportedScore) -> SearchScore:
        return self.plain.from_reported(position, score)

    def known_win(self, position: Position, seconds: float) -> tuple[str, int] | None:
        return self.plain.known_win(position, seconds)

    def plan(self, position: Position) -> list[str] | None:
        return self.plain.plan(position)


def plain_of(knowledge: Knowledge) -> Knowledge:
    """The game's own knowledge, without any network."""
    return knowledge.plain if isinstance(knowledge, LearnedKnowledge) else knowledge


def with_own_network(plain: Knowledge, features: Features) -> Knowledge:
    if not features.network or isinstance(plain, LearnedKnowledge):
        return plain
    return LearnedKnowledge(plain, features, lambda: built_in_network(features))
