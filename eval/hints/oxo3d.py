"""Tic-tac-toe in a cube, for the solver."""

from eval.hints.lines import SmallBoardHints


class CubeHints(SmallBoardHints):
    solved = "forced wins; any position from about 30 empty cells"


HINTS = CubeHints
