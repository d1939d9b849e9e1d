"""Ending games whose result is no longer in doubt. The words are cutechess-cli's."""

from dataclasses import dataclass

from movegen.errors import InputError
from uci_engine.client import Termination
from uci_engine.formats.board import Board
from uci_engine.formats.record import Outcome
from uci_engine.tournament.conventions import Conventions
from uci_engine.tournament.records import PlayedMove, Verdict


@dataclass(frozen=True)
class DrawRule:
    """Both sides score within `score` of zero for `movecount` moves, from move `movenumber`.

    The count begins again at a capture or a pawn's move.
    """

    movenumber: int = 40
    movecount: int = 8
    score: int = 10

    def __post_init__(self) -> None:
        if self.movecount < 1 or min(self.movenumber, self.score) < 0:
            raise InputError("the draw rule needs a movecount above 0 and nothing negative")


@dataclass(frozen=True)
class ResignRule:
    """A side scores `-score` or less for `movecount` moves; if `twosided`, the other agrees."""

    movecount: int = 3
    score: int = 600
    twosided: bool = True

    def __post_init__(self) -> None:
        if min(self.movecount, self.score) < 1:
            raise InputError("the resign rule needs a movecount and a score above 0")


@dataclass(frozen=True)
class Adjudication:
    draw: DrawRule | None = None
    resign: ResignRule | None = None
    max_moves: int | None = None
    """A draw after twice this many plies, not counting the opening's."""
    syzygy: str | None = None
    """Folders of tablebases, separated as in PATH."""

    def check(self, conventions: Conventions) -> None:
        """Raise `InputError` if this machine lacks the tablebases."""
        if self.syzygy:
            conventions.check_tablebases(self.syzygy)


class Adjudicator:
    """Applies the rules of an `Adjudication` to one game."""

    def __init__(self, rules: Adjudication, board: Board, conventions: Conventions) -> None:
        """`board` stands at the end of the opening."""
        self._rules = rules
        self._board = board
        self._conventions = conventions
        self._plies = 0
        # For each side, how many of its latest scores in a row were of this kind.
        self._level = [0, 0]
        self._losing = [0, 0]
        self._winning = [0, 0]

    def observe(self, move: PlayedMove) -> None:
        self._plies += 1
        value = move.info.value if move.info else None
        draw, resign = self._rules.draw, self._rules.resign

        def extend(streaks: list[int], holds: bool) -> None:
            streaks[move.side] = streaks[move.side] + 1 if holds else 0

        if self._board.made_progress:
            self._level = [0, 0]
        if draw:
            extend(self._level, value is not None and abs(value) <= draw.score)
        if resign:
            extend(self._losing, value is not None and value <= -resign.score)
            extend(self._winning, value is not None and value >= resign.score)

    def verdict(self) -> Verdict | None:
        ruling = self._by_tablebase() or self._by_resignation() or self._by_agreement()
        return Verdict(*ruling, Termination.ADJUDICATION) if ruling else None

    def _by_resignation(self) -> tuple[Outcome, str] | None:
        if rule := self._rules.resign:
            for loser, winner in ((0, 1), (1, 0)):
                agreed = not rule.twosided or self._winning[winner] >= rule.movecount
                if agreed and self._losing[loser] >= rule.movecount:
                    return Outcome.win_for(winner), f"{self._board.side_names[loser]} resigns"
        return None

    def _by_agreement(self) -> tuple[Outcome, str] | None:
        rule, moves_played = self._rules.draw, self._board.ply // 2
        if rule and moves_played >= rule.movenumber and min(self._level) >= rule.movecount:
            return Outcome.DRAW, "Level scores"
        if self._rules.max_moves and self._plies >= 2 * self._rules.max_moves:
            return Outcome.DRAW, "Move limit"
        return None

    def _by_tablebase(self) -> tuple[Outcome, str] | None:
        folders = self._rules.syzygy
        outcome = self._conventions.look_up(self._board, folders) if folders else None
        if outcome is None:
            return None
        if outcome.winner is None:
            return outcome, "Tablebase draw"
        return outcome, f"Tablebase win for {self._board.side_names[outcome.winner]}"
