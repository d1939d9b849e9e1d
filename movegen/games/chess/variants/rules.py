"""What the variants share as Python sees them."""

import sys
from collections.abc import Mapping
from typing import Any, ClassVar

from movegen.games.chess import kernels
from movegen.games.chess.board import Board
from movegen.games.chess.rules import Chess
from movegen.games.chess.variants.binding import rebound
from movegen.games.chess.variants.common import IN_EVERY_VARIANT
from movegen.jit import Kernel

_RULES_KERNELS = (
    *("legal_moves", "count_moves", "play", "outcome", "null_move", "reaches"),
    *("parse_fen", "parse_san", "format_san"),
)
_SEARCH_KERNELS = {
    "noisy_moves": kernels.noisy_moves,
    "quiet_moves": kernels.quiet_moves,
    "forcing_moves": kernels.quiet_checks,
    "is_legal": kernels.accepts,
    "exchange": kernels.exchange,
    "pass_turn": kernels.pass_turn,
    "key_after": kernels.key_after,
}


class Variant(Chess):
    replacements: ClassVar[Mapping[Any, Any]]
    """From functions of chess's rules, or of `common.py`, to the variant's own. None in place of
    one of the search's kernels says that the variant does without it."""
    search_kernels: ClassVar[Mapping[str, Kernel]]
    """By their names in `Knowledge`."""
    aim_reached: ClassVar[str] = ""
    """Why a game that is `over` has ended."""
    has_fifty_move_rule: ClassVar[bool] = True

    solvability = "It is far too large to solve, though short forced wins can be proved."

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        replacements = {**IN_EVERY_VARIANT, **cls.replacements}
        entries = {name: getattr(Chess, name) for name in _RULES_KERNELS}
        entries |= {name: k for name, k in _SEARCH_KERNELS.items() if replacements.get(k, k)}
        copies = rebound(vars(sys.modules[cls.__module__]), replacements, [*entries.values()])
        bound = dict(zip(entries, copies, strict=True))
        for name in _RULES_KERNELS:
            setattr(cls, name, bound.pop(name))
        cls.search_kernels = bound

    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        super().__init__(settings)
        self.tagline = type(self).tagline

    @property
    def heading(self) -> str:
        return f"{self.title} (Chess960)" if self.chess960 else self.title

    def ending(self, state: Board) -> str:
        return self.aim_reached if state.over else super().ending(state)
