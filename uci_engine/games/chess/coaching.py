"""What a review says of chess: mates, tactics, phases and the names of openings."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar
from urllib.parse import unquote

from movegen.games.chess.play import FIFTY_MOVES
from movegen.position import Position
from uci_engine.coach.coaching import Reason
from uci_engine.coach.material import Gain, MaterialCoaching, Men
from uci_engine.coach.results import Phase
from uci_engine.coach.variation import Idea, Variation
from uci_engine.games.chess.lessons import lessons
from uci_engine.games.chess.motifs import mating_idea, tactic_of
from uci_engine.games.chess.opening_names import opening_at
from uci_engine.games.chess.positional import MAJOR, MINOR, Feature
from uci_engine.games.chess.survey import NAMES, VALUES
from uci_engine.games.chess.threats import loose_capture, sharp_threat

_PIECE_VALUES = dict(reversed(list(zip(NAMES[:-1], VALUES, strict=False))))
"""In pawns, the queen first."""

_FAMILY = re.compile(
    r"^(.*?(Defense|Opening|Game|Attack|System|Gambit)( Accepted| Declined)?+)(?= )"
)
_POSSESSIVE = re.compile(r"\b(King|Queen|Bishop|Petrov|Alekhine|Bird|Owen)s\b")
_ENDGAME_PIECES = 6
"""At most, not counting kings and pawns."""
_OPENING_PIECES, _OPENING_MOVES = 11, 10


class ChessFamilyCoaching(MaterialCoaching):
    """What chess shares with its variants. Each of those takes back what is not true of it."""

    values = _PIECE_VALUES
    quiet_plies_to_draw: ClassVar[float] = FIFTY_MOVES
    major_features: ClassVar[Sequence[Feature]] = MAJOR
    minor_features: ClassVar[Sequence[Feature]] = MINOR

    def forced_win(self, moves: int | None) -> str:
        return f"mate in {moves}" if moves else "a forced mate"

    def phase(self, position: Position) -> Phase:
        pieces = sum(men[name] for men in self.men(position) for name in NAMES[1:-1])
        if pieces <= _ENDGAME_PIECES:
            return "endgame"
        is_early = self.notation.first_move_number(position) <= _OPENING_MOVES
        return "opening" if is_early and pieces >= _OPENING_PIECES else "middlegame"

    def men(self, position: Position) -> Men:
        kinds, sides = position.state.kinds.tolist(), position.state.sides.tolist()
        white, black = (
            Counter(
                {name: (kind & side).bit_count() for name, kind in zip(NAMES, kinds, strict=True)}
            )
            for side in sides
        )
        return white, black

    def observe(
        self, position: Position, played: Sequence[str], best: Sequence[str], loss: float
    ) -> Reason | None:
        ours, better = (self.follow(position, it[: self.followed_plies]) for it in (played, best))
        return next(filter(None, self.lessons(ours, better, loss)), None)

    def lessons(self, played: Variation, best: Variation, loss: float) -> Iterator[Reason | None]:
        return lessons(played, best, loss, self.major_features, self.minor_features)

    def tactic(self, line: Variation, player: int, gain: Gain) -> Idea | None:
        return tactic_of(line, player, gain)

    def gaining_idea(self, line: Variation, player: int) -> Idea | None:
        return super().gaining_idea(line, player) or sharp_threat(line, 1) or loose_capture(line, 1)

    def winning_idea(self, line: Variation, player: int) -> Idea | None:
        return mating_idea(line, player)


class ChessCoaching(ChessFamilyCoaching):
    def is_book(self, position: Position) -> bool:
        return opening_at(str(position)) is not None

    def opening(self, positions: Sequence[Position], tags: Mapping[str, str]) -> str:
        names = (opening_at(str(position)) for position in reversed(positions))
        tagged = super().opening(positions, tags) or _name_in_address(tags.get("ECOUrl", ""))
        return tagged or next(filter(None, names), "")


def _name_in_address(address: str) -> str:
    """chess.com names an opening only by the address of its page, which ends in some moves."""
    page = unquote(address.partition("/openings/")[2])
    name = re.split(r"-?\d+\.|\.\.\.", page)[0].replace("-", " ").removesuffix(" with").strip()
    return _FAMILY.sub(r"\1:", _POSSESSIVE.sub(r"\1's", name))
