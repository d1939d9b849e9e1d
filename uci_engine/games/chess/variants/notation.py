"""The variants in files of games, where lichess's `Variant` tag names them."""

import re
from collections.abc import Mapping

from movegen.position import Position
from uci_engine.catalogue.registry import uci_variants
from uci_engine.games.chess.notation import ChessBoard, ChessNotation

_OTHER_NAMES = {"zh": "crazyhouse", "koth": "kingofthehill"}
_TELLING_FENS = {
    "crazyhouse": re.compile(r"(?:\S+/){7}\S+[\[/]"),
    "threecheck": re.compile(r"(?:\S+/){7}.*\s\+?\d\+\d"),
}


class VariantBoard(ChessBoard):
    def can_win(self, side: int) -> bool:
        """Lichess's tables of insufficient material, as python-chess has them."""
        import chess.variant

        kind = chess.variant.find_variant(self.now.rules.title)
        return not kind(self.position(), chess960=True).has_insufficient_material(side == 0)


class VariantNotation(ChessNotation):
    def board(self, start: Position | str | None = None) -> VariantBoard:
        return VariantBoard(self._position(start))

    def game_tags(self) -> dict[str, str]:
        return {"Variant": self.rules.title}

    @classmethod
    def game_named_by(cls, tags: Mapping[str, str]) -> str | None:
        if not (tag := re.sub(r"[\W_]", "", tags.get("Variant", "")).lower()):
            fen = tags.get("FEN", "")
            return next((name for name, form in _TELLING_FENS.items() if form.match(fen)), None)
        names = uci_variants() | _OTHER_NAMES
        return names.get(tag) or (tag if tag in names.values() else None)
