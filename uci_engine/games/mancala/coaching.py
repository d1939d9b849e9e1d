"""Reviews of mancala count the stones that reach each store."""

import math

from eval.games.mancala.knowledge import MAJORITY
from search.scores import WON
from uci_engine.coach.coaching import TallyCoaching


class MancalaCoaching(TallyCoaching):
    odds_score = 170
    point = ("stone", "stones")
    least_gift = 3

    def lead(self, score: int) -> float:
        bonus = MAJORITY if MAJORITY < abs(score) < WON else 0
        return super().lead(score - int(math.copysign(bonus, score)))
