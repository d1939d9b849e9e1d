from movegen.games.halma import PLY_LIMIT
from movegen.position import Position
from uci_engine.coach.coaching import Coaching


class HalmaCoaching(Coaching):
    def plies_left(self, position: Position) -> float:
        return PLY_LIMIT - int(position.state.plies)
