"""Running any game's network along the lines of a search."""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from eval.knowledge import Knowledge, KnowledgeTable
from eval.nnue.features import MOST_SLOTS, Features, Sight
from eval.nnue.heads import HEAD_BYTES, OUTPUT_SCALE, Head, Values, multiply_fine_halves, run_layers
from eval.nnue.network import FINE_BITS, TERM_UNIT, UNIT, WIDEST, Network, built_in_network
from eval.nnue.rows import Rows, apply_changes, point_at
from eval.scales import ReportedScore, SearchScore
from movegen.contract import Header
from movegen.jit import (
    U64,
    Array,
    Bytes,
    Kernel,
    Record,
    address_of,
    inline,
    kept_property,
    kernel,
    routine,
)
from movegen.jit.intrinsics import call, copy_bytes, divide, lowest, without_lowest
from movegen.jit.vectors import differing_shorts
from movegen.position import Position

_HEIGHTS = 128
_FURTHEST_ANCESTOR = 4
_EVALUATING = {"evaluate", "anticipate"}
"""The kernels that are given the workspace. The game's own would take the network's for theirs."""


class Accumulator(Record):
    """Some slots and their sums. It can be brought to any others, so a stale one is never wrong."""

    slots: Annotated[Array, np.uint16, MOST_SLOTS]
    sums: Annotated[Array, np.int16, WIDEST]
    key: U64


class Eye(Record):
    """How compiled code looks at a position."""

    describe: int
    data: int
    slot_count: int
    """Rounded up to a multiple of 64."""
    term_count: int
    position_bytes: int
    sight: Sight


class Workspace(Record):
    heads: int
    terms: int
    stage_bytes: int
    eye: Eye
    rows: Rows
    values: Values
    line: Annotated[Array, Accumulator, _HEIGHTS]


def open_eye(eye: Eye, features: Features, data: Record | None) -> None:
    """The data must outlive the record."""
    eye.describe, eye.data = features.describe.address, data.address if data else 0
    eye.slot_count, eye.term_count = features.slots + -features.slots % 64, features.terms
    eye.position_bytes = features.rules.state.dtype.itemsize


@inline
def look(eye: Eye, position: Header) -> bool:
    return call(eye.describe, address_of(position), address_of(eye.sight), eye.data) != 0


@inline
def total_of_terms(sight: Sight, count: int, table: int, stage_bytes: int) -> int:
    weights, total = Bytes(table + sight.stage * stage_bytes), 0
    for index in range(count):
        total += int(np.int8(weights[sight.terms[index]]))
    return TERM_UNIT * total


@routine
def _bring(workspace: Workspace, target: Accumulator, source: Accumulator, key: U64) -> None:
    """Make `target` the sums of the position in sight."""
    rows, before, after = workspace.rows, source.slots, workspace.eye.sight.slots
    additions = removals = 0
    for start in range(0, workspace.eye.slot_count, 64):
        changed = differing_shorts(address_of(before) + 2 * start, address_of(after) + 2 * start)
        while changed:
            slot = start + lowest(changed)
            changed = without_lowest(changed)
            rows.removed[removals], rows.added[additions] = before[slot], after[slot]
            removals += before[slot] != 0
            additions += after[slot] != 0
        copy_bytes(address_of(target.slots) + 2 * start, address_of(after) + 2 * start, 128)
    rows.additions, rows.removals, target.key = additions, removals, key
    apply_changes(rows, address_of(source.sums), address_of(target.sums))


@inline
def _ancestor(workspace: Workspace, position: Header, plies: int) -> Header:
    return Header(address_of(position) - plies * workspace.eye.position_bytes)


@inline
def _source(workspace: Workspace, position: Header, height: int) -> int:
    """The height of the sums from which this position's are most cheaply made."""
    line, plies, most = workspace.line, 1, min(height, _FURTHEST_ANCESTOR)
    while plies <= most and line[height - plies].key != _ancestor(workspace, position, plies).key:
        plies += 1
    source = height - plies if plies <= most else height
    if height and plies > 1:
        # A parent that was never evaluated is brought up to date once, for all of its children.
        parent = _ancestor(workspace, position, 1)
        if not parent.threatened and look(workspace.eye, parent):
            _bring(workspace, line[height - 1], line[source], parent.key)
            return height - 1
    return source


@kernel
def evaluate(position: Header, workspace: Workspace, height: int) -> int:
    height, sight = min(height, _HEIGHTS - 1), workspace.eye.sight
    source = workspace.line[_source(workspace, position, height)]
    if not look(workspace.eye, position):
        return sight.base
    terms = total_of_terms(sight, workspace.eye.term_count, workspace.terms, workspace.stage_bytes)
    target, length = workspace.line[height], workspace.rows.length
    _bring(workspace, target, source, position.key)
    multiply_fine_halves(workspace.values, address_of(target.sums), length, FINE_BITS)
    head = Head(workspace.heads + (2 * sight.stage + position.mover) * HEAD_BYTES)
    layers = divide(run_layers(head, workspace.values, length >> 1) * UNIT, OUTPUT_SCALE)
    return sight.base + terms + (-layers if position.mover else layers)


class LearnedKnowledge(Knowledge):
    """A game's own knowledge, with a network in place of its evaluation. `source` is asked for the
    network when it is first needed."""

    evaluate = evaluate

    def __init__(self, plain: Knowledge, features: Features, source: Callable[[], Network]) -> None:
        super().__init__(plain.rules)
        self.plain, self.features, self._source = plain, features, source
        self.margins, self.point = features.margins or plain.margins, plain.point
        for name in set(KnowledgeTable.dtype.names or ()) - _EVALUATING:
            setattr(self, name, getattr(plain, name))
        self._data = features.data()

    @kept_property
    def network(self) -> Network:
        return self._source()

    def workspace(self) -> Workspace:
        workspace, network = Workspace.new(), self.network
        open_eye(workspace.eye, self.features, self._data)
        point_at(workspace.rows, network.rows)
        workspace.heads = address_of(network.packed_heads)
        workspace.terms, workspace.stage_bytes = address_of(network.terms), network.terms.shape[1]
        workspace.line["sums"][:, : len(network.biases)] = network.biases
        return workspace

    def kernels(self) -> dict[str, Kernel]:
        kept = {name: k for name, k in self.plain.kernels().items() if name not in _EVALUATING}
        return kept | {"evaluate": evaluate}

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


def with_own_network(plain: Knowledge, features: Features) -> Knowledge:
    if not features.network:
        return plain
    return LearnedKnowledge(plain, features, lambda: built_in_network(features))
