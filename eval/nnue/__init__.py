"""Efficiently updated networks, for every game.

A game lists the features of a position (`features.py`). `accumulators.py` keeps the sums of their
rows up to date, and `heads.py` takes the sums to a score. `learned.py` does that in a search.
"""
