"""Any game's network, learned from self-play: `python -m bench.training`.

`play.py` plays games, `endings.py` solves their last positions, `games.py` keeps them with a target
for each position, `sampling.py` draws batches from them, and `generations.py` goes round.
"""
