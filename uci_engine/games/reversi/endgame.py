"""Who wins can be proved about two squares before the margin can."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from search.report import Info
from uci_engine.engine.early_proof import plays_its_best, prove_early
from uci_engine.engine.oracles import Query, Ranking

_SHARE = 0.6
_EMPTIES_IN_A_SECOND = 22.5
"""About the most from which the solver says who wins in that time."""
_WORK_PER_EMPTY = 2.7


class Endgame:
    def __init__(self, options: Mapping[str, Any], notice: Callable[[str], None]) -> None:
        """It has no options."""

    def consult(self, query: Query) -> Info | Ranking | None:
        if not plays_its_best(query) or (seconds := query.seconds(_SHARE)) <= 0:
            return None
        board = query.position.state
        empties = 64 - int(board.own | board.other).bit_count()
        reach = _EMPTIES_IN_A_SECOND + math.log(seconds, _WORK_PER_EMPTY)
        return prove_early(query, _SHARE) if empties <= reach else None
