"""What a game's rules show of how it ends, for a game whose hints do not say."""

import ast
import inspect
import random
import textwrap
from functools import cache

from movegen.jit import Kernel
from movegen.jit.functions import Routine, reachable
from movegen.position import Position

_SAMPLED_GAMES = 8


@cache
def may_set(play: Kernel, field: str) -> bool:
    """Whether playing a move can put anything but 0 in this field of the header.

    The source is read, since random games could miss a rule that seldom applies.
    """
    naming = (each for each in reachable([play]) if field in each.function.__code__.co_names)
    return any(_sets(function, field) for function in naming)


def lasts_beyond(start: Position, plies: int) -> bool:
    """Whether any of a few random games from here is longer than this."""
    chance = random.Random(0)
    for _ in range(_SAMPLED_GAMES):
        position = start
        for _ in range(plies):
            if position.result:
                break
            position = position.after(chance.choice(position.codes))
        if not position.result:
            return True
    return False


def _sets(function: Routine, field: str) -> bool:
    try:
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function.function)))))
    except (OSError, SyntaxError):
        return True
    cleared = [
        target
        for node in nodes
        if isinstance(node, ast.Assign)
        and isinstance(node.value, ast.Constant)
        and not node.value.value
        for target in node.targets
    ]
    return any(
        isinstance(node, ast.Attribute)
        and node.attr == field
        and isinstance(node.ctx, ast.Store)
        and node not in cleared
        for node in nodes
    )
