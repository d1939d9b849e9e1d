"""Perfect play from the empty board: the opening table, and the solver wherever that ends."""

from collections.abc import Callable, Mapping
from typing import Any

from movegen.errors import FileError
from search.report import Info
from search.scores import WON
from uci_engine.engine.early_proof import plays_its_best, prove_early
from uci_engine.engine.oracles import Query, Ranking
from uci_engine.games.connect4.table import BUILT_IN_TABLE, look_up, read_table

_SCORES = {"win": WON, "draw": 0, "loss": -WON}
_SHARE = 0.7


class PerfectPlay:
    def __init__(self, options: Mapping[str, Any], notice: Callable[[str], None]) -> None:
        try:
            self._table = read_table(BUILT_IN_TABLE)
        except FileError as error:
            self._table = {}
            notice(f"playing on without the opening table: {error}")

    def consult(self, query: Query) -> Info | Ranking | None:
        if not plays_its_best(query):
            return None
        entry = look_up(self._table, query.position)
        if entry and entry.move in map(query.position.move_text, query.codes):
            score, seconds = _SCORES[entry.value], query.control.elapsed
            return Info(score=score, pv=(entry.move,), depth=1, seconds=seconds)
        return prove_early(query, _SHARE)
