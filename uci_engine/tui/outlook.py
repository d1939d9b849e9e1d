"""Who is ahead, as the evaluation bar shows it: always from player 1's side."""

import math
from typing import NamedTuple

from movegen.position import Result
from uci_engine.coach import Hint
from uci_engine.tournament import Info

_CLEAR_LEAD = 400
"""The score that fills about three quarters of the bar."""


class Outlook(NamedTuple):
    share: float
    """From 0, lost, to 1, won."""
    label: str

    @classmethod
    def of_info(cls, info: Info, mover: int) -> "Outlook | None":
        if mover:
            info = info._replace(score=info.score and -info.score, mate=info.mate and -info.mate)
        if info.value is None:
            return None
        return cls((1 + math.tanh(info.value / (2 * _CLEAR_LEAD))) / 2, info.score_text)

    @classmethod
    def of_hint(cls, hint: Hint, mover: int) -> "Outlook | None":
        if hint.proved and hint.proved.is_proved:
            winners = {"win": mover, "loss": 1 - mover, "draw": None}
            return cls.of_result(Result(winners[hint.proved.value], "proved"))
        return cls.of_info(Info(score=hint.score), mover)

    @classmethod
    def of_result(cls, result: Result) -> "Outlook":
        return {0: cls(1, "1-0"), 1: cls(0, "0-1"), None: cls(0.5, "½-½")}[result.winner]
