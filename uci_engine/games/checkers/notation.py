"""Portable Draughts Notation. As in English draughts' own programs, 1-0 is a win for Black."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from movegen.errors import GameError, quoted
from uci_engine.formats.board import Board, Ply, RulesBoard
from uci_engine.formats.notation import Notation

if TYPE_CHECKING:
    from movegen.position import Position

_ENGLISH = "21"
_VARIANTS = ("english", "american", "draughts", "english draughts", "american checkers")


class CheckersBoard(RulesBoard):
    def enter(self, text: str) -> str:
        return super().enter(re.sub("[:×]", "x", text))

    def jump(self, setup: str = "") -> Ply:
        # PDN has no null move, but a set-up without pieces stands for one.
        ply = super().jump("" if setup.replace(" ", "").endswith("::") else setup)
        return ply._replace(text=f'/FEN "{self.now}"/')

    @property
    def made_progress(self) -> bool:
        return not self.now.state.reversible_plies


class CheckersNotation(Notation):
    record_word = "PDN"
    suffix = ".pdn"
    player_tags = ("Black", "White")
    move_pattern = re.compile(r"[1-9]\d?[-xX:×][1-9]\d?")
    position_pattern = re.compile(r'(?i)"?[BW]\s*:\s*[BW]')

    def board(self, start: "Position | str | None" = None) -> Board:
        return CheckersBoard(self._position(start))

    def game_tags(self) -> dict[str, str]:
        return {"GameType": _ENGLISH}

    @classmethod
    def game_named_by(cls, tags: Mapping[str, str]) -> str | None:
        # PDN numbers the kinds of draughts from 20, and may go on to describe the board.
        kind = tags.get("GameType", "").partition(",")[0].strip()
        if kind != _ENGLISH and re.fullmatch(r"[2-5]\d", kind):
            raise GameError(f"GameType {quoted(kind)} is not English draughts, which is {_ENGLISH}")
        is_named = kind == _ENGLISH or tags.get("Variant", "").lower() in _VARIANTS
        return "checkers" if is_named else None
