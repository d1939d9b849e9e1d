"""Exact values: alpha-beta that prunes nothing on a guess, and retrograde analysis.

>>> from uci_engine import load_game
>>> Solver().solve(load_game("wolves").position()).summary
'loss in 44 plies'
"""

from search.solver.solution import Census, MoveValue, Progress, Solution
from search.solver.solver import DEFAULT_MEGABYTES, METHODS, Solver, is_small

__all__ = [
    "DEFAULT_MEGABYTES",
    "METHODS",
    "Census",
    "MoveValue",
    "Progress",
    "Solution",
    "Solver",
    "is_small",
]
