"""Reviews of reversi look at corners and at choice. A count of discs means little until the end."""

from collections.abc import Sequence

from movegen.position import Position
from movegen.scene import cell_name
from uci_engine.coach.coaching import Coaching, Reason, counted, worded
from uci_engine.coach.variation import Idea, Variation, rings

_NEIGHBOURS = {
    cell_name(file, rank): (
        cell_name(near_file, near_rank),
        cell_name(near_file, rank),
        cell_name(file, near_rank),
    )
    for file, near_file in ((0, 1), (7, 6))
    for rank, near_rank in ((0, 1), (7, 6))
}
"""Of each corner: its X-square, and its two C-squares."""
_PLAIN_PLIES = 4
"""A corner that goes later is blamed on a move only if its own disc is the way in."""


class ReversiCoaching(Coaching):
    odds_score = 170
    point = ("disc", "discs")
    large_margin = 12

    def explain(
        self, position: Position, played: Sequence[str], best: Sequence[str]
    ) -> Reason | None:
        ours, better, mover = (
            self.follow(position, played),
            self.follow(position, best),
            position.mover,
        )
        if (
            best[0] in _NEIGHBOURS
            and _corners(ours, mover).get(best[0], _PLAIN_PLIES) >= _PLAIN_PLIES
        ):
            words = "passes up the corner ", better.quote(1, 1)
            return worded("passes up a corner", *words, themes=("corner",), missed=True)
        bound_to_go = _corners(better, 1 - mover)
        for corner, ply in _corners(ours, 1 - mover).items():
            is_opened = played[0] in _NEIGHBOURS[corner] and _flips(ours, ply, played[0])
            if is_opened and corner not in bound_to_go:
                square = "X-square" if played[0] == _NEIGHBOURS[corner][0] else "C-square"
                theme, text = square, f"opens the corner {corner} from the {square} beside it"
            elif ply <= _PLAIN_PLIES < min(bound_to_go.values(), default=_PLAIN_PLIES + 1):
                theme, text = "corner", f"gives away the corner {corner}"
            else:
                continue
            after = (", after ", ours.quote(2, ply)) if ply > 2 else ()
            drawn = rings("threat", [corner])
            return worded("gives away a corner", text, *after, themes=(theme,), highlights=drawn)
        return None

    def observe(
        self, position: Position, played: Sequence[str], best: Sequence[str], loss: float
    ) -> Reason | None:
        """Whoever runs out of choices has to play beside a corner."""
        if min(len(played), len(best)) < 3:
            return None
        ours, better = self.follow(position, played[:2]), self.follow(position, best[:2])
        replies, own, best_replies, best_own = (
            _choices(it) for line in (ours, better) for it in line.positions[1:]
        )
        if _is_far_more(best_own, own):
            left = counted(own, "move") if own else "no move"
            words = (
                f"leaves itself {left} after ",
                ours.quote(2, 2),
                f", and could have had {best_own}",
            )
            drawn = ours.drawn(None, False)
            return worded("loses mobility", *words, themes=("mobility",), highlights=drawn)
        if _is_far_more(replies, best_replies):
            text = f"leaves the opponent {replies} moves, and could have left {best_replies}"
            return Reason(text, "loses mobility", ("mobility",))
        return None

    def gaining_idea(self, line: Variation, player: int) -> Idea | None:
        soon = (it for it in _corners(line, player).items() if it[1] <= _PLAIN_PLIES + 1)
        return next((Idea("corner", ply, rings=[corner]) for corner, ply in soon), None)


def _corners(line: Variation, player: int) -> dict[str, int]:
    """Those that a player takes, and at which ply."""
    moves = {line.moves[ply - 1]: ply for ply in line.plies_of(player)}
    return {move: ply for move, ply in moves.items() if move in _NEIGHBOURS}


def _flips(line: Variation, ply: int, square: str) -> bool:
    before, after = (
        next(cell.piece for cell in it.rules.scene(it.state).cells if cell.name == square)
        for it in line.positions[ply - 1 : ply + 1]
    )
    return before != after


def _is_far_more(moves: int, than: int) -> bool:
    return moves >= max(than + 3, than * 1.4)


def _choices(position: Position) -> int:
    return sum(move != "pass" for move in position.moves)
