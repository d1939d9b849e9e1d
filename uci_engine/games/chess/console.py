"""`d`, `eval` and `flip` in Stockfish's layout, which its clients read line by line."""

import re

from eval.knowledge import Knowledge
from movegen.games.chess.geometry import SQUARE_NAMES
from movegen.position import Position
from uci_engine.protocols.console import Console

_RULE = " " + "+---" * 8 + "+"


class ChessConsole(Console):
    after_perft = ("",)

    def diagram(self, position: Position) -> list[str]:
        checkers = int(position.state.checkers)
        squares = (name for square, name in enumerate(SQUARE_NAMES) if checkers >> square & 1)
        return [*super().diagram(position), f"Checkers: {' '.join(squares)}"]

    def board(self, position: Position) -> str:
        ranks = re.sub("[1-8]", lambda run: " " * int(run[0]), str(position).split()[0]).split("/")
        lines = ["", _RULE]
        for number, rank in zip("87654321", ranks, strict=True):
            lines += [" | ".join(["", *rank, number]), _RULE]
        return "\n".join([*lines, "   ".join(["", *"abcdefgh"])])

    def evaluation(self, position: Position, knowledge: Knowledge) -> list[str]:
        lines = super().evaluation(position, knowledge)
        if position.state.checkers:
            return [*lines, "Final evaluation: none (in check)"]
        score = knowledge.reported(position, knowledge.score(position))
        pawns = (-score if position.mover else score) / 100
        return [*lines, f"Final evaluation       {pawns:+.2f} (white side)", ""]

    def flipped(self, position: Position) -> str:
        board, _, rights, passed, *counts = str(position).split()
        board = "/".join(reversed(board.swapcase().split("/")))
        passed = passed.translate(str.maketrans("36", "63"))
        rights = "".join(sorted(rights.swapcase(), key=str.islower))
        return " ".join([board, "bw"[position.mover], rights, passed, *counts])
