"""Efficiently updated networks, for any game.

A game lists the features of a position (`features.py`). `rows.py` keeps the sums of their weights
up to date, and `heads.py` takes the sums to a score. `learned.py` does that in a search. Chess uses
the rows and the heads in a way of its own, since its features depend on where the kings are.
"""
