"""Reviews of dots and boxes count the boxes given away, and see who opens the long chains."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from eval.games.dots.chains import LONG_CHAIN
from movegen.position import Position
from uci_engine.coach.coaching import Reason, TallyCoaching, worded
from uci_engine.coach.variation import Idea, Variation, rings


class _Opening(NamedTuple):
    """Of a long chain or a loop."""

    ply: int
    player: int
    boxes: list[str]


class DotsCoaching(TallyCoaching):
    point = ("box", "boxes")
    followed_plies = 14

    def explain(
        self, position: Position, played: Sequence[str], best: Sequence[str]
    ) -> Reason | None:
        ours, better = self.follow(position, played), self.follow(position, best)
        gift, opened, at_best = (
            super().explain(position, played, best),
            _opening(ours),
            _opening(better),
        )
        if not opened or opened.player != position.mover:
            return gift
        drawn, size = rings("threat", opened.boxes), self.points(len(opened.boxes))
        if opened.ply == 1 and gift and not gift.missed:
            text = f"{gift.text}, by opening a chain"
            return gift._replace(text=text, themes=("long chain",), highlights=drawn)
        if not at_best or at_best.player == position.mover:
            return gift
        if opened.ply == 1:
            text = f"opens a chain of {size}, when the opponent could have been made to open one"
            return Reason(text, "loses control", ("control",), highlights=drawn)
        if _declines(better) and ours.positions[1].mover == position.mover:
            theme, text = "double-cross", "takes a box that it should leave to keep control"
        else:
            theme, text = "control", "lets control change hands"
        words = (
            f"{text}, and is first to open a long chain, of {size}, after ",
            ours.quote(2, opened.ply, drawn),
        )
        return worded("loses control", *words, themes=(theme,), highlights=drawn)

    def gaining_idea(self, line: Variation, player: int) -> Idea | None:
        opened = _opening(line)
        if not opened or opened.player == player:
            return None
        return Idea("double-cross" if _declines(line) else "control", opened.ply)


def _declines(line: Variation) -> bool:
    """Whether the first move leaves a box that could have been taken."""
    before, after = line.positions[:2]
    return bool(before.state.threatened) and after.mover != before.mover


def _opening(line: Variation) -> _Opening | None:
    """The first. To leave the end of a chain that is already open is not one."""
    for ply, (before, after) in enumerate(pairwise(line.positions), 1):
        if not before.state.threatened and len(boxes := _on_offer(after)) >= LONG_CHAIN:
            return _Opening(ply, before.mover, boxes)
    return None


def _on_offer(position: Position) -> list[str]:
    """The boxes that the mover can take in one turn."""
    if not position.state.threatened:
        return []
    end = position
    while end.state.threatened:
        end = next(it for it in map(end.after, end.codes) if it.mover == position.mover)
    before, after = (it.rules.scene(it.state).cells for it in (position, end))
    changed = (new for old, new in zip(before, after, strict=True) if old.piece != new.piece)
    return [cell.name for cell in changed if cell.piece and cell.piece.owner is not None]
