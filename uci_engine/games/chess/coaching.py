"""What a review says of chess: mates, material, phases and the names of openings."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from movegen.games.chess.play import FIFTY_MOVES
from movegen.position import Position
from uci_engine.coach.coaching import Coaching, Reason, positions_along
from uci_engine.coach.results import Phase
from uci_engine.games.chess.opening_names import opening_at

_PIECES = {
    "q": ("queen", 9),
    "r": ("rook", 5),
    "b": ("bishop", 3),
    "n": ("knight", 3),
    "p": ("pawn", 1),
}
_NUMBERS = {2: "two", 3: "three", 4: "four"}
_FAMILY = re.compile(
    r"^(.*?(Defense|Opening|Game|Attack|System|Gambit)( Accepted| Declined)?+)(?= )"
)
_POSSESSIVE = re.compile(r"\b(King|Queen|Bishop|Petrov|Alekhine|Bird|Owen)s\b")
_ENDGAME_PIECES = 6
"""At most, not counting kings and pawns."""
_OPENING_PIECES, _OPENING_MOVES = 11, 10
_FOLLOWED_PLIES = 11
_PIECE_PLIES, _PAWN_PLIES = 8, 5
"""Material that goes later than this is no longer the plain result of the first move."""
_DIRECT_PLIES = 4
"""The move, a reply that threatens, an answer, and the capture."""


class ChessCoaching(Coaching):
    odds_score = 270
    quiet_plies_to_draw = FIFTY_MOVES

    def forced_win(self, moves: int | None) -> str:
        return f"mate in {moves}" if moves else "a forced mate"

    def phase(self, position: Position) -> Phase:
        pieces = sum(count for piece, count in _men(position).items() if piece not in "KPkp")
        if pieces <= _ENDGAME_PIECES:
            return "endgame"
        is_early = self.notation.first_move_number(position) <= _OPENING_MOVES
        return "opening" if is_early and pieces >= _OPENING_PIECES else "middlegame"

    def is_book(self, position: Position) -> bool:
        return opening_at(str(position)) is not None

    def opening(self, positions: Sequence[Position], tags: Mapping[str, str]) -> str:
        names = (opening_at(str(position)) for position in reversed(positions))
        tagged = super().opening(positions, tags) or _name_in_address(tags.get("ECOUrl", ""))
        return tagged or next(filter(None, names), "")

    def explain(
        self, position: Position, played: Sequence[str], best: Sequence[str]
    ) -> Reason | None:
        mover = position.mover
        lost, bound_to_go = (_lasting_gain(position, line, 1 - mover) for line in (played, best))
        won, to_be_won = (_lasting_gain(position, line, mover) for line in (played, best))
        loss, miss = lost.value - bound_to_go.value, to_be_won.value - won.value
        if loss > 0 and loss >= miss:
            after = position.play(played[0])
            # A quiet reply may have nothing to do with the capture that follows it.
            is_check = bool(played[1:]) and after.play(played[1]).state.threatened
            is_direct = lost.begins <= (_DIRECT_PLIES if is_check else 2) and not lost.promotes
            shown = self.spell(after, played[1 : 2 if is_direct else lost.plies])
            if lost.promotes:
                return Reason(f"lets a pawn promote after {shown}", "lets a pawn promote")
            is_hung = lost.begins == 2
            kind = "leaves material to be taken" if is_hung else "loses material to a tactic"
            return Reason(f"loses {lost.words} {'to' if is_direct else 'after'} {shown}", kind)
        if miss > 0 and to_be_won.begins <= _DIRECT_PLIES + (to_be_won.value > 1):
            gain = f"{'takes' if to_be_won.plies == 1 else 'wins'} {to_be_won.words}"
            gain = "promotes a pawn" if to_be_won.promotes else gain
            text = f"misses {self.spell(position, best[:1])}, which {gain}"
            return Reason(text, "misses a gain of material")
        return None


class _Gain(NamedTuple):
    value: int = 0
    """In pawns."""
    words: str = ""
    begins: int = 0
    """The ply at which the player first takes something."""
    plies: int = 0
    """The ply at which the exchange is over."""
    promotes: bool = False


def _lasting_gain(position: Position, line: Sequence[str], player: int) -> _Gain:
    """The material that a player soon gains along a line, and keeps to within a pawn."""
    positions = positions_along(position, line[:_FOLLOWED_PLIES])
    men = [_men(each) for each in positions]
    leads = [_lead(each, player) - _lead(men[0], player) for each in men]
    calm = [
        ply
        for ply, each in enumerate(positions[1:], 1)
        if each.result or (men[ply + 1 : ply + 2] == [men[ply]] and not each.state.threatened)
    ]
    early = {
        ply: leads[ply]
        for ply in calm
        if ply <= (_PIECE_PLIES if leads[ply] > 1 else _PAWN_PLIES)
        and all(leads[later] >= max(1, leads[ply] - 1) for later in calm if later >= ply)
    }
    if not early:
        return _Gain()
    # A pawn that falls later adds nothing to the lesson.
    ply = min(ply for ply, value in early.items() if value >= max(early.values()) - 1)
    begins = next(at for at in range(1, ply + 1) if leads[at] > leads[at - 1])
    promotes = any(piece.islower() == player for piece in men[ply] - men[0])
    return _Gain(early[ply], _trade(men[0], men[ply], player), begins, ply, promotes)


def _trade(before: Counter[str], after: Counter[str], player: int) -> str:
    """Such as "a rook for a bishop". Like is set against like, and a knight against a bishop."""
    own, other = (str.lower, str.upper) if player else (str.upper, str.lower)
    change = {
        piece: after[own(piece)] - before[own(piece)] - after[other(piece)] + before[other(piece)]
        for piece in _PIECES
    }
    if change["b"] * change["n"] < 0:
        larger = max("bn", key=lambda piece: abs(change[piece]))
        change |= {"b": 0, "n": 0, larger: change["b"] + change["n"]}
    gained, given = (
        " and ".join(_pieces(piece, sign * n) for piece, n in change.items() if sign * n > 0)
        for sign in (1, -1)
    )
    return f"{gained} for {given}" if given else gained


def _pieces(piece: str, count: int) -> str:
    name = _PIECES[piece][0]
    return f"a {name}" if count == 1 else f"{_NUMBERS.get(count, count)} {name}s"


def _men(position: Position) -> Counter[str]:
    """By their letters in FEN."""
    return Counter(filter(str.isalpha, str(position).split()[0]))


def _lead(men: Counter[str], player: int) -> int:
    white = sum(value * (men[piece.upper()] - men[piece]) for piece, (_, value) in _PIECES.items())
    return -white if player else white


def _name_in_address(address: str) -> str:
    """chess.com names an opening only by the address of its page, which ends in some moves."""
    page = unquote(address.partition("/openings/")[2])
    name = re.split(r"-?\d+\.|\.\.\.", page)[0].replace("-", " ").removesuffix(" with").strip()
    return _FAMILY.sub(r"\1:", _POSSESSIVE.sub(r"\1's", name))
