"""How long an open library takes to answer. No question is asked twice."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate

from movegen.position import Position
from uci_engine.catalogue.registry import load_game
from uci_engine.library import Filter, Library, explore, player_report, search
from uci_engine.library.indexing import EARLY_PLIES
from uci_engine.library.scoresheet import Scoresheet
from uci_engine.library.seats import HUMAN
from uci_engine.table.state import State
from uci_engine.tournament.balance import random_line

_PLIES = 80
_GAMES = 12
"""That are taken at random, for their positions and players."""


def timed_questions(library: Library) -> Iterator[tuple[str, list[tuple[float, float]]]]:
    """Each kind, with the wall time and the processor time of every try."""
    chance, start = random.Random(1), load_game("chess").position()
    total = search(library, limit=0).total
    picked = (search(library, offset=chance.randrange(total), limit=1) for _ in range(_GAMES))
    entries = [page.entries[0] for page in picked]
    lines = [
        list(accumulate(library.record(entry.id).main_line, Position.play, initial=start))
        for entry in entries
    ]
    players = [entry.players[0] for entry in entries]
    early = dict.fromkeys(position for line in lines for position in line[: EARLY_PLIES + 1])
    late = [position for line in lines for position in line[EARLY_PLIES + 1 :: 3]]
    by_tags = [Filter(words=f"{entry.players[1]} {entry.date[:4]}") for entry in entries]
    by_tags += [Filter(tags={"ECO": f"B{code}"}) for code in range(10)]
    # What the first question of a kind reads into memory is not counted here.
    explore(library, Filter(player="nobody at all"))
    explore(library)
    search(library, Filter(words="game"))

    kinds: dict[str, list[Callable[[], object]]] = {
        "Explorer, first 20 plies": [partial(explore, library, position=it) for it in early],
        "Explorer, any later position": [partial(explore, library, position=it) for it in late],
        "Explorer, for a new player": [
            partial(explore, library, Filter(player=player), line[index % 4])
            for index, (player, line) in enumerate(zip(players, lines, strict=True))
        ],
        "A page of a search by tags": [partial(search, library, it) for it in by_tags],
        "A player's report": [
            partial(player_report, library, Filter(player=player)) for player in players[:3]
        ],
        "A search by material": [partial(search, library, Filter(material="KRP v KR"))],
        f"Opening a game of {_PLIES} plies": [
            partial(State, _random_game(chance)) for _ in range(_GAMES)
        ],
    }
    for name, questions in kinds.items():
        yield name, list(map(_timed, questions))


def _random_game(chance: random.Random) -> Scoresheet:
    game, moves = load_game("chess"), list[str]()
    while len(moves) < _PLIES:
        moves = random_line(game, _PLIES, chance, free_plies=_PLIES)
    return State.new(game, (HUMAN, HUMAN), moves=moves).sheet


def _timed(question: Callable[[], object]) -> tuple[float, float]:
    wall, processor = time.perf_counter(), time.process_time()
    question()
    return time.perf_counter() - wall, time.process_time() - processor
