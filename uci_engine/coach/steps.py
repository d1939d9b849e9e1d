"""The moves of a game, each with the position in which it is to be judged."""

from collections.abc import Sequence
from typing import NamedTuple

from movegen.position import Position
from uci_engine.formats.notation import Notation
from uci_engine.formats.record import NULL_MOVE, Move


class Step(NamedTuple):
    position: Position
    move: str
    number: int
    """The move number that people give it."""
    follows_jump: bool
    """Whether a null move or a set-up lies between it and the move before."""
    goes_on: bool
    """Whether anything follows it."""


def steps_of(notation: Notation, start: Position, moves: Sequence[Move]) -> list[Step]:
    """One for each move of a line that is not a null move."""
    steps, position, follows_jump = list[Step](), start, False
    number = notation.first_move_number(start)
    for index, move in enumerate(moves, 1):
        if move.move == NULL_MOVE:
            board = notation.board(position)
            board.follow(move)
            after = Position.parse(start.rules, board.position())
        else:
            steps.append(Step(position, move.move, number, follows_jump, index < len(moves)))
            after = position.play(move.move)
        number += start.rules.is_solitaire or after.mover < position.mover
        position, follows_jump = after, move.move == NULL_MOVE
    return steps
