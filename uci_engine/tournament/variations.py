"""Checking the principal variations that an engine reports."""

from collections.abc import Iterable, Sequence

from movegen.errors import MoveError, excerpt
from movegen.position import Position


def first_illegal(position: Position, variations: Iterable[Sequence[str]]) -> str:
    """The first variation that has an illegal move, up to that move; or nothing.

    One may run on past a draw by repetition or by a count of moves, which an engine need not claim.
    """
    # Each depth's variation mostly begins as the last one did, and that part is not played again.
    played: list[str] = []
    reached = [position]
    for variation in variations:
        for ply, move in enumerate(variation):
            if ply < len(played) and played[ply] == move:
                continue
            del played[ply:], reached[ply + 1 :]
            try:
                reached.append(reached[ply].after(reached[ply].parse_move(move)))
            except MoveError:
                return " ".join([*played, excerpt(move, 20)])
            played.append(move)
    return ""
