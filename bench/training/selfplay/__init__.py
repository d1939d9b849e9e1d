"""Any game's network, learned from self-play: `python -m bench.training`.

`play.py` plays games, `endings.py` solves their last positions, `games.py` keeps them with a target
for each position, `sampling.py` draws batches from them, and `generations.py` goes round.
`mcts.py` plays MCTS's games, and `reader.py` gives either kind to other learners.
"""

from bench.training.selfplay.reader import Examples, SelfPlay, read_self_play

__all__ = ["Examples", "SelfPlay", "read_self_play"]
