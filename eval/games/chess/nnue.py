"""Running the network along the lines of a search. `network.py` describes it."""

from typing import Annotated

import numpy as np

from eval.games.chess.endings import NO_OPINION, bare_king_score
from eval.games.chess.features import (
    Accumulator,
    Views,
    bring,
    output_bucket,
    slot_of,
    start_views,
    view_of,
)
from eval.games.chess.network import (
    CENTIPAWNS,
    FLAT_HIDDEN_SCALE,
    FLAT_OUTPUT_SCALE,
    OUTPUT_BUCKETS,
    FlatNetwork,
    Network,
)
from eval.nnue.heads import HEAD_BYTES, OUTPUT_SCALE, Head, Values, run_head
from movegen.games.chess.board import BLACK, WHITE, Board, king_square, occupied
from movegen.jit import Array, Bytes, Record, address_of, inline, kernel, routine
from movegen.jit.intrinsics import divide, popcount
from movegen.jit.vectors import (
    SHORT_LANES,
    clip_shorts,
    load_shorts,
    no_sums,
    paired_products,
    total_of_sums,
)

_HEIGHTS = 128
_NO_VIEW = -1


class Workspace(Record):
    heads: int
    """0 for a flat network."""
    flat_weights: int
    flat_biases: Annotated[Array, np.int32, OUTPUT_BUCKETS]
    values: Values
    views: Views
    line: Annotated[Array, Accumulator, _HEIGHTS, 2]
    """By height and colour."""


def new_workspace(network: Network | FlatNetwork) -> Workspace:
    """The network must outlive it."""
    workspace = Workspace.new()
    start_views(workspace.views, network.king_buckets, network.input_weights, network.hidden_biases)
    workspace.line["outlook"] = _NO_VIEW
    if isinstance(network, Network):
        workspace.heads = address_of(network.packed_heads)
    else:
        workspace.flat_weights = address_of(network.output_weights)
        workspace.flat_biases = network.output_biases
    return workspace


@routine
def _update(workspace: Workspace, board: Board, height: int) -> None:
    views, squares = workspace.views, address_of(board.squares)
    for colour in (WHITE, BLACK):
        view = view_of(Bytes(address_of(views.king_buckets)), king_square(board, colour), colour)
        source, target = workspace.line[max(0, height - 1), colour], workspace.line[height, colour]
        if source.outlook != view:
            source = views.latest[slot_of(view)]
            bring(views.rows, source, source, squares, view)
        bring(views.rows, target, source, squares, view)
        target.key = board.key


@inline
def _flat_output(workspace: Workspace, own: int, other: int, bucket: int) -> int:
    totals, row_bytes = no_sums(), 2 * workspace.views.rows.length
    for half in range(2):
        sums = other if half else own
        weights = workspace.flat_weights + (2 * bucket + half) * row_bytes
        for block in range(0, row_bytes, 2 * SHORT_LANES):
            hidden = clip_shorts(load_shorts(sums + block), FLAT_HIDDEN_SCALE)
            totals += paired_products(hidden * load_shorts(weights + block), hidden)
    output = total_of_sums(totals) + FLAT_HIDDEN_SCALE * workspace.flat_biases[bucket]
    return divide(output * CENTIPAWNS, FLAT_HIDDEN_SCALE * FLAT_HIDDEN_SCALE * FLAT_OUTPUT_SCALE)


@kernel
def anticipate(board: Board, workspace: Workspace, height: int) -> None:
    height = min(height, _HEIGHTS - 1)
    if workspace.line[height, WHITE].key != board.key:
        _update(workspace, board, height)


@kernel
def evaluate(board: Board, workspace: Workspace, height: int) -> int:
    score = bare_king_score(board)
    if score != NO_OPINION:
        return score
    anticipate(board, workspace, height)

    height = min(height, _HEIGHTS - 1)
    own = address_of(workspace.line[height, board.mover].sums)
    other = address_of(workspace.line[height, board.mover ^ 1].sums)
    bucket = output_bucket(popcount(occupied(board)))
    if not workspace.heads:
        return _flat_output(workspace, own, other, bucket)
    head = Head(workspace.heads + bucket * HEAD_BYTES)
    output = run_head(head, workspace.values, own, other, workspace.views.rows.length)
    return divide(output * CENTIPAWNS, OUTPUT_SCALE)
