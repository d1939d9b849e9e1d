"""A variant is solved as chess is."""

from typing import cast

from eval.games.chess.hints import ChessHints
from movegen.games.chess.variants.rules import Variant


class VariantHints(ChessHints):
    solved = "short forced wins; endings of three pieces"

    @property
    def ignored_rule(self) -> str:  # type: ignore[override]
        return ChessHints.ignored_rule if cast(Variant, self.rules).has_fifty_move_rule else ""
