"""What the coach knows of one game beyond its rules. A game's manifest may name a subclass."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, ClassVar, NamedTuple, TypeAlias

from eval.knowledge import MAX_EVALUATION
from eval.scales import ReportedScore, SearchScore
from movegen.position import Position
from movegen.rules import Rules
from search.scores import MATE, SLOWEST_MATE, WON
from search.solver import MoveValue
from uci_engine.catalogue.manifest import resolve
from uci_engine.catalogue.registry import Game
from uci_engine.coach.results import Highlight, Phase, Phrase
from uci_engine.coach.variation import Idea, Variation
from uci_engine.formats.notation import notation_of

_TRIAL_GAMES, _TRIAL_PLIES = 20, 200

Words: TypeAlias = str | Sequence[Phrase]
"""Plain words, or moves from `Variation.quote`."""


Rivals: TypeAlias = Callable[[bool], Sequence[Variation]]
"""Searches for the lines that may well be played in place of one; thoroughly, if given True."""


class Reason(NamedTuple):
    text: str
    """What the move does: "loses a knight to Qa4+"."""
    kind: str = ""
    """The same without the particulars, so that a player's errors can be counted."""
    themes: tuple[str, ...] = ()
    missed: bool = False
    material: int = 0
    highlights: tuple[Highlight, ...] = ()
    phrases: tuple[Phrase, ...] = ()
    """`text` in parts, if it quotes moves. `MoveReview` describes these last five."""


def worded(kind: str, *words: Words, idea: Idea | None = None, **fields: Any) -> Reason:
    """A reason whose quoted moves can be played. `fields` are others of `Reason`."""
    phrases = phrased(*words)
    reason = Reason("".join(it.text for it in phrases), kind, phrases=phrases, **fields)
    return reason._replace(themes=idea.themes) if idea else reason


def phrased(*words: Words) -> tuple[Phrase, ...]:
    """Plain words that stand together become one phrase."""
    phrases: list[Phrase] = []
    for part in filter(None, words):
        for phrase in [Phrase(part)] if isinstance(part, str) else part:
            if phrases and not (phrases[-1].moves or phrase.moves):
                phrase = Phrase(phrases.pop().text + phrase.text)
            phrases.append(phrase)
    return tuple(phrases)


class Coaching:
    """The defaults suit any game, and give only the reasons that its result shows."""

    odds_score: ClassVar[float] = 270
    """The engine's score at which one person beats another by e to 1, or 73 points in 100. Nothing
    else ties the grades to the scale of the evaluation."""
    point: ClassVar[tuple[str, str]] = ("point", "points")
    """What a game that keeps a score counts."""
    large_margin: ClassVar[int] = 6
    """A move that keeps the result and costs this many points is an inaccuracy."""
    quiet_plies_to_draw: ClassVar[float] = math.inf
    """Under a rule such as that of fifty moves."""
    followed_plies: ClassVar[int] = 8
    """The lines that `explain` is given are longer than this, unless the game ends."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.notation = notation_of(game)

    def expected_score(self, score: SearchScore) -> float:
        """What a person with this score of the engine's can expect against another, from 0 to 1."""
        return (1 + math.tanh(score / (2 * self.odds_score))) / 2

    def lead(self, score: int) -> float:
        """In a game that keeps a score, the final lead that the engine's score foresees."""
        if abs(score) >= WON:
            return math.copysign(abs(score) - WON, score)
        return score / self.game.knowledge.point

    def moves_in(self, plies: int) -> int:
        """How many of a line's plies its first player makes. Without `counts_moves`, a guess."""
        return plies if self.game.rules.is_solitaire else (plies + 1) // 2

    @property
    def counts_moves(self) -> bool:
        """Whether a number of plies tells each player's moves. With extra turns it does not."""
        return self.game.rules.is_solitaire or _alternates(self.game.rules)

    def mate(self, score: int) -> int | None:
        """The moves to the end that a search's score foresees; negative if the mover loses."""
        if abs(score) < SLOWEST_MATE:
            return None
        return self.moves_in(MATE - abs(score)) * (1 if score > 0 else -1)

    def plies_left(self, position: Position) -> float:
        """How long the game is sure to be let run, before a count of moves can draw it."""
        return self.quiet_plies_to_draw - int(position.state.reversible_plies)

    def holds(self, position: Position, proved: MoveValue) -> bool:
        """Whether a value is sure to stand under the rules that the solver ignores after the first
        move. They only make draws, so a draw always does."""
        if proved.value not in ("win", "loss") or not proved.move:
            return proved.is_proved
        plies = proved.plies or math.inf
        if proved.value == "win":
            position, plies = position.play(proved.move), plies - 1
        # Best play repeats nothing, so it can only run into a position that has stood twice.
        keys = (*position.earlier_keys, position.state.key)
        has_repeated = len(set(keys)) < len(keys)
        return plies <= 1 or (plies <= self.plies_left(position) and not has_repeated)

    def score_text(self, score: ReportedScore, mate: int | None = None) -> str:
        """Such as `+0.31` or `-M4`. In a game that keeps a score it counts points: `+2.5`."""
        sign = "+" if (mate or score) > 0 else "-"
        if mate is not None:
            return f"{sign}M{abs(self.mate(score) or mate)}"
        if self.game.rules.scored:
            return f"{self.lead(score):+z.1f}"
        return f"{score / 100:+.2f}" if abs(score) <= MAX_EVALUATION else f"{sign}win"

    def forced_win(self, moves: int | None) -> str:
        """What a player may allow or miss. `moves` is None if the length is not known."""
        is_counted = moves and self.counts_moves
        return f"a win in {counted(moves or 0, 'move')}" if is_counted else "a forced win"

    def phase(self, position: Position) -> Phase | None:
        """None if a position does not show it. Each phase is then a third of the game."""
        return None

    def is_book(self, position: Position) -> bool:
        """Whether a well-known opening reaches this position."""
        return False

    def opening(self, positions: Sequence[Position], tags: Mapping[str, str]) -> str:
        """The name of a game's opening, or nothing."""
        return ": ".join(name for tag in ("Opening", "Variation") if (name := known(tags, tag)))

    def explain(
        self, position: Position, played: Sequence[str], best: Sequence[str]
    ) -> Reason | None:
        """Why one line of play from the position is worse than the other, if the board shows it."""
        return None

    def checked(
        self, reason: Reason, played: Variation, best: Variation, rivals: Rivals, is_decided: bool
    ) -> Reason | None:
        """As much of a claim about material as the rivals of the line that it is about show too.
        `is_decided` says whether the game was as good as over before the move."""
        return reason

    def observe(
        self, position: Position, played: Sequence[str], best: Sequence[str], loss: float
    ) -> Reason | None:
        """A lesser reason, where neither `explain` nor a proof gives one. It claims no material.
        `loss` is the expected score that has to be accounted for."""
        return None

    def winning_idea(self, line: Variation, player: int) -> Idea | None:
        """How the player wins along a line that is a forced win."""
        return None

    def gaining_idea(self, line: Variation, player: int) -> Idea | None:
        """How the player gains something along any other line."""
        return None

    def follow(self, position: Position, moves: Sequence[str]) -> Variation:
        return Variation(self.notation, position, moves)

    def points(self, number: int) -> str:
        return f"{number} {self.point[number != 1]}"

    def spell(self, position: Position, moves: Sequence[str]) -> str:
        return " ".join(self.notation.spell(position, moves))


