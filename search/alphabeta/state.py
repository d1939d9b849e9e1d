"""All the memory that one thread's search uses. Nothing is allocated while it runs."""

from dataclasses import fields
from typing import TYPE_CHECKING, Annotated

import numpy as np

from eval.knowledge import KnowledgeTable
from eval.margins import Margins
from movegen.contract import MAX_MOVES, Header, MoveList, RulesTable
from movegen.jit import U64, Array, Record, address_of, inline
from movegen.position import REMEMBERED_PLIES
from search.alphabeta.table import TableView
from search.scores import MAX_PLY

if TYPE_CHECKING:

    class MarginRecord(Margins, Record): ...

else:
    MarginRecord = type(
        "MarginRecord", (Record,), {"__annotations__": {f.name: int for f in fields(Margins)}}
    )

ARRIVALS = 1 << 10
CIRCUMSTANCES = 8
CORRECTION_KEYS = 1 << 14
STRUCTURES = 1 << 9
NOTED_CHANGES = 1 << 15
MOVES_BLAMED = 32
"""How many of the moves tried before a cut-off have their history lowered."""
RANKED = 64
"""Depths and move numbers beyond this are reduced as this one is."""
FRAMES_BEFORE_ROOT = 6
"""Blank frames, so that a node may look this far back without asking its ply."""


class Picker(Record):
    """Where a node has got to in its moves."""

    stage: int
    hash_move: int
    noisy_count: int
    quiet_count: int
    losing_count: int
    losing_taken: int
    threshold: int
    skip_quiets: int
    is_narrowed: int
    """Whether only forcing moves are left among the quiet ones."""
    gain: int
    """What the last noisy move was expected to gain."""
    noisy: MoveList
    quiet: MoveList
    gains: Annotated[Array, np.int32, MAX_MOVES]
    losing: Annotated[Array, np.uint32, MAX_MOVES]


class Ledger(Record):
    """Where the search for mates has got to at a node, and with each of its moves."""

    proof: int
    disproof: int
    move: int
    length: int
    """Once a mate is proved: its first move, and its plies."""
    moves: Annotated[Array, np.uint32, MAX_MOVES]
    proofs: Annotated[Array, np.int32, MAX_MOVES]
    disproofs: Annotated[Array, np.int32, MAX_MOVES]
    lengths: Annotated[Array, np.uint8, MAX_MOVES]


class Frame(Record):
    """One ply of the line being searched."""

    ply: int
    position: int
    mover: int
    evaluation: int
    """Corrected; `NO_SCORE` when threatened."""
    doubt: int
    """The size of that correction. Where the evaluation has erred, it is trusted less."""
    is_improving: int
    move: int
    """The move being searched, or 0 for the null move."""
    count: int
    """That move's place among the node's, from 1."""
    excluded: int
    """A move to leave out, while testing whether it is singular."""
    reduction: int
    """The plies taken off the move being searched."""
    plies_since_null: int
    """How far back the positions were reached by real moves."""
    is_verifying: int
    """Set during a shallower search of this same node, which must not take its short cuts."""
    cutoffs: int
    """How many nodes at this ply have failed high under the same grandparent."""
    killers: Annotated[Array, np.uint16, 2]
    line_length: int
    line: Annotated[Array, np.uint32, MAX_PLY]
    tried: Annotated[Array, np.uint32, MOVES_BLAMED]
    picker: Picker
    ledger: Ledger


class History(Record):
    """What the search has learned about moves and about its evaluation; kept between moves."""

    quiet: Annotated[Array, np.int16, 2, 4 << 16]
    """By mover, then the move with two bits of circumstances."""
    noisy: Annotated[Array, np.int16, 2, CIRCUMSTANCES, ARRIVALS]
    continuation: Annotated[Array, np.int16, 2, ARRIVALS, ARRIVALS]
    """By whether an odd number of plies lies between two arrivals, the earlier, and the later."""
    structure: Annotated[Array, np.int16, STRUCTURES, ARRIVALS]
    """By the first structure key, such as that of the pawns."""
    countermoves: Annotated[Array, np.uint16, 2, ARRIVALS]
    correction: Annotated[Array, np.int16, 3, CORRECTION_KEYS, 2]
    """By which structure key, its value, and mover."""
    sequence_correction: Annotated[Array, np.int16, ARRIVALS, ARRIVALS]
    """By the last two arrivals."""
    changes: int
    changed: Annotated[Array, np.int32, NOTED_CHANGES]
    """The offsets of the first entries to be written. Clearing the whole record would take half as
    long as a search of a thousand nodes."""


class Root(Record):
    """The moves to choose among, and what the latest search of them found."""

    count: int
    is_whole: int
    """Whether these are all the moves, so that the result is the position's."""
    first: int
    """The moves before this index have their lines, and are left out."""
    current: int
    nodes_before: int
    """The count when the current move was begun."""
    score: int
    bound: int
    """`NO_BOUND` until a move has been searched to the end."""
    moves: Annotated[Array, np.uint32, MAX_MOVES]
    nodes: Annotated[Array, np.int64, MAX_MOVES]


class Worker(Record):
    nodes: int
    node_limit: int
    stop_flag: int
    """The address of a word that any thread may set."""
    stopped: int
    root_depth: int
    seldepth: int
    workspace: int
    prober: int
    table_hits: int
    """In the game's endgame tables."""
    earlier_plies: int
    attacker: int
    """The player for whom the search for mates is looking."""
    draw_scores: Annotated[Array, np.int64, 2]
    """What a draw is worth to each player: 0 without contempt."""
    hunt_key: U64
    """Sets apart what the search for mates stores about this game and this root."""
    rules: RulesTable
    knowledge: KnowledgeTable
    table: TableView
    margins: MarginRecord
    root: Root
    keys: Annotated[Array, np.uint64, REMEMBERED_PLIES + MAX_PLY]
    """The game's positions, then the line's: the root is at `earlier_plies`."""
    reductions: Annotated[Array, np.int16, RANKED, RANKED]
    frames: Annotated[Array, Frame, FRAMES_BEFORE_ROOT + MAX_PLY + 2]
    history: History


FRAME_BYTES = Frame.dtype.itemsize


@inline
def relative(frame: Frame, plies: int) -> Frame:
    """The frame that many plies deeper, or nearer the root if negative."""
    return Frame(address_of(frame) + plies * FRAME_BYTES)


@inline
def position_of(frame: Frame) -> Header:
    return Header(frame.position)


# The search reads these three only through functions, which `specialised.py` makes constant.


@inline
def margins_of(worker: Worker) -> MarginRecord:
    return worker.margins


@inline
def knowledge_of(worker: Worker) -> KnowledgeTable:
    return worker.knowledge


@inline
def rules_of(worker: Worker) -> RulesTable:
    return worker.rules
