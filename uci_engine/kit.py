"""All that a game's author needs. docs/new-game.md shows it in use.

Each name is imported when it is first asked for, so a manifest that only names its parts costs no
import of numpy.
"""

# ruff: noqa: F401

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eval.encoding import Encoding
    from eval.hints.contract import ESTIMATE_UNIT, WIN, Hints, Method, Node, bound, settles
    from eval.knowledge import NOT_IN_TABLES, TABLE_DRAW, TABLE_LOSS, TABLE_WIN, Knowledge
    from eval.margins import Margins
    from eval.nnue.features import (
        CELL_FEATURES,
        Features,
        Sight,
        Symmetry,
        cell_symmetry,
        see_cells,
    )
    from movegen.contract import NOISY, Header, MoveList
    from movegen.diagram import EMPTY, SIDES, mover_by_count, read_grid, split_mover, write_grid
    from movegen.errors import FileError, GameError, MoveError, PositionError, quoted
    from movegen.jit import (
        U64,
        Array,
        Bytes,
        Ints,
        Record,
        Words,
        address_of,
        constant,
        inline,
        kernel,
        routine,
        u64,
    )
    from movegen.jit.intrinsics import (
        bit,
        copy_bytes,
        divide,
        highest,
        lowest,
        popcount,
        scramble,
        without_lowest,
    )
    from movegen.jit.stack import scratch
    from movegen.position import Position
    from movegen.rules import Parameter, Rules
    from movegen.scene import (
        DISCS,
        HEXAGON_SIDES,
        Border,
        Cell,
        Gesture,
        Ground,
        Piece,
        Scene,
        Shape,
        cell_name,
        coordinates,
        grid,
        rhombus,
        rim,
    )
    from search.limits import Control, Limits
    from search.report import Info
    from search.scores import WON
    from uci_engine.catalogue.manifest import Manifest, WithOptions
    from uci_engine.catalogue.registry import Game
    from uci_engine.coach.coaching import Coaching, Reason, TallyCoaching, positions_along
    from uci_engine.coach.results import Phase
    from uci_engine.engine.oracles import Oracle, Query, Rank, Ranking
    from uci_engine.formats.board import Ply, RulesBoard
    from uci_engine.formats.notation import Notation
    from uci_engine.formats.record import Outcome
    from uci_engine.options import Option
    from uci_engine.tournament.conventions import Conventions

_OFFERED = {
    "eval.encoding": "Encoding",
    "eval.hints.contract": "ESTIMATE_UNIT WIN Hints Method Node bound settles",
    "eval.knowledge": "NOT_IN_TABLES TABLE_DRAW TABLE_LOSS TABLE_WIN Knowledge",
    "eval.margins": "Margins",
    "eval.nnue.features": "CELL_FEATURES Features Sight Symmetry cell_symmetry see_cells",
    "movegen.contract": "NOISY Header MoveList",
    "movegen.diagram": "EMPTY SIDES mover_by_count read_grid split_mover write_grid",
    "movegen.errors": "FileError GameError MoveError PositionError quoted",
    "movegen.jit": (
        "U64 Array Bytes Ints Record Words address_of constant inline kernel routine u64"
    ),
    "movegen.jit.intrinsics": (
        "bit copy_bytes divide highest lowest popcount scramble without_lowest"
    ),
    "movegen.jit.stack": "scratch",
    "movegen.position": "Position",
    "movegen.rules": "Parameter Rules",
    "movegen.scene": (
        "DISCS HEXAGON_SIDES Border Cell Gesture Ground Piece Scene Shape cell_name coordinates "
        "grid rhombus rim"
    ),
    "search.limits": "Control Limits",
    "search.report": "Info",
    "search.scores": "WON",
    "uci_engine.catalogue.manifest": "Manifest WithOptions",
    "uci_engine.catalogue.registry": "Game",
    "uci_engine.coach.coaching": "Coaching Reason TallyCoaching positions_along",
    "uci_engine.coach.results": "Phase",
    "uci_engine.engine.oracles": "Oracle Query Rank Ranking",
    "uci_engine.formats.board": "Ply RulesBoard",
    "uci_engine.formats.notation": "Notation",
    "uci_engine.formats.record": "Outcome",
    "uci_engine.options": "Option",
    "uci_engine.tournament.conventions": "Conventions",
}
_HOMES = {name: module for module, names in _OFFERED.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