class TallyCoaching(Coaching):
    """For a game in which points, once won, are kept."""

    least_gift: ClassVar[int] = 1
    """Fewer points than this change hands in the ordinary course of play."""

    def explain(
        self, position: Position, played: Sequence[str], best: Sequence[str]
    ) -> Reason | None:
        taken, given = _first_turns(position, played)
        could_take, must_give = _first_turns(position, best)
        if given - must_give >= self.least_gift and given - taken > must_give - could_take:
            reply = self.follow(position, played[:2]).drawn(None, False)
            text, kind = f"gives away {self.points(given)}", f"gives away {self.point[1]}"
            return Reason(text, kind, highlights=reply)
        if could_take - taken >= self.least_gift:
            text = f"passes up {self.points(could_take - taken)}"
            return Reason(text, f"passes up {self.point[1]}", missed=True)
        return None


def _first_turns(position: Position, line: Sequence[str]) -> tuple[int, int]:
    """The points that the mover wins in this turn, and the opponent in the next."""
    mover, positions = position.mover, positions_along(position, line)
    turns = accumulate(a.mover != b.mover for a, b in pairwise(positions))
    end = next((at for at, turn in enumerate(turns, 1) if turn == 2), -1)
    before, after = (
        at.rules.scene(at.state).tallies or (0, 0) for at in (position, positions[end])
    )
    return after[mover] - before[mover], after[1 - mover] - before[1 - mover]


@lru_cache(maxsize=64)
def _alternates(rules: Rules[Any]) -> bool:
    """A game's rules do not say whether it has extra turns, so some random games are asked."""
    chance = random.Random(0)
    for _ in range(_TRIAL_GAMES):
        position = Position.start(rules)
        for _ in range(_TRIAL_PLIES):
            if position.result:
                break
            before, position = position, position.after(chance.choice(position.codes))
            if position.mover == before.mover and not position.result:
                return False
    return True


def coaching_of(game: Game) -> Coaching:
    coaching: Coaching = resolve(game.manifest.coaching or Coaching)(game)
    return coaching


def positions_along(start: Position, moves: Sequence[str]) -> list[Position]:
    """The start, and the position after each move."""
    return list(accumulate(moves, Position.play, initial=start))


def known(tags: Mapping[str, str], name: str) -> str:
    """A tag's value, or nothing where it is only question marks."""
    value = tags.get(name, "").strip()
    return value if value.strip("?.-") else ""


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
