"""Matches at a variant: python-chess is the referee, and the openings are random."""

from uci_engine.formats.board import Board
from uci_engine.formats.record import Outcome
from uci_engine.games.chess.arbiter import ArbiterBoard
from uci_engine.games.chess.conventions import shuffled_openings
from uci_engine.tournament.conventions import Conventions
from uci_engine.tournament.records import Opening


class VariantArbiter(ArbiterBoard):
    def ending(self) -> tuple[Outcome, str] | None:
        board = self.board
        is_won, is_lost = board.is_variant_win(), board.is_variant_loss()
        if not (is_won or is_lost or board.is_variant_draw()):
            return super().ending()
        outcome = Outcome.win_for(self.mover if is_won else 1 - self.mover if is_lost else None)
        # Only the words are Zermelo's.
        _, reason = self._notation.board(self.position()).ending() or (outcome, "Game over")
        return outcome, reason


class VariantConventions(Conventions):
    opens_at_random = True

    def arbiter(self, start: str | None) -> Board:
        return VariantArbiter(self.notation, start)

    def shuffled_starts(self) -> list[Opening]:
        return shuffled_openings(self.notation)
