"""Plain minimax to the end of the game, as a judge of what a game's knowledge claims."""

import random

from tests.playouts import game, listed, random_game


def late_positions(spec, count, is_wanted):
    """The first unfinished position that `is_wanted` in each of some random games."""
    chance, found = random.Random(spec), []
    while len(found) < count:
        positions = random_game(game(spec).position(), chance)
        found += [each for each in positions if each.codes and is_wanted(each)][:1]
    return found


def considered(spec, position):
    """The text of each move that the knowledge lists."""
    return {position.move_text(move) for move in listed(game(spec).knowledge.quiet_moves, position)}


class Minimax:
    """Exact values for the mover, over every legal move."""

    def __init__(self):
        self.known = {}

    def value(self, position):
        key = position.state.key
        if key not in self.known:
            values = [self.value_of(position, move) for move in position.codes]
            self.known[key] = position, max(values or [position.rules.outcome(position.state)])
        return self.known[key][1]

    def value_of(self, position, move):
        child = position.after(move)
        return self.value(child) if child.mover == position.mover else -self.value(child)

    def check_listed_moves(self, knowledge):
        """In every position seen so far, one of the best moves is listed."""
        for position, value in list(self.known.values()):
            if position.codes:
                moves = listed(knowledge.quiet_moves, position)
                assert max(self.value_of(position, move) for move in moves) == value, position
