"""The trainer of every game's network, and the commands that feed it.

`trainer.py` takes steps on batches of `examples.py`. They come from `selfplay/` in any game, or
from the stored games and the teacher in `chess/`.
"""
