"""Moves in plain words, read off the scenes on both sides of them: a hint, and the latest news."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from movegen.position import Position
from movegen.scene import Gesture, Ground, Scene
from uci_engine.coach.advice import Hint
from uci_engine.coach.coaching import Coaching

_AHEAD = 0.65
"""An expected score."""
_TURNS_TOLD = 2
"""A person's turn, and the reply."""


class Deed(NamedTuple):
    """What one move did."""

    gesture: Gesture
    points: int
    """Those that it won, beyond any stones that it only dropped into the store on its way."""
    taken: tuple[str, ...]
    """The names of the opponent's pieces that it took off the board."""
    is_sowing: bool
    goes_again: bool


@lru_cache(maxsize=4096)
def deed_of(position: Position, move: str) -> Deed:
    rules, mover, then = position.rules, position.mover, position.play(move)
    before, after = rules.scene(position.state), rules.scene(then.state)
    gesture, points, taken = before.gestures.get(move, Gesture()), 0, list[str]()
    stores = {it.name for it in before.cells if it.ground is Ground.PIT and not it.label}
    # Beside pieces that have a worth, a tally counts something else, such as checks.
    if not (before.tallies and after.tallies) or any(piece.worth for piece in before.kit):
        taken = list((_pieces(before, 1 - mover) - _pieces(after, 1 - mover)).elements())
    # Where the opponent's count falls too, the points have only changed sides for now.
    elif after.tallies[1 - mover] >= before.tallies[1 - mover] and not then.result:
        sown = sum(name in stores for name in gesture.route)
        points = after.tallies[mover] - before.tallies[mover] - sown
    goes_again = then.mover == mover and not (then.result or rules.is_solitaire)
    return Deed(gesture, points, tuple(taken), bool(stores), goes_again)


def news(coaching: Coaching, played: Sequence[tuple[Position, str]], names: Sequence[str]) -> str:
    """What the last turns did that the board no longer shows. `played` is latest first."""
    sentences = []
    for side, turn in islice(groupby(played, lambda it: it[0].mover), _TURNS_TOLD):
        deeds = [deed_of(position, move) for position, move in turn]
        if told := _told(coaching, deeds, is_you=names[side] == "You"):
            sentences.append(f"{names[side]} {told}.")
        if deeds[0].goes_again:
            break
    return " ".join(reversed(sentences))


def hint_in_words(coaching: Coaching, position: Position, hint: Hint) -> str:
    """With no score: "Move your knight from g1 to f3. The game is about even." """
    deed = deed_of(position, hint.move)
    gain = _gain(coaching, [deed], ("captures", "wins", "takes"))
    sentences = (
        _instruction(position.rules.scene(position.state), deed.gesture, hint.move),
        f"It {gain}." * bool(gain),
        "You then go again." * deed.goes_again,
        _prospect(coaching, position, hint),
    )
    return " ".join(filter(None, sentences))


def _pieces(scene: Scene, side: int) -> Counter[str]:
    return Counter(it.piece.name for it in scene.cells if it.piece and it.piece.owner == side)


def _told(coaching: Coaching, deeds: Sequence[Deed], *, is_you: bool) -> str:
    if not deeds[0].gesture.target:
        return "had no move and passed"
    again = ""
    if deeds[0].goes_again:
        again = "go again" if is_you else "goes again"
    elif len(deeds) > 1 and not coaching.game.rules.is_solitaire:
        again = "had an extra turn" if len(deeds) == 2 else f"had {len(deeds) - 1} extra turns"
    gain = _gain(coaching, deeds, ("captured", "won", "took"))
    return " and ".join(filter(None, (gain, again)))


def _gain(coaching: Coaching, deeds: Sequence[Deed], verbs: tuple[str, str, str]) -> str:
    """The verbs are for stones, for other points and for pieces."""
    if (points := sum(deed.points for deed in deeds)) > 0:
        return f"{verbs[not deeds[0].is_sowing]} {coaching.points(points)}"
    taken = [name for deed in deeds for name in deed.taken]
    if not taken:
        return ""
    return f"{verbs[2]} {f'{len(taken)} pieces' if taken[1:] else f'a {taken[0]}'}"


def _instruction(scene: Scene, gesture: Gesture, move: str) -> str:
    cells = {cell.name: cell for cell in scene.cells}
    if not gesture.target:
        return f"{gesture.label or move}."
    target = cells[gesture.target]
    if gesture.origin and gesture.either_way:
        return f"Cover {gesture.origin} and {target.name}."
    if gesture.origin:
        piece = cells[gesture.origin].piece
        if piece and cells[gesture.origin].ground is Ground.POCKET:
            return f"Drop a {piece.name} on {target.name}."
        words = f"Move your {piece.name if piece else 'piece'} from {gesture.origin}"
        promotion = f", and make it a {gesture.piece.name}" if gesture.piece else ""
        return f"{words} to {target.name}{promotion}."
    if target.ground is Ground.PIT:
        return f"Pick up the stones in your pit {target.label}."
    if target.ground is Ground.HOLE and target.x in scene.column_labels:
        return f"Drop your piece into column {scene.column_labels[target.x]}."
    if target.ground is Ground.EDGE and gesture.shortcuts:
        return "Draw the line from {} to {}.".format(*gesture.shortcuts[0])
    if target.piece and target.y in scene.row_labels:
        return f"Take {1 + len(gesture.route)} from row {scene.row_labels[target.y]}."
    return f"Play on {target.name}."


def _prospect(coaching: Coaching, position: Position, hint: Hint) -> str:
    if position.rules.is_solitaire:
        return ""
    if (result := position.play(hint.move).result) and result.winner == position.mover:
        return "That wins the game!"
    if hint.proved:
        return {
            "win": "Keep finding good moves, and you will win.",
            "draw": "It keeps the game level.",
        }.get(hint.proved.value, "You need a slip from the other side, so make it work hard.")
    if hint.score is None:
        return ""
    share = coaching.expected_score(coaching.game.knowledge.from_reported(position, hint.score))
    if share <= 1 - _AHEAD:
        return "You are behind, and this is your best chance."
    return "You are ahead." if share >= _AHEAD else "The game is about even."
