"""The commands that UCI lacks and Stockfish has made usual, as any game answers them."""

from typing import ClassVar

from eval.knowledge import Knowledge
from movegen.errors import InputError
from movegen.position import Position


class Console:
    """A game's manifest may name a subclass, if its clients expect a layout of their own."""

    after_perft: ClassVar[tuple[str, ...]] = ()
    """The lines that follow the total."""

    def diagram(self, position: Position) -> list[str]:
        return [self.board(position), "", f"Fen: {position}", f"Key: {position.state.key:016X}"]

    def board(self, position: Position) -> str:
        return position.rules.scene(position.state).as_text()

    def evaluation(self, position: Position, knowledge: Knowledge) -> list[str]:
        mover = position.rules.players[position.mover]
        return [f"Evaluation: {knowledge.score(position):+} for {mover}, who is to move"]

    def flipped(self, position: Position) -> str:
        """The same position with the players' parts exchanged."""
        raise InputError(f"a position of {position.rules.name} cannot be flipped")
