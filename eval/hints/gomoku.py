"""Gomoku for the solver."""

from eval.hints.lines import LargeBoardHints

HINTS = LargeBoardHints
