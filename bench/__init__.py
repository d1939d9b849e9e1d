"""Measuring and training. Each public module is a command: `python -m bench.NAME`."""

from bench._environment import hand_over_if_bare

hand_over_if_bare()
