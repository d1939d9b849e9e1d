"""Level openings for a game that has no book.

A random opening can decide a game, and then each engine wins it once and the pair tells nothing.
"""

import random

from movegen.contract import MoveList
from movegen.errors import InputError
from movegen.position import Position
from search.limits import Limits
from uci_engine.catalogue.registry import Game
from uci_engine.engine.engine import Engine
from uci_engine.tournament.records import Opening

_CANDIDATES_FOR_EACH = 16
_MOST_CANDIDATES = 8000
_TRIES_FOR_EACH = 4
_NODES = 10_000


def balanced_openings(game: str, count: int, plies: int, seed: int) -> list[Opening]:
    """Up to `count` different ones: of some random lines, those that a short search finds nearest
    to level. The same seed gives the same openings."""
    engine, dice = Engine(game), random.Random(seed)
    engine.set_option("Hash", 1)
    wanted = min(count * _CANDIDATES_FOR_EACH, _MOST_CANDIDATES)
    leads: dict[Position, tuple[int, Opening]] = {}
    for _ in range(wanted * _TRIES_FOR_EACH):
        moves = random_line(engine.game, plies, dice, free_plies=1)
        position = engine.game.position().play(*moves)
        if len(moves) == plies and position not in leads:
            engine.new_game()
            engine.position = position
            score = engine.search(Limits(nodes=_NODES)).score
            lead = abs(engine.game.knowledge.from_reported(position, score))
            leads[position] = lead, Opening(None, tuple(moves))
        if len(leads) == wanted:
            break
    if not leads:
        raise InputError(f"{game} is over within {plies} random moves; ask for fewer --plies")
    ranked = sorted(leads.values(), key=lambda entry: entry[0])
    openings = [opening for _, opening in ranked[: min(count, -(-len(ranked) // 2))]]
    dice.shuffle(openings)
    return openings


def random_line(game: Game, plies: int, dice: random.Random, free_plies: int = 0) -> list[str]:
    """Short of ending the game, and after `free_plies` among the moves that its knowledge would
    consider. In gomoku that is only the centre at first, from which Black nearly always wins."""
    position, line = game.position(), list[str]()
    listing, listed = game.knowledge.quiet_moves or game.rules.legal_moves, MoveList.new()
    while len(line) < plies and position.codes:
        choices = listed.moves[: listing(position.state, listed)].tolist() or position.codes
        move = dice.choice(position.codes if len(line) < free_plies else choices)
        following = position.after(move)
        if following.result:
            break
        line.append(position.move_text(move))
        position = following
    return line
