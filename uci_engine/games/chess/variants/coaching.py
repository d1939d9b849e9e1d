"""What a review says of each variant: its own aim, and those of chess's ideas that hold in it."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import ClassVar

from movegen.games.chess.board import BLACK, KING, QUEEN, ROOK, WHITE
from movegen.games.chess.geometry import SQUARE_NAMES
from uci_engine.coach.coaching import Coaching, Reason, worded
from uci_engine.coach.material import Gain, Men
from uci_engine.coach.variation import Idea, Variation
from uci_engine.games.chess.coaching import ChessFamilyCoaching
from uci_engine.games.chess.lessons import change, threat
from uci_engine.games.chess.positional import (
    CENTRE,
    KING_SAFETY,
    PASSED_PAWNS,
    STRUCTURE,
    Extent,
    Feature,
)
from uci_engine.games.chess.survey import Survey, ends_of, is_mate, names_of, rank_of, squares_of

_QUOTED_PLIES = 8
_HILL_IN_REACH = 2
"""Steps."""
_LONG_RUN = 2
"""Of forced captures."""


def _nearness_to_hill(board: Survey, colour: int) -> Extent:
    king = board.king(1 - colour)
    steps = min(max(abs((king & 7) - (it & 7)), abs((king >> 3) - (it >> 3))) for it in CENTRE)
    return {king: _HILL_IN_REACH + 1 - steps} if steps <= _HILL_IN_REACH else {}


def _checks_taken(board: Survey, colour: int) -> Extent:
    return {board.king(colour): 3 - int(board.position.state.checks_left[1 - colour])}


def _headway(board: Survey, colour: int) -> Extent:
    king = board.king(1 - colour)
    return {king: king >> 3}


def _behind_the_horde(board: Survey, colour: int) -> Extent:
    heavy = board.pieces(QUEEN, BLACK) + board.pieces(ROOK, BLACK)
    return {it: 1 for it in heavy if colour == WHITE and rank_of(it, WHITE) <= 1}


class CrazyhouseCoaching(ChessFamilyCoaching):
    """A drop can mend any weakness of the pawns, so only the king's safety lasts."""

    quiet_plies_to_draw = math.inf
    major_features, minor_features = KING_SAFETY, ()

    def men_along(self, line: Variation) -> list[Men]:
        """A piece is lost when it is taken, and dropping one wins nothing."""
        men, dropped = super().men_along(line), (Counter[str](), Counter[str]())
        for ply in range(1, len(men)):
            origin, target = ends_of(line.code(ply))
            if origin == target:
                board = Survey(line.positions[ply])
                dropped[board.colour(target)][board.name(target)] += 1
            for own, more in zip(men[ply], dropped, strict=True):
                own.subtract(more)
        return men


class _AimCoaching(ChessFamilyCoaching):
    """For a variant that can be won otherwise than by mate."""

    theme: ClassVar[str]
    aim: ClassVar[str]
    """What may be threatened."""
    reached: ClassVar[str]
    """What a line does that ends so."""
    progress: ClassVar[tuple[Feature, ...]] = ()
    """Towards the aim."""

    def forced_win(self, moves: int | None) -> str:
        return Coaching.forced_win(self, moves)

    def winning_idea(self, line: Variation, player: int) -> Idea | None:
        end = line.positions[-1]
        if not end.result or end.result.winner != player:
            return None
        if is_mate(end):
            return super().winning_idea(line, player)
        if not end.state.over:
            return None
        is_short = 1 < len(line) <= _QUOTED_PLIES
        return Idea(self.theme, len(line), f"which {self.reached}" if is_short else "")

    def gaining_idea(self, line: Variation, player: int) -> Idea | None:
        return super().gaining_idea(line, player) or self.winning_threat(line, 1)

    def lessons(self, played: Variation, best: Variation, loss: float) -> Iterator[Reason | None]:
        yield threat(self.winning_threat, played, best)
        yield change(self.progress, played, best)
        yield threat(self.winning_threat, played, best, 2)
        yield from self.chess_lessons(played, best, loss)

    def chess_lessons(
        self, played: Variation, best: Variation, loss: float
    ) -> Iterator[Reason | None]:
        return super().lessons(played, best, loss)

    def winning_threat(self, line: Variation, ply: int) -> Idea | None:
        """The player of that ply would reach the aim with another move."""
        if line.positions[ply].result or not (passed := Survey(line.positions[ply]).passed):
            return None
        for move in passed.position.codes:
            end = passed.position.after(move)
            if end.state.over and end.result and end.result.winner == passed.mover:
                arrows = [names_of(*ends_of(move))]
                return Idea(self.theme, ply, f"a threat to {self.aim}", arrows=arrows)
        return None


