"""Tuning a game's margins, or any engine's options, by self-play. `__main__.py` is the command."""
