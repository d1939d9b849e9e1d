"""Rating an engine on a ladder of opponents of known strengths: whom to play next."""

from dataclasses import dataclass

from uci_engine.tournament import Standings
from uci_engine.tournament.performance import Rating as Rating
from uci_engine.tournament.performance import Sample as Sample
from uci_engine.tournament.performance import fit_rating as fit_rating

# One lucky pair at the top of the range should not send the engine on to the anchors.
_GAMES_AT_THE_TOP = 4


@dataclass(frozen=True)
class Ladder:
    """Opponents by their index in the tournament: Stockfish's rungs, and any rated anchors."""

    rungs: dict[int, float]
    anchors: dict[int, float]
    first_guess: float

    @property
    def bottom(self) -> float:
        return min(self.rungs.values())

    @property
    def top(self) -> float:
        return max(self.rungs.values())

    def next_opponent(self, standings: Standings) -> int:
        """Whoever is nearest to the engine's strength: an even game tells the most."""
        field = self.anchors if self.anchors and self.is_past_the_top(standings) else self.rungs
        guess = self._guess(standings)
        return min(field, key=lambda opponent: abs(field[opponent] - guess))

    def is_past_the_top(self, standings: Standings) -> bool:
        highest = max(self.rungs, key=self.rungs.__getitem__)
        tested = standings.between(0, highest).games >= _GAMES_AT_THE_TOP
        return tested and self._guess(standings) > self.top

    def _guess(self, standings: Standings) -> float:
        # One imagined draw keeps a run of wins from sending the guess to infinity.
        imagined = Sample(self.first_guess, 0.5, 1)
        guess = fit_rating([imagined, *samples_of(standings, self.rungs | self.anchors)]).value
        assert guess is not None
        return guess


def samples_of(standings: Standings, ratings: dict[int, float]) -> list[Sample]:
    """The first engine's results against those of `ratings` whom it has met."""
    tallies = ((rating, standings.between(0, opponent)) for opponent, rating in ratings.items())
    return [Sample(rating, tally.points, tally.games) for rating, tally in tallies if tally.games]