class KingOfTheHillCoaching(_AimCoaching):
    """A king that comes out may be on its way to win, so nothing is said of its shelter."""

    theme, aim, reached = "the hill", "step on to the hill", "takes the king to the hill"
    progress = (Feature(theme, _nearness_to_hill, "lets {them}'s king near the hill, on {square}"),)
    major_features = STRUCTURE


class ThreeCheckCoaching(_AimCoaching):
    theme, aim, reached = "checks", "give the third check", "gives the third check"
    progress = (Feature(theme, _checks_taken, "gives {them} one of the three checks"),)


class HordeCoaching(_AimCoaching):
    """White has no king, and its pawns are doubled from the start."""

    theme, aim, reached = "last pawn", "take the last of the horde", "takes the last of the horde"
    major_features = (
        *PASSED_PAWNS,
        Feature(
            "active piece", _behind_the_horde, "lets Black's {piece} in at the back, on {square}"
        ),
    )
    minor_features = ()


class _OtherCapturesCoaching(_AimCoaching):
    """For a variant in which a piece that attacks or defends may not be able to capture, or not
    want to. None of chess's tactics is then sure to be what it seems."""

    def tactic(self, line: Variation, player: int, gain: Gain) -> Idea | None:
        return None

    def gaining_idea(self, line: Variation, player: int) -> Idea | None:
        gain = self.gain(line, player)
        return (self.tactic(line, player, gain) if gain.value else None) or self.winning_threat(
            line, 1
        )

    def chess_lessons(
        self, played: Variation, best: Variation, loss: float
    ) -> Iterator[Reason | None]:
        return iter(())


class RacingKingsCoaching(_OtherCapturesCoaching):
    theme, aim, reached = "the race", "reach the far row", "wins the race"
    progress = (Feature(theme, _headway, "lets {them}'s king run on to {square}"),)


class AtomicCoaching(_OtherCapturesCoaching):
    theme, aim, reached = "explosion", "blow up the king", "blows up the king"

    def tactic(self, line: Variation, player: int, gain: Gain) -> Idea | None:
        """A piece goes to save the king, or in a blast beside it."""
        if gain.ends == 1 and line.positions[0].mover != player:
            rings = names_of(ends_of(line.code(1))[1])
            return Idea(self.theme, 1, cause="the piece that captures is blown up too", rings=rings)
        for ply in takewhile(lambda it: it <= gain.ends, line.plies_of(player)):
            if ply < gain.ends and (idea := self.winning_threat(line, ply)):
                return idea
            before, after = map(Survey, line.positions[ply - 1 : ply + 1])
            target = ends_of(line.code(ply))[1]
            blown = squares_of(before.sides[1 - player] & ~after.occupied & ~(1 << target))
            largest = max(
                (it for it in blown if before.kind(it) != KING), key=before.value, default=None
            )
            if largest is not None and before.value(largest) >= max(2, gain.value):
                cause = f"the blast on {SQUARE_NAMES[target]} takes {before.placed(largest)}"
                return Idea(self.theme, ply, cause=cause, rings=names_of(largest))
        return None


class AntichessCoaching(_OtherCapturesCoaching):
    """To lose a piece is no loss. What hurts is to be made to capture again and again."""

    values = {}  # noqa: RUF012
    theme, reached = "forced captures", "gives every piece away"

    def winning_threat(self, line: Variation, ply: int) -> Idea | None:
        """A player wins only by the opponent's move."""
        return None

    def lessons(self, played: Variation, best: Variation, loss: float) -> Iterator[Reason | None]:
        forced, imposed = _forced_captures(played, 3), _forced_captures(best, 2)
        if forced >= _LONG_RUN + _forced_captures(best, 3):
            walk = (
                f"walks into {forced} forced captures in a row after ",
                played.quote(2, 1 + 2 * forced),
            )
            drawn = played.drawn(None, False)
            yield worded(
                "walks into forced captures", *walk, themes=(self.theme,), highlights=drawn
            )
        if imposed >= _LONG_RUN + _forced_captures(played, 2):
            does = f", which forces {imposed} captures in a row after "
            words = "misses ", best.quote(1, 1), does, best.quote(2, 2 * imposed)
            yield worded("misses forced captures", *words, themes=(self.theme,), missed=True)


def _forced_captures(line: Variation, ply: int) -> int:
    """By one player, without a break from that ply on."""
    turns = line.positions[ply - 1 : len(line) : 2]
    return len([*takewhile(lambda position: position.state.threatened, turns)])
