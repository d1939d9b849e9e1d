"""Positions for the solver's tests."""

import random

from tests.playouts import game, random_game


def start(spec):
    return game(spec).position()


def endings(spec, plies_left, count):
    """Positions so many plies before the end of seeded random games, or from their start."""
    chance = random.Random(f"{spec} {plies_left}")
    games = (random_game(start(spec), chance) for _ in range(count))
    return [positions[max(0, len(positions) - 1 - plies_left)] for positions in games]


def filled(spec, plies, count):
    """Unfinished positions so many plies into games whose players avoid ending them."""
    chance, found = random.Random(f"{spec} {plies}"), []
    while len(found) < count:
        position = start(spec)
        for _ in range(plies):
            children = map(position.after, chance.sample(position.codes, len(position.codes)))
            calm = (child for child in children if not child.result and not _can_end(child))
            if not (position := next(calm, None)):
                break
        else:
            found.append(position)
    return found


def exhausted(spec, count):
    """Positions in which every move would leave the opponent something to take."""
    chance = random.Random(spec)
    for _ in range(count):
        calm = [start(spec)]
        while calm:
            position = chance.choice(calm)
            children = map(position.after, position.codes)
            calm = [child for child in children if not child.state.threatened]
        yield position


def _can_end(position):
    return any(position.after(code).state.over for code in position.codes)


def worths(solution):
    return {move.move: (move.value, move.plies, move.margin) for move in solution.moves}
