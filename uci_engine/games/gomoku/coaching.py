"""In gomoku an initiative is easily let go, so people make less of a score than in other games."""

from uci_engine.coach.coaching import Coaching


class GomokuCoaching(Coaching):
    odds_score = 340
